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


def fantasyland_sizes(options: EitherOptions) -> range:
    """All the numbers of cards that Fantasyland can deal."""
    least = fantasyland_cards(options)
    return range(least, least + {"none": 0, "standard": 1, "progressive": 4}[options.fantasyland])


def middle_stays(options: EitherOptions) -> bool:
    """Whether a full house in the middle stays in Fantasyland."""
    return not isinstance(options, PineappleOptions) or options.middle_stays


def cards_for_staying(options: EitherOptions, dealt: int) -> int:
    return dealt if isinstance(options, PineappleOptions) and options.stay_keeps_cards else fantasyland_cards(options)


def fantasyland_earned(options: EitherOptions, board: Board, *, dealt: int = 0) -> int:
    """The cards that a full board earns for the next hand, or 0. `dealt` is its own number, if set in Fantasyland."""
    if options.fantasyland == "none" or fouls(board):
        return 0
    cards, progressive = fantasyland_cards(options), options.fantasyland == "progressive"
    trips = _at_least(board.front, "three_of_a_kind")
    if dealt:
        full_house = middle_stays(options) and _at_least(board.middle, "full_house")
        stays = trips or full_house or _at_least(board.back, "four_of_a_kind")
        return cards_for_staying(options, dealt) if stays else 0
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
