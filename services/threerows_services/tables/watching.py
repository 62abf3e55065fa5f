"""Keeping the tables that have sockets up to date with what other nodes append."""

from collections.abc import Callable
from functools import partial

from msgspec.msgpack import Decoder

from threerows_services.background import Background
from threerows_services.eventstore.entry import read_entry
from threerows_services.store.notifications import COUNTS_NEWS, ENTRY_NEWS, Notifications
from threerows_services.tables.live import Listener, LiveTable
from threerows_services.tables.tables import Tables

_ENTRY = Decoder(tuple[str, str, list[str]])
_TICK_SECONDS = 0.1
_TICKS_A_ROUND = 50


class Watching:
    """A notification saves a read, but a gap, a new subscription and a regular check all lead to the stream."""

    def __init__(self, tables: Tables, notifications: Notifications, background: Background, node: str) -> None:
        self._tables = tables
        self._notifications = notifications
        self._node = node.encode()
        self._round: list[tuple[LiveTable, int]] = []
        self._tick = 0
        background.every(_TICK_SECONDS, self._check_some)

    def start(self, live: LiveTable, listener: Listener, other_news: Callable[[bytes | None], None]) -> None:
        """`other_news` gets what else other nodes say on the table's channel, and `None` if some may be missed."""
        live.listener = listener
        self._tables.watched[live.table.id] = live
        self._notifications.subscribe(live.place.partition, live.place.stream, partial(self._hear, live, other_news))

    def stop(self, live: LiveTable) -> None:
        live.listener = None
        del self._tables.watched[live.table.id]
        self._notifications.unsubscribe(live.place.stream)

    def _hear(self, live: LiveTable, other_news: Callable[[bytes | None], None], message: bytes | None) -> None:
        """A message is one character for its kind, the sender's node id, and the rest."""
        if message is None:
            live.doubt()
            other_news(None)
        elif not message.startswith(self._node, 1):
            kind, rest = message[:1].decode(errors="replace"), message[1 + len(self._node) :]
            if kind == COUNTS_NEWS:
                other_news(rest)
            elif kind == ENTRY_NEWS and rest:
                after, id, fields = _ENTRY.decode(rest)
                live.hear(after, read_entry(id, fields, live.table.settings.game))
            else:  # a bare nudge, or a kind that only a newer release knows
                live.doubt()

    async def _check_some(self) -> None:
        """A round takes five seconds, a slice each tick, and passes over the tables that have moved during it."""
        if self._tick == 0:
            self._round = [(live, live.table.seq) for live in self._tables.watched.values()]
        for live, seq in self._round[self._tick :: _TICKS_A_ROUND]:
            if live.listener and live.table.seq == seq:
                live.doubt()
        self._tick = (self._tick + 1) % _TICKS_A_ROUND
