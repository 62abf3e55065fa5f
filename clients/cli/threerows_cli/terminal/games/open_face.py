"""The open-face games: each seat's board on a line, with what its rows are and pay beneath."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from rich.console import Group, RenderableType
from rich.text import Text

from threerows_cli.terminal.cards import FACE_DOWN, NO_CARD, face, spread
from threerows_cli.terminal.games.open_face_draft import edited, spelt_out
from threerows_cli.terminal.games.rows import by_rank, columns, in_rows, settlement
from threerows_cli.terminal.presenter import NOISE, Presenter, Reply
from threerows_cli.terminal.seats import name, nameplate
from threerows_cli.terminal.text import counted, signed
from threerows_cli.terminal.typed import Typed, cards_in, rows_in
from threerows_domain.analysis import MoveAnalysis
from threerows_domain.cards import Card, Cards
from threerows_domain.games.open_face.boards import royalty
from threerows_domain.games.open_face.model import (
    BOARD_SIZE,
    EMPTY_BOARD,
    Board,
    ButtonCut,
    ButtonPlaced,
    CardsSet,
    OpenFacePlay,
    SetCards,
    TurnPassed,
)
from threerows_domain.games.rows import ROW_SIZES, CardsDealt, Row
from threerows_domain.hands import rank
from threerows_domain.messages import Event, Move, Seat
from threerows_domain.refusal import Refusal
from threerows_domain.table.view import View


class OpenFacePresenter(Presenter):
    """Open-face Chinese Poker and Pineapple in the terminal."""

    help = """\
