"""The protocol spoken by hand, with no SDK in between to forgive the server anything."""

import asyncio
import json
import secrets
import ssl
from collections.abc import Callable
from typing import Any, NamedTuple

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from tests.support.waiting import eventually

Json = dict[str, Any]

PATIENCE = 40
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # httpx would load every root certificate for each client


class Player(NamedTuple):
    id: str
    name: str
    token: str


def command(type: str, **fields: object) -> Json:
    return {"type": type, "id": secrets.token_hex(6), **fields}


def first_legal(view: Json) -> Json:
    return command(**view["legal"][0])


def body(response: httpx.Response, status: int = 200) -> Json:
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/json"
    return response.json()


def refusal(response: httpx.Response) -> tuple[int, str]:
    """The status and code of what must be a whole problem document."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    problem = response.json()
    assert problem.keys() >= {"type", "title", "status", "detail", "code", "retry"}
    assert problem["status"] == response.status_code
    assert problem["detail"].isprintable()
    assert problem["retry"] == (response.status_code in (429, 503)) == ("retry-after" in response.headers)
    return response.status_code, problem["code"]


class Door:
    """One node. The nouns return the body of a success; `get`, `post` and `offer` return the response."""

    def __init__(self, url: str, headers: dict[str, str]) -> None:
        self.url = url
        self.http = httpx.AsyncClient(base_url=url, headers=headers, timeout=PATIENCE, verify=_NO_TLS, trust_env=False)
        self._headers = headers
        self._sockets: list[Socket] = []

    async def close(self) -> None:
        for socket in self._sockets:
            socket.connection.transport.abort()
        await self.http.aclose()

    async def get(self, path: str, who: Player | None = None, **query: Any) -> httpx.Response:
        return await self.http.get(path, params=query or None, headers=_bearer(who))

    async def post(self, path: str, sent: Any = None, who: Player | None = None, **headers: str) -> httpx.Response:
        """`sent` goes as JSON, or as it is if it is bytes or a stream of them."""
        content = json.dumps(sent) if isinstance(sent, dict | list) else sent
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return await self.http.post(path, content=content, headers=_bearer(who) | named)

    async def ask(self, method: str, path: str, who: Player | None, sent: Any = None, **query: Any) -> httpx.Response:
        return await self.http.request(method, path, json=sent, params=query or None, headers=_bearer(who))

    async def read(self, path: str, who: Player | None = None, **query: Any) -> Json:
        return body(await self.get(path, who, **query))

    async def player(self, name: str = "Player") -> Player:
        return Player(**body(await self.post("/v1/players", {"name": name}), 201))

    async def players(self, count: int) -> list[Player]:
        return await asyncio.gather(*(self.player(f"Player {number}") for number in range(count)))

    async def table(self, host: Player, game: str = "east-west", **settings: object) -> str:
        return body(await self.post("/v1/tables", {"game": game, **settings}, host), 201)["table"]

    async def started(self, game: str = "east-west", seats: int = 2, **settings: object) -> tuple[str, list[Player]]:
        """A table whose first hand has just been dealt, and its players by seat."""
        players = await self.players(seats)
        return await self.seated(players, game, **settings), players

    async def seated(self, players: list[Player], game: str = "east-west", **settings: object) -> str:
        table = await self.table(players[0], game, **{"seats": len(players), **settings})
        for player in players:
            await self.send(table, player, command("join"))
        return table

    async def offer(self, table: str, who: Player | None, sent: Any) -> httpx.Response:
        return await self.post(f"/v1/tables/{table}/commands", sent, who)

    async def send(self, table: str, who: Player, sent: Json) -> Json:
        return body(await self.offer(table, who, sent))

    async def view(self, table: str, who: Player | None = None, **query: Any) -> Json:
        return await self.read(f"/v1/tables/{table}", who, **query)

    async def view_when(self, table: str, wanted: Callable[[Json], object], who: Player | None = None) -> Json:
        async def look() -> Json | None:
            view = await self.view(table, who)
            return view if wanted(view) else None

        return await eventually(look, "a view of the table", PATIENCE)

    async def page(self, table: str, who: Player | None = None, **query: Any) -> Json:
        return await self.read(f"/v1/tables/{table}/events", who, **query)

    async def log(self, table: str) -> list[Json]:
        response = await self.get(f"/v1/tables/{table}/log")
        assert response.status_code == 200, response.text
        return [json.loads(line) for line in response.content.splitlines()]

    async def next_move(self, table: str, players: list[Player]) -> tuple[Player, Json]:
        """Who is to act, and a command that would be accepted."""
        mover = players[(await self.view(table))["to_act"][0]]
        return mover, first_legal(await self.view(table, mover))

    async def move(self, table: str, players: list[Player], times: int = 1) -> Json:
        """Returns the last mover's view."""
        for _ in range(times):
            accepted = await self.send(table, *await self.next_move(table, players))
        return accepted["view"]

    async def dial(self, table: str, path: str = "", **options: Any) -> "Socket":
        """A socket on which nothing has been said yet."""
        url = f"ws{self.url.removeprefix('http')}{path or f'/v1/tables/{table}/socket'}"
        defaults = {"additional_headers": self._headers, "proxy": None, "ping_interval": None, "max_queue": None}
        connection = await connect(url, open_timeout=PATIENCE, max_size=256 * 1024, **defaults | options)
        self._sockets.append(Socket(connection))
        return self._sockets[-1]

    async def socket(self, table: str, who: Player | None = None, **hello: object) -> "Socket":
        """A socket that has been welcomed."""
        socket = await self.dial(table)
        await socket.say({"type": "hello", **({"token": who.token} if who else {}), **hello})
        assert (await socket.read())["type"] == "welcome"
        return socket

    async def online(self, who: Player, **hello: object) -> "Socket":
        """`/v1/socket`, once it is ready."""
        url = f"ws{self.url.removeprefix('http')}/v1/socket"
        self._sockets.append(socket := Socket(await connect(url, open_timeout=PATIENCE, proxy=None)))
        await socket.say({"type": "hello", "token": who.token, **hello})
        await socket.next("ready")
        return socket


