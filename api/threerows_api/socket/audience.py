"""The sockets on one table at this node. An update is encoded once for each seat, and once for all spectators."""

import asyncio
from collections import Counter
from typing import TYPE_CHECKING

from msgspec.json import Encoder

from threerows_domain.messages import Seat
from threerows_domain.table.view import view
from threerows_protocol.frames import Close, Presence, Update
from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.eventstore.entry import Entry
from threerows_services.node import Node
from threerows_services.presence.node_counts import Shares
from threerows_services.tables.live import LiveTable
from threerows_services.tables.order import Order

if TYPE_CHECKING:
    from threerows_api.socket.session import Session

_encode = Encoder().encode


class Audience:
    def __init__(self, node: Node, live: LiveTable) -> None:
        self.live = live
        self.sessions: set[Session] = set()
        self._node = node
        self._here: Counter[str] = Counter()
        self._shares: Shares = {}
        self._seats = live.table.seats
        self._in_step: dict[Seat | None, set[Session]] = {}
        """The sessions that have been sent everything so far, by the seat that they see from."""
        self._untold: set[Session] = set()
        self._presence = b""
        self._announce = self._retell = self._telling = False
        node.watching.start(live, self, self._hear)

    def enter(self, session: "Session") -> None:
        self.sessions.add(session)
        self._here[session.player or ""] += 1
        self.recount(announce=True)

    def admit(self, session: "Session") -> None:
        """A session has caught up, and gets every update from here on."""
        self._in_step.setdefault(self.live.table.seat_of(session.player), set()).add(session)
        self._untold.add(session)
        self.recount()

    def leave(self, session: "Session") -> None:
        for group in (self.sessions, self._untold, *self._in_step.values()):
            group.discard(session)
        self._here[session.player or ""] -= 1
        if not self._here[session.player or ""]:
            del self._here[session.player or ""]
        self.recount(announce=True)

    def disband(self) -> None:
        """The last socket has gone. Say so at once, or it could overwrite what the table's next audience says."""
        self._retell = False
        self._node.watching.stop(self.live)
        self._node.background.spawn(self._node.presence.announce(self.live.table.id, {}))

    def has(self, player: str) -> bool:
        return player in self._here

    def advanced(self, entry: Entry, order: Order | None) -> None:
        table = self.live.head.table
        if table.seats is not self._seats:
            self._regroup()
        redact, sender = table.game.redact, order and order.sender
        for seat, sessions in self._in_step.items():
            events, seen = tuple([redact(event, seat) for event in entry.events]), view(table, seat)
            shared = None
            for session in sessions:
                if order and session is sender:
                    session.acknowledge(_encode(Update(entry.seq, entry.mark, events, seen, order.command.id)))
                else:
                    shared = shared or _encode(Update(entry.seq, entry.mark, events, seen))
                    session.line.send(shared)
        if self._node.metrics:
            self._node.metrics.delivery.observe(max(0, now() - table.at) / 1000)

    def rewound(self) -> None:
        self._in_step = {}
        self._untold.clear()
        for session in self.sessions:
            session.start_over()

    def vanished(self) -> None:
        for session in self.sessions:
            session.line.close(Close.NO_TABLE, "There is no such table.")

    def recount(self, *, announce: bool = False) -> None:
        """Presence may have changed. With `announce`, this node's share has, and the other nodes must hear."""
        self._retell = True
        self._announce |= announce
        if not self._telling:
            self._telling = True
            self._node.background.spawn(self._tell())

    def _regroup(self) -> None:
        sessions = [session for group in self._in_step.values() for session in group]
        self._seats, self._in_step = self.live.table.seats, {}
        for session in sessions:
            self._in_step.setdefault(self.live.table.seat_of(session.player), set()).add(session)
        self.recount()

    def _hear(self, news: bytes | None) -> None:
        if news is not None:
            self._shares = self._node.presence.heard(news)
        self.recount(announce=news is None)

    async def _tell(self) -> None:
        try:
            while self._retell:
                self._retell = False
                if self._announce:
                    self._announce = False
                    try:
                        self._shares = await self._node.presence.announce(self.live.table.id, self._here)
                    except Unavailable:
                        self._announce = True  # with the next change, or when the subscription is back
                told = self._send_presence()
                # A crowd that arrives one by one must not cost a frame to everyone for each of them.
                await asyncio.sleep(min(1.0, 0.01 + told / 200))
        finally:
            self._telling = False

    def _send_presence(self) -> int:
        crowd = self._node.presence.elsewhere(self._shares) + self._here
        seated = [(seat, occupant) for seat, occupant in enumerate(self.live.table.seats) if occupant]
        online = tuple(seat for seat, occupant in seated if occupant.player in crowd)
        frame = _encode(Presence(online, crowd.total() - sum(crowd[occupant.player] for _, occupant in seated)))
        told = self._untold if frame == self._presence else set().union(*self._in_step.values())
        self._presence, self._untold = frame, set()
        for session in told:
            session.line.send(frame)
        return len(told)
