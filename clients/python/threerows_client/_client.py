"""A server's HTTP routes."""

import asyncio
from collections.abc import Mapping, Sequence
from ssl import SSLContext
from time import monotonic
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

from msgspec import Struct, to_builtins

from threerows_client._commands import AnyCommand, fresh_entropy, fresh_id, lacks_hand, name_hand, to_wire
from threerows_client._errors import ThreeRowsError
from threerows_client._http import Http, retry_after, segment
from threerows_client._link import Address
from threerows_client._reading import parse, read
from threerows_client._table import Table
from threerows_domain.analysis import MoveAnalysis
from threerows_domain.games import GAMES
from threerows_domain.hands import Rank
from threerows_domain.messages import Move
from threerows_domain.table.events import BotPace
from threerows_domain.table.state import Status
from threerows_domain.table.view import View
from threerows_protocol import bodies

T = TypeVar("T")
Fields = Mapping[str, Any] | Struct

_REMEMBERED_TABLES = 1024


class Client:
    """One player, or without a `token` a spectator, at one server. Use it with `async with`.

    A request waits `timeout` seconds for its answer, and is repeated up to `retries` times if it may work next time.
    `ssl` is for a server whose certificate the system does not trust. Every method raises `ThreeRowsError`.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        token: str | None = None,
        timeout: float = 10,
        retries: int = 5,
        ssl: SSLContext | None = None,
    ) -> None:
        self.url = _server_address(url)
        self.token = token
        self._ssl = ssl
        self._http = Http(self.url, timeout, retries, ssl)
        self._games: dict[str, str] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.close()

    async def register(self, name: str) -> bodies.Credentials:
        """Become a new player. Keep the token: it is shown only here."""
        response = await self._http.request("POST", "/v1/players", None, body={"name": name})
        credentials = read(bodies.Credentials, parse(response.content))
        self.token = credentials.token
        return credentials

    async def rotate_token(self) -> bodies.Credentials:
        """Switch to a new token. The old one stops working when the new one is first used, so store it first."""
        credentials = await self._post(bodies.Credentials, "/v1/me/token", None)
        self.token = credentials.token
        return credentials

    async def me(self) -> bodies.Me:
        return await self._get(bodies.Me, "/v1/me")

    async def player(self, player: str) -> bodies.Profile:
        return await self._get(bodies.Profile, f"/v1/players/{segment(player)}")

    async def history(
        self, player: str, *, game: str | None = None, limit: int | None = None, cursor: str | None = None
    ) -> bodies.TableList:
        """A page of a player's ended tables."""
        path = f"/v1/players/{segment(player)}/tables"
        return await self._get(bodies.TableList, path, game=game, limit=limit, cursor=cursor)

    async def leaderboard(
        self, game: str, *, limit: int | None = None, cursor: str | None = None
    ) -> bodies.Leaderboard:
        return await self._get(bodies.Leaderboard, "/v1/leaderboard", game=game, limit=limit, cursor=cursor)

    async def games(self) -> tuple[bodies.GameInfo, ...]:
        return (await self._get(bodies.GameList, "/v1/games")).games

    async def create_table(
        self,
        game: str,
        *,
        seats: int | None = None,
        hands: int = 1,
        options: Fields | None = None,
        turn_seconds: int | None = None,
        private: bool = False,
        bot_pace: BotPace = "human",
        idempotency_key: str | None = None,
    ) -> View:
        """You host the new table, and sit only by joining. A repeated request cannot make a second one."""
        body = bodies.NewTable(game, seats, hands, _plain(options), turn_seconds, private, bot_pace)
        return await self._post(View, "/v1/tables", body, {"Idempotency-Key": idempotency_key or fresh_id()})

    async def quick_match(self, game: str, *, seats: int | None = None) -> View:
        """Sit down with strangers. Connect to the table within 30 seconds to keep the seat."""
        return await self._post(View, "/v1/quick-match", bodies.QuickMatch(game, seats, fresh_entropy()))

    async def tables(
        self,
        *,
        status: Status | None = None,
        game: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> bodies.TableList:
        """A page of tables, newest first."""
        return await self._get(bodies.TableList, "/v1/tables", status=status, game=game, limit=limit, cursor=cursor)

    async def view(self, table: str, *, at: int | None = None, reveal: bool = False) -> View:
        """A table now, or as it was `at` a `seq`. `reveal` shows everyone's cards if that hand has since ended."""
        return await self._get(View, _path(table), at=at, reveal=reveal or None)

    async def send(self, table: str, command: AnyCommand) -> bodies.Accepted:
        """Send one command without a socket. Its `id`, `hand` and `entropy` are filled in where missing."""
        wire = to_wire(command)
        if lacks_hand(wire):
            name_hand(wire, (await self.view(table)).hand)
        return await self._post(bodies.Accepted, f"{_path(table)}/commands", wire)

    async def events(
        self, table: str, *, after: int = 0, mark: str | None = None, limit: int | None = None
    ) -> bodies.EventPage:
        """A page of a table's log, as you may see it. Events of types that this SDK does not know are left out."""
        query = {"after": after, "mark": mark, "limit": limit}
        response = await self._http.request("GET", f"{_path(table)}/events", self.token, query=query)
        return read(bodies.EventPage, parse(response.content), await self._game_of(table))

    async def log(self, table: str) -> bytes:
        """The whole log as a spectator sees it, one JSON object a line."""
        return (await self._http.request("GET", f"{_path(table)}/log", self.token)).content

    async def hint(self, table: str) -> Move:
        """The move that the strong bot would make in your seat. Not at rated tables."""
        response = await self._http.request("GET", f"{_path(table)}/hint", self.token)
        return read(bodies.Hint, parse(response.content), await self._game_of(table)).move

    async def analysis(self, table: str, *, hand: int | None = None, patience: float = 120) -> tuple[MoveAnalysis, ...]:
        """Every move of an ended hand, by default the last. Waits up to `patience` seconds while it is worked out."""
        deadline = monotonic() + patience
        while True:
            response = await self._http.request("GET", f"{_path(table)}/analysis", self.token, query={"hand": hand})
            if response.status_code != 202:
                return read(bodies.Analysis, parse(response.content), await self._game_of(table)).moves
            if monotonic() >= deadline:
                raise ThreeRowsError("unavailable", "The analysis is not ready yet.", retry=True)
            await asyncio.sleep(min(retry_after(response) or 0.5, deadline - monotonic()))

    async def rank(
        self, game: str, hands: Sequence[Sequence[str]], *, options: Fields | None = None
    ) -> tuple[Rank, ...]:
        """Judge each hand alone."""
        body = {"game": game, "hands": hands, "options": _plain(options)}
        return (await self._post(bodies.Ranks, "/v1/rank", body)).hands

    async def score(self, game: str, position: Fields, *, options: Fields | None = None) -> Any:
        """The game's result for a finished hand, such as one played with real cards."""
        body = {"game": game, "options": _plain(options), **(_plain(position) or {})}
        return await self._post(GAMES[game].result_type if game in GAMES else dict, "/v1/score", body)

    def connect(
        self,
        table: str,
        *,
        after: int | None = None,
        mark: str | None = None,
        heartbeat: float = 10,
        patience: float | None = None,
    ) -> Table:
        """Follow a table live, with `async with`. `after` also fetches the events after that `seq`; 0 for all.

        After `heartbeat` seconds of silence the server is pinged, and after as many again the socket counts as lost.
        `patience` is how many seconds to keep trying: 600, or 5 if it never connected.
        """
        address = Address(self.url, f"{_path(table)}/socket", self._ssl, lambda: self.token)
        return Table(table, address, after, mark, heartbeat, patience)

    async def _get(self, kind: type[T], path: str, /, **query: Any) -> T:
        return read(kind, parse((await self._http.request("GET", path, self.token, query=query)).content))

    async def _post(self, kind: type[T], path: str, body: Any, headers: Mapping[str, str] | None = None) -> T:
        response = await self._http.request("POST", path, self.token, body=body, headers=headers)
        return read(kind, parse(response.content))

    async def _game_of(self, table: str) -> str:
        """Events and moves do not name their game, and a table's never changes."""
        if table not in self._games:
            game = (await self.view(table)).game
            if len(self._games) >= _REMEMBERED_TABLES:
                self._games.clear()
            self._games[table] = game
        return self._games[table]


def _server_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or parts.query or parts.fragment:
        raise ValueError(f"A server's address is like http://127.0.0.1:8000, not {url!r}.")
    return parts.geturl().rstrip("/")


def _path(table: str) -> str:
    return f"/v1/tables/{segment(table)}"


def _plain(fields: Fields | None) -> dict[str, Any] | None:
    if fields is None:
        return None
    return dict(to_builtins(fields) if isinstance(fields, Struct) else fields)
