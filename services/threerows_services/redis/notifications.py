"""Sharded pub/sub. Messages can be lost without a sign, so they are only ever hints."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any

import hiredis

from threerows_services.redis.connections import FAILURES, TIMEOUT_SECONDS
from threerows_services.redis.keys import HOME, Keys
from threerows_services.redis.store import Store
from threerows_services.redis.url import Address

OnMessage = Callable[[bytes | None], None]
"""Called with each message, and with `None` whenever the subscription starts anew: something may have been missed."""

# A message on a stream's channel starts with its kind. The sender's node id follows.
ENTRY_NEWS = "e"
COUNTS_NEWS = "c"

_PING_SECONDS = 2.0
_READ_BYTES = 256 * 1024


def all_nodes_channel(keys: Keys) -> str:
    """Every node listens here. A message is the id of a player whose token may have stopped working."""
    return keys.channel(HOME, "players")


class Notifications:
    """This node's subscriptions, kept on whichever primaries have their channels."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._wanted: dict[bytes, tuple[int, OnMessage]] = {}
        self._changed: dict[bytes, int] = {}
        self._links: dict[Address, _Link] = {}
        self._primaries = store.topology.primaries
        self._resets = store.connections.resets
        self._wake = store.background.every(0.25, self._reconcile)

    def subscribe(self, partition: int, channel: str, on_message: OnMessage) -> None:
        self._wanted[channel.encode()] = (partition, on_message)
        self._changed[channel.encode()] = partition
        self._wake()

    def unsubscribe(self, channel: str) -> None:
        self._store.subscriptions.discard(channel)
        self._changed[channel.encode()], _ = self._wanted.pop(channel.encode())
        self._wake()

    async def _reconcile(self) -> None:
        primaries, resets = self._store.topology.primaries, self._store.connections.resets
        for address, link in list(self._links.items()):
            if link.task.done() or primaries != self._primaries or resets != self._resets:
                link.task.cancel()
                del self._links[address]
                self._store.subscriptions -= {name.decode() for name in link.channels}
                self._changed |= {name: self._wanted[name][0] for name in link.channels if name in self._wanted}
        self._primaries, self._resets = primaries, resets
        changed, self._changed = self._changed, {}
        for channel, partition in changed.items():
            address = primaries[partition]
            if address not in self._links:
                self._links[address] = _Link(self._store, address, self._on_message)
            self._links[address].set(channel, channel in self._wanted)

    def _on_message(self, channel: bytes, message: bytes | None) -> None:
        if wanted := self._wanted.get(channel):
            if message is None:
                self._store.subscriptions.add(channel.decode())
            wanted[1](message)


class _Link:
    """The subscriptions on one primary. On any surprise it ends, and they are all made again."""

    def __init__(self, store: Store, address: Address, on_message: Callable[[bytes, bytes | None], None]) -> None:
        self.channels: set[bytes] = set()
        self._connection = store.connections.dedicated(address)
        self._on_message = on_message
        self._unsent: dict[bytes, bool] = {}
        self._dropping = 0
        self._heard = True
        self._work = asyncio.Event()
        self.task = store.background.spawn(self._run())

    def set(self, channel: bytes, wanted: bool) -> None:
        (self.channels.add if wanted else self.channels.discard)(channel)
        self._unsent[channel] = wanted
        self._work.set()

    async def _run(self) -> None:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await self._connection.connect()
            async with asyncio.TaskGroup() as group:
                group.create_task(self._write())
                group.create_task(self._read())
                group.create_task(self._watch())
        except* (*FAILURES, hiredis.ProtocolError):
            pass  # the store reports the outage, and the next round of reconciling makes a new link
        finally:
            with suppress(*FAILURES):
                await self._connection.disconnect(nowait=True)

    async def _write(self) -> None:
        while await self._work.wait():
            self._work.clear()
            calls: list[tuple[Any, ...]] = [("PING",)]
            for channel in list(islice(self._unsent, 500)):
                wanted = self._unsent.pop(channel)
                self._dropping += not wanted
                calls.append(("SSUBSCRIBE" if wanted else "SUNSUBSCRIBE", channel))
            if self._unsent:
                self._work.set()
            await self._connection.send_packed_command(self._connection.pack_commands(calls))

    async def _read(self) -> None:
        """Straight from the connection's stream, since redis-py would run three coroutines for each message."""
        stream, parser = self._connection._reader, hiredis.Reader()
        while data := await stream.read(_READ_BYTES):
            self._heard = True
            parser.feed(data)
            while (reply := parser.gets()) is not False:
                if type(reply) is list and reply[0] == b"smessage":
                    self._on_message(reply[1], reply[2])
                else:
                    self._on_reply(reply)
        raise ConnectionError("Redis closed the connection")

    def _on_reply(self, reply: Any) -> None:
        if isinstance(reply, hiredis.ReplyError):
            raise ConnectionError(str(reply))
        if reply[0] == b"ssubscribe":
            self._on_message(reply[1], None)
        elif reply[0] == b"sunsubscribe":
            self._dropping -= 1
            if self._dropping < 0:
                raise ConnectionError("a channel's slot has moved")

    async def _watch(self) -> None:
        """A connection that died quietly answers no ping."""
        while self._heard:
            self._heard = False
            self._work.set()
            await asyncio.sleep(_PING_SECONDS)
        raise TimeoutError
