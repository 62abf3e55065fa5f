"""The client: a server's routes, and the way to its sockets."""

from collections.abc import Sequence
from ssl import SSLContext
from typing import Any, Self

from threerows_client._link import Address, Link
from threerows_client._mirror import Mirror
from threerows_client._moderation_routes import ModerationRoutes
from threerows_client._player_routes import PlayerRoutes
from threerows_client._reading import parse, read
from threerows_client._result_routes import ResultRoutes
from threerows_client._routes import Fields, plain
from threerows_client._sign_in_routes import SignInRoutes
from threerows_client._socket import Router, Socket, SoleSubscription
from threerows_client._stream import Tournament
from threerows_client._study_routes import StudyRoutes
from threerows_client._table import Table
from threerows_client._table_routes import table_path
from threerows_client._tournament_routes import TournamentRoutes
from threerows_domain.games import GAMES
from threerows_domain.hands import Rank
from threerows_domain.table.view import View
from threerows_domain.tournament.view import TournamentView
from threerows_protocol import bodies
from threerows_protocol.frames import Detail
from threerows_protocol.verification import Verification


class Client(PlayerRoutes, SignInRoutes, ModerationRoutes, ResultRoutes, StudyRoutes, TournamentRoutes):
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
        super().__init__(url, token, timeout, retries, ssl)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.close()

    async def games(self) -> tuple[bodies.GameInfo, ...]:
        return (await self._get(bodies.GameList, "/v1/games")).games

    async def rank(
        self, game: str, hands: Sequence[Sequence[str]], *, options: Fields | None = None
    ) -> tuple[Rank, ...]:
        """Judge each hand alone."""
        body = {"game": game, "hands": hands, "options": plain(options)}
        return (await self._post(bodies.Ranks, "/v1/rank", body)).hands

    async def score(self, game: str, position: Fields, *, options: Fields | None = None) -> Any:
        """The game's result for a finished hand, such as one played with real cards."""
        body = {"game": game, "options": plain(options), **(plain(position) or {})}
        return await self._post(GAMES[game].result_type if game in GAMES else dict, "/v1/score", body)

    async def verify(self, log: bytes | str) -> Verification:
        """Have the server replay a saved log and check it. Nothing is stored."""
        body = log.encode() if isinstance(log, str) else log
        answer = parse((await self._http.request("POST", "/v1/verify", None, body=body, long=True)).content)
        return read(Verification, answer, (answer.get("view") or {}).get("game"))

    def connect(
        self,
        table: str,
        *,
        after: int | None = None,
        mark: str | None = None,
        heartbeat: float = 10,
        patience: float | None = None,
        chat: bool = False,
        detail: Detail = "view",
    ) -> Table:
        """Follow a table live, with `async with`. `after` also fetches the events after that `seq`; 0 for all.

        After `heartbeat` seconds of silence the server is pinged, and after as many again the socket counts as lost.
        `patience` is how many seconds to keep trying: 600, or 5 if it never connected.
        With less `detail`, updates are smaller and `view` is an outline, without `play`.
        """
        mirror = Mirror(View, after, mark, chat, detail)
        link = Link(self._address(f"{table_path(table)}/socket"), mirror, heartbeat, patience)
        return Table(table, mirror, link, self._receipts, link.patience)

    def socket(self, *, available: Sequence[str] = (), heartbeat: float = 10, patience: float | None = None) -> Socket:
        """One socket for many tables and tournaments, with `async with`. It tells of each table you become part of.

        `available` lists the games at which you take challenges.
        """
        return Socket(Router(self._address("/v1/socket"), available, heartbeat, patience), self._receipts)

    def follow_tournament(
        self,
        tournament: str,
        *,
        after: int | None = None,
        mark: str | None = None,
        heartbeat: float = 10,
        patience: float | None = None,
        chat: bool = False,
    ) -> Tournament:
        """Follow a tournament on a socket of its own, as `connect` follows a table."""
        mirror, router = (
            Mirror(TournamentView, after, mark, chat),
            Router(self._address("/v1/socket"), (), heartbeat, patience),
        )
        return Tournament(tournament, mirror, SoleSubscription(router, "tournament", tournament, mirror))

    def _address(self, path: str) -> Address:
        return Address(self._network, path, lambda: self.token)
