"""East-West as it lies on a real table: the board in the middle, West to the left, East to the right."""

from collections.abc import Collection, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from threerows_cli.terminal.cards import NO_CARD, face, spread
from threerows_cli.terminal.seats import name, nameplate
from threerows_cli.terminal.text import points_text, words
from threerows_domain.games import GAMES
from threerows_domain.games.east_west.model import EAST, ROW_ROOM, ROWS, WEST, EastWestPlay, EastWestResult
from threerows_domain.hands import rank
from threerows_domain.messages import Seat
from threerows_domain.table.view import View

_SIDE = 34
_MIDDLE = 10


def draw(view: View, away: Collection[Seat]) -> RenderableType:
    play = view.play
    assert isinstance(play, EastWestPlay)
    sides = (WEST, EAST)
    lines = [
        _across([Text("West", "dim"), Text("East", "dim")]),
        _across([nameplate(view, seat, away, "dealer" if seat == play.dealer else "") for seat in sides]),
        _across([_drawn(play) if seat in view.to_act else Text() for seat in sides]),
        Text(),
    ]
    for row in range(ROWS):
        cards = [spread(reversed(_padded(play, WEST, row))), spread(_padded(play, EAST, row))]
        lines.append(_across(cards, face(play.board[row] if play.board else NO_CARD), margin=str(row + 1)))
        lines.append(_across([_label(view, play, seat, row) for seat in sides], _verdict(view, row)))
    return Group(*lines, *([Text(), _outcome(view, view.result)] if view.result else []))


def _across(sides: Sequence[Text], middle: Text | None = None, margin: str = "") -> Text:
    west, east = sides
    middle = middle or Text()
    west.truncate(_SIDE, overflow="ellipsis")
    west = Text.assemble(" " * (_SIDE - west.cell_len), west)
    middle = Text.assemble(" " * ((_MIDDLE - middle.cell_len) // 2), middle)
    middle.truncate(_MIDDLE, pad=True)
    return Text.assemble((f"{margin:2}", "bold"), west, middle, east, no_wrap=True, overflow="ellipsis")


def _drawn(play: EastWestPlay) -> Text:
    return Text.assemble(("drew ", "dim"), face(play.drawn or NO_CARD, lit=True))


def _padded(play: EastWestPlay, seat: Seat, row: int) -> list[str]:
    return [*play.rows[seat][row], *[NO_CARD] * ROW_ROOM][:ROW_ROOM]


def _label(view: View, play: EastWestPlay, seat: Seat, row: int) -> Text:
    if view.result:
        return words(view.result.rows[seat][row].label, "bold green" if view.result.row_winners[row] == seat else "")
    cards = play.rows[seat][row]
    if len(cards) < ROW_ROOM:
        return Text()
    return Text(rank((play.board[row], *cards), GAMES[view.game].ranking(view.options)).label, "dim")


def _verdict(view: View, row: int) -> Text:
    if not view.result:
        return Text()
    return Text({WEST: "<<", EAST: ">>", None: "tie"}[view.result.row_winners[row]], "bold green")


def _outcome(view: View, result: EastWestResult) -> Text:
    points = result.points
    if not any(points):
        return Text("Nobody wins two rows: the hand is drawn.")
    winner = WEST if points[WEST] > 0 else EAST
    rows = "all three rows" if result.row_winners.count(winner) == ROWS else "two rows"
    return Text.assemble(name(view, winner), f" wins {rows}: ", points_text(points[winner]))
