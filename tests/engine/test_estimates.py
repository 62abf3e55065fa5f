"""East-West before the ending: the counted odds, the network and its training."""

from itertools import combinations

import numpy as np
import pytest

from scripts.train_east_west import deal, gradients, train, untrained
from threerows_domain.cards import SHORT_DECK
from threerows_domain.games.east_west.model import EastWestOptions
from threerows_domain.games.east_west.rules import EastWest
from threerows_domain.hands import rank
from threerows_engine.east_west.endgame import solve
from threerows_engine.east_west.features import features
from threerows_engine.east_west.lookahead import look_ahead
from threerows_engine.east_west.network import Weights, forward, judge
from threerows_engine.east_west.odds import GRADES, flush_chances, grade_chances, grade_of
from threerows_engine.east_west.positions import CARD_BITS, live_cards, placements, strengths

RANKINGS = [EastWest().ranking(EastWestOptions(low, flush)) for low in (False, True) for flush in (False, True)]
DEFAULT = RANKINGS[0]


def played_at_random(count, turns):
    """Positions after so many turns, and the card that each draws next."""
    random = np.random.default_rng(turns)
    positions, draws = deal(count, random)
    for drawn in draws[:turns]:
        placed, is_open = placements(positions, drawn)
        rows = (is_open * (1 + random.random(is_open.shape))).argmax(axis=1)
        positions = placed[:, :, (is_open.cumsum() - 1)[3 * np.arange(count) + rows]]
    return positions, draws[turns]


def spelled(cards):
    return [card for card, bit in zip(SHORT_DECK, CARD_BITS, strict=True) if cards & bit]


@pytest.mark.parametrize("ranking", RANKINGS)
def test_strengths_are_the_rules_own(ranking):
    hands = np.random.default_rng(1).permuted(np.tile(CARD_BITS[:, None], 2000), axis=0)[:5].sum(axis=0)
    flushes = [sum(five) for five in combinations(CARD_BITS[2::4].tolist(), 5)]
    hands = np.array([*hands, *flushes], np.uint32)
    assert strengths(hands, ranking).tolist() == [rank(spelled(hand), ranking).strength for hand in hands]


@pytest.mark.parametrize("ranking", RANKINGS)
def test_the_odds_match_dealing_out_every_finish(ranking):
    positions, _ = played_at_random(4, 13)
    flushes = flush_chances(positions)
    chances = grade_chances(positions, grade_of(strengths(positions, ranking)), flushes, ranking)
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-5)
    for place, (hand, flush) in enumerate(zip(positions.ravel(), flushes.ravel(), strict=True)):
        held, live = spelled(hand), spelled(live_cards(positions)[place % 4])
        finishes = [[*held, *more] for more in combinations(live, 5 - len(held))]
        assert flush == pytest.approx(np.mean([len({card[1] for card in cards}) == 1 for cards in finishes]))
        if not flush:  # a flush to come is given one grade, on purpose
            grades = grade_of(np.array([rank(cards, ranking).strength for cards in finishes]))
            assert chances[place] == pytest.approx(np.bincount(grades, minlength=len(GRADES)) / len(grades), abs=1e-5)


def test_the_order_of_the_rows_does_not_matter():
    positions, _ = played_at_random(50, 9)
    assert judge(positions[:, [2, 0, 1]], DEFAULT) == pytest.approx(judge(positions, DEFAULT), abs=1e-4)


def test_training_and_looking_ahead_each_bring_estimates_nearer_the_exact_values():
    positions, drawn = played_at_random(24, 16)
    errors = []
    for each in range(24):
        placed, _ = placements(positions[:, :, [each]], drawn[[each]])
        exact = solve(placed, DEFAULT, 10**9)
        blind = forward(untrained(np.random.default_rng(1)), features(placed, DEFAULT)).values
        errors += (np.stack([blind, judge(placed, DEFAULT), look_ahead(placed, 2, DEFAULT)]) - exact).T.tolist()
    before_training, at_a_glance, looking_ahead = np.abs(errors).mean(axis=0)
    assert looking_ahead < at_a_glance < before_training


def test_training_follows_the_true_slope():
    random = np.random.default_rng(1)
    weights = Weights(*(layer.astype(float) for layer in untrained(random)))
    inputs, targets = features(played_at_random(20, 9)[0], DEFAULT).astype(float), random.uniform(-1, 1, 20)
    slopes, error = gradients(weights, inputs, targets)
    for name, slope in slopes._asdict().items():
        nudge = 1e-8 * random.normal(size=slope.shape)
        _, nudged = gradients(weights._replace(**{name: getattr(weights, name) + nudge}), inputs, targets)
        assert (nudged - error) / 2 == pytest.approx((slope * nudge).sum(), rel=1e-3, abs=0), name


@pytest.mark.slow
def test_training_twice_gives_the_same_network(tmp_path):
    for name in ("one.npz", "other.npz"):
        train(1, 1, tmp_path / name)
    one, other = np.load(tmp_path / "one.npz"), np.load(tmp_path / "other.npz")
    assert all(np.array_equal(one[name], other[name]) for name in Weights._fields)
