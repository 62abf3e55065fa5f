"""The bodies of the feed and the standings."""

from msgspec import Struct

from threerows_domain.table.view import Summary
from threerows_domain.tournament.view import TournamentSummary


class EndedTable(Struct, frozen=True, tag_field="kind", tag="table"):
    """A table in the feed."""

    view: Summary


class EndedTournament(Struct, frozen=True, tag_field="kind", tag="tournament"):
    """A tournament in the feed."""

    view: TournamentSummary


class Feed(Struct, frozen=True):
    """What has ended, oldest first. With `resync`, the server has gone back past your cursor: items may come again."""

    items: tuple[EndedTable | EndedTournament, ...]
    cursor: str
    resync: bool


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