bbmmf, fxb, m   play at once: a row's letter, or x to discard, for each card
back Kh f 2d    or draft cards into the front, middle or back; x takes them back
ok              play the draft: back at least middle, and middle at least front"""
    routine = (CardsDealt, TurnPassed)

    def draw(self, view: View, away: Collection[Seat], draft: Move | None) -> RenderableType:
        lines: list[Text] = []
        for seat in range(len(view.seats)):
            lines += _seat(view, seat, away, _added(draft) if seat == view.seat else EMPTY_BOARD)
        return Group(*lines, *(settlement(view, pair) for pair in (view.result.pairs if view.result else ())))

    def narrate(self, event: Event, view: View) -> list[str | Text]:
        match event:
            case ButtonCut(cards=cards):
                return ["The players cut ", spread(cards)]
            case ButtonPlaced(button=button, fantasyland=dealt):
                inside = (
                    Text.assemble(" ", name(view, seat), (f" is in Fantasyland with {count} cards.", "bold magenta"))
                    for seat, count in enumerate(dealt)
                    if count
                )
                return [name(view, button), " has the button.", *inside]
            case CardsDealt(seat=seat, cards=cards):
                return [name(view, seat), " is dealt ", spread(by_rank(cards)) if cards else "cards face down."]
            case CardsSet(seat=seat, front=None):
                return [name(view, seat), " sets a board face down."]
            case CardsSet(seat=seat):
                return [name(view, seat), " sets ", _placements(_added(event))]
        assert isinstance(event, TurnPassed)
        return [name(view, event.seat), " is to act."]

    def question(self, view: View) -> Text:
        held, example = _own(view)[1], view.legal[0]
        to_set = len(_added(example).cards)
        if _play(view).fantasyland[_seat_of(view)]:
            return Text(f"Fantasyland: set {to_set} cards, as in front Qs Qd. Then ok, or hint or help.")
        rows = {card: row[0] for row, cards in zip(ROW_SIZES, _added(example).rows, strict=True) for card in cards}
        letters = "".join(rows.get(card, "x") for card in by_rank(held))
        return Text(f"Set {counted(to_set, 'card')}: a letter for each, as in {letters}. Or hint or help.")

    def read(self, view: View, draft: Move | None, line: str) -> Reply:
        assert isinstance(draft, SetCards)
        board, held = _own(view)
        if line == "ok":
            return Reply(draft, send=True)
        if move := spelt_out(line, held, view.hand):
            return Reply(move, send=True)
        return Reply(edited(draft, board, held, line), send=False)

    def advice(self, move: Move) -> str:
        return "set them as they now lie: type ok to agree"

    def comment(self, move: MoveAnalysis, verdict: Text, view: View) -> Iterator[Text]:
        held, chances = move.cards or (), _chances(move.foul, move.fantasyland)
        thrown = _thrown(_added(move.move), held)
        if thrown:
            yield Text.assemble("      Dealt ", spread(by_rank(held)), " and discarded ", spread(thrown))
        yield Text.assemble("      ", verdict, f"Worth {move.value:+.2f} points{chances}.")
        if move.loss >= NOISE:
            yield Text(f"      This was {move.loss:.2f} better{_chances(move.best_foul, move.best_fantasyland)}:")
            yield Text.assemble("      ", self.notation(move.best, held))

    def position(self, typed: Typed) -> tuple[OpenFacePlay, tuple[Move, ...]]:
        typed.refuse("board")
        whole, rows = typed.whole_hand()
        # A board in the last round of Pineapple, and its three cards, are fourteen too.
        at_once = len(whole) >= BOARD_SIZE and len(Board(*rows).cards) in (0, BOARD_SIZE)
        if not at_once and any(rows) and not typed.mine:
            raise Refusal("bad_request", "Give the cards to play first, and the rows that you have set with --mine.")
        own, cards = (EMPTY_BOARD, whole) if at_once else (Board(*rows), cards_in(typed.cards))
        theirs = [*map(_opponent, typed.theirs)]
        theirs += [(EMPTY_BOARD, 0)] * ((typed.seats or 2) - 1 - len(theirs))
        boards, dealt = zip((own, len(cards) * at_once), *theirs, strict=True)
        unseen = (None,) * len(theirs)
        moves = (SetCards(front=rows[0], middle=rows[1], back=rows[2]),) if at_once and any(rows) else ()
        return OpenFacePlay(None, boards, (cards, *unseen), (cards_in(typed.discards), *unseen), dealt), moves

    def notation(self, move: Move, held: Cards) -> Text:
        added = _added(move)
        if len(added.cards) == BOARD_SIZE:
            return in_rows(added.rows)
        thrown = _thrown(added, held)
        return Text.assemble(_placements(added), (" discard " * bool(thrown), "dim"), spread(thrown))

    def draft_of(self, view: View, suggested: Move | None = None) -> Move | None:
        return suggested or (view.legal[0] if _play(view).fantasyland[_seat_of(view)] else SetCards(hand=view.hand))

    def warning(self, view: View, draft: Move) -> str:
        """More cards never weaken a row, so one that already beats a full row behind it is a foul."""
        rows = zip(ROW_SIZES, _own(view)[0].rows, _added(draft).rows, strict=True)
        for (row, cards), (behind, others) in pairwise((row, kept + new) for row, kept, new in rows):
            if cards and len(others) == ROW_SIZES[behind] and rank(cards).strength > rank(others).strength:
                return f"Foul: the {row} ({rank(cards).label.lower()}) beats the {behind}."
        return ""


def _play(view: View) -> OpenFacePlay:
    assert isinstance(view.play, OpenFacePlay)
    return view.play


def _seat_of(view: View) -> Seat:
    assert view.seat is not None
    return view.seat


def _own(view: View) -> tuple[Board, Cards]:
    play, seat = _play(view), _seat_of(view)
    return play.boards[seat] or EMPTY_BOARD, play.cards[seat] or ()


def _added(change: Move | CardsSet | None) -> Board:
    if not isinstance(change, SetCards | CardsSet):
        return EMPTY_BOARD
    return Board(change.front or (), change.middle or (), change.back or ())


def _seat(view: View, seat: Seat, away: Collection[Seat], draft: Board) -> Iterator[Text]:
    play = _play(view)
    board, shown = play.boards[seat], view.result.seats[seat] if view.result else None
    notes = ["button" if seat == play.button else "", "in Fantasyland" if play.fantasyland[seat] else ""]
    if view.result and shown:
        notes += [f"{signed(view.result.points[seat])} this hand", "foul" if shown.status == "fouled" else ""]
        notes.append(f"earns Fantasyland with {shown.fantasyland}" if shown.fantasyland else "")
    yield nameplate(view, seat, away, *notes)
    if board is None:
        yield columns(spread([FACE_DOWN] * size) for size in ROW_SIZES.values())
        return
    rows = list(zip(ROW_SIZES, board.rows, draft.rows, strict=True))
    yield columns(_row(row, kept, new) for row, kept, new in rows)
    yield columns(_label(row, kept + new, paid=not shown or shown.status != "fouled") for row, kept, new in rows)
    held = [card for card in play.cards[seat] or () if card not in draft.cards]
    discards = play.discards[seat] if seat == view.seat else None
    loose = {"in hand": spread(by_rank(held), lit=True), "discarded": spread(discards or ())}
    if any(loose.values()):
        yield Text.assemble(*(Text.assemble((f"  {what} ", "dim"), cards) for what, cards in loose.items() if cards))


def _row(row: Row, kept: Cards, drafted: Cards) -> Text:
    cards = [face(card, lit=card in drafted) for card in by_rank(kept + drafted)]
    return Text(" ").join([*cards, *[face(NO_CARD)] * (ROW_SIZES[row] - len(cards))])


def _label(row: Row, cards: Cards, *, paid: bool) -> Text:
    if not cards:
        return Text(row, "dim")
    points = royalty(row, cards) if paid else 0
    return Text.assemble((rank(cards).label, "dim"), (f" +{points}" if points else "", "bold yellow"))


def _opponent(text: str) -> tuple[Board | None, int]:
    """Their rows, or for a board that is face down, its number of cards."""
    if found := re.fullmatch(r"\s*(?:fl|fantasyland)?[\s:=-]*(\d\d)\s*", text, re.I):
        return None, int(found[1])
    if text.strip().lower() in ("fl", "fantasyland"):
        raise Refusal("bad_request", "Say how many cards that Fantasyland has, as in fl14.")
    return Board(*rows_in(text)), 0


def _thrown(added: Board, held: Cards) -> list[Card]:
    return by_rank(card for card in held if card not in added.cards)


def _placements(added: Board) -> Text:
    rows = zip(ROW_SIZES, added.rows, strict=True)
    return Text(" ").join(Text.assemble(f"{row} ", spread(by_rank(cards))) for row, cards in rows if cards)


def _chances(foul: float | None, fantasyland: float | None) -> str:
    return "" if foul is None or fantasyland is None else f" (foul {foul:.0%}, Fantasyland {fantasyland:.0%})"


PRESENTER = OpenFacePresenter()
