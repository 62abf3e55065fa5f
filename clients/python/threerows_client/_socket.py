"""One socket for many tables and tournaments."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from itertools import count
from time import monotonic
from typing import Any, NoReturn

from threerows_client._backoff import pause
from threerows_client._changes import Changes, ConnectionState
from threerows_client._errors import ThreeRowsError
from threerows_client._link import Address, Link
from threerows_client._mirror import Gap, Mirror
from threerows_client._reading import read
from threerows_client._receipts import ReceiptBook
from threerows_client._stream import Connection, Tournament
from threerows_client._table import Table
from threerows_domain.table.view import View
from threerows_domain.tournament.view import TournamentView
from threerows_protocol.frames import Detail, Error
from threerows_protocol.multiplex import Ready

_MAX_UNREAD_TABLES = 10_000
_MAX_ID_LENGTH = 64


class Router(Changes):
    """Hands each frame of `/v1/socket` to the stream that it names."""

    def __init__(self, address: Address, available: Sequence[str], heartbeat: float, patience: float | None) -> None:
        super().__init__()
        self.available = tuple(available)
        self.player: str | None = None
        self.unread: dict[str, None] = {}
        """The ids that `Socket.tables` has yet to give."""
        self.subscriptions: dict[tuple[str, str], Subscription] = {}
        """By kind and id."""
        self.link = Link(address, self, heartbeat, patience)

    @property
    def caught_up(self) -> bool:
        return self.state == "open"

    def hello(self) -> dict[str, Any]:
        return {"available": self.available or None}

    def received(self, frame: dict[str, Any]) -> None:
        match frame:
            case {"type": "ready"} if not self.ending:
                ready = read(Ready, frame)
                self.state, self.player = "open", ready.player
                self._note(ready.tables)
            case {"type": "table", "table": str(table)}:
                self._note([table])
            case {"table": str(id)} | {"tournament": str(id)}:
                if subscription := self.subscriptions.get(("table" if "table" in frame else "tournament", id)):
                    subscription.received(frame)
            case {"type": "error", "retry": True}:
                # It does not say which frame was refused, so any `follow` that has no answer yet may have been.
                for subscription in self.subscriptions.values():
                    if subscription.mirror.state != "open":
                        subscription.received(frame)
            case {"type": "error", "code": "bad_request", "message": str(message)}:
                # Only `available` names no stream. A game that is refused there would be in the next hello too.
                raise ThreeRowsError("bad_request", message)

    def lost(self) -> None:
        if self.state == "open":
            self.state = "reconnecting"
            self._interrupt()

    def end(self, why: ThreeRowsError) -> None:
        super().end(why)
        self._interrupt()

    def _interrupt(self) -> None:
        for subscription in self.subscriptions.values():
            subscription.interrupt()

    def _note(self, tables: Sequence[str]) -> None:
        self.unread |= dict.fromkeys(tables)
        while len(self.unread) > _MAX_UNREAD_TABLES:
            del self.unread[next(iter(self.unread))]
        self.wake()


class Subscription:
    """One stream's share of a socket."""

    def __init__(self, router: Router, kind: str, id: str, mirror: Mirror[Any]) -> None:
        self.mirror = mirror
        self._router = router
        self._kind, self._id = kind, id
        self._interrupted = asyncio.Event()
        self._refusal: ThreeRowsError | None = None

    @property
    def has_old_token(self) -> bool:
        return self._router.link.has_old_token

    def now(self) -> int:
        return self._router.link.now()

    def drop(self) -> None:
        self._router.link.drop()

    async def write(self, frame: dict[str, object]) -> None:
        await self._router.link.write({**frame, self._kind: self._id})

    async def run(self) -> NoReturn:
        # The server could not say which `follow` it had refused.
        if not 1 <= len(self._id) <= _MAX_ID_LENGTH:
            raise ThreeRowsError("not_found", f"There is no such {self._kind}.")
        if self._router.subscriptions.setdefault((self._kind, self._id), self) is not self:
            raise RuntimeError(f"This socket already follows that {self._kind}.")
        try:
            await self._keep_following()
        finally:
            del self._router.subscriptions[self._kind, self._id]
            if self._router.state == "open":
                await self.write({"type": "unfollow"})

    def received(self, frame: dict[str, Any]) -> None:
        if self._interrupted.is_set():
            return
        try:
            if frame.get("type") == "error" and (error := read(Error, frame)).id is None:
                raise ThreeRowsError(error.code, error.message, retry=error.retry)
            self.mirror.received(frame)
        except Gap as gap:
            self.interrupt(ThreeRowsError("unreachable", f"Cannot follow the {self._kind}: {gap}.", retry=True))
        except ThreeRowsError as refusal:
            self.interrupt(refusal)

    def interrupt(self, refusal: ThreeRowsError | None = None) -> None:
        """The `follow` no longer holds: it was refused, or its socket is gone."""
        self._refusal = refusal
        self._interrupted.set()
        self.mirror.lost()

    async def _keep_following(self) -> NoReturn:
        router, attempts, worked_at = self._router, count(), monotonic()
        while True:
            await router.until(lambda: router.state == "open")
            self._interrupted.clear()
            seq = self.mirror.seq
            asked = {name: value for name, value in self.mirror.hello().items() if value is not None}
            await self.write({"type": "follow", **asked})
            await self._interrupted.wait()
            if self._refusal is None or self.mirror.seq != seq:
                attempts, worked_at = count(), monotonic()
            if self._refusal:
                if not self._refusal.retry or monotonic() - worked_at >= router.link.patience:
                    raise self._refusal
                await asyncio.sleep(pause(next(attempts)))


