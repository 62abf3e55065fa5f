"""The bodies of HTTP requests and answers."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from threerows_domain.analysis import MoveAnalysis
from threerows_domain.cards import Cards
from threerows_domain.hands import Rank
from threerows_domain.messages import Event, Move
from threerows_domain.table.commands import Entropy
from threerows_domain.table.events import MAX_HANDS, BotPace
from threerows_domain.table.view import Summary, View

Name = Annotated[str, Meta(min_length=1, max_length=40)]
Label = Annotated[str, Meta(max_length=40)]
Secret = Annotated[str, Meta(max_length=200)]
Seats = Annotated[int, Meta(ge=1, le=64)]
PlayerId = Annotated[str, Meta(min_length=1, max_length=40)]
TokenFault = Literal["missing", "unknown", "deleted", "banned"]

MAX_INVITED = 20
MAX_OWN_TABLES = 1000


class Request(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A request refuses fields that it does not know, so that a misspelt one is noticed."""


class NewPlayer(Request, frozen=True):
    """A name is public: any script, but no control or direction-override characters. An engine plays a `program`.

    `label` names this device. Where registration is closed, a `signup_code` is needed.
    """

    name: Name
    program: bool = False
    label: Label = ""
    signup_code: Secret | None = None


class PlayerChanges(Request, frozen=True):
    """What is left out stays as it is. `program` can only be turned on. `invitations` lets others invite you."""

    name: Name | None = None
    program: bool | None = None
    invitations: bool | None = None


class NewTable(Request, frozen=True):
    """`seats` defaults to the most that the game takes. `turn_seconds` puts a clock on each decision.

    With `invited`, only they and the host may sit. `rated` needs a clock, and the default options or progressive
    Pineapple.
    """

    game: str
    seats: Seats | None = None
    hands: Annotated[int, Meta(ge=1, le=MAX_HANDS)] = 1
    options: dict[str, Any] | None = None
    turn_seconds: Annotated[int, Meta(ge=1, le=604_800)] | None = None
    private: bool = False
    bot_pace: BotPace = "human"
    invited: Annotated[tuple[PlayerId, ...], Meta(min_length=1, max_length=MAX_INVITED)] | None = None
    rated: bool = False
    title: Annotated[str, Meta(max_length=80)] | None = None


class QuickMatch(Request, frozen=True):
    """While you wait, keep a socket open on the table or ask again at least every 30 seconds.

    `seats` defaults to the most that the game takes. With `join` false you are shown the table, and `join` it yourself.
    """

    game: str
    seats: Seats | None = None
    entropy: Entropy | None = None
    join: bool = True


class RankRequest(Request, frozen=True):
    """Hands to judge, each alone."""

    game: str
    hands: tuple[Cards, ...]
    options: dict[str, Any] | None = None


class Credentials(Struct, frozen=True):
    """A player and their token, which is shown only here."""

    id: str
    name: str
    token: str


class GameInfo(Struct, frozen=True):
    """A game, its table sizes, and the JSON Schema of its options."""

    id: str
    name: str
    seats: tuple[int, ...]
    options: dict[str, Any]


class GameList(Struct, frozen=True):
    """The games that this server plays."""

    games: tuple[GameInfo, ...]


class TableList(Struct, frozen=True):
    """A page of tables, newest first. Pass `cursor` back for the next; it is `null` on the last."""

    tables: tuple[Summary, ...]
    cursor: str | None


class Accepted(Struct, frozen=True):
    """A command is stored. `seq` is that of the last event it caused; the view is the current one."""

    seq: int
    view: View


class EventPage(Struct, frozen=True):
    """Events after `after`. `seq` is the log's head; `mark` goes with the last event here."""

    events: tuple[Event, ...]
    seq: int
    mark: str
    resync: bool


class Ranks(Struct, frozen=True):
    """The hands judged, in the order given."""

    hands: tuple[Rank, ...]


class Record(Struct, frozen=True):
    """A player's finished matches of one game. `rating` and `deviation` are `null` before the first rated one."""

    game: str
    played: int
    won: int
    drawn: int
    lost: int
    rated: int
    rating: int | None
    deviation: int | None
    provisional: bool = True
    rated_won: int = 0
    rated_drawn: int = 0
    rated_lost: int = 0


class Profile(Struct, frozen=True, kw_only=True):
    """A player, with a record for each game."""

    id: str
    name: str
    created: int
    records: tuple[Record, ...]
    program: bool = False
    invitations: bool = True
    deleted: bool = False
    moderator: bool = False


class Me(Profile, frozen=True, kw_only=True):
    """Who you are, and the open tables that you host, sit at or are invited to. `more` says that some are left out."""

    tables: tuple[Summary, ...]
    more: bool = False
    blocks: tuple[str, ...] = ()
    passkeys: int = 0
    """How many you have."""
    sso: bool = False
    """Whether single sign-on leads to this account."""
    link_made: int | None = None
    """When a moderator or the operator last made a sign-in link for it."""


class PlayerList(Struct, frozen=True):
    """A page of players."""

    players: tuple[Profile, ...]
    cursor: str | None


class QueueLength(Struct, frozen=True):
    """How many people, and how many programs, wait for a quick match of one game and size."""

    game: str
    seats: int
    people: int
    programs: int


class QueueList(Struct, frozen=True):
    """Every game and size."""

    queues: tuple[QueueLength, ...]


class Leader(Struct, frozen=True):
    """One line of a leaderboard. Equal ratings share a `place`."""

    id: str
    name: str
    record: Record
    place: int = 0
    program: bool = False


class Leaderboard(Struct, frozen=True):
    """A page of a game's rated players, best first."""

    game: str
    players: tuple[Leader, ...]
    cursor: str | None


class Analysis(Struct, frozen=True):
    """Every move of an ended hand."""

    moves: tuple[MoveAnalysis, ...]


class Hint(Struct, frozen=True):
    """The move that the strong bot would make in your seat."""

    move: Move


class State(Struct, frozen=True):
    """A short answer: `ok` from a health check, `working` while an analysis is being worked out."""

    status: str


class Problem(Struct, frozen=True, omit_defaults=True):
    """An RFC 9457 problem document. With `retry`, sending the same request again is safe and may work."""

    type: str
    title: str
    status: int
    detail: str
    code: str
    retry: bool
    reason: TokenFault | UnsetType = UNSET
    """In a 401: what is wrong with the token."""
    until: int | UnsetType | None = UNSET
    """With the reason `banned`: when the ban ends, or `null` if it is for good."""
