"""The engine's opinion of a log's moves, in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

from threerows_cli.terminal.chinese_poker import arrangement
from threerows_cli.terminal.seats import name
from threerows_cli.terminal.text import Failure, open_console
from threerows_cli.terminal.timeline import Timeline
from threerows_domain.analysis import MoveAnalysis
from threerows_domain.games.chinese_poker.model import Arrange, Setting
from threerows_domain.games.east_west.model import WEST, Place
from threerows_domain.messages import Event, Moved, tag_of
from threerows_domain.table.events import HandEnded
from threerows_domain.table.view import View
from threerows_engine.analysis import analyse, luck_and_skill

_MISTAKE = {"east-west": 0.12, "chinese-poker": 0.3}
"""The expected points that a move must give up, for each opponent, to be called a mistake."""
_NOISE = 0.05  # a smaller difference may be only the error of an estimate
_BAR = 20


class Commentary:
    """Analyses the ended hands that verify, or one of them, with a progress bar on standard error."""

    def __init__(self, timeline: Timeline, hand: int | None) -> None:
        self._timeline = timeline
        self._created = timeline.tables[0].settings
        self._hands: dict[int, Sequence[MoveAnalysis]] = {}
        hands = {number: events for number, events in _ended_hands(timeline) if hand in (None, number)}
        if not hands:
            raise Failure("Only a hand that has ended, and that verifies, can be analysed. This log has none to offer.")
        moves = sum(isinstance(event, Moved) for events in hands.values() for event in events)
        with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=open_console(stderr=True)) as bar:
            task = bar.add_task("Analysing", total=moves)
            for number, events in hands.items():
                self._hands[number] = analyse(self._created, events, lambda done, total: bar.advance(task))
        self._moves = {move.seq: move for analysed in self._hands.values() for move in analysed}

    def is_mistake(self, step: int) -> bool:
        move = self._moves.get(self._timeline.events[step].seq)
        return move is not None and move.best_value - move.value >= _MISTAKE[self._created.game] * (
            self._created.seats - 1
        )

    def on(self, step: int) -> Iterator[Text]:
        event, view = self._timeline.events[step], self._timeline.view(step)
        if move := self._moves.get(event.seq):
            verdict = Text("Mistake. ", "bold red") if self.is_mistake(step) else Text()
            yield from _placement(move, verdict) if isinstance(move.best, Place) else _setting(move, verdict, view)
        elif isinstance(event, HandEnded) and (moves := self._hands.get(event.hand)):
            yield from _summary(moves, view)


def _ended_hands(timeline: Timeline) -> Iterator[tuple[int, list[Event]]]:
    steps = range(len(timeline.audit.events))
    for hand, of_hand in groupby(steps, key=lambda step: timeline.tables[step].hand):
        if 0 < hand <= timeline.audit.hands_proved:
            yield hand, [timeline.events[step] for step in of_hand]


def _placement(move: MoveAnalysis, verdict: Text) -> Iterator[Text]:
    """A hand is worth +1 or -1, so its expected points are a winning chance in which a draw counts half."""
    assert isinstance(move.best, Place)
    west = (1 + (move.value if move.seat == WEST else -move.value)) / 2
    filled = round(west * _BAR)
    bar = Text.assemble(("#" * filled, "cyan"), ("-" * (_BAR - filled), "magenta"))
    line = Text.assemble(f"      West {west:4.0%} ", bar, " exact " if move.exact else "       ", verdict)
    if (lost := move.best_value - move.value) >= _NOISE:
        line.append(f"Row {move.best.row + 1} was {lost:.2f} better.")
    yield line


def _setting(move: MoveAnalysis, verdict: Text, view: View) -> Iterator[Text]:
    lost, best = move.best_value - move.value, move.best
    worth = Text.assemble("      ", verdict, f"Worth {move.value:+.2f} points")
    if lost < _NOISE:
        yield worth.append(", about as much as any.")
    elif isinstance(best, Arrange):
        yield worth.append(f"; this was {lost:.2f} better:")
        yield from arrangement(view, Setting(best.front, best.middle, best.back))
    else:
        yield worth.append(f"; to {tag_of(best)} was {lost:.2f} better.")


def _summary(moves: Sequence[MoveAnalysis], view: View) -> Iterator[Text]:
    for seat in range(len(view.seats)):
        given_up = sum(move.best_value - move.value for move in moves if move.seat == seat)
        line = Text.assemble("      ", name(view, seat), f" gave up {given_up:.2f} expected points")
        if isinstance(moves[0].best, Place):
            share = luck_and_skill(moves)[seat]
            line.append(f": luck {share.luck:+.2f}, skill {share.skill:+.2f}")
        yield line.append(".")
