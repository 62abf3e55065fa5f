"""What one board is worth: its royalties, whether it fouls, and whether it earns Fantasyland."""

from threerows_domain.cards import Cards, rank_of
from threerows_domain.games.open_face.model import BOARD_SIZE, Board, EitherOptions, PineappleOptions
from threerows_domain.games.rows import ROW_SIZES, Row
from threerows_domain.hands import CATEGORIES, Category, rank

QUEEN = 12

ROYALTIES: dict[Row, dict[Category, int]] = {
    "middle": {
        "three_of_a_kind": 2,
        "straight": 4,
        "flush": 8,
        "full_house": 12,
        "four_of_a_kind": 20,
        "straight_flush": 30,
        "royal_flush": 50,
    },
    "back": {"straight": 2, "flush": 4, "full_house": 6, "four_of_a_kind": 10, "straight_flush": 15, "royal_flush": 25},
}


def royalty(row: Row, cards: Cards) -> int:
    """What a row pays as it stands, full or not.

    >>> royalty("front", ("6c", "6d")), royalty("front", ("Ac", "Ad", "Ah"))
    (1, 22)
    """
    if not cards:
        return 0
    category = rank(cards).category
    if row != "front":
        return ROYALTIES[row].get(category, 0)
    if category == "three_of_a_kind":
        return _matched_rank(cards) + 8
    return max(_matched_rank(cards) - 5, 0) if category == "pair" else 0


def royalties(board: Board) -> int:
    """What a board's rows pay, if it does not foul."""
    return sum(map(royalty, ROW_SIZES, board.rows))


def fouls(board: Board) -> bool:
    """Whether a full board's rows are out of order. Equal rows are not."""
    front, middle, back = (rank(row).strength for row in board.rows)
    return not front <= middle <= back


def fantasyland_cards(options: EitherOptions) -> int:
    """What Fantasyland deals, unless it is progressive and the front was better than queens."""
    return BOARD_SIZE + isinstance(options, PineappleOptions)


def fantasyland_earned(options: EitherOptions, board: Board, *, in_fantasyland: bool) -> int:
    """The cards that a full board earns for the next hand, or 0."""
    if options.fantasyland == "none" or fouls(board):
        return 0
    cards, progressive = fantasyland_cards(options), options.fantasyland == "progressive"
    trips = _at_least(board.front, "three_of_a_kind")
    if in_fantasyland:
        middle_stays = not isinstance(options, PineappleOptions) and _at_least(board.middle, "full_house")
        return cards if trips or middle_stays or _at_least(board.back, "four_of_a_kind") else 0
    if trips:
        return cards + 3 * progressive
    if _at_least(board.front, "pair") and (pair := _matched_rank(board.front)) >= QUEEN:
        return cards + (pair - QUEEN) * progressive
    return 0


def _at_least(cards: Cards, category: Category) -> bool:
    return CATEGORIES.index(rank(cards).category) >= CATEGORIES.index(category)


def _matched_rank(front: Cards) -> int:
    """The rank of a front's pair or trips: in order of rank, the second card is always part of it."""
    return sorted(map(rank_of, front))[1]
