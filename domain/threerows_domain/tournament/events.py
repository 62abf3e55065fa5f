"""What happens in a tournament."""

from typing import Any, Literal, get_args

from msgspec import Struct

from threerows_domain.messages import Event
from threerows_domain.table.commands import Level
from threerows_domain.table.events import BotPace

TournamentFormat = Literal["swiss", "round-robin"]
Ending = Literal["completed", "abandoned"]
Departure = Literal["withdrew", "removed", "absent"]


class TournamentCreated(Event, frozen=True, kw_only=True, tag="tournament_created"):
    """A tournament's settings. With no `rounds`, the number of entrants decides; with no `starts`, the host does."""

    tournament: str
    name: str
    game: str
    host: str
    options: dict[str, Any]
    format: TournamentFormat = "swiss"
    rounds: int | None = None
    seats: int = 2
    hands: int = 1
    turn_seconds: int = 60
    show_seconds: int = 120
    starts: int | None = None
    private: bool = False
    rated: bool = False
    bot_pace: BotPace = "human"
    break_seconds: int | None = 0
    """The pause between rounds. With `null`, each later round waits for the host."""
    invited: tuple[str, ...] | None = None
    standings_version: int = 1
    """How it is ranked, so that a tournament keeps its result when those rules change."""


class EntrantJoined(Event, frozen=True, kw_only=True, tag="entrant_joined"):
    """A player or a built-in bot entered, or one who had withdrawn came back."""

    player: str
    name: str
    bot: Level | None = None
    program: bool = False


class EntrantWithdrew(Event, frozen=True, kw_only=True, tag="entrant_withdrew"):
    """An entrant is paired no more: by their own choice, or for missing two rounds in a row, or `removed`.

    Removal disqualifies. For a player whose results are voided, it can follow the tournament's end.
    """

    player: str
    reason: Departure


class TournamentStarted(Event, frozen=True, kw_only=True, tag="tournament_started"):
    """The number of rounds is now fixed."""

    rounds: int


class RoundCalled(Event, frozen=True, kw_only=True, tag="round_called"):
    """The break before this round is over."""

    round: int


class Meeting(Struct, frozen=True, gc=False):
    """A table of a round, and who is to play at it."""

    table: str
    players: tuple[str, ...]


class RoundPaired(Event, frozen=True, kw_only=True, tag="round_paired"):
    """Who meets whom in the next round. Its tables may not exist until `round_started`."""

    round: int
    tables: tuple[Meeting, ...]
    byes: tuple[str, ...]


class RoundStarted(Event, frozen=True, kw_only=True, tag="round_started"):
    """The round's tables are waiting for their players, and its byes have their point."""

    round: int


class ResultRecorded(Event, frozen=True, kw_only=True, tag="result_recorded"):
    """A table was counted. `points` and `scores` are in the order of its `players` in `round_paired`."""

    table: str
    points: tuple[float, ...]
    scores: tuple[int, ...]
    absent: tuple[str, ...]
    excused: tuple[str, ...] = ()
    """Those who had not sat down, but still had time, when the table was called off. For them it is like a bye."""


class TournamentEnded(Event, frozen=True, kw_only=True, tag="tournament_ended"):
    """Every tournament ends with exactly one of these. `winners` are the players in first place."""

    reason: Ending
    winners: tuple[str, ...]


TournamentEvent = (
    TournamentCreated
    | EntrantJoined
    | EntrantWithdrew
    | TournamentStarted
    | RoundCalled
    | RoundPaired
    | RoundStarted
    | ResultRecorded
    | TournamentEnded
)
TOURNAMENT_EVENTS = get_args(TournamentEvent)
