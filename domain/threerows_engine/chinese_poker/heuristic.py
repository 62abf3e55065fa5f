"""Chinese Poker at a glance: try the obvious made hands in the back and middle, and judge each row by rule of thumb."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import combinations, groupby, product

from threerows_domain.cards import ACE, RANKS, SUITS, Cards, rank_of
from threerows_domain.games.chinese_poker.arranging import plain_setting, ranking_for
from threerows_domain.games.chinese_poker.model import ChinesePokerOptions, Declare, Setting
from threerows_domain.hands import rank
from threerows_domain.messages import Move, Seat
from threerows_domain.table.view import View
from threerows_engine.chinese_poker.moves import move_for

# Roughly how often a row wins, at points along the scale of `Rank.strength`: the category, then the top rank.
_FRONT = {0x000000: 0.0, 0x0D0000: 0.12, 0x0E0000: 0.22, 0x0F0000: 0.5, 0x120000: 0.5, 0x1F0000: 0.99, 0xA00000: 1.0}
_MIDDLE = {0x120000: 0.02, 0x1A0000: 0.17, 0x1F0000: 0.47, 0x2F0000: 0.7, 0x450000: 0.78, 0x5F0000: 0.99, 0xA00000: 1.0}
_BACK = {0x230000: 0.02, 0x450000: 0.16, 0x4F0000: 0.34, 0x590000: 0.34, 0x5F0000: 0.64, 0x620000: 0.64, 0x6F0000: 0.97}
_CURVES = [sorted(({0: 0.0, 0xA00000: 1.0} | points).items()) for points in (_FRONT, _MIDDLE, _BACK)]

_RUNS = [(RANKS[-1] + RANKS)[low : low + 5][::-1] for low in range(ACE - 4)]


def stand_in(view: View, seat: Seat) -> Move:
    """It declares a natural, and never fouls or surrenders."""
    assert view.play is not None
    if Declare(hand=view.hand) in view.legal:
        return Declare(hand=view.hand)
    settings = obvious_settings(view.play.cards[seat], view.options)
    return move_for(max(settings, key=settings.__getitem__), view.hand)


def obvious_settings(cards: Cards, options: ChinesePokerOptions) -> dict[Setting, float]:
    """At least one setting, and no foul, each with about how many rows it wins."""
    ranking, found = ranking_for(options), {}
    for setting in likely_settings(cards):
        front, middle, back = strengths = [rank(row, ranking).strength for row in setting.rows]
        if front < middle < back:
            found[setting] = sum(map(_chance, _CURVES, strengths))
    return found or {plain_setting(_descending(cards), options): 0.0}


def likely_settings(cards: Cards) -> Iterator[Setting]:
    """Each pair of made hands as the back and the middle, fouls included. Cards past thirteen are left out."""
    cards = _descending(cards)
    for back in _made_hands(cards):
        rest = _without(cards, back)
        for middle in _made_hands(rest):
            spare = _without(rest, middle)
            # The front takes the best of what is left, and the dregs are kickers.
            best = next((group for group in _groups(spare) if len(group) < 4), ())
            spare = best + _without(spare, best)
            cut = 3 + 5 - len(middle)
            yield Setting(spare[:3], middle + spare[3:cut], back + spare[cut : cut + 5 - len(back)])


def _descending(cards: Cards) -> Cards:
    return tuple(sorted(cards, key=lambda card: (-rank_of(card), card)))


def _made_hands(cards: Cards) -> Iterator[Cards]:
    """The cards that make a hand, without kickers."""
    groups = _groups(cards)
    yield from groups or [cards[:1]]
    yield from (one + other for one, other in combinations(groups, 2) if len(one + other) <= 5)
    for suit in SUITS:
        suited = tuple(card for card in cards if card[1] == suit)
        if len(suited) >= 5:
            # Give up first the cards that pair nothing.
            yield tuple(sorted(suited, key=lambda card: any(card in group for group in groups)))[:5]
    by_rank = {each: tuple(same) for each, same in groupby(cards, key=lambda card: card[0])}
    for run in _RUNS:
        if all(each in by_rank for each in run):
            yield max(product(*(by_rank[each] for each in run)), key=lambda five: len({card[1] for card in five}) == 1)


def _groups(cards: Cards) -> list[Cards]:
    """Pairs and better, best first, of cards in descending order."""
    groups = (tuple(same) for _, same in groupby(cards, key=lambda card: card[0]))
    return sorted((group for group in groups if len(group) > 1), key=len, reverse=True)


def _without(cards: Cards, taken: Cards) -> Cards:
    return tuple([card for card in cards if card not in taken])


def _chance(curve: list[tuple[int, float]], strength: int) -> float:
    after = bisect_right(curve, (strength, 1.0))
    (low, at_low), (high, at_high) = curve[after - 1], curve[after]
    return at_low + (at_high - at_low) * (strength - low) / (high - low)
