"""Teach the East-West network by self-play: `python -m scripts.train_east_west`.

Temporal-difference learning: each position is moved towards what the network thought of the positions that followed.
"""

import argparse
from pathlib import Path

import numpy as np

from scripts.optimisers import Adam
from threerows_domain.games.east_west.model import ROWS, EastWestOptions
from threerows_domain.games.east_west.rules import PLACEMENTS, EastWest
from threerows_domain.hands import Ranking
from threerows_engine.arrays import Floats, Ints
from threerows_engine.east_west.features import features
from threerows_engine.east_west.network import WEIGHTS_FILE, Weights, forward
from threerows_engine.east_west.positions import CARD_BITS, placements, points, strengths

HANDS = 345_600
HANDS_AT_ONCE = 192
HANDS_PER_ROUND = 4 * HANDS_AT_ONCE
BATCH = 384
LEARNING_RATE = 1.5e-3
DECAY_ROUNDS = 781
"""The rate falls in a straight line, to reach zero after so many rounds or after the last, whichever is later."""
TRACE = 0.5
"""How much of a later surprise is passed back one more move."""
EXPLORATION = 0.04
"""The noise in each choice, so that the second-best rows are learned too."""
HOUSE_RULES = [
    EastWestOptions(),
    EastWestOptions(True, False),
    EastWestOptions(False, True),
    EastWestOptions(True, True),
]
SHARES = [0.61, 0.13, 0.13, 0.13]


def deal(hands: int, random: np.random.Generator) -> tuple[Ints, Ints]:
    """Opening positions, and a (turn, hand) grid of the cards to come."""
    decks = random.permuted(np.tile(CARD_BITS[:, None], hands), axis=0)
    return np.stack([decks[:ROWS]] * 2), decks[ROWS : ROWS + PLACEMENTS]


def untrained(random: np.random.Generator) -> Weights:
    inputs = len(features(deal(1, random)[0], Ranking()))

    def layer(outputs: int, inputs: int, gain: float) -> Floats:
        return random.normal(0, gain / inputs**0.5, (outputs, inputs)).astype(np.float32)

    return Weights(
        first=layer(128, inputs, 1),
        first_bias=layer(128, 1, 0),
        second=layer(64, 128, 1),
        glance=layer(64, 128, 0.2),
        second_bias=layer(64, 1, 0),
        third=layer(32, 64, 1.4),
        third_bias=layer(32, 1, 0),
        last=layer(1, 32, 0.1),
    )


def self_play(weights: Weights, random: np.random.Generator) -> tuple[Floats, Floats]:
    """The (position, feature, row) inputs met in some hands, and the value that each should have had."""
    ranking = EastWest().ranking(HOUSE_RULES[random.choice(len(SHARES), p=SHARES)])
    positions, draws = deal(HANDS_AT_ONCE, random)
    inputs, chosen, best = [], [], []
    for drawn in draws[:-1]:
        placed, is_open = placements(positions, drawn)
        seen = features(placed, ranking)
        values = np.full(is_open.shape, -np.inf, np.float32)
        values[is_open] = forward(weights, seen).values
        rows = (values + random.normal(0, EXPLORATION, values.shape)).argmax(axis=1)
        picks = (is_open.cumsum() - 1)[ROWS * np.arange(HANDS_AT_ONCE) + rows]
        positions = placed.take(picks, axis=2)
        inputs.append(seen.transpose(2, 0, 1)[picks])
        chosen.append(values[is_open][picks])
        best.append(values.max(axis=1))
    targets = [-points(*strengths(placements(positions, draws[-1])[0], ranking)).astype(np.float32)]
    for turn in range(len(inputs) - 1, 0, -1):
        targets.append(-(best[turn] + TRACE * (targets[-1] - chosen[turn])))
    return np.concatenate(inputs), np.concatenate(targets[::-1])


def gradients(weights: Weights, inputs: Floats, targets: Floats) -> tuple[Weights, float]:
    """The slope of half the mean squared error in each weight, and that error."""
    seen = forward(weights, inputs)
    errors = seen.values - targets
    a, b, c = seen.leads
    last = (errors / len(errors) * (1 - np.stack([b * c, a * c, a * b])) / 2 * (1 - seen.leads**2)).reshape(1, -1)
    third = weights.last.T * last * (seen.third > 0)
    second = weights.third.T @ third * (seen.second > 0)
    all_rows = second.reshape(len(second), ROWS, -1).sum(axis=1)
    first = (weights.second.T @ second + np.tile(weights.glance.T @ all_rows, ROWS)) * (seen.first > 0)
    slopes = Weights(
        first=first @ inputs.reshape(len(inputs), -1).T,
        first_bias=first.sum(axis=1, keepdims=True),
        second=second @ seen.first.T,
        glance=all_rows @ seen.all_rows.T,
        second_bias=all_rows.sum(axis=1, keepdims=True),
        third=third @ seen.second.T,
        third_bias=third.sum(axis=1, keepdims=True),
        last=last @ seen.third.T,
    )
    return slopes, float(np.mean(errors**2))


def train(hands: int, seed: int, output: Path) -> None:
    random = np.random.default_rng(seed)
    weights = untrained(random)
    adam = Adam(weights)
    rounds = max(1, hands // HANDS_PER_ROUND)
    errors = []
    for done in range(1, rounds + 1):
        played = [self_play(weights, random) for _ in range(HANDS_PER_ROUND // HANDS_AT_ONCE)]
        inputs, targets = map(np.concatenate, zip(*played, strict=True))
        for batch in random.permutation(len(targets)).reshape(-1, BATCH):
            slopes, error = gradients(weights, inputs[batch].transpose(1, 2, 0).copy(), targets[batch])
            adam.step(slopes, LEARNING_RATE * (1 - (done - 1) / max(rounds, DECAY_ROUNDS)))
            errors.append(error)
        if done % 50 == 0 or done == rounds:
            print(f"{done * HANDS_PER_ROUND:>9,} hands: mean squared error {np.mean(errors):.5f}", flush=True)
            errors.clear()
            np.savez(output, **{name: layer.astype(np.float16) for name, layer in weights._asdict().items()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=HANDS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=WEIGHTS_FILE)
    train(**vars(parser.parse_args()))
