"""Every HTTP route, in the words that the OpenAPI document shows."""

from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from threerows_domain.games import GAMES
from threerows_domain.messages import Command, Event
from threerows_domain.refusal import Code
from threerows_domain.table.events import MAX_HANDS
from threerows_domain.table.state import Status
from threerows_domain.table.view import View
from threerows_protocol import bodies
from threerows_protocol.codes import STATUSES
from threerows_protocol.frames import MAX_SEQ


class Parameter(NamedTuple):
    name: str
    kind: Any
    description: str
    default: object = None
    required: bool = False
    place: Literal["query", "header"] = "query"


class Operation(NamedTuple):
    """`body` and `answer` are structs, or one of the names below for what no single struct describes."""

    id: str
    route: str
    summary: str
    answer: Any
    status: int = 200
    body: Any = None
    example: Any = None
    parameters: tuple[Parameter, ...] = ()
    token: Literal["required", "optional", "unused"] = "optional"
    refusals: tuple[Code, ...] = ()
    """Those particular to this route."""
    description: str = ""


SCORE_REQUEST, RESULT, DOCUMENT, PAGE = "score request", "result", "document", "page"
LOG = Event

_GameId: Any = Literal[tuple(GAMES)]
_GAME = Parameter("game", _GameId, "Only this game.")
_PAGING = (
    Parameter("limit", Annotated[int, Meta(ge=1, le=100)], "The most to return.", 20),
    Parameter("cursor", str, "The `cursor` of the page before."),
)
_CONFLICTS: tuple[Code, ...] = tuple(code for code, status in STATUSES.items() if status == 409)

_TABLES = (
    Operation(
        "createTable",
        "POST /v1/tables",
        "Create a table",
        View,
        201,
        body=bodies.NewTable,
        example={"game": "east-west", "hands": 3},
        parameters=(
            Parameter(
                "Idempotency-Key",
                Annotated[str, Meta(min_length=1, max_length=255)],
                "The same key from the same player gives the same table.",
                place="header",
            ),
        ),
        token="required",
        refusals=("id_reused",),
        description="The creator is the host, and sits only by joining.",
    ),
    Operation(
        "listTables",
        "GET /v1/tables",
        "List tables, newest first",
        bodies.TableList,
        parameters=(Parameter("status", Status, "Only tables in this state."), _GAME, *_PAGING),
        description="A private table is listed only to its own players.",
    ),
    Operation(
        "quickMatch",
        "POST /v1/quick-match",
        "Sit down with strangers",
        View,
        body=bodies.QuickMatch,
        example={"game": "east-west", "entropy": "mTq3x8ZkP0"},
        token="required",
        description="Default options and a 60 second clock. Asking again gives the same seat. Only these are rated.",
    ),
    Operation(
        "getView",
        "GET /v1/tables/{id}",
        "See a table, now or as it was",
        View,
        parameters=(
            Parameter("at", Annotated[int, Meta(ge=1, le=MAX_SEQ)], "The `seq` to look at."),
            Parameter("reveal", bool, "Show everyone's cards, if that hand has since ended.", False),
        ),
    ),
    Operation(
        "sendCommand",
        "POST /v1/tables/{id}/commands",
        "Send a command",
        bodies.Accepted,
        body=Command,
        example={"type": "join", "id": "c1", "entropy": "mTq3x8ZkP0"},
        token="required",
        refusals=("bad_card", "not_seated", "not_host", *_CONFLICTS),
        description="A command sent again with its `id` is not applied again: it is answered with its first `seq`.",
    ),
    Operation(
        "getEvents",
        "GET /v1/tables/{id}/events",
        "Read a page of events",
        bodies.EventPage,
        parameters=(
            Parameter("after", Annotated[int, Meta(ge=0, le=MAX_SEQ)], "The last `seq` that you have.", 0),
            Parameter("mark", str, "The `mark` that came with it, so that a rewound log is noticed."),
            Parameter("limit", Annotated[int, Meta(ge=1, le=1000)], "The most to return.", 500),
        ),
        description="With `resync`, forget what you had: `events` start from 1.",
    ),
    Operation("getLog", "GET /v1/tables/{id}/log", "Download the log, as a spectator sees it", LOG),
    Operation(
        "getHint",
        "GET /v1/tables/{id}/hint",
        "Ask what the strong bot would do",
        bodies.Hint,
        token="required",
        refusals=("not_seated", "not_your_turn", "not_offered", "wrong_status"),
        description="On your turn, at a table that is not rated.",
    ),
    Operation(
        "getAnalysis",
        "GET /v1/tables/{id}/analysis",
        "Analyse an ended hand",
        bodies.Analysis,
        parameters=(Parameter("hand", Annotated[int, Meta(ge=1, le=MAX_HANDS)], "By default the last that ended."),),
        refusals=("wrong_status",),
    ),
)

