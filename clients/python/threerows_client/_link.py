"""A socket, kept up: connecting, the heartbeat, and starting again where the last one stopped."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic, time
from typing import Any, NamedTuple, NoReturn, Protocol

from msgspec import json
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from threerows_client._backoff import pause
from threerows_client._changes import ConnectionState
from threerows_client._errors import ThreeRowsError
from threerows_client._network import Network
from threerows_client._reading import parse, read
from threerows_protocol.frames import Close, Pong

_PATIENCE = 600.0
_FIRST_PATIENCE = 5.0

_FINAL: dict[int, tuple[str, str]] = {
    Close.BAD_HELLO: ("bad_request", "The hello was refused."),
    Close.WRONG_TOKEN: ("unauthorized", "The token is not valid."),
    Close.NO_TABLE: ("not_found", "There is no such table."),
}


class Address(NamedTuple):
    """Where a socket goes. The token is asked for each time, since it may have been replaced."""

    network: Network
    path: str
    token: Callable[[], str | None]


class Listener(Protocol):
    """Whoever reads a link's frames."""

    @property
    def state(self) -> ConnectionState: ...

    @property
    def caught_up(self) -> bool: ...

    def hello(self) -> dict[str, Any]:
        """What a new socket says first, beside the token. What is `None` is left out."""

    def received(self, frame: dict[str, Any]) -> None: ...

    def lost(self) -> None: ...


class Link:
    """One socket after another, to one address."""

    def __init__(self, address: Address, listener: Listener, heartbeat: float, patience: float | None) -> None:
        self.patience = _PATIENCE if patience is None else patience
        self._first_patience = _FIRST_PATIENCE if patience is None else patience
        self._clock_offset = 0.0
        """The server's time less ours, in seconds."""
        self._address = address
        self._listener = listener
        self._heartbeat = heartbeat
        self._socket: ClientConnection | None = None
        self._token: str | None = None
        self._pinged_at: float | None = None
        self._failures = 0
        self._lost_at: float | None = None

    @property
    def has_old_token(self) -> bool:
        return self._token != self._address.token()

    def now(self) -> int:
        return round((time() + self._clock_offset) * 1000)

    async def run(self) -> NoReturn:
        """Serve one socket after another. Raises `ThreeRowsError` when another try is pointless."""
        self._lost_at = monotonic()
        while True:
            try:
                await self._serve()
            except (OSError, EOFError, WebSocketException) as error:
                self._require_passing(error)
                self._lost_at = self._lost_at or monotonic()
                self._listener.lost()
                patience = self._first_patience if self._listener.state == "connecting" else self.patience
                if monotonic() - self._lost_at >= patience:
                    raise self._address.network.unreachable(error) from error
            await asyncio.sleep(pause(self._failures))
            self._failures += 1

    async def write(self, frame: dict[str, object]) -> None:
        """A socket that is gone takes the frame with it; the listener hears of that through `lost`."""
        if self._socket:
            with suppress(ConnectionClosed):
                await self._socket.send(json.encode(frame), text=True)

    def drop(self) -> None:
        """Give up this socket, without the closing handshake that a dead one would never answer."""
        if self._socket:
            self._socket.transport.abort()

    async def _open(self) -> ClientConnection:
        network, path, _ = self._address
        options = {"compression": None, "ping_interval": None, "close_timeout": 1, **network.socket_options()}
        try:
            return await connect(
                "ws" + network.url.removeprefix("http") + path, open_timeout=self._heartbeat, **options
            )
        except (OSError, WebSocketException):
            raise
        except Exception as error:  # Such as a redirect that cannot be followed, or a reset on uvloop.
            raise ConnectionError(f"the socket did not open ({type(error).__name__})") from error

    async def _serve(self) -> NoReturn:
        async with await self._open() as socket:
            self._socket, self._token, self._pinged_at = socket, self._address.token(), None
            try:
                hello = {"type": "hello", "token": self._token or None, **self._listener.hello()}
                await self.write({name: value for name, value in hello.items() if value is not None})
                while True:
                    await self._handle(parse(await self._next(socket)))
            except OSError:
                self.drop()
                raise
            finally:
                self._socket = None

    async def _next(self, socket: ClientConnection) -> str | bytes:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._heartbeat):
                return await socket.recv()
        async with asyncio.timeout(self._heartbeat):
            await self._ping()
            return await socket.recv()

    async def _handle(self, frame: dict[str, Any]) -> None:
        if frame.get("type") == "pong" and self._pinged_at is not None:
            self._clock_offset = read(Pong, frame).now / 1000 - (self._pinged_at + time()) / 2
            # Only now is the socket known to work both ways: one that is welcomed and then dropped keeps backing off.
            self._failures = 0
            return
        self._listener.received(frame)
        if self._listener.state == "open":
            self._lost_at = None
        # Ask for the time once the backlog is over, since a pong that waited behind it would be stale.
        if self._pinged_at is None and self._listener.caught_up:
            await self._ping()

    async def _ping(self) -> None:
        self._pinged_at = time()
        await self.write({"type": "ping"})

    def _require_passing(self, error: Exception) -> None:
        """Raises if a new socket would fare no better."""
        if isinstance(error, InvalidStatus) and (status := error.response.status_code) < 500 and status != 429:
            message = f"The server answered the socket with HTTP status {status}."
            raise ThreeRowsError("bad_response", message, status=status) from error
        if not (isinstance(error, ConnectionClosed) and error.rcvd):
            return
        close = error.rcvd
        if close.code in _FINAL and not (close.code == Close.WRONG_TOKEN and self.has_old_token):
            code, message = _FINAL[close.code]
            raise ThreeRowsError(code, close.reason or message) from None