class Socket:
    """Keeps every frame, and holds the server to the rules that all frames obey."""

    def __init__(self, connection: ClientConnection) -> None:
        self.connection = connection
        self.frames: list[Json] = []
        self.events: list[Json] = []
        """Since the last `welcome`."""
        self.welcome: Json = {}
        self.view: Json = {}
        self.presence: Json = {}

    async def say(self, *frames: Json | str | bytes) -> None:
        for frame in frames:
            await self.connection.send(json.dumps(frame) if isinstance(frame, dict) else frame)

    async def read(self) -> Json:
        async with asyncio.timeout(PATIENCE):
            text = await self.connection.recv()
        assert isinstance(text, str)
        frame = json.loads(text)
        self.frames.append(frame)
        if frame["type"] == "welcome":
            self.welcome, self.events = frame, []
            self._take(frame, frame["seq"] - len(frame["events"]))
        elif frame["type"] == "update":
            assert frame["events"]
            self._take(frame, self.view["seq"])
        elif frame["type"] == "ack":
            assert frame["seq"] <= self.view["seq"], "an ack came before its events"
        elif frame["type"] == "presence":
            self.presence = frame
        return frame

    async def until(self, wanted: Callable[[Json], object]) -> Json:
        """The next frame that is wanted."""
        while not wanted(frame := await self.read()):
            pass
        return frame

    async def next(self, type: str) -> Json:
        return await self.until(lambda frame: frame["type"] == type)

    async def sees(self, wanted: Callable[[Json], object]) -> Json:
        while not wanted(self.view):
            await self.read()
        return self.view

    async def reaches(self, seq: int) -> Json:
        return await self.sees(lambda view: view["seq"] >= seq)

    async def sees_present(self, online: list[int], spectators: int) -> None:
        while self.presence != {"type": "presence", "online": online, "spectators": spectators}:
            await self.read()

    async def answer(self) -> Json:
        """The next ack, alone or on an update, or error."""
        return await self.until(lambda frame: "ack" in frame or frame["type"] == "error")

    async def ask(self, frame: Json | str | bytes) -> Json:
        await self.say(frame)
        return await self.answer()

    async def do(self, sent: Json) -> Json:
        answer = await self.ask(sent)
        assert answer.get("ack") == sent["id"], answer
        return answer

    async def settle(self) -> None:
        """Read all that the server has sent so far."""
        await self.say({"type": "ping"})
        await self.next("pong")

    async def play_out(self, choose: Callable[[Json], Json] = first_legal) -> list[tuple[Json, int]]:
        """Move whenever asked, until the table ends. Returns each command with its `seq`."""
        made = []
        while (await self.sees(lambda view: view["legal"] or view["status"] == "ended"))["legal"]:
            move = choose(self.view)
            made.append((move, (await self.do(move))["seq"]))
        return made

    async def close_code(self) -> int | None:
        """Read on until the server closes."""
        try:
            while True:
                await self.read()
        except ConnectionClosed as closed:
            return closed.rcvd.code if closed.rcvd else None

    def _take(self, frame: Json, after: int) -> None:
        assert [event["seq"] for event in frame["events"]] == list(range(after + 1, frame["seq"] + 1))
        self.events += frame["events"]
        self.view = frame.get("view") or {"seq": frame["seq"], "legal": frame.get("legal")}
        assert self.view["seq"] == frame["seq"]


async def play_out(table: str, players: list[Player], *doors: Door) -> list[list[tuple[Json, int]]]:
    """Finish a table over sockets, the players taking the doors in turn. Returns each player's commands."""
    sockets = [await doors[seat % len(doors)].socket(table, player) for seat, player in enumerate(players)]
    return await asyncio.gather(*(socket.play_out() for socket in sockets))


def of_type(events: list[Json], type: str) -> list[Json]:
    return [event for event in events if event["type"] == type]


def _bearer(who: Player | None) -> dict[str, str]:
    return {"authorization": f"Bearer {who.token}"} if who else {}
