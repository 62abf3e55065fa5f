"""Chinese Poker's showdown: the worked example, each house rule by example, and all of them together."""

from itertools import product
from random import Random

import pytest

from tests.domain.playing import HOUSE_RULES
from threerows_domain.cards import FULL_DECK
from threerows_domain.games import GAMES, read_options
from threerows_domain.games.chinese_poker.arranging import plain_setting
from threerows_domain.games.chinese_poker.model import ChinesePokerOptions, ChinesePokerPosition, Setting
from threerows_domain.games.chinese_poker.scoring import settle
from threerows_domain.refusal import Refusal

GAME = GAMES["chinese-poker"]


def rows(text):
    return Setting(*(tuple(row.split()) for row in text.split("|")))


def declared(text):
    return Setting(declare=tuple(text.split()))


def fouled(setting):
    return Setting(setting.front, setting.back, setting.middle)


EXAMPLE = A, B, C, D = (
    rows("6c Jh Qh | 2h 4s 5s Kc Ks | 3s 3d 3c 8s 8d"),
    rows("6h Qd Ac | 2c 4d 5h Jc Jd | 7h 7c 7s 9s 9c"),
    rows("5d 8c 8h | 6s Js Qc Ad As | 2s 3h 4h 5c 6d"),
    rows("9h 9d Qs | 4c 7d Kh Kd Ah | 2d Tc Th Ts Td"),
)
SWEEPER = rows("Ah Ad Ac | Kh Kd Kc Qh Qd | 9s 9h 9d 9c 2s")
WEAK = rows("4c 3d 2h | 8c 7d 5h 4s 2c | Jc Td 8h 6s 3c")
GAVE_UP = Setting(surrender=True)
SIX_PAIRS = declared("2c 2d 4h 4s 6c 6d 8h 8s Tc Td Qh Qs Ac")
STRAIGHTS = declared("Ac 2d 3h 2s 3c 4d 5h 6s 5c 6d 7h 8s 9c")
FLUSHES = declared("2c 7c Kc 2d 5d 9d Jd Kd 3h 5h 7h Jh Ah")
DRAGON = declared("2c 3d 4h 5s 6c 7d 8h 9s Tc Jd Qh Ks Ac")


def showdown(*settings, **house):
    """Settles without asking that the seats hold different cards, so that examples can be mixed."""
    return settle(read_options(GAME, house), settings)


def typed_in(*settings, **house):
    options = read_options(GAME, house)
    return GAME.score(options, GAME.read_position(options, ChinesePokerPosition(settings)))


def test_the_worked_example():
    result = typed_in(*EXAMPLE)
    assert result.points == (-5, -3, 1, 7)
    assert [(pair.seats, pair.front, pair.middle, pair.back, pair.points) for pair in result.pairs] == [
        ((0, 1), 1, 0, 1, -1),
        ((0, 2), 2, 2, 0, -1),
        ((0, 3), 3, 3, 3, -3),
        ((1, 2), 2, 2, 1, -1),
        ((1, 3), 3, 3, 3, -3),
        ((2, 3), 3, 2, 3, -1),
    ]


@pytest.mark.parametrize(
    ("house", "points"),
    [
        ({"scoring": "2-4"}, (-8, -4, 2, 10)),
        ({"scoring": "1-6"}, (-8, -6, 1, 13)),
        ({"royalties": "casino"}, (-9, -7, -3, 19)),
        ({"home_run": True}, (-5, -3, 1, 7)),
    ],
)
def test_the_worked_example_under_other_house_rules(house, points):
    assert typed_in(*EXAMPLE, **house).points == points


