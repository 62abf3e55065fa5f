"""Cards as people write them, and the examples in the domain's docstrings."""

import doctest
import pkgutil
from importlib import import_module

import pytest

import threerows_domain
from threerows_domain.cards import FULL_DECK, SHORT_DECK, read_card, read_cards
from threerows_domain.refusal import Refusal


@pytest.mark.parametrize("text", ["Th", "th", "TH", "tH", "10h", "10H", " Th\t", "T♥", "10♡", "t♥\ufe0f", "T♡\ufe0f"])
def test_a_card_may_be_written_in_many_ways(text):
    assert read_card(text) == "Th"


def test_every_suit_symbol_is_its_own_suit():
    assert [read_card("A" + symbol) for symbol in "♠♥♦♣♤♡♢♧"] == ["As", "Ah", "Ad", "Ac"] * 2


@pytest.mark.parametrize("text", ["", "A", "1h", "11h", "hA", "A h", "Ax", "AhKh", "Ah\ufe0f", "\u212ah", "A\u017f"])
def test_anything_else_is_refused_by_name(text):
    with pytest.raises(Refusal) as refused:
        read_card(text)
    assert refused.value.code == "bad_card"
    assert repr(text) in refused.value.message


def test_a_refusal_never_repeats_escape_codes_or_a_flood():
    with pytest.raises(Refusal) as refused:
        read_card("\x1b[2J" * 1000)
    assert refused.value.message.isprintable()
    assert len(refused.value.message) < 200


@pytest.mark.parametrize(
    ("cards", "cause"), [("Th 10♥ As", "Th is given twice"), ("6h 7h 8h", "6h is not in"), ("7h 8h", "3 cards, not 2")]
)
def test_repeats_strangers_and_wrong_counts_are_refused(cards, cause):
    with pytest.raises(Refusal, match=cause):
        read_cards(cards.split(), SHORT_DECK, [3], "The board")


def test_the_decks():
    assert len(set(FULL_DECK)) == 52
    assert sorted(SHORT_DECK) == sorted(rank + suit for rank in "789TJQKA" for suit in "cdhs")


def test_the_examples_in_docstrings_hold():
    names = [module.name for module in pkgutil.walk_packages(threerows_domain.__path__, "threerows_domain.")]
    results = [doctest.testmod(import_module(name)) for name in names]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 0
