"""One stream on one node, as a state machine with no I/O: it says what it needs of Redis, and is told the replies.

No node owns a stream. An append names the entry that it follows, and the loser of a race catches up and decides again.

    IDLE ──> READY ──> APPENDING ──────────────────────────────> IDLE or READY
                 └───> CATCHING_UP ──> RELOADING ──> FINDING_RECEIPT ──┘   (the last two only if needed)
"""

from collections import deque
from collections.abc import Callable
from enum import Enum, auto
from typing import Generic, Protocol

from threerows_domain.refusal import Refusal
from threerows_services.errors import Unavailable
from threerows_services.eventstore import checkpoints
from threerows_services.eventstore.aggregate import State
from threerows_services.eventstore.entry import Entry, new_mark
from threerows_services.eventstore.errors import DamagedLog, NoSuchStream, Rewound
from threerows_services.eventstore.head import Head
from threerows_services.eventstore.log import BEHIND, HELD, STORED, Append
from threerows_services.eventstore.pending import PendingCommand
from threerows_services.eventstore.reader import Page

_MAX_QUEUED = 1024
_MAX_TRIES = 32

Refreshed = Callable[[Exception | None], None]


class Phase(Enum):
    """What a live stream waits for. It has one request to Redis under way at most."""

    IDLE = auto()
    READY = auto()
    """It has work, and waits for `next_step`."""
    APPENDING = auto()
    CATCHING_UP = auto()
    """The page after its head, for `on_page`."""
    RELOADING = auto()
    """A new head, for `on_reload`: its own has left the log."""
    FINDING_RECEIPT = auto()
    """Whether the first command in its inbox is in the log already, for `on_receipt`."""


IDLE, READY, APPENDING, CATCHING_UP, RELOADING, FINDING_RECEIPT = Phase


class Listener(Protocol):
    """Whoever shows a stream to this node's sockets. It hears only of what is stored."""

    def on_entry(self, entry: Entry, pending: PendingCommand | None) -> None:
        """The stream has moved on by one entry; `pending` caused it, if it came through this node."""

    def on_rewound(self) -> None:
        """The log is no longer the one that was shown."""

    def on_lost(self, error: Exception) -> None:
        """The log is gone, or damaged."""

    def has(self, player: str) -> bool:
        """Whether a player has a socket here."""


