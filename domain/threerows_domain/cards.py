"""Cards, decks, and reading cards as people write them."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec import Meta

from threerows_domain.refusal import Refusal, quoted

_NOTATION = (
    "A card: its rank, one of `23456789TJQKA`, then its suit, one of `cdhs` (clubs, diamonds, hearts, spades), as in "
    "`Ah`, `Td`, `7c`. The server always writes this form. It also reads `10h`, `AH` and `A♥`."
)
Card = Annotated[str, Meta(description=_NOTATION, examples=["Ah"])]

Cards = tuple[Card, ...]

RANKS = "23456789TJQKA"
SUITS = "cdhs"
ACE = 14

FULL_DECK: Cards = tuple(rank + suit for rank in RANKS for suit in SUITS)
SHORT_DECK: Cards = FULL_DECK[FULL_DECK.index("7c") :]

_SUIT_SPELLINGS = {"c": "cC♣♧", "d": "dD♦♢", "h": "hH♥♡", "s": "sS♠♤"}
_EMOJI_STYLE = "\ufe0f"


def _spellings(card: Card) -> Iterable[str]:
    rank, suit = card[0], card[1]
    for written_rank in {rank, rank.lower(), rank.replace("T", "10")}:
        for written_suit in _SUIT_SPELLINGS[suit]:
            yield written_rank + written_suit
            if not written_suit.isascii():
                yield written_rank + written_suit + _EMOJI_STYLE


_BY_SPELLING = {spelling: card for card in FULL_DECK for spelling in _spellings(card)}


def rank_of(card: Card) -> int:
    """2 for a two, up to 14 for an ace."""
    return RANKS.index(card[0]) + 2


def read_card(text: str, deck: Cards = FULL_DECK) -> Card:
    """The card that `text` spells.

    >>> read_card(" 10♥ ")
    'Th'
    """
    card = _BY_SPELLING.get(text.strip())
    if card is None:
        raise Refusal("bad_card", f"{quoted(text)} is not a card. Write rank then suit, like Ah, Td or 7c.")
    if card not in deck:
        raise Refusal("bad_card", f"{card} is not in this game's deck.")
    return card


def read_cards(texts: Sequence[str], deck: Cards, sizes: Sequence[int], what: str) -> Cards:
    """Different cards from `deck`, as many as one of `sizes`. `what` names them in a refusal."""
    if len(texts) not in sizes:
        wanted = f"has room for {max(sizes)}" if 0 in sizes else f"needs {' or '.join(map(str, sizes))}"
        raise Refusal("bad_card", f"{what} {wanted} {'card' if max(sizes) == 1 else 'cards'}, not {len(texts)}.")
    cards = tuple(read_card(text, deck) for text in texts)
    require_distinct(cards)
    return cards


def require_distinct(cards: Iterable[Card]) -> None:
    seen: set[Card] = set()
    for card in cards:
        if card in seen:
            raise Refusal("bad_card", f"{card} is given twice.")
        seen.add(card)