@pytest.mark.parametrize(
    ("other", "per_row", "two_four", "one_six"),
    [
        ("4d 3h 2s | 8d 7h 5s 4h 2d | Jd Th 8s 6h 3h", 0, 0, 0),
        ("4d 3h 2s | 8d 7h 5s 4h 2d | Qd Th 8s 6h 3h", 1, 2, 1),
        ("4d 3h 2s | 7c 6h 5s 4h 2d | Qd Th 8s 6d 3s", 0, 0, 0),
        ("4d 3h 2s | 9d 7h 5s 4h 2d | Qd Th 8s 6h 3s", 2, 3, 2),
        ("5d 3h 2s | 9d 7h 5s 4h 2d | Qd Th 8s 6h 3s", 3, 4, 6),
    ],
)
def test_a_tied_row_is_worth_nothing_and_spoils_a_sweep(other, per_row, two_four, one_six):
    won = [showdown(rows(other), WEAK, scoring=scoring).points[0] for scoring in ("per-row", "2-4", "1-6")]
    assert won == [per_row, two_four, one_six]


@pytest.mark.parametrize(
    ("hand", "royalties"),
    [
        ("Ah Ad Kc | 5c 6c 7c 8c Tc | 9s 9h 9d Qs Qh", 0),
        ("5h 5d 5c | 6c 6d 6h Ks Tc | 9s 9h 9d Qs Qh", 3),
        ("Ah Ad Kc | 6c 6d 6h Ts Tc | 9s 9h 9d Qs Qh", 2),
        ("Ah Ad Kc | 6c 6d 6h 6s Tc | 9s 9h 9d 9c Qh", 8 + 4),
        ("Ah Ad Kc | 2c 3c 4c 5c 6c | 5h 6h 7h 8h 9h", 10 + 5),
        ("2h 2d 9c | Tc Jc Qc Kc Ac | Th Jh Qh Kh Ah", 10 + 5),
    ],
)
def test_casino_royalties(hand, royalties):
    (pair,) = showdown(rows(hand), WEAK, royalties="casino", equal_rows=True).pairs
    assert (pair.royalties, pair.points) == (royalties, 3 + royalties)


def test_a_royalty_is_paid_only_for_a_row_that_is_won():
    assert showdown(SWEEPER, D, royalties="casino").pairs[0].royalties == 3 + 2 - 4


def test_each_point_is_itemised():
    result = showdown(WEAK, SWEEPER, WEAK, WEAK, scoring="1-6", royalties="casino", home_run=True)
    assert [(item.label, item.points) for item in result.pairs[0].items] == [
        ("Front", -1),
        ("Middle", -1),
        ("Back", -1),
        ("All three rows", -3),
        ("Three aces in the front", -3),
        ("Kings full of queens in the middle", -2),
        ("Four nines in the back", -4),
        ("Home run", -15),
    ]
    assert result.points == (-30, 90, -30, -30)


def test_a_home_run_takes_four_seats_and_all_nine_rows():
    assert showdown(SWEEPER, WEAK, WEAK, WEAK, home_run=True).points[0] == 18
    assert showdown(SWEEPER, WEAK, WEAK, WEAK).points[0] == 9
    assert showdown(SWEEPER, WEAK, WEAK, home_run=True).points[0] == 6
    assert showdown(SWEEPER, WEAK, WEAK, GAVE_UP, home_run=True, surrender=2).points[0] == 8


def test_a_foul_loses_every_row_and_earns_no_royalty():
    result = showdown(fouled(SWEEPER), WEAK, fouls="penalize", royalties="casino")
    assert ([seat.status for seat in result.seats], result.points) == (["fouled", "arranged"], (-3, 3))


def test_bonuses_royalties_and_home_runs_count_against_fouls_and_two_fouls_are_level():
    house = {"fouls": "penalize", "scoring": "2-4", "royalties": "casino", "home_run": True}
    assert showdown(fouled(A), fouled(B), fouled(C), D, **house).points == (-16, -16, -16, 48)


def test_the_wheels_place_decides_a_row():
    wheel = rows("Kc Qd 9h | 8c 8d 7h 6s 2h | Ac 2d 3s 4c 5h")
    assert [showdown(wheel, C, wheel=place).pairs[0].back for place in ("lowest", "second")] == [1, 0]


