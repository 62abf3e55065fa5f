"""Sending a stream's chat to the sockets that asked for it. It has a channel of its own, so a move never meets it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec import convert
from msgspec.json import encode

from threerows_api.socket.subscription import CATCHING_UP, Subscription
from threerows_domain.chat_rooms import Rooms, in_game, readable_rooms
from threerows_protocol.chat import Chat, ChatLine
from threerows_services.chat.lines import MOST_LINES, Line, latest
from threerows_services.errors import Unavailable
from threerows_services.eventstore.live import LiveStream
from threerows_services.node import Node

_CHECK_SECONDS = 10
"""A notification can be lost, so the chat's version is compared this often."""
_ROOMS_SECONDS = 0.5
"""While spectators have spoken, how soon it is noticed that a player's game has begun or ended."""
_LINES_A_FRAME = 100
"""So that even the longest fit."""
_REST_SECONDS = 0.1
"""A lively chat is read and sent in lots."""


class ChatSender:
    """One stream's chat on this node, and what each socket holds of it."""

    def __init__(self, node: Node, live: LiveStream[Any]) -> None:
        self.readers: dict[Subscription, Sequence[Line] | None] = {}
        self._node = node
        self._live = live
        self._lines: list[Line] = []
        self._readable: dict[Rooms, list[Line]] = {}
        self._version: bytes | None = None
        self._stale = True
        self._woken = asyncio.Event()
        self._channel = node.chat.channel(live.keys)
        node.notifications.subscribe(live.keys.partition, self._channel, self.mark_stale)
        self._task = node.background.spawn(self._run())

    def add(self, subscription: Subscription) -> None:
        """It is sent all that it may read, even if it has had that before a resync."""
        self.readers[subscription] = None
        self._woken.set()

    def mark_stale(self, _: object = None) -> None:
        self._stale = True
        self._woken.set()

    def on_names_withdrawn(self, players: set[str]) -> None:
        if any(line.player in players for line in self._lines):
            self._lines, self._readable = [*map(self._node.withdrawn.scrub, self._lines)], {}
            self.mark_stale()

    def close(self) -> None:
        self._task.cancel()
        self._node.notifications.unsubscribe(self._channel)

    async def _run(self) -> None:
        loop, chat, keys = asyncio.get_running_loop(), self._node.chat, self._live.keys
        check_at = 0.0
        while True:
            self._woken.clear()
            try:
                if self._stale or (loop.time() > check_at and await chat.version(keys) != self._version):
                    self._stale = False
                    (self._version, self._lines), self._readable = await chat.read(keys), {}
            except Unavailable:
                self._stale = True
                await asyncio.sleep(1)
                continue
            if loop.time() > check_at:
                check_at = loop.time() + _CHECK_SECONDS
            self._send()
            hidden = self._live.state.status != "ended" and any(line.room != "players" for line in self._lines)
            await asyncio.sleep(_REST_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(_ROOMS_SECONDS if hidden else _CHECK_SECONDS):
                    await self._woken.wait()

    def _send(self) -> None:
        frames: dict[tuple[int, int], list[bytes]] = {}  # encoded once for all who hold and may read the same
        playing = in_game(self._live.state)
        for subscription, held in list(self.readers.items()):
            rooms = readable_rooms(self._live.state, subscription.owner.player in playing)
            if rooms not in self._readable:
                self._readable[rooms] = latest(self._lines, rooms)
            due = self._readable[rooms]
            if held is due or subscription.state is CATCHING_UP or subscription not in self.readers:
                continue
            self.readers[subscription] = due
            if (step := (id(held), id(due))) not in frames:
                frames[step] = frames_between(held, due)
            for frame in frames[step]:
                subscription.send(frame)


def frames_between(held: Sequence[Line] | None, due: Sequence[Line]) -> list[bytes]:
    """What takes a client from the lines that it holds to those that it should: only new ones, where that will do."""
    known = set(held or ())
    new = [line for line in due if line not in known]
    reset = held is None or [*held, *new][-MOST_LINES:] != list(due)
    lines = convert(due if reset else new, tuple[ChatLine, ...], from_attributes=True)
    starts = range(0, max(len(lines), reset), _LINES_A_FRAME)
    return [encode(Chat(lines[start : start + _LINES_A_FRAME], reset and not start)) for start in starts]
