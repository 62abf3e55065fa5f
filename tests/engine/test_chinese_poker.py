"""Chinese Poker: the engine's arithmetic against the rules' own, and what each house rule does to its choice."""

from itertools import combinations, product
from random import Random

import numpy as np
import pytest

from scripts.tabulate_chinese_poker import tabulate
from threerows_domain.cards import FULL_DECK
from threerows_domain.games.chinese_poker.arranging import foul_in, ranking_for
from threerows_domain.games.chinese_poker.model import ChinesePokerOptions as Options
from threerows_domain.games.chinese_poker.model import Setting
from threerows_domain.games.chinese_poker.naturals import best_natural
from threerows_domain.games.chinese_poker.scoring import settle
from threerows_domain.hands import rank
from threerows_engine.chinese_poker.arrangements import SPLITS, contenders, numbered, scale_for, setting_of
from threerows_engine.chinese_poker.book import NATURALS, STYLES, book_for, book_hands, possible
from threerows_engine.chinese_poker.expected_value import ExpectedValue
from threerows_engine.chinese_poker.heuristic import obvious_settings
from threerows_engine.chinese_poker.payoffs import payoffs, row_worth
from threerows_engine.chinese_poker.player import choose_setting

RUBBISH = "2c 3d 4h 5s 7c 8d 9h Ts Qc Kd 2h 3s 7d"
MONSTER = "As Ah Ad Ac Ks Kh Kd Kc Qs Qh Qd 3c 2d"
DRAGON = "2c 3d 4h 5s 6c 7d 8h 9s Tc Jd Qh Ks Ac"
TWO_STRAIGHTS = "2c 3d 4h 5s 6c 2d 3h 4s 5c 6d Ah As Kd"
WHEEL_OR_SIX = "Ac 2d 3h 4s 5c 6d Kh Ks Kc Qd Qh 9s 8c"
AWKWARD = [RUBBISH, MONSTER, DRAGON, TWO_STRAIGHTS, WHEEL_OR_SIX, " ".join(FULL_DECK[::4]), " ".join(FULL_DECK[:13])]


def cards(text):
    return tuple(text.split())


def choice(text, level="strong", seats=2, **options):
    return choose_setting(cards(text), Options(**options), seats, level, Random(0))


def strengths_of(settings, options):
    rows = ([numbered(setting.rows[row]) for setting in settings] for row in range(3))
    return np.stack([scale_for(options).strengths(np.array(row).T) for row in rows])


@pytest.mark.parametrize(
    ("text", "options"), [(TWO_STRAIGHTS, Options()), (TWO_STRAIGHTS, Options(equal_rows=True, wheel="second"))]
)
def test_the_contenders_match_or_beat_every_one_of_the_72072_arrangements(text, options):
    hand = frozenset(cards(text))
    strength = {
        frozenset(row): rank(row, ranking_for(options)).strength for size in (3, 5) for row in combinations(hand, size)
    }
    every = [
        (strength[hand - back - middle], strength[middle], strength[back])
        for back in map(frozenset, combinations(hand, 5))
        for middle in map(frozenset, combinations(hand - back, 5))
    ]
    assert len(every) == 2 * SPLITS.shape[1] == 72_072
    legal = {rows for rows in every if rows[0] < rows[1] < rows[2] + options.equal_rows}
    settings = [setting_of(numbered(hand), split, options) for split in contenders(numbered(hand), options)[0]]
    kept = [tuple(strength[frozenset(row)] for row in setting.rows) for setting in settings]
    assert set(kept) <= legal
    assert (np.array(kept)[:, None] >= np.array(list(legal))).all(axis=2).any(axis=0).all()


@pytest.mark.parametrize("options", [*STYLES, Options(wheel="second")])
def test_payoffs_are_the_showdowns(options):
    random = Random(1)
    dealt = [*map(cards, AWKWARD), *(tuple(random.sample(FULL_DECK, 13)) for _ in range(8))]
    settings = [setting for hand in dealt for setting in list(obvious_settings(hand, options))[:2]]
    strengths = strengths_of(settings, options)
    points, _ = payoffs(strengths, strengths, options)
    assert points.ravel().tolist() == [settle(options, pair).points[0] for pair in product(settings, repeat=2)]
    if options.scoring == "per-row":
        weights = np.arange(len(settings))
        worth = np.take_along_axis(row_worth(strengths, weights, options), strengths, axis=1).sum(axis=0)
        assert worth.tolist() == (points @ weights).tolist()


@pytest.mark.parametrize("royalties", ["none", "casino"])
def test_adding_up_rows_finds_the_best_of_all_contenders(royalties):
    options = Options(royalties=royalties)
    for hand in map(cards, AWKWARD):
        expected, numbers = ExpectedValue(hand, options, 2), numbered(hand)
        values = [expected.value(setting_of(numbers, split, options)) for split in contenders(numbers, options)[0]]
        assert max(expected.candidates().values()) == pytest.approx(max(values))


