"""Stepping through a timeline by keyboard."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Protocol

from rich.console import Console, Group
from rich.text import Text

from threerows_cli.terminal.keyboard import END_OF_INPUT, Keyboard
from threerows_cli.terminal.screen import full_screen
from threerows_cli.terminal.timeline import Timeline
from threerows_domain.table.events import HandEnded, HandStarted

_PACE = 0.6
_RECENT = 8
_HELP = "left/right step  up/down hand  space play  {mistakes}q quit"


class Commentator(Protocol):
    """Has opinions on a timeline's steps. A protocol, so that a plain replay need not load the engine."""

    def on(self, step: int) -> Iterator[Text]: ...

    def is_mistake(self, step: int) -> bool: ...


async def browse(
    console: Console, timeline: Timeline, step: int, commentator: Commentator | None, warning: Text
) -> None:
    keyboard, playing = Keyboard(), False
    keys = _HELP.format(mistakes="m mistake  " if commentator else "")
    with full_screen(console) as screen:
        while True:
            place = Text(f"seq {timeline.events[step].seq}/{timeline.events[-1].seq}  ", "bold")
            bottom = [timeline.sentence(step), *(commentator.on(step) if commentator else ())]
            bottom += [*filter(None, [warning]), Text.assemble(place, (keys, "dim"), no_wrap=True)]
            earlier = [timeline.sentence(each) for each in range(max(0, step - _RECENT), step)]
            screen.paint(timeline.drawing(step), earlier, Group(*bottom))
            key = "right" if playing else ""
            with suppress(TimeoutError):  # waking up also follows a resized window
                key = await asyncio.wait_for(keyboard.key(), _PACE)
                playing = key == " " and not playing
            if key in ("q", "\x1b", END_OF_INPUT):
                return
            step = moved(timeline, step, key, commentator)


def moved(timeline: Timeline, step: int, key: str, commentator: Commentator | None) -> int:
    """The step that a key leads to."""

    def is_landmark(each: int) -> bool:
        return isinstance(timeline.events[each], HandStarted | HandEnded)

    later, earlier = range(step + 1, timeline.last + 1), range(step - 1, -1, -1)
    match key:
        case "right" | "l" | "n" | "\n":
            return min(step + 1, timeline.last)
        case "left" | "h" | "p" | "\b":
            return max(step - 1, 0)
        case "down" | "j":
            return _first(later, is_landmark, timeline.last)
        case "up" | "k":
            return _first(earlier, is_landmark, 0)
        case "home" | "g":
            return 0
        case "end" | "G":
            return timeline.last
        case "m" | "M" if commentator:
            return _first(later if key == "m" else earlier, commentator.is_mistake, step)
    return step


def _first(steps: Iterable[int], wanted: Callable[[int], bool], otherwise: int) -> int:
    return next(filter(wanted, steps), otherwise)
