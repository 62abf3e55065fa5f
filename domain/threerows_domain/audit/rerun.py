"""Playing a log's table again, one decision at a time."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from threerows_domain.audit.causes import actor_at, cause_of
from threerows_domain.audit.difference import difference
from threerows_domain.audit.evidence import Evidence
from threerows_domain.audit.reading import Fault, is_digest, read_events
from threerows_domain.games import rules_for
from threerows_domain.messages import Actor, Command, Event, Move, Moved, Seat, tag_of
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Level
from threerows_domain.table.dealing import first_replaced_hand
from threerows_domain.table.decide import create, decide
from threerows_domain.table.decision import Decision, first_legal
from threerows_domain.table.events import DeckReplaced, HandEnded, HandStarted, PlayerJoined, TableCreated, TableEnded
from threerows_domain.table.state import Table
from threerows_domain.table.view import View, view


class Audit(Struct, frozen=True):
    """`events` are those before the `fault`, or all of them, with whatever their ended hands hid filled in."""

    events: tuple[Event, ...]
    fault: Fault | None

    @property
    def hands_proved(self) -> int:
        """The hands whose deal, moves and result are all checked."""
        return sum(isinstance(event, HandEnded) for event in self.events)

    @property
    def hand_open(self) -> bool:
        """The log stops inside a hand. Its seed is not out, so its shuffle and its hidden moves are unchecked."""
        return sum(isinstance(event, HandStarted) for event in self.events) > self.hands_proved

    @property
    def ended(self) -> bool:
        """The log reaches the table's end."""
        return any(isinstance(event, TableEnded) for event in self.events)

    @property
    def replaced_from(self) -> int | None:
        """The first hand of a replaced deck. From it on, the server chose its seed after it had the entropy."""
        return first_replaced_hand(self.events)


def audit(log: Iterable[object]) -> Audit:
    """Check a log from its first event, as a spectator or any seat saw it: decoded JSON objects, or events.

    This proves the deals, that each move was legal, and the scores; not who chose a move. No input raises.
    """
    entries = read_events(log)
    created = entries[0]
    if isinstance(created, Fault):
        return Audit((), created)
    assert isinstance(created, TableCreated)
    rerun = _Rerun(created, entries)
    fault = rerun.first_fault()
    return Audit(rerun.checked(), fault)