class LiveStream(Generic[State]):
    """A stream's head and its inbox of commands. `wake` is called whenever it becomes `READY`."""

    def __init__(
        self, head: Head[State], wake: Callable[["LiveStream[State]"], None], marks: Callable[[], str] = new_mark
    ) -> None:
        self.head = head
        self.keys = head.keys
        self.phase = IDLE
        self.listener: Listener | None = None
        self._wake = wake
        self._new_mark = marks
        self._context = head.aggregate.decider.context(head.state, head.secret)
        self._inbox: deque[PendingCommand] = deque()
        self._stale = False
        self._readers: list[Refreshed] = []
        self._decided = head.state
        """The state that the append under way leads to."""
        # The read under way: who waits for it, the log's length when it began, and whether it has started over.
        self._reading_for: PendingCommand | None = None
        self._served: list[Refreshed] = []
        self._end = 0
        self._reloaded = False

    @property
    def state(self) -> State:
        return self.head.state

    @property
    def wanted_receipt(self) -> tuple[str, str]:
        """The player and the command's id that `FINDING_RECEIPT` looks for."""
        return self._inbox[0].actor.id, self._inbox[0].command.id

    def submit(self, pending: PendingCommand) -> None:
        """The reply never comes during this call. Raises `Unavailable` if the inbox is full."""
        if len(self._inbox) >= _MAX_QUEUED:
            raise Unavailable(f"too many commands are waiting at one {self.keys.kind}")
        self._inbox.append(pending)
        if self.phase is IDLE:
            self.phase = READY
            self._wake(self)

    def mark_stale(self, refreshed: Refreshed | None = None) -> None:
        """The log may have moved on. `refreshed` is called once the head includes all that is stored by now."""
        self._stale = True
        if refreshed:
            self._readers.append(refreshed)
        if self.phase is IDLE:
            self._rest()

    def scrub(self) -> None:
        """Take withdrawn names out of the states that it holds."""
        head = self.head
        head.state, self._decided = head.codec.scrub(head.state), head.codec.scrub(self._decided)

    def on_remote_entry(self, after: str, entry: Entry) -> None:
        """Another node says that it appended `entry`."""
        if self.phase is IDLE and after == self.head.id:
            self.head.apply(entry)
            self._publish(entry, None)
        elif entry.id != self.head.id:
            self.mark_stale()

    def next_step(self, now: int) -> Append | None:
        """Leave `READY`: with the append to make, or else for the phase that says what to read, if anything."""
        while self._inbox:
            pending = self._inbox[0]
            # After a catch-up its command goes first, so that a crowd of readers cannot starve it.
            if not pending.checked and (self._stale or self._may_be_resent(pending)):
                self._stale = True
                break
            try:
                outcome: Append | int | Exception = self._decide(pending, now)
            except Exception as error:  # a refusal, or a bug that the sender will report
                outcome = error
            if isinstance(outcome, Append):
                self.phase = APPENDING
                return outcome
            if not pending.checked:
                self._stale = True  # the answer writes nothing, so no append would notice a stale head
                break
            self._inbox.popleft().reply(outcome)
        if self._stale:
            self._served, self._readers = self._readers, []
            self._reading_for = self._inbox[0] if self._inbox else None
            self.phase, self._stale, self._end, self._reloaded = CATCHING_UP, False, 0, False
        else:
            self.phase = IDLE
        return None

    def on_append_reply(self, append: Append, reply: int | Unavailable) -> PendingCommand:
        """Returns the command behind the append."""
        pending, entry = self._inbox[0], append.entry
        try:
            if reply == STORED:
                self._inbox.popleft()
                self.head.move_to(self._decided, entry.mark)
                if entry.command:
                    self.head.receipts.add(pending.digest, entry.seq)
                try:
                    self._publish(entry, pending)
                finally:
                    pending.reply(entry.seq)
                return pending
            self._stale, pending.checked = True, False
            pending.tries += 1
            if isinstance(reply, Unavailable):
                self._inbox.popleft().reply(reply)
            elif reply == HELD:
                self._inbox.popleft().reply(Unavailable(f"the {self.keys.kind} waits for a new secret"))
            elif reply != BEHIND:
                self._inbox.popleft().reply(DamagedLog(self.keys, "Redis will not append to it"))
            elif pending.tries == _MAX_TRIES:
                self._inbox.popleft().reply(Unavailable(f"the {self.keys.kind} is too busy"))
            return pending
        finally:
            self._rest()

    def on_page(self, page: Page) -> None:
        """Raises `Rewound`, which goes to `on_read_failed` like any failure of the read."""
        head = self.head
        self._end = self._end or page.last
        for entry in page.following(head.state.seq, head.mark, self._end):
            head.apply(entry)
            self._publish(entry, None)
        if head.state.seq >= self._end:
            self._caught_up()

    def on_reload(self, head: Head[State]) -> None:
        shown, self.head = self.head.id, head
        self._context = head.aggregate.decider.context(head.state, head.secret)
        if self.listener and head.id != shown:
            self.listener.on_rewound()
        self._caught_up()

    def on_receipt(self, earlier: Entry | None) -> None:
        if self._reading_for:
            self._reading_for.earlier, self._reading_for.checked = earlier, True
        self._finish_read(None)

    def on_read_failed(self, error: Exception) -> None:
        if isinstance(error, Rewound) and not self._reloaded:
            self.phase, self._reloaded = RELOADING, True
            return
        waiting, self._inbox = self._inbox, deque()
        try:
            for pending in waiting:
                pending.reply(error)
            if self.listener and isinstance(error, NoSuchStream | DamagedLog):
                self.listener.on_lost(error)
        finally:
            self._finish_read(error)

    def _may_be_resent(self, pending: PendingCommand) -> bool:
        return self.head.receipts.may_have(pending.digest) and pending.command.id != ""

    def _decide(self, pending: PendingCommand, now: int) -> Append | int:
        """What to append, or the `seq` that this very command reached before."""
        head, command = self.head, pending.command
        aggregate, old = head.aggregate, head.state
        if earlier := pending.earlier:
            if earlier.fingerprint != pending.fingerprint:
                raise Refusal(
                    "id_reused", f"You have already used that id for another command at this {aggregate.kind}."
                )
            return earlier.seq
        if pending.expected_seq is not None and pending.expected_seq != old.seq:
            raise Refusal("wrong_status", f"The {aggregate.kind} has moved on.")
        events, new = aggregate.decider.decide(old, pending.actor, command, now, self._context)
        by = "" if aggregate.encoding.implied_sender(new, events[0]) else pending.actor.id
        secret = getattr(command, "secret", "")
        entry = Entry(new.seq, self._new_mark(), events, by, command.id, pending.fingerprint, secret)
        writes = aggregate.index_writes(old, new)
        if checkpoints.crossed(entry):
            own = pending.digest + entry.seq
            writes += checkpoints.saving(self.keys, new, entry.mark, secret or head.secret, head.receipts, own)
        self._decided = new
        return Append(self.keys, head.id, entry, aggregate.encoding.write_events(events), writes)

    def _publish(self, entry: Entry, pending: PendingCommand | None) -> None:
        if entry.secret:
            self.head.secret = entry.secret
            self._context = self.head.aggregate.decider.context(self.state, entry.secret)
        if self.listener:
            self.listener.on_entry(entry, pending)

    def _caught_up(self) -> None:
        if self._reading_for and self._may_be_resent(self._reading_for):
            self.phase = FINDING_RECEIPT
        else:
            self.on_receipt(None)

    def _finish_read(self, failure: Exception | None) -> None:
        served, self._served, self._reading_for = self._served, [], None
        self._rest()
        for refreshed in served:
            refreshed(failure)

    def _rest(self) -> None:
        if self._inbox or self._stale:
            self.phase = READY
            self._wake(self)
        else:
            self.phase = IDLE
