"""What can be asked of a tournament."""

from typing import Annotated, get_args

from msgspec import Meta, Struct

from threerows_domain.messages import Command
from threerows_domain.table.commands import Level


class JoinTournament(Command, frozen=True, kw_only=True, tag="join"):
    """Enter. A Swiss that has started takes you in from its next round."""


class WithdrawFromTournament(Command, frozen=True, kw_only=True, tag="withdraw"):
    """Play no further round. The points that you have stay in the standings."""


class StartTournament(Command, frozen=True, kw_only=True, tag="start"):
    """Start the first round. For the host."""


class NextRound(Command, frozen=True, kw_only=True, tag="next_round"):
    """End the break, and start the next round. For the host."""


class CancelTournament(Command, frozen=True, kw_only=True, tag="cancel"):
    """End the tournament with no winner. For the host."""


class AddBotEntrant(Command, frozen=True, kw_only=True, tag="add_bot"):
    """Enter a built-in bot. For the host."""

    level: Level


class RemoveEntrant(Command, frozen=True, kw_only=True, tag="remove"):
    """Disqualify a player or a bot. For the host."""

    player: Annotated[str, Meta(min_length=1, max_length=64)]


TournamentCommand = (
    JoinTournament
    | WithdrawFromTournament
    | StartTournament
    | NextRound
    | CancelTournament
    | AddBotEntrant
    | RemoveEntrant
)
TOURNAMENT_COMMANDS = get_args(TournamentCommand)


class Draw(Struct, frozen=True, gc=False):
    """Who shares a table in a round, and who sits it out."""

    tables: tuple[tuple[str, ...], ...]
    byes: tuple[str, ...] = ()


class TableResult(Struct, frozen=True, gc=False):
    """How a table ended. `points` and `scores` are in the order of its pairing's `players`."""

    table: str
    points: tuple[float, ...]
    scores: tuple[int, ...]
    absent: tuple[str, ...] = ()
    excused: tuple[str, ...] = ()


class ReachDeadline(Command, frozen=True, kw_only=True, tag="reach_deadline"):
    """The server's own: it is time to start or to end a break, or the host has let the tournament lie too long."""


class Disqualify(Command, frozen=True, kw_only=True, tag="disqualify"):
    """The server's own: a moderator has voided this player's results."""

    player: str


class PairRound(Command, frozen=True, kw_only=True, tag="pair_round"):
    """The server's own: the draw for a round, worked out from the tournament as it was at `as_of`."""

    round: int
    as_of: int
    draw: Draw


class StartRound(Command, frozen=True, kw_only=True, tag="start_round"):
    """The server's own: every table of the round has been made."""

    round: int


class RecordResults(Command, frozen=True, kw_only=True, tag="record_results"):
    """The server's own: these tables have ended. One that is already counted is passed over."""

    results: tuple[TableResult, ...]
