"""The evaluator: against the known counts, against PokerKit, and by example."""

from collections import Counter
from itertools import combinations, combinations_with_replacement, pairwise
from random import Random

import pytest
from pokerkit import ShortDeckHoldemHand, StandardHighHand

from threerows_domain.cards import FULL_DECK, RANKS, SHORT_DECK, SUITS
from threerows_domain.games import GAMES, read_options
from threerows_domain.hands import CATEGORIES, STANDARD, rank


def ranking(game, **options):
    return GAMES[game].ranking(read_options(GAMES[game], options))


def ascending(*hands, under=STANDARD):
    return all(rank(low.split(), under).strength < rank(high.split(), under).strength for low, high in pairwise(hands))


def census(deck, under):
    """Hands by category, from the straight flush (with the royal) down, and the number of distinct strengths."""
    ranks = Counter(rank(five, under) for five in combinations(deck, 5))
    counts = Counter()
    for judged, hands in ranks.items():
        counts[judged.category.replace("royal", "straight")] += hands
    assert ranks[rank(["As", "Ks", "Qs", "Js", "Ts"], under)] == 4
    return [counts[category] for category in reversed(CATEGORIES[:-1])], len({judged.strength for judged in ranks})


def one_of_each_kind(ranks=RANKS):
    """Five cards for every multiset of ranks, and a flush as well where the ranks differ."""
    for five in combinations_with_replacement(ranks, 5):
        if len(set(five)) > 1:
            yield [each + SUITS[place % 4] for place, each in enumerate(five)]
        if len(set(five)) == 5:
            yield [each + "s" for each in five]


def test_the_32_card_deck_has_the_known_counts():
    assert census(SHORT_DECK, ranking("east-west")) == ([16, 224, 1344, 208, 4080, 10752, 24192, 107520, 53040], 840)


@pytest.mark.slow
def test_the_52_card_deck_has_the_known_counts():
    assert census(FULL_DECK, STANDARD) == ([40, 624, 3744, 5108, 10200, 54912, 123552, 1098240, 1302540], 7462)


def test_three_cards_have_455_strengths_and_make_no_straight_or_flush():
    ranks = {rank(three) for three in combinations(FULL_DECK, 3)}
    assert len({judged.strength for judged in ranks}) == 455
    assert {judged.category for judged in ranks} == {"high_card", "pair", "three_of_a_kind"}


def test_pokerkit_puts_all_7462_kinds_of_hand_in_the_same_order_and_categories():
    names = {"one_pair": "pair"}
    theirs = sorted((StandardHighHand("".join(five)).entry, five) for five in one_of_each_kind())
    ours = [rank(five) for _, five in theirs]
    assert len(ours) == 7462
    assert all(low.strength < high.strength for low, high in pairwise(ours))
    for (entry, _), judged in zip(theirs, ours, strict=True):
        name = entry.label.name.lower()
        assert judged.category.replace("royal", "straight") == names.get(name, name)


def test_pokerkit_agrees_on_random_hands_whatever_their_suits_and_order():
    random = Random(1)
    hands = [random.sample(FULL_DECK, 5) for _ in range(3000)]
    pairs = {(StandardHighHand("".join(five)).entry.index, rank(five).strength) for five in hands}
    assert all(low[0] < high[0] and low[1] < high[1] for low, high in pairwise(sorted(pairs)))


def test_pokerkits_short_deck_order_is_that_of_flush_beats_full_house():
    theirs = sorted(one_of_each_kind("789TJQKA"), key=lambda five: ShortDeckHoldemHand("".join(five)).entry.index)
    assert len(theirs) == 840
    assert ascending(*map(" ".join, theirs), under=ranking("east-west", flush_beats_full_house=True))


def test_three_cards_against_five_compare_rank_by_rank_and_a_missing_card_is_lowest():
    assert ascending("Qh Qd 5c", "Qs Qc 5d 3h 2c", "Qh Qd 6c")
    assert ascending("Ks Kc Qd 7h 3c", "Kh Kd Ac")
    assert ascending("Ah Kh Qh", "As Kd Qc 3h 2c", "2h 2d 3c")
    assert ascending("As Ac Kd Kh Qc", "2h 2d 2c", "2h 2d 2s 4c 3c", "3h 3d 3c")


def test_the_wheel_is_the_lowest_straight_unless_the_house_puts_it_second():
    wheel, six, king, ace = "Ah 2c 3d 4s 5h", "2c 3d 4s 5h 6h", "9c Td Js Qh Kh", "Td Js Qh Kh Ac"
    second = ranking("chinese-poker", wheel="second")
    assert ascending("Ah Ad Ac Ks Qs", wheel, six, king, ace, under=ranking("chinese-poker"))
    assert ascending(six, king, wheel, ace, "7h 5h 4h 3h 2h", under=second)
    assert ascending("9s Ts Js Qs Ks", "Ah 2h 3h 4h 5h", "Tc Jc Qc Kc Ac", under=second)


def test_a_straight_does_not_go_round_the_corner():
    assert rank(["Qh", "Kc", "Ad", "2s", "3h"]).category == "high_card"


def test_east_wests_ace_is_high_only_unless_the_house_says_otherwise():
    low, suited, house = "Ah 7c 8d 9s Th", "Ah 7h 8h 9h Th", ranking("east-west", ace_low_straight=True)
    assert [rank(hand.split(), ranking("east-west")).category for hand in (low, suited)] == ["high_card", "flush"]
    assert [rank(hand.split(), house).category for hand in (low, suited)] == ["straight", "straight_flush"]
    assert ascending("Ah Ad Ac Ks Qs", low, "7c 8d 9s Th Jh", "Ah Ad Ac As Ks", suited, "7c 8c 9c Tc Jc", under=house)


def test_a_full_house_beats_a_flush_in_east_west_unless_the_house_says_otherwise():
    assert ascending("Ah Kh Qh Jh 9h", "7c 7d 7s 8c 8d", under=ranking("east-west"))
    house = ranking("east-west", flush_beats_full_house=True)
    assert ascending("Td Js Qh Kh Ac", "Ac Ad As Kc Kd", "7h 8h 9h Th Qh", "7c 7d 7s 7h 8d", under=house)


@pytest.mark.parametrize(
    ("cards", "label"),
    [
        ("Kh 9c 4d", "King high"),
        ("6h 6c Ad", "Pair of sixes"),
        ("4h 4c Jd Js Ah", "Two pair, jacks and fours"),
        ("2h 2c 2d", "Three twos"),
        ("Ah 2c 3d 4s 5h", "Five-high straight"),
        ("Qh 9h 7h 4h 2h", "Queen-high flush"),
        ("9s 9c 7h 7c 7s", "Sevens full of nines"),
        ("2d Tc Th Ts Td", "Four tens"),
        ("4c 5c 6c 7c 8c", "Eight-high straight flush"),
        ("Tc Jc Qc Kc Ac", "Royal flush"),
    ],
)
def test_hands_are_named_in_words(cards, label):
    assert rank(cards.split()).label == label
