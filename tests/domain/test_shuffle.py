"""The shuffle, worked out again from the published recipe with nothing but SHA-256."""

from hashlib import sha256

import pytest

from tests.domain.playing import PLAYERS, Sitting
from threerows_domain.shuffle import SecretShoe
from threerows_domain.table.commands import AddBot, Join, Leave


def digest(text):
    return sha256(text.encode("utf-8")).hexdigest()


def deck(ranks, seed, mix, purpose):
    cards = [rank + suit for suit in "shdc" for rank in ranks]
    return [card for _, card in sorted((digest(f"{seed}|{mix}|{purpose}|{card}"), card) for card in cards)]


def values(log, kind, field):
    return [event[field] for event in log if event["type"] == kind]


@pytest.mark.parametrize("hands", [1, 31, 32, 33, 1000])
def test_each_seed_hashes_to_the_one_before_in_whatever_order_they_are_asked_for(hands):
    chain = ["ab" * 32]
    for _ in range(hands):
        chain.insert(0, digest(chain[0]))
    shoe = SecretShoe("ab" * 32, hands)
    assert shoe.seed(hands // 2) == chain[hands // 2]
    assert [shoe.seed(hand) for hand in range(hands + 1)] == chain


@pytest.mark.parametrize("hand", [-1, 4, 40])
def test_there_is_no_seed_outside_the_chain(hand):
    with pytest.raises(ValueError, match="seeds 0 to 3"):
        SecretShoe("ab" * 32, 3).seed(hand)


@pytest.mark.parametrize("seed", range(12))
def test_east_wests_cut_board_and_draws_follow_from_the_published_seeds(seed):
    log = Sitting(hands=2, seed=seed).fill().finish().log()
    seeds = values(log, "hand_ended", "seed")
    assert [digest(each) for each in seeds] == [log[0]["commitment"], seeds[0]]
    decks = [deck("789TJQKA", each, "luck-0,luck-1", "deal") for each in seeds]
    assert values(log, "board_dealt", "board") == [cards[:3] for cards in decks]
    assert values(log, "card_drawn", "card") == decks[0][3:27] + decks[1][3:27]
    (cuts,) = values(log, "dealer_cut", "cuts")
    cut = [card for pair in cuts for card in pair]
    assert cut == deck("789TJQKA", seeds[0], "luck-0,luck-1", "cut")[: len(cut)]


def test_the_mix_is_the_entropy_of_those_who_play_in_seat_order():
    sitting = Sitting("chinese-poker", seats=4)
    sitting.send(PLAYERS[0], Join(seat=3, entropy="last"))
    sitting.send(PLAYERS[1], Join(seat=1, entropy="gone"))
    sitting.send(PLAYERS[1], Leave())
    sitting.send(PLAYERS[2], Join(seat=1))
    sitting.send(PLAYERS[0], AddBot(level="easy", seat=2))
    sitting.send(PLAYERS[3], Join(entropy="first"))
    ending = sitting.finish().log()[-2]
    cards = deck("23456789TJQKA", ending["seed"], "first,,,last", "deal")
    assert ending["shown"]["cards"] == [cards[13 * seat : 13 * seat + 13] for seat in range(4)]
