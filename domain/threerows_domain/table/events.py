"""What happens at a table, apart from a game's own events."""

from typing import Annotated, Generic, Literal

from msgspec import Meta

from threerows_domain.messages import Event, Options, Play, Result, Seat, Skill
from threerows_domain.table.commands import Level
from threerows_domain.table.declines import DeclineReason, Limit

FORMAT = 1
RATING_VERSION = 2
MAX_HANDS = 1000

Reason = Literal["completed", "resigned", "timeout", "abandoned"]
BotPace = Literal["human", "instant"]
Queue = Literal["people", "programs"]
Seconds = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class TableCreated(Event, Generic[Options], frozen=True, kw_only=True, tag="table_created"):
    """A table's settings, and the commitment that fixes its cards. With `invited`, only they and the host may sit."""

    format: int = FORMAT
    table: str
    game: str
    seats: int
    hands: int
    options: Options
    host: str
    commitment: str
    turn_seconds: Seconds | None = None
    private: bool = False
    bot_pace: BotPace = "human"
    quick_match: bool = False
    invited: tuple[str, ...] | None = None
    rules_version: int = 1
    rated: bool = False
    """Older logs lack this: their quick matches are rated all the same, and forgive a first timeout."""
    title: str | None = None
    tournament: str | None = None
    rematch_of: str | None = None
    queue: Queue | None = None
    """Whom a quick-match table is for."""
    wait_seconds: Seconds | None = None
    """How long the table waits for players, from its last event."""
    show_seconds: Seconds | None = None
    """How long the table waits for players, from its creation."""
    rating_version: int = 1
    """How a tie is rated, so that a match keeps its worth when that rule changes."""
    tournament_version: int = 1
    """From 2, a tournament's table is dealt to those who came, and its bots have their names in the standings."""


class PlayerJoined(Event, frozen=True, kw_only=True, tag="player_joined"):
    """A seat was taken. At a rated table, `skill` is the player's as they sat down."""

    seat: Seat
    player: str
    name: str
    entropy: str
    bot: Level | None = None
    skill: Skill | None = None
    program: bool = False


class PlayerLeft(Event, frozen=True, kw_only=True, tag="player_left"):
    """A seat was given up before play, or the host `removed` whoever had it."""

    seat: Seat
    removed: bool = False


class InvitationDeclined(Event, frozen=True, kw_only=True, tag="invitation_declined"):
    """An invited player will not come."""

    player: str
    reason: DeclineReason | None = None
    limit: Limit | None = None


class SeatsClosed(Event, frozen=True, kw_only=True, tag="seats_closed"):
    """A tournament's table starts without those who did not come. The seats in `kept` become 0, 1, … in that order."""

    kept: tuple[Seat, ...]


class PlayerResigned(Event, frozen=True, kw_only=True, tag="player_resigned"):
    """A seat can no longer win. `auto` says that its clock ran out once too often."""

    seat: Seat
    auto: bool = False


class HandStarted(Event, frozen=True, kw_only=True, tag="hand_started"):
    """The deal follows. An `extra` hand does not count toward the match's `hands`."""

    hand: int
    extra: bool = False


class HandEnded(Event, Generic[Play, Result], frozen=True, kw_only=True, tag="hand_ended"):
    """Publishes all that the hand hid. `result` is `null` if it was cut short."""

    hand: int
    seed: str
    shown: Play
    result: Result | None


class DeckReplaced(Event, frozen=True, kw_only=True, tag="deck_replaced"):
    """The cards to come may have been seen, so the table has a new seed chain: the next seed hashes to `commitment`.

    A hand in play has just been cut short, and an extra hand is dealt in its place.
    """

    commitment: str


class ClockExtended(Event, frozen=True, kw_only=True, tag="clock_extended"):
    """The seats to act have until `deadline`, since the service was down; or a waiting table waits until then."""

    deadline: int


class TableEnded(Event, frozen=True, kw_only=True, tag="table_ended"):
    """Every table ends with exactly one of these."""

    reason: Reason
    scores: tuple[int, ...]
    winners: tuple[Seat, ...]


class RematchOffered(Event, frozen=True, kw_only=True, tag="rematch_offered"):
    """A seat wants to play again. Every offer at a table names the same new one."""

    seat: Seat
    table: str


TABLE_EVENTS: tuple[type[Event], ...] = (
    TableCreated,
    PlayerJoined,
    PlayerLeft,
    InvitationDeclined,
    SeatsClosed,
    PlayerResigned,
    HandStarted,
    HandEnded,
    DeckReplaced,
    ClockExtended,
    TableEnded,
    RematchOffered,
)