class SoleSubscription(Subscription):
    """A subscription that has the socket to itself, and so runs it."""

    async def run(self) -> NoReturn:
        async with Connection(self._router, self._router.link):
            await super().run()


class SocketState:
    """What is known of a socket, without waiting."""

    _router: Router

    @property
    def state(self) -> ConnectionState:
        return self._router.state

    @property
    def player(self) -> str | None:
        """Your id; `None` for a spectator."""
        return self._router.player

    def now(self) -> int:
        """The server's time in Unix milliseconds."""
        return self._router.link.now()


class Socket(Connection, SocketState):
    """From `Client.socket`, for `async with`. It reconnects by itself, and each table goes on from where it was."""

    def __init__(self, router: Router, receipts: ReceiptBook) -> None:
        super().__init__(router, router.link)
        self._router = router
        self._receipts = receipts

    async def tables(self) -> AsyncIterator[str]:
        """The id of each open table that you are or become part of and do not follow, until you close the socket."""
        router = self._router
        try:
            while True:
                await router.until(lambda: router.unread and not router.ending)
                id = next(iter(router.unread))
                del router.unread[id]
                if ("table", id) not in router.subscriptions:
                    yield id
        except ThreeRowsError as error:
            if error.code != "closed":
                raise

    def follow(
        self,
        table: str,
        *,
        after: int | None = None,
        mark: str | None = None,
        chat: bool = False,
        detail: Detail = "view",
    ) -> Table:
        """A table as `Client.connect` gives it, on this socket."""
        mirror = Mirror(View, after, mark, chat, detail)
        return Table(
            table, mirror, self._subscription("table", table, mirror), self._receipts, self._router.link.patience
        )

    def follow_tournament(
        self, tournament: str, *, after: int | None = None, mark: str | None = None, chat: bool = False
    ) -> Tournament:
        mirror = Mirror(TournamentView, after, mark, chat)
        return Tournament(tournament, mirror, self._subscription("tournament", tournament, mirror))

    async def set_available(self, games: Sequence[str]) -> None:
        """Change the games at which you take challenges."""
        self._router.available = tuple(games)
        await self._router.link.write({"type": "available", "games": self._router.available})

    def _subscription(self, kind: str, id: str, mirror: Mirror[Any]) -> Subscription:
        if not self._task:
            raise RuntimeError("Enter the socket first: `async with client.socket() as socket`.")
        if self._router.ending:
            raise self._router.ending
        return Subscription(self._router, kind, id, mirror)
