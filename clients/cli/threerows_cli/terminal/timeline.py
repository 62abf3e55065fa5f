"""A log, folded at every step. Replaying trusts the events and applies no rules, so an old log plays as it was."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Group, RenderableType
from rich.text import Text

from threerows_cli.terminal.drawing import draw, heading, in_play
from threerows_cli.terminal.narration import sentence
from threerows_cli.terminal.presenter import presenter_for
from threerows_cli.terminal.text import Failure
from threerows_domain.audit import Fault, audit, read_events
from threerows_domain.messages import Event
from threerows_domain.table.state import Table, evolve
from threerows_domain.table.view import View, view
from threerows_protocol.log_files import Log


class Timeline:
    """Steps count from 0. Events of a type that this version does not know are stepped over."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self.audit = audit(log.entries)
        if self.audit.fault and not self.audit.events:
            raise Failure(log.explain(self.audit.fault))
        self.events: list[Event] = []
        self.tables: list[Table] = []
        known = self.audit.events  # with everyone's cards
        self.presenter = presenter_for(evolve(None, known[0]).settings.game)
        for event in [*known, *(read_events(log.entries)[len(known) :] if self.audit.fault else ())]:
            if not isinstance(event, Fault):
                with self._blaming_the_fault(event):
                    before = self.tables[-1] if self.tables else None
                    self.tables.append(evolve(before, self.presenter.face_down(event)))
                self.events.append(event)
            elif not event.unknown:
                raise Failure(log.explain(event))

    @property
    def last(self) -> int:
        return len(self.events) - 1

    def view(self, step: int) -> View:
        table = self.tables[step]
        with self._blaming_the_fault(self.events[step]):
            seen = view(table, None, past=True, reveal=True)
        return seen if table.hand_over else in_play(seen)

    def drawing(self, step: int) -> RenderableType:
        with self._blaming_the_fault(self.events[step]):
            return Group(heading(self.view(step)), draw(self.view(step)))

    def sentence(self, step: int) -> Text:
        event = self.events[step]
        with self._blaming_the_fault(event):
            return Text.assemble((f"{event.seq:>4}  ", "dim"), sentence(event, self.view(step)))

    @contextmanager
    def _blaming_the_fault(self, event: Event) -> Iterator[None]:
        """Past a fault, an event may name a seat, a row or a card that does not exist. Before one, that is a bug."""
        try:
            yield
        except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError):
            fault = self.audit.fault
            if fault is None or event.seq < fault.seq:
                raise
            raise Failure(f"Cannot show seq {event.seq}. The log goes wrong at {self._log.explain(fault)}") from None
