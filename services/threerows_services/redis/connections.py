"""Plain connections to Redis processes. They never retry by themselves, since that could run a script twice."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from hiredis import pack_command
from redis.asyncio import BlockingConnectionPool, Connection, SSLConnection, UnixDomainSocketConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import AskError, RedisError, ResponseError

from threerows_services.redis.url import Address

Call = Sequence[str | bytes | int]
"""One Redis command with its arguments."""

Info = dict[str, str]

FAILURES = (RedisError, OSError, TimeoutError)
TIMEOUT_SECONDS = 2.0
_POOL_SIZE = 16
_RESET_SECONDS = 0.1


class Connections:
    """A pool of connections for each Redis process."""

    def __init__(self, login: dict[str, Any], tls: dict[str, Any] | None) -> None:
        self._options = {**login, **(tls or {}), "protocol": 2, "socket_timeout": None, "retry": Retry(NoBackoff(), 0)}
        self._tcp = Connection if tls is None else SSLConnection
        self._pools: dict[Address, BlockingConnectionPool] = {}
        self.resets = 0
        """How often `reset` has acted. Whoever holds a dedicated connection should then make it anew."""
        self._reset_at = 0.0

    def dedicated(self, address: Address) -> Any:
        """A connection outside the pool, not yet connected."""
        return self._pool(address).make_connection()

    async def exchange(self, address: Address, calls: Sequence[Call], seconds: float = TIMEOUT_SECONDS) -> list[Any]:
        """One round trip. A command that Redis refuses has its `ResponseError` for a reply; `FAILURES` are raised."""
        pool: Any = self._pool(address)
        # redis-py would encode the arguments one by one in Python. hiredis's stub says that a command has only one.
        packed = b"".join([pack_command(tuple(call)) for call in calls])  # type: ignore[arg-type]
        async with asyncio.timeout(seconds):
            connection = await pool.get_connection()
            try:
                await connection.send_packed_command(packed)
                return [await _reply(connection) for _ in calls]
            finally:
                await pool.release(connection)
                if self._pools.get(address) is not pool:
                    await connection.disconnect(nowait=True)

    async def reset(self, address: Address) -> None:
        """Connect afresh from now on: the address may lead to another Redis than it did.

        Resets are spaced out, to bound the dialling. Callers that come early wait for the next one and share it.
        """
        pool = self._pools.get(address)
        await asyncio.sleep(self._reset_at + _RESET_SECONDS - time.monotonic())
        if pool is not None and self._pools.get(address) is pool:
            self.resets, self._reset_at = self.resets + 1, time.monotonic()
            with suppress(*FAILURES):
                await self._pools.pop(address).disconnect(inuse_connections=False)

    async def ask(self, address: Address, *call: str | bytes | int) -> Any:
        (reply,) = await self.exchange(address, [call])
        if isinstance(reply, ResponseError):
            raise reply
        return reply

    async def info(self, address: Address, *section: str) -> Info:
        text: bytes = await self.ask(address, "INFO", *section)
        return dict(line.split(":", 1) for line in text.decode(errors="replace").splitlines() if ":" in line)

    async def close(self) -> None:
        await asyncio.gather(*(pool.disconnect() for pool in self._pools.values()), return_exceptions=True)

    def _pool(self, address: Address) -> Any:
        if address not in self._pools:
            host, port = address
            where: dict[str, Any] = (
                {"connection_class": self._tcp, "host": host, "port": port}
                if port
                else {"connection_class": UnixDomainSocketConnection, "path": host}
            )
            self._pools[address] = BlockingConnectionPool(_POOL_SIZE, timeout=None, **where, **self._options)
        return self._pools[address]


async def _reply(connection: Any) -> Any:
    try:
        return await connection.read_response()
    except ResponseError as error:
        return error


def describe(error: BaseException) -> str:
    if isinstance(error, AskError):  # redis-py keeps only the slot and the address
        return f"a slot has moved or is moving: {error}"
    return " ".join(str(error).split())[:300] or "no answer in time"
