"""One table on one node. It does one thing at a time: append a command's events, or catch up with the stream.

No node owns a table. An append names the entry that it follows, and the loser of a race catches up and decides again.
"""

import asyncio
import time
from collections import deque
from contextlib import suppress
from typing import NamedTuple, Protocol

from threerows_domain.messages import Move
from threerows_domain.refusal import Refusal
from threerows_domain.shuffle import SecretShoe
from threerows_domain.table.decide import decide
from threerows_domain.table.decision import Decision
from threerows_domain.table.state import Table
from threerows_engine.quick import quick_move
from threerows_services.background import Background
from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.eventstore import checkpoints
from threerows_services.eventstore.checkpoints import CheckpointGone
from threerows_services.eventstore.entry import Entry, new_mark
from threerows_services.eventstore.log import Log, Place, Rewound
from threerows_services.eventstore.reader import Head, Reader
from threerows_services.metrics import Metrics
from threerows_services.store.batched import BatchedCalls
from threerows_services.store.batcher import settle
from threerows_services.tables.indexes import TableIndexes
from threerows_services.tables.order import Order

_MAX_QUEUED = 1024
_MAX_TRIES = 32
_CHANGED = (Rewound, CheckpointGone)


class Listener(Protocol):
    """Whoever shows a table to this node's sockets. It hears only of what is stored."""

    def advanced(self, entry: Entry, order: Order | None) -> None:
        """The table has moved on by one entry; `order` caused it, if it came through this node."""

    def rewound(self) -> None:
        """The log is no longer the one that was shown."""

    def vanished(self) -> None:
        """The log is gone altogether."""

    def has(self, player: str) -> bool:
        """Whether a player has a socket here."""


class Shell(NamedTuple):
    """What every live table works with."""

    log: Log
    reader: Reader
    redis: BatchedCalls
    effects: TableIndexes
    background: Background
    metrics: Metrics | None
    followers: list["Follower"]
    watched: dict[str, "LiveTable"]
    """The tables that have sockets here, which the cache never drops."""


class Follower(Protocol):
    def __call__(self, table: Table, /) -> None:
        """Told of an append that changed an index, so that follow-up work need not wait for its next poll."""


