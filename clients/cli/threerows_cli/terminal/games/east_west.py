"""East-West as it lies on a real table: the board in the middle, West to the left, East to the right."""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace
from rich.console import Group, RenderableType
from rich.text import Text

from threerows_cli.terminal.cards import NO_CARD, face, spread
from threerows_cli.terminal.presenter import NOISE, Presenter, Reply
from threerows_cli.terminal.seats import name, nameplate
from threerows_cli.terminal.text import points_text, words
from threerows_cli.terminal.typed import Typed, all_cards_in, cards_in, rows_in
from threerows_domain.analysis import MoveAnalysis
from threerows_domain.cards import SHORT_DECK, Cards, read_cards
from threerows_domain.games import GAMES
from threerows_domain.games.east_west.model import (
    EAST,
    ROW_ROOM,
    ROWS,
    WEST,
    BoardDealt,
    CardDrawn,
    CardPlaced,
    DealerCut,
    EastWestPlay,
    EastWestResult,
    Place,
)
from threerows_domain.hands import rank
from threerows_domain.messages import Event, Move, Seat
from threerows_domain.refusal import Refusal, quoted
from threerows_domain.table.view import View

_SIDE = 34
_MIDDLE = 10
_BAR = 20


class EastWestPresenter(Presenter):
    """East-West in the terminal."""

    help = "1, 2, 3         put your card in that row; two of the three poker hands win"
    routine = (CardDrawn,)
    instant_keys = ("1", "2", "3")

    def draw(self, view: View, away: Collection[Seat], draft: Move | None) -> RenderableType:
        return _table(view, away)

    def narrate(self, event: Event, view: View) -> list[str | Text]:
        match event:
            case DealerCut(cuts=cuts):
                return ["West and East cut ", Text(", then ").join(map(spread, cuts))]
            case BoardDealt(dealer=dealer, board=board):
                return [name(view, dealer), " deals ", spread(board)]
            case CardDrawn(seat=seat, card=card):
                return [name(view, seat), " draws ", face(card)]
        assert isinstance(event, CardPlaced)
        return [name(view, event.seat), " puts ", face(event.card), f" in row {event.row + 1}."]

    def question(self, view: View) -> Text:
        places = [move for move in view.legal if isinstance(move, Place)]
        rows = ", ".join(str(move.row + 1) for move in places)
        return Text.assemble("Which row for ", face(places[0].card, lit=True), f"? {rows}")

    def read(self, view: View, draft: Move | None, line: str) -> Reply:
        if line not in self.instant_keys:
            raise Refusal("bad_request", f"{quoted(line)} is no row. Type 1, 2 or 3, or help.")
        return Reply(replace(view.legal[0], row=int(line) - 1), send=True)

    def advice(self, move: Move) -> str:
        assert isinstance(move, Place)
        return f"choose row {move.row + 1}"

    def comment(self, move: MoveAnalysis, verdict: Text, view: View) -> Iterator[Text]:
        """A hand is worth +1 or -1, so its expected points are a winning chance in which a draw counts half."""
        assert isinstance(move.best, Place)
        west = (1 + (move.value if move.seat == WEST else -move.value)) / 2
        filled = round(west * _BAR)
        bar = Text.assemble(("#" * filled, "cyan"), ("-" * (_BAR - filled), "magenta"))
        line = Text.assemble(f"      West {west:4.0%} ", bar, " exact " if move.exact else "       ", verdict)
        if (lost := move.loss) >= NOISE:
            line.append(f"Row {move.best.row + 1} was {lost:.2f} better.")
        yield line

    def position(self, typed: Typed) -> tuple[EastWestPlay, tuple[Move, ...]]:
        typed.refuse("discards", "seats")
        (drawn,) = read_cards(cards_in(typed.cards), SHORT_DECK, [1], "The draw")
        rows = tuple(map(rows_in, (typed.mine, *(typed.theirs or [""]))))
        return EastWestPlay(None, all_cards_in(typed.board), rows, drawn), ()

    def notation(self, move: Move, held: Cards) -> Text:
        assert isinstance(move, Place)
        return Text.assemble(face(move.card), f" in row {move.row + 1}")

    def seat_summary(self, moves: Sequence[MoveAnalysis], seat: Seat) -> str:
        from threerows_engine.analysis import luck_and_skill  # only an analysis needs the engine

        share = luck_and_skill(moves)[seat]
        return f": luck {share.luck:+.2f}, skill {share.skill:+.2f}"


def _table(view: View, away: Collection[Seat]) -> RenderableType:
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


PRESENTER = EastWestPresenter()
