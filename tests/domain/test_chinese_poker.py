"""Chinese Poker at the table: setting a hand, and what may be done in its place."""

from itertools import chain, combinations
from random import Random

import pytest

from tests.domain.playing import Sitting, StackedShoe
from threerows_domain.cards import FULL_DECK
from threerows_domain.games.chinese_poker.model import Arrange, Declare, Surrender
from threerows_domain.games.chinese_poker.naturals import best_natural
from threerows_domain.messages import tag_of
from threerows_domain.table.view import view

PLAIN = "6c Jh Qh 2h 4s 5s Kc Ks 3s 3d 3c 8s 8d"
DRAGON = "2c 3d 4h 5s 6c 7d 8h 9s Tc Jd Qh Ks Ac"
TWIN_STRAIGHTS = "2c 2d Kh 5c 6d 7h 8s 9c 5d 6h 7s 8c 9d"


def given(cards=PLAIN, **options):
    """Seat 0 holds `cards`."""
    return Sitting("chinese-poker", options=options, shoe=StackedShoe(deal=cards)).fill()


def arrange(cards):
    cards = tuple(cards.split())
    return Arrange(front=cards[:3], middle=cards[3:8], back=cards[8:])


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_all_set_at_once_in_any_order_and_the_last_brings_the_showdown(seats):
    sitting = Sitting("chinese-poker", seats=seats).fill()
    for seat in reversed(range(1, seats)):
        assert sitting.table.to_act == tuple(range(seat + 1))
        assert list(map(tag_of, sitting.move(seat))) == ["hand_set"]
    assert list(map(tag_of, sitting.move(0))) == ["hand_set", "hand_ended", "table_ended"]
    assert None not in view(sitting.table, None).play.settings


@pytest.mark.parametrize(
    ("move", "code"),
    [
        (arrange("6c Jh Qh 3s 3d 3c 8s 8d 2h 4s 5s Kc Ks"), "foul"),
        (arrange("Kc Ks Qh 2h 4s 5s 6c Jh 3s 3d 3c 8s 8d"), "foul"),
        (arrange(PLAIN.replace("6c", "Ac")), "wrong_card"),
        (arrange(PLAIN.replace("6c", "8d")), "bad_card"),
        (arrange(PLAIN.replace("6c", "six")), "bad_card"),
        (arrange(PLAIN.removesuffix(" 8d")), "bad_card"),
        (Surrender(), "not_offered"),
        (Declare(), "not_offered"),
    ],
)
def test_a_refused_setting_may_be_tried_again(move, code):
    sitting = given()
    assert sitting.refusal(0, move) == code
    assert sitting.refusal(0, arrange(PLAIN.upper())) is None


def test_an_accepted_arrangement_is_final():
    sitting = given(surrender=2)
    sitting.send(0, arrange(PLAIN))
    assert [sitting.refusal(0, move) for move in (arrange(PLAIN), Surrender())] == ["already_set"] * 2


def test_where_fouls_are_penalized_they_are_accepted():
    sitting = given(fouls="penalize")
    sitting.send(0, arrange("6c Jh Qh 3s 3d 3c 8s 8d 2h 4s 5s Kc Ks"))
    assert sitting.finish().table.scores == (-3, 3)


def test_a_middle_as_strong_as_the_back_is_a_foul_unless_the_house_allows_it():
    assert given(TWIN_STRAIGHTS).refusal(0, arrange(TWIN_STRAIGHTS)) == "foul"
    assert given(TWIN_STRAIGHTS, equal_rows=True).refusal(0, arrange(TWIN_STRAIGHTS)) is None


def test_the_wheels_place_decides_a_foul():
    cards = "2d 2h Kh 6d 7h 8s 9c Td Ac 2c 3d 4h 5s"
    assert given(cards).refusal(0, arrange(cards)) == "foul"
    assert given(cards, wheel="second").refusal(0, arrange(cards)) is None


def test_only_a_natural_may_be_declared():
    assert given(naturals="classic").refusal(0, Declare()) == "no_natural"
    sitting = given(DRAGON, naturals="classic")
    sitting.send(0, Declare())
    assert sitting.finish().table.scores == (13, -13)


