"""Chinese Poker: each seat's thirteen cards on a line, and at the showdown who owes whom."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace
from rich.console import Group, RenderableType
from rich.text import Text

from threerows_cli.terminal.cards import FACE_DOWN, spread
from threerows_cli.terminal.games.chinese_poker_draft import edited
from threerows_cli.terminal.games.rows import by_rank, columns, in_rows, settlement
from threerows_cli.terminal.presenter import NOISE, Presenter, Reply
from threerows_cli.terminal.seats import name, nameplate
from threerows_cli.terminal.text import signed, words
from threerows_cli.terminal.typed import Typed
from threerows_domain.analysis import MoveAnalysis
from threerows_domain.cards import Cards
from threerows_domain.games.chinese_poker.arranging import foul_in, ranking_for
from threerows_domain.games.chinese_poker.model import (
    HAND_SIZE,
    Arrange,
    ChinesePokerPlay,
    Declare,
    HandSet,
    Setting,
    ShownSeat,
    Surrender,
)
from threerows_domain.games.rows import ROW_SIZES, CardsDealt
from threerows_domain.hands import rank
from threerows_domain.messages import Event, Move, Seat, tag_of
from threerows_domain.table.view import View


class ChinesePokerPresenter(Presenter):
    """Chinese Poker in the terminal."""

    help = """\
Kh 7c           swap two cards; all thirteen set front, middle and back
front Qs Qd     bring cards into the front, middle or back (f, m, b)
ok              play these rows: the back must beat the middle, and that the front"""
    routine = (CardsDealt,)

    def draw(self, view: View, away: Collection[Seat], draft: Move | None) -> RenderableType:
        lines = [line for seat in range(len(view.seats)) for line in _seat(view, seat, away, draft)]
        return Group(*lines, *(settlement(view, pair) for pair in (view.result.pairs if view.result else ())))

    def narrate(self, event: Event, view: View) -> list[str | Text]:
        assert isinstance(event, CardsDealt | HandSet)
        return [name(view, event.seat), " is ready." if isinstance(event, HandSet) else " is dealt thirteen cards."]

    def question(self, view: View) -> Text:
        others = "".join(f", {tag_of(move)}" for move in view.legal[1:])
        return Text(f"Type two cards to swap, ok to play{others}, hint or help.")

    def read(self, view: View, draft: Move | None, line: str) -> Reply:
        assert isinstance(draft, Arrange)
        if line in ("surrender", "declare"):
            return Reply(Surrender() if line == "surrender" else Declare(), send=True)
        if line == "ok":
            return Reply(draft, send=True)
        front, middle, back = edited(_setting(draft), line).rows
        return Reply(replace(draft, front=front, middle=middle, back=back), send=False)

    def advice(self, move: Move) -> str:
        return "arrange them as they now lie" if isinstance(move, Arrange) else tag_of(move)

    def comment(self, move: MoveAnalysis, verdict: Text, view: View) -> Iterator[Text]:
        lost = move.loss
        worth = Text.assemble("      ", verdict, f"Worth {move.value:+.2f} points")
        if lost < NOISE:
            yield worth.append(", about as much as any.")
        elif isinstance(move.best, Arrange):
            yield worth.append(f"; this was {lost:.2f} better:")
            yield from _arrangement(view, _setting(move.best))
        else:
            yield worth.append(f"; to {tag_of(move.best)} was {lost:.2f} better.")

    def position(self, typed: Typed) -> tuple[ChinesePokerPlay, tuple[Move, ...]]:
        typed.refuse("theirs", "board", "discards")
        cards, rows = typed.whole_hand()
        unseen = (None,) * ((typed.seats or 2) - 1)
        moves = (Arrange(front=rows[0], middle=rows[1], back=rows[2]),) if any(rows) else ()
        return ChinesePokerPlay((cards, *unseen), (None, *unseen)), moves

    def notation(self, move: Move, held: Cards) -> Text:
        return in_rows(_setting(move).rows) if isinstance(move, Arrange) else Text(tag_of(move))

    def draft_of(self, view: View, suggested: Move | None = None) -> Move | None:
        move = suggested or view.legal[0]
        return move if isinstance(move, Arrange) else None

    def warning(self, view: View, draft: Move) -> str:
        assert isinstance(draft, Arrange)
        foul = foul_in(_setting(draft), view.options)
        return f"Foul: {foul}" if foul else ""

    def face_down(self, event: Event) -> Event:
        """The rules tell who is still to act by who has cards and no setting."""
        if isinstance(event, CardsDealt) and event.cards is None:
            return replace(event, cards=(FACE_DOWN,) * HAND_SIZE)
        if isinstance(event, HandSet) and event.setting is None:
            return replace(event, setting=Setting())
        return event


def _setting(move: Arrange) -> Setting:
    return Setting(move.front, move.middle, move.back)


def _arrangement(view: View, setting: Setting) -> Iterator[Text]:
    """Front, middle and back, with their names beneath."""
    yield columns(spread(by_rank(row)) for row in setting.rows)
    yield columns(Text(rank(row, ranking_for(view.options)).label, "dim") for row in setting.rows)


def _seat(view: View, seat: Seat, away: Collection[Seat], draft: Move | None) -> Iterator[Text]:
    assert view.play is not None
    cards, setting = view.play.cards[seat], view.play.settings[seat]
    if seat == view.seat and isinstance(draft, Arrange):
        setting = _setting(draft)
    shown = view.result.seats[seat] if view.result else None
    if view.result and shown:
        yield nameplate(view, seat, away, f"{signed(view.result.points[seat])} this hand", _standing(shown))
    else:
        is_set = view.status == "playing" and view.to_act and seat not in view.to_act
        yield nameplate(view, seat, away, "ready" if is_set else "")
    if shown and shown.front:
        rows = [getattr(shown, row) for row in ROW_SIZES]
        yield columns(spread(by_rank(row.cards)) for row in rows)
        yield columns(words(row.label, "dim") for row in rows)
    elif setting and setting.front:
        yield from _arrangement(view, setting)
    else:
        hidden = not cards or FACE_DOWN in cards
        yield Text.assemble("  ", spread([FACE_DOWN] * HAND_SIZE if hidden else by_rank(cards)))
        choice = setting and ("Surrendered" if setting.surrender else "Declared" if setting.declare else "")
        yield Text(f"  {choice or ''}", "dim")


def _standing(shown: ShownSeat) -> str:
    return shown.natural.replace("_", " ") if shown.natural else "foul" if shown.status == "fouled" else ""


PRESENTER = ChinesePokerPresenter()
