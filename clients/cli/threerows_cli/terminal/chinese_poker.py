"""Chinese Poker: each seat's thirteen cards on a line, and at the showdown who owes whom."""

from collections.abc import Collection, Iterable, Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from threerows_cli.terminal.cards import FACE_DOWN, spread
from threerows_cli.terminal.seats import name, nameplate
from threerows_cli.terminal.text import plain, signed, words
from threerows_domain.cards import Card, rank_of
from threerows_domain.games.chinese_poker.arranging import ranking_for
from threerows_domain.games.chinese_poker.model import HAND_SIZE, ROW_SIZES, Pairing, Setting, ShownSeat
from threerows_domain.hands import rank
from threerows_domain.messages import Seat
from threerows_domain.table.view import View

_WIDTHS = (18, 29, 29)


def draw(view: View, away: Collection[Seat]) -> RenderableType:
    """At the showdown, the points of each pair are itemised."""
    lines = [line for seat in range(len(view.seats)) for line in _seat(view, seat, away)]
    return Group(*lines, *(_pairing(view, pair) for pair in (view.result.pairs if view.result else ())))


def arrangement(view: View, setting: Setting) -> Iterator[Text]:
    """Front, middle and back, with their names beneath."""
    yield _columns(spread(_in_order(row)) for row in setting.rows)
    yield _columns(Text(rank(row, ranking_for(view.options)).label, "dim") for row in setting.rows)


def _seat(view: View, seat: Seat, away: Collection[Seat]) -> Iterator[Text]:
    assert view.play is not None
    cards, setting = view.play.cards[seat], view.play.settings[seat]
    shown = view.result.seats[seat] if view.result else None
    if view.result and shown:
        yield nameplate(view, seat, away, f"{signed(view.result.points[seat])} this hand", _standing(shown))
    else:
        is_set = view.status == "playing" and view.to_act and seat not in view.to_act
        yield nameplate(view, seat, away, "ready" if is_set else "")
    if shown and shown.front:
        rows = [getattr(shown, row) for row in ROW_SIZES]
        yield _columns(spread(_in_order(row.cards)) for row in rows)
        yield _columns(words(row.label, "dim") for row in rows)
    elif setting and setting.front:
        yield from arrangement(view, setting)
    else:
        hidden = not cards or FACE_DOWN in cards
        yield Text.assemble("  ", spread([FACE_DOWN] * HAND_SIZE if hidden else _in_order(cards)))
        choice = setting and ("Surrendered" if setting.surrender else "Declared" if setting.declare else "")
        yield Text(f"  {choice or ''}", "dim")


def _standing(shown: ShownSeat) -> str:
    return shown.natural.replace("_", " ") if shown.natural else "foul" if shown.status == "fouled" else ""


def _pairing(view: View, pair: Pairing) -> Text:
    """From the side of whoever collects."""
    sign = -1 if pair.points < 0 else 1
    winner, loser = (name(view, seat) for seat in pair.seats[::sign])
    items = ", ".join(f"{_short(item.label)} {signed(sign * item.points)}" for item in pair.items)
    total = (" wins ", (str(abs(pair.points)), "bold green"), " from ") if pair.points else (" is level with ",)
    return Text.assemble(winner, *total, loser, (f": {items}" if items else "", "dim"))


def _short(label: str) -> str:
    """A royalty's hand is enough to tell its row, and six pairs must fit a small window."""
    return plain(label.lower().partition(" in the ")[0])


def _in_order(cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: (rank_of(card), card), reverse=True)


def _columns(cells: Iterable[Text]) -> Text:
    line = Text("  ", no_wrap=True, overflow="crop")
    for cell, width in zip(cells, _WIDTHS, strict=True):
        line.append(cell).append(" " * (width - cell.cell_len))
    return line