def test_a_surrender_pays_its_price_to_each_who_does_not_surrender_and_nothing_else():
    house = {"surrender": 2, "fouls": "penalize", "royalties": "casino", "scoring": "1-6"}
    assert showdown(GAVE_UP, GAVE_UP, SWEEPER, **house).points == (-2, -2, 4)
    assert showdown(GAVE_UP, fouled(A), **house).points == (-2, 2)


@pytest.mark.parametrize(("natural", "price"), [(SIX_PAIRS, 3), (STRAIGHTS, 3), (FLUSHES, 3), (DRAGON, 13)])
def test_a_natural_collects_from_everyone_in_place_of_any_other_payment(natural, price):
    house = {"naturals": "classic", "surrender": 7, "fouls": "penalize", "royalties": "casino", "home_run": True}
    result = showdown(natural, SWEEPER, GAVE_UP, fouled(A), **house)
    assert [pair.points for pair in result.pairs[:3]] == [price] * 3


def test_the_higher_natural_collects_in_full_and_the_same_kind_is_level():
    assert showdown(SIX_PAIRS, STRAIGHTS, FLUSHES, DRAGON, naturals="classic").points == (-19, -13, -7, 39)
    assert showdown(DRAGON, DRAGON, naturals="classic").points == (0, 0)


@pytest.mark.parametrize(
    ("other", "house", "code"),
    [
        (fouled(B), {}, "foul"),
        (A, {}, "bad_card"),
        (GAVE_UP, {}, "not_offered"),
        (Setting(declare=sum(B.rows, ())), {}, "not_offered"),
        (Setting(declare=sum(B.rows, ())), {"naturals": "classic"}, "no_natural"),
        (Setting(), {}, "bad_request"),
        (Setting(*B.rows, surrender=True), {"surrender": 1}, "bad_request"),
        (B, {"surrender": 101}, "bad_request"),
        (B, {"scoring": "3-5"}, "bad_request"),
        (B, {"jokers": True}, "bad_request"),
    ],
)
def test_a_typed_position_is_refused_where_a_table_would_refuse(other, house, code):
    with pytest.raises(Refusal) as refused:
        typed_in(A, other, **house)
    assert refused.value.code == code


def random_settings(random, options):
    deck = Random(random.randrange(30)).sample(FULL_DECK, 52)  # deals recur, since arranging one is the slow part
    for seat in range(random.choice([2, 3, 4, 4])):
        plain = plain_setting(tuple(deck[13 * seat : 13 * seat + 13]), ChinesePokerOptions(wheel=options.wheel))
        choices = [plain, plain, plain, SWEEPER, WEAK]
        choices += [fouled(plain)] * (options.fouls == "penalize") + [GAVE_UP] * bool(options.surrender)
        choices += [random.choice([SIX_PAIRS, STRAIGHTS, FLUSHES, DRAGON])] * (options.naturals == "classic")
        yield random.choice(choices)


def test_under_every_combination_of_house_rules_the_points_add_up_and_the_seats_order_does_not_matter():
    random, kinds, rules = Random(4), set(), HOUSE_RULES["chinese-poker"]
    assert set(rules) == set(GAME.options_type.__struct_fields__)
    for values in product(*rules.values()):
        options = read_options(GAME, dict(zip(rules, values, strict=True)))
        settings = list(random_settings(random, options))
        result = settle(options, settings)
        assert sum(result.points) == 0
        owed = [0] * len(settings)
        for pair in result.pairs:
            first, second = pair.seats
            won = [pair.front, pair.middle, pair.back]
            assert pair.points == won.count(first) - won.count(second) + pair.bonus + pair.royalties
            assert pair.points == sum(item.points for item in pair.items)
            owed[first] += pair.points
            owed[second] -= pair.points
            kinds |= {item.kind for item in pair.items}
        assert tuple(owed) == result.points
        order = random.sample(range(len(settings)), len(settings))
        assert settle(options, [settings[seat] for seat in order]).points == tuple(owed[seat] for seat in order)
    assert kinds == {"row", "bonus", "royalty", "home_run", "surrender", "natural"}
