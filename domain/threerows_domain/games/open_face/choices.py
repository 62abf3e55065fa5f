"""The moves that a seat is offered."""

from functools import cache, lru_cache
from itertools import combinations, product

from threerows_domain.cards import Cards, rank_of
from threerows_domain.games.open_face.boards import fouls
from threerows_domain.games.open_face.model import BOARD_SIZE, Board, SetCards
from threerows_domain.games.rows import ROW_SIZES, splits
from threerows_domain.hands import STANDARD


def room_in(board: Board) -> tuple[int, ...]:
    """How many more cards each row takes, front first."""
    return tuple(size - len(row) for size, row in zip(ROW_SIZES.values(), board.rows, strict=True))


def every_move(board: Board, cards: Cards, to_set: int, hand: int) -> tuple[SetCards, ...]:
    """Each different way to set `to_set` of `cards`, those that use the back first."""
    subsets: list[Cards] = [()]
    for card in cards:
        subsets += [(*subset, card) for subset in subsets]
    return tuple(
        [
            SetCards(hand=hand, front=subsets[front], middle=subsets[middle], back=subsets[back])
            for front, middle, back in _layouts(len(cards), to_set, room_in(board))
        ]
    )


@lru_cache(maxsize=4096)  # every view of a seat that has yet to act asks again
def plain_board(cards: Cards, hand: int) -> SetCards:
    """A Fantasyland board that does not foul, from the thirteen highest cards."""
    highest = tuple(sorted(cards, key=rank_of, reverse=True)[:BOARD_SIZE])
    front, middle, back = next(rows for rows in splits(highest, STANDARD) if not fouls(Board(*rows)))
    return SetCards(hand=hand, front=front, middle=middle, back=back)


@cache  # at most 144 shapes of board for each size of hand
def _layouts(held: int, to_set: int, room: tuple[int, ...]) -> list[tuple[int, ...]]:
    """For each move, the cards that go to each row, as a bit mask of their places in the hand."""
    layouts = []
    for places, rows in product(combinations(range(held), to_set), product((2, 1, 0), repeat=to_set)):
        masks = [0, 0, 0]
        for place, row in zip(places, rows, strict=True):
            masks[row] |= 1 << place
        if all(mask.bit_count() <= free for mask, free in zip(masks, room, strict=True)):
            layouts.append(tuple(masks))
    return layouts
