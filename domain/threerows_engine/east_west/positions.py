"""East-West positions as arrays, so that thousands are judged at once.

A set of cards is 32 bits, four to a rank. A batch of positions has the shape (side, row, position), and each hand
includes its board card. Side 0 has just placed and side 1 draws next; a position's value is side 0's expected points.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from threerows_domain.cards import SHORT_DECK, Card
from threerows_domain.games.east_west.model import ROW_ROOM, ROWS, EastWestPlay
from threerows_domain.hands import Ranking, rank
from threerows_domain.messages import Seat
from threerows_engine.arrays import Flags, Ints

RANKS = 8
FULL = ROW_ROOM + 1
UNDEALT = 5
"""The cards still in the pile at the showdown."""

CARD_BITS = np.uint32(1) << np.arange(len(SHORT_DECK), dtype=np.uint32)
SUIT_BITS = np.uint32(0x11111111) << np.arange(4, dtype=np.uint32)
RANK_SHIFTS = 4 * np.arange(RANKS, dtype=np.uint32)

HALF_KEYS = 5**4
_HALF_KEY = sum(np.bitwise_count(np.arange(1 << 16) >> 4 * place & 15).astype(np.intp) * 5**place for place in range(4))


def bits(cards: Iterable[Card]) -> int:
    return sum(1 << SHORT_DECK.index(card) for card in cards)


def rank_key(cards: Ints) -> Ints:
    """How many of each rank, as the digits of a base-5 number."""
    return np.asarray(np.take(_HALF_KEY, cards & 0xFFFF) + HALF_KEYS * np.take(_HALF_KEY, cards >> 16))


def key_of(ranks: Sequence[int]) -> int:
    return sum(int(5**rank) for rank in ranks)


def rank_sets(size: int) -> list[tuple[int, ...]]:
    """Every choice of `size` ranks that four suits allow. 0 is the seven."""
    return [ranks for ranks in combinations_with_replacement(range(RANKS), size) if len(set(ranks)) > 1 or size < FULL]


def rank_counts(cards: Ints) -> Ints:
    """Adds a first axis, by rank."""
    return np.asarray(np.bitwise_count(cards >> RANK_SHIFTS.reshape(-1, *[1] * cards.ndim) & 15))


def suit_if_suited(hands: Ints) -> Ints:
    """All eight cards of a hand's suit if it has only one, else no cards."""
    suits = hands | hands >> 16
    suits |= suits >> 8
    suits = (suits | suits >> 4) & 15
    return np.asarray(suits * (np.bitwise_count(suits) == 1) * SUIT_BITS[0])


def live_cards(positions: Ints) -> Ints:
    """The cards that may yet be drawn."""
    return np.asarray(~np.bitwise_or.reduce(positions, axis=(0, 1)))


@cache
def strength_table(ranking: Ranking) -> Ints:
    """The rules' own strengths, by whether a hand is a flush and by its `rank_key`. Part hands count as they stand."""
    table = np.zeros((2, 5**RANKS), np.int32)
    for size in range(1, FULL + 1):
        for ranks in rank_sets(size):
            mixed = [SHORT_DECK[4 * each + place % 4] for place, each in enumerate(ranks)]
            table[0, key_of(ranks)] = rank(mixed, ranking).strength
            if len(set(ranks)) == FULL:
                table[1, key_of(ranks)] = rank([SHORT_DECK[4 * each] for each in ranks], ranking).strength
    return table


def strengths(hands: Ints, ranking: Ranking) -> Ints:
    flush = (suit_if_suited(hands) != 0) & (np.bitwise_count(hands) == FULL)
    return np.asarray(strength_table(ranking).take(rank_key(hands) + flush * 5**RANKS))


def points(ours: Ints, theirs: Ints) -> Ints:
    """The showdown, from each side's strengths by row."""
    won, lost = (ours > theirs).sum(axis=0, dtype=np.int8), (ours < theirs).sum(axis=0, dtype=np.int8)
    return np.asarray((won >= 2).view(np.int8) - (lost >= 2).view(np.int8))


def placements(positions: Ints, drawn: Ints) -> tuple[Ints, Flags]:
    """Side 1 puts its `drawn` card in each open row, and so becomes side 0.

    Gives the new positions, and the (position, row) grid whose true cells they belong to, in order.
    """
    is_open = (np.bitwise_count(positions[1]) < FULL).T
    parents, rows = np.nonzero(is_open)
    placed = positions[::-1].take(parents, axis=2)
    placed[0, rows, np.arange(len(rows))] |= drawn[parents]
    return placed, is_open


def before_placing(play: EastWestPlay, seat: Seat) -> Ints:
    """The one position in which `seat` is about to draw."""
    hands = [[[bits((play.board[row], *play.rows[side][row]))] for row in range(ROWS)] for side in (1 - seat, seat)]
    return np.array(hands, np.uint32)


def choices(play: EastWestPlay, seat: Seat) -> tuple[list[int], Ints]:
    """The open rows for the card that `seat` has drawn, and the position after each."""
    assert play.drawn is not None
    placed, is_open = placements(before_placing(play, seat), np.array([bits([play.drawn])], np.uint32))
    return np.flatnonzero(is_open).tolist(), placed


def flush_cards(positions: Ints) -> Ints:
    """The live cards whose suit matters, because some hand can still make a flush in it."""
    live, room, suits = live_cards(positions), FULL - np.bitwise_count(positions), suit_if_suited(positions)
    possible = (room > 0) & (np.bitwise_count(suits & live) >= room)
    return np.asarray(live & np.bitwise_or.reduce(suits * possible, axis=(0, 1)))


def kinds_of_draw(positions: Ints) -> Ints:
    """A (position, card) grid of how many live cards each card stands for.

    Cards of one rank are alike unless their suit matters, so the lowest stands for the rest.
    """
    telling = flush_cards(positions)
    alike = (live_cards(positions) & ~telling)[:, None] & np.repeat(15 * CARD_BITS[::4], 4)
    lowest = (alike & -alike) == CARD_BITS
    return np.asarray(lowest * np.bitwise_count(alike) + (telling[:, None] & CARD_BITS != 0))
