"""The engine's opinion of a log's moves, in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text

from threerows_cli.terminal.grades import grade_text
from threerows_cli.terminal.seats import name
from threerows_cli.terminal.text import Failure, progress_bar
from threerows_cli.terminal.timeline import Timeline
from threerows_domain.analysis import MoveAnalysis
from threerows_domain.messages import Event, Moved
from threerows_domain.review import Review, Reviewing, given_up_by
from threerows_domain.table.events import HandEnded
from threerows_engine.analysis import analyse


class Commentary:
    """Analyses the ended hands that verify, or one of them, with a progress bar on standard error."""

    def __init__(self, timeline: Timeline, hand: int | None) -> None:
        self._timeline = timeline
        self._created = timeline.tables[-1].settings
        self._hands: dict[int, Sequence[MoveAnalysis]] = {}
        hands = {number: events for number, events in _ended_hands(timeline) if hand in (None, number)}
        if not hands:
            raise Failure("Only a hand that has ended, and that verifies, can be analysed. This log has none to offer.")
        moves = sum(isinstance(event, Moved) for events in hands.values() for event in events)
        with progress_bar() as bar:
            task = bar.add_task("Analysing", total=moves)
            for number, events in hands.items():
                self._hands[number] = analyse(self._created, events, lambda done, total: bar.advance(task))
        self._moves = {move.seq: move for analysed in self._hands.values() for move in analysed}

    def is_mistake(self, step: int) -> bool:
        move = self._moves.get(self._timeline.events[step].seq)
        return move is not None and move.grade in ("mistake", "blunder")

    def review(self) -> Review:
        reviewing = Reviewing(self._created.seats)
        for number, events in _ended_hands(self._timeline):
            if number in self._hands:
                reviewing.add(events, self._hands[number])
        return reviewing.review()

    def on(self, step: int) -> Iterator[Text]:
        event, view = self._timeline.events[step], self._timeline.view(step)
        if move := self._moves.get(event.seq):
            verdict = grade_text(move.grade, ". ") if move.grade and move.grade != "good" else Text()
            yield from self._timeline.presenter.comment(move, verdict, view)
        elif isinstance(event, HandEnded) and (moves := self._hands.get(event.hand)):
            for seat, given_up in enumerate(given_up_by(len(view.seats), moves)):
                more = self._timeline.presenter.seat_summary(moves, seat)
                yield Text.assemble("      ", name(view, seat), f" gave up {given_up:.2f} expected points{more}.")


def _ended_hands(timeline: Timeline) -> Iterator[tuple[int, list[Event]]]:
    steps = range(len(timeline.audit.events))
    for hand, of_hand in groupby(steps, key=lambda step: timeline.tables[step].hand):
        if 0 < hand <= timeline.audit.hands_proved:
            yield hand, [timeline.events[step] for step in of_hand]