def test_legal_offers_an_arrangement_then_declare_and_surrender_where_possible():
    def offered(sitting):
        return [tag_of(move) for move in view(sitting.table, 0).legal]

    assert offered(given(DRAGON)) == ["arrange"]
    assert offered(given(naturals="classic", surrender=1)) == ["arrange", "surrender"]
    assert offered(given(DRAGON, naturals="classic", surrender=1)) == ["arrange", "declare", "surrender"]


def test_the_offered_arrangement_steps_down_from_two_equal_straights():
    sitting = given(TWIN_STRAIGHTS)
    assert sitting.refusal(0, view(sitting.table, 0).legal[0]) is None


def test_others_cannot_tell_an_arrangement_from_a_declaration_or_a_surrender():
    seen = []
    for choice in range(3):
        sitting = given(DRAGON, naturals="classic", surrender=1)
        sitting.send(0, view(sitting.table, 0).legal[choice])
        seen.append([(sitting.log(viewer), view(sitting.table, viewer)) for viewer in (1, None)])
    assert seen[0] == seen[1] == seen[2]


@pytest.mark.parametrize(
    ("cards", "natural"),
    [
        (PLAIN, None),
        ("2c 2d 4h 4s 6c 6d 8h 8s Tc Td Qh Qs Ac", "six_pairs"),
        ("2c 2d 2h 2s 6c 6d 8h 8s Tc Td Qh Qs Ac", "six_pairs"),
        ("2c 2d 2h 4s 4c 6d 6h 8s 8c Td Th Qs Qc", "six_pairs"),
        ("2c 2d 2h 4s 4c 4d 6h 6s 8c 8d Th Ts Qc", None),
        ("Ac 2d 3h 2s 3c 4d 5h 6s 5c 6d 7h 8s 9c", "three_straights"),
        ("Qc Kd Ah As 2c 3d 4h 5s 5c 6d 7h 8s 9c", "three_straights"),
        ("Kc Ad 2h 4s 5c 6d 7h 8s 6c 7d 8h 9s Tc", None),
        ("5c 6d 7h 5d 6h 7s 8c 9d 5h 6s 7c 8d 9h", "three_straights"),
        ("2c 7c Kc 2d 5d 9d Jd Kd 3h 5h 7h Jh Ah", "three_flushes"),
        ("2c 7c Kc 3c 5c 9c Jc Qc 3h 5h 7h Jh Ah", "three_flushes"),
        ("2c 7c Kc 3c 5c 9c Jc Qc 4c 8c 7h Jh Ah", "three_flushes"),
        ("2c 7c Kc 9c 5d 9d Jd Kd 3h 5h 7h Jh Ah", None),
        ("2c 3c 4c 3d 4d 5d 6d 7d 9h Th Jh Qh Kh", "three_flushes"),
        (DRAGON, "dragon"),
        ("2s 3s 4s 5s 6s 7s 8s 9s Ts Js Qs Ks As", "dragon"),
    ],
)
def test_the_best_natural_is_found(cards, natural):
    assert best_natural(tuple(cards.split())) == natural


def splits_into(fits, cards):
    """By brute force: whether the cards make a three and two fives that each fit."""
    fives = [set(five) for five in combinations(cards, 5) if fits(five)]
    return any(not one & other and fits(set(cards) - one - other) for one, other in combinations(fives, 2))


def test_three_straights_and_three_flushes_agree_with_trying_every_split():
    runs = {(size, frozenset("A23456789TJQKA"[low : low + size])) for size in (3, 5) for low in range(15 - size)}

    def run(cards):
        return (len(cards), frozenset(card[0] for card in cards)) in runs

    def suited(cards):
        return len({card[1] for card in cards}) == 1

    random, found = Random(2), []
    narrow = [card for card in FULL_DECK if card[0] in "A234567"]
    three_suits = [card for card in FULL_DECK if card[1] != "c"]
    for cards in chain(*([random.sample(deck, 13) for _ in range(60)] for deck in (narrow, three_suits))):
        due = "three_flushes" if splits_into(suited, cards) else "three_straights" if splits_into(run, cards) else None
        found.append(due)
        assert best_natural(tuple(cards)) in ({due} if due else {None, "six_pairs"}), cards
    assert set(found) == {None, "three_straights", "three_flushes"}
