"""The bodies of the feed and the standings."""

from msgspec import Struct

from threerows_domain.table.view import Summary
from threerows_domain.tournament.view import TournamentSummary


class EndedTable(Struct, frozen=True, tag_field="kind", tag="table"):
    """A table in the feed. `cursor` goes on from just after it."""

    view: Summary
    cursor: str


class EndedTournament(Struct, frozen=True, tag_field="kind", tag="tournament"):
    """A tournament in the feed. `cursor` goes on from just after it."""

    view: TournamentSummary
    cursor: str


FeedItem = EndedTable | EndedTournament


class Feed(Struct, frozen=True):
    """What has ended, oldest first.

    With `resync`, the server has gone back past your cursor, and items may come again. With `more`, the page stops
    short of the newest game.
    """

    items: tuple[FeedItem, ...]
    cursor: str
    resync: bool
    more: bool


class LeagueLine(Struct, frozen=True):
    """One player's matches in a span of time. Those level on wins, half the draws and `score` share a `place`."""

    id: str
    name: str
    place: int
    played: int
    won: int
    drawn: int
    lost: int
    score: int


class Standings(Struct, frozen=True):
    """A page of a league table, best first."""

    players: tuple[LeagueLine, ...]
    cursor: str | None
