"""An open-face move in the making."""

from threerows_cli.terminal.games.rows import by_rank, row_named, split_words
from threerows_domain.cards import Card, Cards, read_card
from threerows_domain.games.open_face.choices import room_in
from threerows_domain.games.open_face.model import Board, SetCards
from threerows_domain.games.rows import ROW_SIZES, Row
from threerows_domain.refusal import Refusal

_DISCARD = "x"


def spelt_out(line: str, held: Cards, hand: int) -> SetCards | None:
    """The move for one letter a card, such as `bbmmf`, in the order in which the hand is drawn."""
    letters = line.replace(" ", "")
    if set(letters) - {"f", "m", "b", _DISCARD}:
        return None
    if len(letters) != len(held):
        raise Refusal("bad_request", f"Type one letter for each card in your hand: {len(held)}, not {len(letters)}.")
    placed = list(zip(by_rank(held), letters, strict=True))
    front, middle, back = (tuple(card for card, letter in placed if letter == row[0]) for row in ROW_SIZES)
    return SetCards(hand=hand, front=front, middle=middle, back=back)


def edited(draft: SetCards, board: Board, held: Cards, line: str) -> SetCards:
    """Each row's name is followed by cards to put there, and `x` by cards to take back.

    A row with no room gives back the cards that were drafted into it earlier.
    """
    places: dict[Card, Row | None] = {card: row for row in ROW_SIZES for card in getattr(draft, row)}
    named: dict[Card, Row | None] = {}
    words = split_words(line)
    if words[0] != _DISCARD and not row_named(words[0]):
        raise Refusal("bad_request", "Start with a row, as in: back Kh 7c front 2d. Or type help.")
    target = None
    for word in words:
        if word == _DISCARD or row_named(word):
            target = row_named(word)
        elif (card := read_card(word)) in held:
            named[card] = target
        else:
            raise Refusal("wrong_card", f"{card} is not in your hand.")
    rows = []
    for row, room in zip(ROW_SIZES, room_in(board), strict=True):
        cards = [card for card, place in named.items() if place == row]
        if len(cards) > room:
            raise Refusal("row_full", f"Your {row} has room for {room} more." if room else f"Your {row} is full.")
        cards += [card for card, place in places.items() if place == row and card not in named]
        rows.append(tuple(cards[:room]))
    return SetCards(hand=draft.hand, front=rows[0], middle=rows[1], back=rows[2])