def test_the_opponent_cannot_hold_our_cards():
    book, aces = book_for(Options()), 15 << FULL_DECK.index("Ac")
    hands, _ = possible(book.cards, numbered(cards(MONSTER)))
    assert len(hands) > 1000
    assert not (book.cards[hands] & aces).any()


@pytest.mark.parametrize("options", [Options(), Options(scoring="1-6", royalties="casino", surrender=2, home_run=True)])
def test_a_hand_from_the_book_expects_about_nothing(options):
    """The game is zero-sum, so a value that leaves out one side of some payment shows up as a bias."""
    random = Random(1)
    decks = [random.sample(FULL_DECK, 52) for _ in range(12)]
    hands = [tuple(deck[start : start + 13]) for deck in decks for start in range(0, 52, 13)]
    values = np.reshape([max(ExpectedValue(hand, options, 4).candidates().values()) for hand in hands], (-1, 4)).mean(1)
    assert abs(values.mean()) < 3 * values.std() / len(values) ** 0.5


@pytest.mark.parametrize("level", ["medium", "strong"])
def test_a_bot_surrenders_only_when_it_pays(level):
    assert choice(RUBBISH, level, surrender=1).surrender
    assert not choice(RUBBISH, level, surrender=3).surrender
    assert not choice(MONSTER, level, surrender=1).surrender


@pytest.mark.parametrize("level", ["easy", "medium", "strong"])
def test_a_natural_is_declared_where_it_counts(level):
    assert choice(DRAGON, level, naturals="classic").declare
    assert not choice(DRAGON, level).declare


def test_strong_plays_a_natural_out_if_the_royalties_pay_more():
    six_pairs = "As Ah Ad Ac Ks Kh Kd Kc Qs Qh 3c 3d 2d"
    assert choice(six_pairs, naturals="classic").declare
    assert rank(choice(six_pairs, naturals="classic", royalties="casino").middle).label == "Four kings"


def test_strong_keeps_four_of_a_kind_together_for_a_royalty():
    quads = "Ks Kh Kd Kc 2h 5h 8h Th 3c 3d 7s Qd 4s"
    assert rank(choice(quads).back).category != "four_of_a_kind"
    assert rank(choice(quads, royalties="casino").back).category == "four_of_a_kind"


def test_strong_sets_equal_rows_only_where_they_are_allowed():
    equal = choice(TWO_STRAIGHTS, equal_rows=True)
    assert rank(equal.middle) == rank(equal.back)
    assert foul_in(choice(TWO_STRAIGHTS), Options()) is None


def test_the_wheel_goes_behind_another_straight_where_it_ranks_second():
    straights = "Ac 2d 3h 4s 5c 7d 8h 9s Tc Jd Kh Ks Qc"
    assert "Ac" in choice(straights).middle
    assert "Ac" in choice(straights, wheel="second").back


def test_a_home_run_doubles_a_sure_sweep_at_four_seats_only():
    def value(seats, **options):
        return max(ExpectedValue(cards(MONSTER), Options(**options), seats).candidates().values())

    assert value(4, home_run=True) == pytest.approx(2 * value(4), rel=0.03)
    assert value(3, home_run=True) == pytest.approx(value(3))


def test_a_foul_loses_all_three_rows_to_everyone():
    hand = cards(MONSTER)
    foul = Setting(hand[:3], hand[8:], hand[3:8])
    assert ExpectedValue(hand, Options(fouls="penalize", scoring="1-6"), 3).value(foul) == pytest.approx(-12)


def test_the_obvious_settings_use_every_card_and_never_foul():
    random = Random(1)
    for hand in [*map(cards, AWKWARD), *(tuple(random.sample(FULL_DECK, 13)) for _ in range(300))]:
        for setting in obvious_settings(hand, Options()):
            assert [len(row) for row in setting.rows] == [3, 5, 5]
            assert sorted(setting.front + setting.middle + setting.back) == sorted(hand)
            assert foul_in(setting, Options()) is None


def test_the_shipped_book_belongs_to_the_hands_that_this_machine_deals():
    book = book_for(Options(naturals="classic"))
    front, middle, back = book.strengths
    assert ((front < middle) & (middle < back)).all()
    hands = book_hands(len(book.cards))[:2000]
    naturals = [best_natural(tuple(FULL_DECK[card] for card in hand)) for hand in hands]
    assert any(naturals)
    assert [NATURALS[each] for each in book.naturals[:2000]] == naturals


def test_the_script_writes_a_book_of_contenders(tmp_path):
    tabulate(8, tmp_path / "book.npz")
    stored = np.load(tmp_path / "book.npz")
    for hand, splits in zip(book_hands(8), stored["splits"], strict=True):
        assert set(splits) <= set(contenders(hand, Options())[0])