_PLAYERS = (
    Operation(
        "createPlayer",
        "POST /v1/players",
        "Become a player",
        bodies.Credentials,
        201,
        body=bodies.NewPlayer,
        example={"name": "West"},
    ),
    Operation("getMe", "GET /v1/me", "See who you are, and your open tables", bodies.Me, token="required"),
    Operation(
        "rotateToken",
        "POST /v1/me/token",
        "Get a new token",
        bodies.Credentials,
        token="required",
        description="The old one stops working when the new one is first used.",
    ),
    Operation("getPlayer", "GET /v1/players/{id}", "See a player's records and ratings", bodies.Profile),
    Operation(
        "getHistory",
        "GET /v1/players/{id}/tables",
        "List a player's ended tables",
        bodies.TableList,
        parameters=(_GAME, *_PAGING),
    ),
    Operation(
        "getLeaderboard",
        "GET /v1/leaderboard",
        "List a game's best players",
        bodies.Leaderboard,
        parameters=(Parameter("game", _GameId, "The game.", required=True), *_PAGING),
    ),
)

_RULES = (
    Operation("listGames", "GET /v1/games", "List the games and their options", bodies.GameList),
    Operation(
        "rankHands",
        "POST /v1/rank",
        "Name and rank hands",
        bodies.Ranks,
        body=bodies.RankRequest,
        example={"game": "chinese-poker", "hands": [["7h", "7c", "7d", "9s", "9h"], ["Qs", "Qd", "5c"]]},
        refusals=("bad_card",),
    ),
    Operation(
        "scoreHand",
        "POST /v1/score",
        "Settle a finished hand",
        RESULT,
        body=SCORE_REQUEST,
        example={
            "game": "east-west",
            "board": ["Ah", "7c", "Td"],
            "rows": [
                [["As", "Ad", "Kh", "Kd"], ["7h", "7d", "9s", "9h"], ["Jc", "Qc", "Kc", "Ac"]],
                [["Qh", "Jh", "Th", "8h"], ["8c", "8d", "8s", "7s"], ["Ts", "Tc", "Js", "Jd"]],
            ],
        },
        refusals=("bad_card", "foul", "not_offered", "no_natural"),
        description="Stores nothing, and refuses what a table would refuse.",
    ),
)

_SERVICE = (
    Operation("getHealth", "GET /healthz", "Is the process alive?", bodies.State, token="unused"),
    Operation(
        "getReadiness", "GET /readyz", "Can it reach Redis?", bodies.State, token="unused", refusals=("unavailable",)
    ),
    Operation("getOpenApi", "GET /openapi.json", "Get this document", DOCUMENT, token="unused"),
    Operation("getAsyncApi", "GET /asyncapi.json", "Get the socket's AsyncAPI document", DOCUMENT, token="unused"),
    Operation("getDocs", "GET /docs", "Read both documents as a page", PAGE, token="unused"),
)

OPERATIONS = {"Players": _PLAYERS, "Tables": _TABLES, "Rules": _RULES, "Service": _SERVICE}
