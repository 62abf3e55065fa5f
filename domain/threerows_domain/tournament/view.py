"""What anyone may see of a tournament. It holds no secret, so every viewer gets the same."""

from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from threerows_domain.table.state import Status
from threerows_domain.tournament.events import Ending, TournamentFormat
from threerows_domain.tournament.standings import Standing
from threerows_domain.tournament.state import RoundTable, Tournament

ABRIDGED_ENTRANTS = 200
_ABRIDGED_LINES = 20


class TournamentSummary(Struct, frozen=True, gc=False):
    """A tournament as lists give it. `rounds` is `null` until known; `podium` is empty until there is a winner."""

    tournament: str
    name: str
    game: str
    host: str
    status: Status
    round: int
    rounds: int | None
    seq: int
    format: TournamentFormat
    seats: int
    hands: int
    options: dict[str, Any]
    turn_seconds: int
    show_seconds: int
    starts: int | None
    private: bool
    rated: bool
    created: int
    ended: int | None
    reason: Ending | None
    entrants: int
    podium: tuple[Standing, ...]


class TournamentView(TournamentSummary, frozen=True):
    """A tournament at one `seq`. `tables` has each round's table ids; `pairings` and `byes` are this round's."""

    standings: tuple[Standing, ...]
    tables: tuple[tuple[str, ...], ...]
    pairings: tuple[RoundTable, ...]
    byes: tuple[str, ...]
    break_seconds: int | None = 0
    on_break: bool = False
    resumes: int | None = None
    """When the break ends, unless it waits for the host."""
    invited: tuple[str, ...] | None = None
    abridged: bool = False


def summary(tournament: Tournament) -> TournamentSummary:
    settings = tournament.settings
    return TournamentSummary(
        tournament=settings.tournament,
        name=settings.name,
        game=settings.game,
        host=settings.host,
        status=tournament.status,
        round=tournament.round,
        rounds=tournament.rounds,
        seq=tournament.seq,
        format=settings.format,
        seats=settings.seats,
        hands=settings.hands,
        options=settings.options,
        turn_seconds=settings.turn_seconds,
        show_seconds=settings.show_seconds,
        starts=settings.starts,
        private=settings.private,
        rated=settings.rated,
        created=settings.at,
        ended=tournament.ended_at,
        reason=tournament.reason,
        entrants=len(tournament.entrants),
        podium=tournament.podium,
    )


def view(tournament: Tournament) -> TournamentView:
    rest = tournament.standings(), tournament.tables, tournament.pairings, tournament.byes
    later = tournament.settings.break_seconds, tournament.on_break, tournament.resumes, tournament.settings.invited
    return TournamentView(*(astuple(summary(tournament)) + rest + later))


def abridged(whole: TournamentView) -> TournamentView:
    """A view to send to every follower. Of a large field it keeps the leaders, the top tables and this round's ids."""
    if whole.entrants <= ABRIDGED_ENTRANTS:
        return whole
    return replace(
        whole,
        standings=whole.standings[:_ABRIDGED_LINES],
        tables=((),) * (whole.round - 1) + whole.tables[-1:],
        pairings=whole.pairings[:_ABRIDGED_LINES],
        abridged=True,
    )
