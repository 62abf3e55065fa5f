"""The showdown: every pair of seats settles up, item by item."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from threerows_domain.games.chinese_poker.arranging import foul_in, ranking_for
from threerows_domain.games.chinese_poker.model import ChinesePokerOptions, ChinesePokerResult, Setting, ShownSeat
from threerows_domain.games.chinese_poker.naturals import PRICES, best_natural
from threerows_domain.games.rows import ROW_SIZES, Item, Pair, Row, Winners, pairing_of
from threerows_domain.hands import Category, rank, ranked_row, stronger

ROYALTIES: dict[Row, dict[Category, int]] = {
    "front": {"three_of_a_kind": 3},
    "middle": {"full_house": 2, "four_of_a_kind": 8, "straight_flush": 10, "royal_flush": 10},
    "back": {"four_of_a_kind": 4, "straight_flush": 5, "royal_flush": 5},
}


def settle(options: ChinesePokerOptions, settings: Sequence[Setting]) -> ChinesePokerResult:
    shown = tuple(_show(setting, options) for setting in settings)
    winners = {pair: _row_winners(pair, settings, shown, options) for pair in combinations(range(len(shown)), 2)}
    rows_won = [seat for rows in winners.values() for seat in rows]
    points = [0] * len(shown)
    pairings = []
    for pair, rows in winners.items():
        items = [*_without_rows(pair, shown, options), *_for_rows(pair, rows, shown, options)]
        if options.home_run and any(rows_won.count(seat) == 9 for seat in pair):
            items.append(Item("home_run", "Home run", sum(item.points for item in items)))
        pairing = pairing_of(pair, rows, items)
        points[pair[0]] += pairing.points
        points[pair[1]] -= pairing.points
        pairings.append(pairing)
    return ChinesePokerResult(tuple(points), shown, tuple(pairings))


def _show(setting: Setting, options: ChinesePokerOptions) -> ShownSeat:
    if setting.surrender:
        return ShownSeat("surrendered")
    if setting.declare:
        return ShownSeat("declared", natural=best_natural(setting.declare))
    front, middle, back = (ranked_row(row, rank(row, ranking_for(options))) for row in setting.rows)
    return ShownSeat("fouled" if foul_in(setting, options) else "arranged", front, middle, back)


def _row_winners(
    pair: Pair, settings: Sequence[Setting], shown: Sequence[ShownSeat], options: ChinesePokerOptions
) -> Winners:
    first, second = pair
    match shown[first].status, shown[second].status:
        case "arranged", "arranged":
            ranking = ranking_for(options)
            rows = zip(settings[first].rows, settings[second].rows, strict=True)
            return tuple(stronger(pair, rank(ours, ranking), rank(theirs, ranking)) for ours, theirs in rows)
        case "arranged", "fouled":
            return (first,) * 3
        case "fouled", "arranged":
            return (second,) * 3
    return (None,) * 3


def _without_rows(pair: Pair, shown: Sequence[ShownSeat], options: ChinesePokerOptions) -> Iterator[Item]:
    """A natural or a surrender, which is paid in place of comparing rows."""
    first, second = (shown[seat] for seat in pair)
    if first.natural != second.natural:
        best = next(kind for kind in reversed(PRICES) if kind in (first.natural, second.natural))
        price = PRICES[best] if best == first.natural else -PRICES[best]
        yield Item("natural", best.replace("_", " ").capitalize(), price)
    elif gave_up := (second.status == "surrendered") - (first.status == "surrendered"):
        yield Item("surrender", "Surrender", gave_up * options.surrender)


def _for_rows(pair: Pair, winners: Winners, shown: Sequence[ShownSeat], options: ChinesePokerOptions) -> Iterator[Item]:
    sign = {pair[0]: 1, pair[1]: -1}
    won = [(row, winner) for row, winner in zip(ROW_SIZES, winners, strict=True) if winner is not None]
    for row, winner in won:
        yield Item("row", row.capitalize(), sign[winner])
    lead = sum(sign[winner] for _, winner in won)
    if options.scoring == "2-4" and lead:
        yield Item("bonus", "More rows", 1 if lead > 0 else -1)
    if options.scoring == "1-6" and abs(lead) == 3:
        yield Item("bonus", "All three rows", lead)
    if options.royalties == "casino":
        for row, winner in won:
            hand = getattr(shown[winner], row)
            if royalty := ROYALTIES[row].get(hand.category):
                yield Item("royalty", f"{hand.label} in the {row}", sign[winner] * royalty)