class LiveTable:
    __slots__ = ("_busy", "_flight", "_orders", "_readers", "_shell", "_shoe", "_stale", "head", "listener", "place")

    def __init__(self, place: Place, head: Head, shell: Shell) -> None:
        self.place = place
        self.head = head
        self.listener: Listener | None = None
        self._shell = shell
        self._shoe = SecretShoe(head.secret, head.table.settings.hands)
        self._orders: deque[Order] = deque()
        self._readers: list[asyncio.Future[None]] = []
        self._flight: tuple[Entry, Table, bool, float] | None = None
        self._busy = False
        self._stale = False

    @property
    def table(self) -> Table:
        return self.head.table

    def submit(self, order: Order) -> None:
        if len(self._orders) >= _MAX_QUEUED:
            order.reply(Unavailable("too many commands are waiting at one table"))
        else:
            self._orders.append(order)
            self._work()

    async def refresh(self) -> None:
        """Returns once the table includes everything that was stored before the call."""
        future = asyncio.get_running_loop().create_future()
        self._readers.append(future)
        self.doubt()
        await future

    async def has_received(self, player: str, command: str) -> bool:
        """Whether the log, as of now, holds a command with this id."""
        await self.refresh()
        head, name = self.head, checkpoints.receipt_name(player, command)
        if name in head.receipts or not head.checkpoint:
            return name in head.receipts
        with suppress(CheckpointGone):
            return bool(await checkpoints.older_receipt(self._shell.redis, self.place, head.checkpoint, name))
        return False

    def doubt(self) -> None:
        """The stream may have moved on: read it soon."""
        self._stale = True
        self._work()

    def hear(self, after: str, entry: Entry) -> None:
        """Another node says that it appended `entry`."""
        if not self._busy and after == self.head.id:
            self._advance(entry)
        elif entry.id != self.head.id:
            self.doubt()

    def _work(self, *, current: bool = False) -> None:
        """Start the next piece of work, unless one is under way. `current` says that the stream was just read."""
        while not self._busy and (self._orders or self._stale):
            self._busy = True
            # After a catch-up the next order goes first, so that a crowd of readers cannot starve it.
            if self._orders and (current or not self._stale):
                self._attempt(self._orders[0], current)
            else:
                self._shell.background.spawn(self._catch_up())
            current = False

    def _attempt(self, order: Order, current: bool) -> None:
        outcome: Decision | int | Exception
        try:
            outcome = self._decide(order)
            if isinstance(outcome, Decision):
                self._append(order, outcome)
                return
        except Exception as error:  # a refusal, or a bug that the sender will report
            outcome = error
        if current:
            self._answer(outcome)
        else:
            # The answer writes nothing, so no append would notice if it came from a stale cache.
            self._stale, self._busy = True, False

    def _decide(self, order: Order) -> Decision | int:
        """New events, or the `seq` that this very command reached before."""
        table = self.head.table
        if receipt := self.head.receipts.get(order.name) or order.older:
            if receipt[1] != order.fingerprint:
                raise Refusal("id_reused", "You have already used that id for another command at this table.")
            return receipt[0]
        if order.only_at is not None and order.only_at != table.seq:
            raise Refusal("wrong_status", "The table has moved on.")
        return decide(table, order.actor, order.command, now(), self._shoe, quick_move)

    def _append(self, order: Order, decision: Decision) -> None:
        head, table, shell = self.head, decision.table, self._shell
        by = "" if isinstance(order.command, Move) else order.actor.id
        entry = Entry(table.seq, new_mark(), decision.events, by, order.command.id, order.fingerprint)
        effects = shell.effects.between(head.table, table)
        self._flight = (entry, table, bool(effects), time.perf_counter())
        if checkpoints.crossed(entry):
            own = {order.name: (entry.seq, order.fingerprint)} if entry.command else {}
            effects += checkpoints.saving(self.place, table, entry.mark, head.receipts | own)
        older = (str(head.checkpoint), order.name) if head.checkpoint else None
        shell.log.append(self.place, head.id, entry, effects, self._appended, older=older)

    def _appended(self, reply: int | Unavailable) -> None:
        assert self._flight is not None
        (entry, table, followed, started), order, shell = self._flight, self._orders[0], self._shell
        if reply == 1:
            if shell.metrics:
                shell.metrics.append.observe(time.perf_counter() - started)
            try:
                self._advance(entry, table, order)
                shell.log.nudge(self.place)
                if not self.listener and (shown := shell.watched.get(table.id)):
                    shown.doubt()  # this is an older copy, which the cache dropped while it was in use
                for follower in shell.followers if followed else ():
                    follower(table)
            finally:
                self._answer(entry.seq)
                self._work()
            return
        order.tries += 1
        self._stale = True
        if isinstance(reply, Unavailable) or order.tries == _MAX_TRIES:
            self._answer(reply or Unavailable("the table is too busy"))
        self._busy = False
        self._work()

    def _answer(self, outcome: int | Exception) -> None:
        try:
            self._orders.popleft().reply(outcome)
        finally:
            self._busy = False

    def _advance(self, entry: Entry, table: Table | None = None, order: Order | None = None) -> None:
        self.head.take(entry, table)
        if checkpoint := checkpoints.crossed(entry):
            self.head.rely_on(checkpoint)
        if self.listener:
            self.listener.advanced(entry, order)

    async def _catch_up(self) -> None:
        readers, self._readers, self._stale = self._readers, [], False
        order = self._orders[0] if self._orders else None
        failure = None
        try:
            await self._read_on(order)
        except Exception as error:
            failure = Unavailable("the log changed while it was read") if isinstance(error, _CHANGED) else error
            orders, self._orders = self._orders, deque()
            for waiting in orders:
                waiting.reply(failure)
            if self.listener and isinstance(error, Refusal) and error.code == "not_found":
                self.listener.vanished()
            if not isinstance(failure, Refusal):
                raise
        finally:
            for reader in readers:
                settle(reader, failure)
            self._busy = False
            self._work(current=order is not None and failure is None)

    async def _read_on(self, order: Order | None) -> None:
        head, shell = self.head, self._shell
        try:
            async for entries in shell.log.pages(self.place, head.table.settings.game, head.table.seq, head.mark):
                for entry in entries:
                    self._advance(entry)
            await self._look_back(order)
        except _CHANGED:
            self.head = await shell.reader.head(self.place)
            self._shoe = SecretShoe(self.head.secret, self.table.settings.hands)
            if self.listener and self.head.id != head.id:
                self.listener.rewound()
            await self._look_back(order)

    async def _look_back(self, order: Order | None) -> None:
        """Find out whether a command was first sent before the receipts in memory begin."""
        if order and (checkpoint := self.head.checkpoint):
            order.older = await checkpoints.older_receipt(self._shell.redis, self.place, checkpoint, order.name)
        elif order:
            order.older = None
