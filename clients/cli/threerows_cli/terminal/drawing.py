"""A whole table, drawn from a view."""

from collections.abc import Collection, Iterator
from json import dumps

from msgspec.structs import asdict, replace
from rich.console import Group, RenderableType
from rich.text import Text

from threerows_cli.terminal.presenter import presenter_for
from threerows_cli.terminal.seats import nameplate
from threerows_cli.terminal.text import counted, words
from threerows_domain.games import GAMES
from threerows_domain.messages import Move, Seat
from threerows_domain.table.events import HandEnded
from threerows_domain.table.view import Summary, View


def draw(view: View, away: Collection[Seat] = (), draft: Move | None = None) -> RenderableType:
    """A view with a `result` is drawn as a showdown, so pass it through `in_play` or `at_showdown` first."""
    if view.play is None:
        seats = range(len(view.seats))
        return Group(*(Text.assemble(f"Seat {seat + 1}  ", nameplate(view, seat, away)) for seat in seats))
    return presenter_for(view.game).draw(view, away, draft)


def in_play(view: View) -> View:
    """A view keeps the last hand's result for a while, beside the next hand's cards."""
    return view if view.status == "ended" else replace(view, result=None)


def at_showdown(view: View, ended: HandEnded) -> View:
    left = view.hands_left + view.hand - ended.hand
    return replace(view, hand=ended.hand, hands_left=left, play=ended.shown, result=ended.result, to_act=())


def heading(view: Summary) -> Text:
    # Extra hands make the match longer as it goes.
    length = (
        f"hand {view.hand} of {max(view.hands, view.hand + view.hands_left)}"
        if view.hand
        else counted(view.hands, "hand")
    )
    return Text.assemble((GAMES[view.game].name, "bold"), words(", ".join(["", length, *settings(view)]), "dim"))


def settings(view: Summary) -> Iterator[str]:
    """Whatever is not the default. House rules are written as `--rule` takes them."""
    defaults = asdict(GAMES[view.game].options_type())
    for rule, value in asdict(view.options).items():
        if value != defaults[rule]:
            yield rule if value is True else f"{rule}={value if isinstance(value, str) else dumps(value)}"
    if view.turn_seconds:
        yield f"{view.turn_seconds} s clock"
    yield from (mark for mark, holds in {"private": view.private, "rated": view.rated}.items() if holds)
    if view.title and not view.hand:
        yield f"“{view.title}”"


def countdown(milliseconds: int) -> Text:
    minutes, seconds = divmod(max(0, -(-milliseconds // 1000)), 60)
    hours, minutes = divmod(minutes, 60)
    left = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
    return Text(f"{left} left", "bold red" if milliseconds < 10_000 else "bold")
