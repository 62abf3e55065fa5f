"""The whole terminal window, redrawn in place."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console, RenderableType
from rich.control import Control
from rich.segment import Segment, Segments
from rich.text import Text

from threerows_cli.terminal.keyboard import has_keyboard, single_keys


def has_screen(console: Console) -> bool:
    """Whether someone sits at a terminal that can be redrawn. Otherwise output is printed line by line."""
    return has_keyboard() and console.file.isatty() and not console.is_dumb_terminal


class Screen:
    """Paints the window, and only when something has changed."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._painted: list[list[Segment]] = []

    def paint(self, top: RenderableType, narration: Sequence[Text], bottom: RenderableType) -> None:
        """`bottom` is always shown whole, `top` as far as it fits, and the end of `narration` in any room left."""
        height = self._console.height
        upper, lower = self._lines(top), self._lines(bottom)[-height:]
        if len(upper) > (fits := height - len(lower)):
            cut = self._lines(Text("(A taller window shows more.)", "dim", no_wrap=True))
            upper = [*upper[: fits - 1], *cut] if fits else []
        room = max(0, height - len(upper) - len(lower) - 2)
        told = [
            line
            for sentence in narration[len(narration) - min(room, len(narration)) :]
            for line in self._lines(sentence)
        ]
        middle = [*self._lines(Text()), *told[len(told) - min(room, len(told)) :]] if room and told else []
        lines = [*upper, *middle, *self._lines(Text()) * (height - len(upper) - len(middle) - len(lower)), *lower]
        if lines != self._painted:
            self._painted = lines
            segments = [segment for line in lines for segment in (*line, Segment.line())]
            with self._console:
                self._console.control(Control.home())
                self._console.print(Segments(segments[:-1]), end="", crop=False)

    def _lines(self, renderable: RenderableType) -> list[list[Segment]]:
        return self._console.render_lines(renderable, self._console.options.reset_height())


@contextmanager
def full_screen(console: Console) -> Iterator[Screen]:
    with single_keys(), console.screen():
        yield Screen(console)
