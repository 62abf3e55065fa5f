"""A Chinese Poker arrangement in the making."""

from itertools import chain

from threerows_cli.terminal.games.rows import row_named, split_words
from threerows_domain.cards import Card, read_card, require_distinct
from threerows_domain.games.chinese_poker.model import HAND_SIZE, Arrange, Setting
from threerows_domain.games.rows import ROW_SIZES
from threerows_domain.refusal import Refusal

_ROW_PLACES = {"front": range(3), "middle": range(3, 8), "back": range(8, HAND_SIZE)}


def cards_of(arrangement: Arrange | Setting) -> list[Card]:
    return list(chain(arrangement.front, arrangement.middle, arrangement.back))


def edited(draft: Setting, line: str) -> Setting:
    """Two cards swap; a row's name and some cards brings them into that row; thirteen cards are a whole new draft."""
    first, *rest = split_words(line)
    row = row_named(first)
    held, named = cards_of(draft), [read_card(text) for text in (rest if row else [first, *rest])]
    require_distinct(named)
    if stranger := next((card for card in named if card not in held), None):
        raise Refusal("wrong_card", f"{stranger} is not one of your cards.")
    if row:
        if not 0 < len(named) <= ROW_SIZES[row]:
            raise Refusal("bad_card", f"Name 1 to {ROW_SIZES[row]} cards for the {row}.")
        places = _ROW_PLACES[row]
        spare = [held[place] for place in places if held[place] not in named]
        for card in named:
            if held.index(card) not in places:
                _swap(held, card, spare.pop())
    elif len(named) == 2:
        _swap(held, *named)
    elif len(named) == HAND_SIZE:
        held = named
    else:
        raise Refusal("bad_card", "Name two cards to swap, a row and its cards, or all thirteen from front to back.")
    front, middle, back = (tuple(held[place] for place in places) for places in _ROW_PLACES.values())
    return Setting(front, middle, back)


def _swap(cards: list[Card], one: Card, other: Card) -> None:
    here, there = cards.index(one), cards.index(other)
    cards[here], cards[there] = other, one