class _Rerun:
    def __init__(self, created: TableCreated, log: Sequence[Event | Fault]) -> None:
        self._created = created
        self._log = log
        self._game = rules_for(created.game, created.rules_version)
        self._evidence = Evidence(created, log)
        self._agreed: list[tuple[Event, Event]] = []  # as logged, and as due
        self._hand = 0
        self._link = "the commitment"  # what the next seed must hash to, in words
        self._published = {created.commitment}  # the seeds and commitments so far
        self._recalled: int | None = None
        self._illegal: dict[int, Refusal] = {}  # by seq: moves that were refused, and replaced so as to carry on

    def first_fault(self) -> Fault | None:
        table: Table | None = None
        while (seq := len(self._agreed) + 1) <= len(self._log):
            opener = self._log[seq - 1]
            if isinstance(opener, Fault):
                return opener
            try:
                decision = self._create() if table is None else self._decide(table, opener)
            except Refusal as refusal:
                return Fault(seq, _refused(opener, refusal))
            # A log may stop anywhere, even inside a decision.
            for due, logged in zip(decision.events, self._log[seq - 1 : decision.table.seq], strict=False):
                if isinstance(logged, Fault):
                    return logged
                if cause := self._objection(logged, due):
                    return Fault(due.seq, cause)
                self._agree(logged, due)
            table = decision.table
        return None

    def checked(self) -> tuple[Event, ...]:
        """After the last hand that ended, what was hidden is only presumed, so it stays hidden."""
        proved = max((due.seq for _, due in self._agreed if isinstance(due, HandEnded)), default=0)
        return tuple(due if due.seq <= proved else logged for logged, due in self._agreed)

    def _agree(self, logged: Event, due: Event) -> None:
        self._agreed.append((logged, due))
        if isinstance(due, HandStarted):
            self._hand += 1
        elif isinstance(due, HandEnded):
            self._link = f"hand {due.hand}'s seed"
            self._published.add(due.seed)
        elif isinstance(due, DeckReplaced):
            self._link = f"the commitment of seq {due.seq}"
            self._published.add(due.commitment)

    def _create(self) -> Decision:
        created = self._created
        if not is_digest(created.commitment):
            raise Refusal("bad_request", "A commitment is 64 lower-case hex digits.")
        if created.turn_seconds is not None and created.turn_seconds < 1:
            raise Refusal("bad_request", "A clock gives at least a second.")
        return create(created, created.at, self._evidence, dict(self._following_bots()))

    def _following_bots(self) -> Iterator[tuple[Seat, Level]]:
        """The bots that a rematch or a tournament seats as the table is created."""
        taken = set()
        most = self._created.seats if self._created.tournament else self._created.seats - 1
        for event in self._log[1 : most + 1] if self._created.invited is not None else ():
            if not isinstance(event, PlayerJoined) or event.bot is None or event.at != self._created.at:
                return
            if event.seat in taken or not 0 <= event.seat < self._created.seats:
                return
            taken.add(event.seat)
            yield event.seat, event.bot

    def _decide(self, table: Table, opener: Event) -> Decision:
        """An illegal move may lie deep in a decision, or be known only from a later `shown`. Either way an earlier
        event could be the first wrong one, so the move is noted and the decision made again with a legal one."""
        while True:
            self._recalled = None
            asked: tuple[Actor, Command]
            if isinstance(opener, Moved) and not opener.auto:
                actor = actor_at(table, opener.seat)
                if opener.seat not in table.to_act:
                    raise Refusal("not_your_turn", f"It is not seat {opener.seat + 1}'s turn.")
                asked = actor, self._recall(view(table, opener.seat))
            else:
                asked = cause_of(table, opener, self._log[opener.seq] if opener.seq < len(self._log) else None)
            try:
                return decide(table, *asked, opener.at, self._evidence, self._recall)
            except Refusal as refusal:
                if self._recalled is None:
                    raise
                self._illegal[self._recalled] = refusal

    def _recall(self, seen: View) -> Move:
        """The move that the log has next. Any legal one stands in where it has none, or hides it for good."""
        seq, self._recalled = seen.seq + 1, None
        event = self._log[seq - 1] if seq <= len(self._log) else None
        if isinstance(event, Moved) and event.seat == seen.seat and seq not in self._illegal:
            move = self._game.recall(event, self._evidence.shown(seen.hand))
            if move is not None:
                self._recalled = seq
                return move
        return first_legal(seen)

    def _objection(self, logged: Event, due: Event) -> str | None:
        if isinstance(logged, Moved) and due.seq in self._illegal and self._game.recall(logged, None):
            return _refused(logged, self._illegal[due.seq])
        if isinstance(logged, HandEnded) and isinstance(due, HandEnded):
            if not self._evidence.proves(due.hand):
                return f"The seed of hand {due.hand} does not hash to {self._link}."
            if due.seed in self._published:
                return f"The seed of hand {due.hand} was already public, so its cards were no secret."
            hidden = min(self._illegal, default=due.seq)
            if hidden < due.seq:
                return f"The move of seq {hidden}, as shown here, is against the rules: {self._illegal[hidden]}"
        if isinstance(logged, DeckReplaced) and isinstance(due, DeckReplaced):
            if not is_digest(logged.commitment):
                return "A commitment is 64 lower-case hex digits."
            if logged.commitment in self._published:
                return "This commitment belongs to a chain that the table has had before, so the deck is not new."
        if logged == due or logged == self._game.redact(due, None):
            return None
        path, found, wanted = difference(logged, due)
        if path == "type":
            return f"The rules give {wanted} here, not {found}."
        if not self._evidence.proves(self._hand) and self._deals(logged, due):
            return f"This {tag_of(logged)} has {path} {found}, which no shuffle of one deck could deal here."
        return f"This {tag_of(logged)} has {path} {found}, but it should be {wanted}."

    def _deals(self, logged: Event, due: Event) -> bool:
        """Whether two events differ in the cards that they take from a deck."""
        return any(
            list(self._game.seen([logged], purpose).values()) != list(self._game.seen([due], purpose).values())
            for purpose in ("cut", "deal")
        )


def _refused(event: Event, refusal: Refusal) -> str:
    return f"This {tag_of(event)} is against the rules: {refusal}"
