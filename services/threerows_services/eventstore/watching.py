"""Keeping the streams that have sockets up to date with what other nodes append."""

from collections.abc import Callable
from functools import partial
from typing import Any

from threerows_services.background import Background
from threerows_services.eventstore.aggregate import State
from threerows_services.eventstore.entry import Entry, read_events
from threerows_services.eventstore.live import Listener, LiveStream
from threerows_services.eventstore.streams import Streams
from threerows_services.redis.notifications import ENTRY_NEWS, Notifications

OnNews = Callable[[str, bytes], None]
"""Called with the kind and the text of what else another node says on a stream's channel."""

RESUBSCRIBED = ""
"""The kind of news that says that some may have been missed."""

_ENTRY_NEWS = ord(ENTRY_NEWS)
_TICK_SECONDS = 0.1
_TICKS_A_ROUND = 50


class Watching:
    """A notification saves a read, but a gap, a new subscription and a regular check all lead to the log."""

    def __init__(self, notifications: Notifications, background: Background, node: str) -> None:
        self._notifications = notifications
        self._node = node.encode()
        self._watched: set[LiveStream[Any]] = set()
        self._round: list[tuple[LiveStream[Any], int]] = []
        self._tick = 0
        background.every(_TICK_SECONDS, self._check_some)

    def start(self, streams: Streams[State], live: LiveStream[State], listener: Listener, on_news: OnNews) -> None:
        live.listener = listener
        streams.watched[live.keys.id] = live
        self._watched.add(live)
        self._notifications.subscribe(live.keys.partition, live.keys.channel, partial(self._receive, live, on_news))

    def stop(self, streams: Streams[State], live: LiveStream[State]) -> None:
        live.listener = None
        del streams.watched[live.keys.id]
        self._watched.discard(live)
        self._notifications.unsubscribe(live.keys.channel)

    def _receive(self, live: LiveStream[Any], on_news: OnNews, message: bytes | None) -> None:
        """A message is one character for its kind, the sender's node id, and the rest."""
        if message is None:
            live.mark_stale()
            on_news(RESUBSCRIBED, b"")
        elif message and not message.startswith(self._node, 1):
            rest = message[1 + len(self._node) :]
            if message[0] != _ENTRY_NEWS:
                on_news(chr(message[0]), rest)
            elif rest:
                _take_entry(live, rest)
            else:
                live.mark_stale()

    async def _check_some(self) -> None:
        """A round takes five seconds, a slice each tick, and passes over the streams that have moved during it."""
        if self._tick == 0:
            self._round = [(live, live.state.seq) for live in self._watched]
        for live, seq in self._round[self._tick :: _TICKS_A_ROUND]:
            if live.listener and live.state.seq == seq:
                live.mark_stale()
        self._tick = (self._tick + 1) % _TICKS_A_ROUND


def _take_entry(live: LiveStream[Any], text: bytes) -> None:
    """`text` is as `append.lua` sends it. The command's id comes last, since only it can hold a line break."""
    try:
        after, id, at, by, digest, events, command = text.decode().split("\n", 6)
        last, mark = id.split("-")
        seq = int(last)
        entry = Entry(seq, mark, read_events(events.encode(), seq, int(at), live.head.codec), by, command, int(digest))
    except ValueError:  # only a hint: the log says what it was
        live.mark_stale()
    else:
        live.on_remote_entry(after, entry)
