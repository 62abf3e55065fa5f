"""The showdown: every pair of seats settles up, item by item."""

from itertools import combinations

from threerows_domain.games.open_face.boards import fantasyland_earned, fouls, royalties, royalty
from threerows_domain.games.open_face.model import Board, EitherOptions, OpenFacePlay, OpenFaceResult, ShownBoard
from threerows_domain.games.rows import ROW_SIZES, Item, Pair, Pairing, Winners, pairing_of
from threerows_domain.hands import RankedRow, rank, ranked_row, stronger

SCOOP = 3
"""The bonus for winning all three rows."""


def settle(options: EitherOptions, play: OpenFacePlay) -> OpenFaceResult:
    shown = tuple(
        _show(options, board, dealt) for board, dealt in zip(play.boards, play.fantasyland, strict=True) if board
    )
    pairs = tuple(_compare(pair, shown[pair[0]], shown[pair[1]]) for pair in combinations(range(len(shown)), 2))
    points = [0] * len(shown)
    for pairing in pairs:
        points[pairing.seats[0]] += pairing.points
        points[pairing.seats[1]] -= pairing.points
    return OpenFaceResult(tuple(points), shown, pairs)


def _show(options: EitherOptions, board: Board, dealt: int) -> ShownBoard:
    front, middle, back = (ranked_row(row, rank(row)) for row in board.rows)
    if fouls(board):
        return ShownBoard("fouled", front, middle, back, 0, 0)
    earned = fantasyland_earned(options, board, dealt=dealt)
    return ShownBoard("arranged", front, middle, back, royalties(board), earned)


def _compare(pair: Pair, first: ShownBoard, second: ShownBoard) -> Pairing:
    sign = {pair[0]: 1, pair[1]: -1}
    winners = _row_winners(pair, first, second)
    items = [
        Item("row", row.capitalize(), sign[winner])
        for row, winner in zip(ROW_SIZES, winners, strict=True)
        if winner is not None
    ]
    for seat, board in zip(pair, (first, second), strict=True):
        if winners.count(seat) == len(winners):
            items.append(Item("bonus", "All three rows", sign[seat] * SCOOP))
        for row, hand in zip(ROW_SIZES, _rows(board), strict=True):
            if board.royalties and (paid := royalty(row, hand.cards)):
                items.append(Item("royalty", f"{hand.label} in the {row}", sign[seat] * paid))
    return pairing_of(pair, winners, sorted(items, key=lambda item: item.kind == "royalty"))


def _row_winners(pair: Pair, first: ShownBoard, second: ShownBoard) -> Winners:
    if first.status != second.status:
        return (pair[first.status == "fouled"],) * 3
    if first.status == "fouled":
        return (None,) * 3
    rows = zip(_rows(first), _rows(second), strict=True)
    return tuple(stronger(pair, rank(ours.cards), rank(theirs.cards)) for ours, theirs in rows)


def _rows(board: ShownBoard) -> tuple[RankedRow, ...]:
    return board.front, board.middle, board.back
