"""Train the network of an open-face game by playing it: `python -m scripts.train_open_face pineapple`.

One board plays on its own while other seats' cards go dead around it. A board's target is the network's opinion of the
best move with the next draw, or before the last round the real outcome, averaged over many draws.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy reads this as it is imported

import argparse
from collections import deque
from itertools import pairwise
from pathlib import Path
from time import process_time
from typing import NamedTuple

import numpy as np

from scripts.adam import Adam
from threerows_domain.games.open_face.model import FIRST_ROUND
from threerows_domain.games.open_face.rules import OpenFace, Pineapple
from threerows_engine.arrays import Flags, Floats, Ints
from threerows_engine.open_face.boards import ALL_CARDS, CARD_BITS, FULL, Turn, as_bits, cards_set
from threerows_engine.open_face.features import features
from threerows_engine.open_face.network import Network, weights_file
from threerows_engine.open_face.outcomes import (
    BY_ROW,
    FANTASYLAND,
    LEGAL,
    ROYALTIES,
    WIDTH,
    outcomes_of,
    prices_against,
    total_of,
)
from threerows_engine.open_face.rows import EMPTY, RANK_COUNTS, ROOM


class Plan(NamedTuple):
    """How one game is trained."""

    game: type[OpenFace]
    hands: int
    draws: int
    """The draws that a target is the mean of."""
    rules: list[float]
    """The share of hands under each of `FANTASYLAND_RULES`."""
    entering: list[tuple[float, ...]]
    """Under each, a round figure for the worth of Fantasyland. The real one can be measured only after training."""
    opponents: list[float]
    """The share of hands with no other board face up, with one, and so on."""
    bold: int
    """Of `HANDS_PER_DEAL`, those that favour high cards in front. Where Fantasyland is rare, it needs the practice."""


PLANS = {
    "pineapple": Plan(
        Pineapple, 1_900_000, 1, [0.7, 0.12, 0.18], [(7, 7, 7, 7), (0, 0, 0, 0), (7, 11, 15, 19)], [0.15, 0.6, 0.25], 0
    ),
    "open-face": Plan(OpenFace, 700_000, 3, [0.8, 0.2], [(10, 10, 10, 10), (0, 0, 0, 0)], [0.08, 0.47, 0.2, 0.25], 3),
}
HIDDEN = (192, 96, 64)
DEALS, HANDS_PER_DEAL = 128, 8
"""An opening has 232 moves to weigh, so each is played on several times."""
LAST_DRAWS = 24
EXPLORATION, BLUNDERS = 0.6, 0.04
"""Noise on each move's points, and the share of moves made at random: an analysis must value bad boards too."""
BOLDNESS = 2 * RANK_COUNTS[:, -3:].max(axis=1)
"""By the front's state: what a bold hand adds to a move's points, for queens, kings or aces."""
MEMORY, REPLAYS, BATCH = 40, 3, 512
"""Rounds of play that are kept, and how often each position is learned from."""
LEARNING_RATE = 0.002
PARTS_WEIGHT = np.full(WIDTH, 1.0, np.float32)
"""How much an error in one part of an outcome counts, beside the error in the points that they add up to."""
PARTS_WEIGHT[LEGAL], PARTS_WEIGHT[FANTASYLAND], PARTS_WEIGHT[ROYALTIES] = 12, 8, 0.1
SCALE = np.full(WIDTH, 0.25, np.float32)
"""The last layer learns in these units, so that one learning rate suits every part."""
SCALE[ROYALTIES] = 4


def untrained(random: np.random.Generator) -> Network:
    inputs = features(np.full((len(ROOM), 1), EMPTY), np.array([ALL_CARDS]), 0).shape[1]
    shapes = list(pairwise((inputs, *HIDDEN, WIDTH)))
    weights = [random.normal(0, (2 / shape[0]) ** 0.5, shape).astype(np.float32) for shape in shapes]
    weights[-1] *= 0.1
    return Network(weights, [np.zeros(shape[1], np.float32) for shape in shapes], np.zeros(WIDTH, np.float32))


def in_points(network: Network) -> Network:
    """The network in training, with `SCALE` folded into its last layer."""
    (*weights, last), (*biases, bias) = network.weights, network.biases
    return Network([*weights, last * SCALE], [*biases, bias * SCALE], network.typical)


def shuffled(live: Ints, random: np.random.Generator) -> Ints:
    """By (set, place): each set's cards in a random order, and then the rest of the deck."""
    return np.argsort(random.random((len(live), len(CARD_BITS)), np.float32) + (live[:, None] & CARD_BITS == 0), axis=1)


def without_some(live: Ints, counts: Ints, random: np.random.Generator) -> Ints:
    gone = CARD_BITS.take(shuffled(live, random)) * (np.arange(len(CARD_BITS)) < counts[:, None])
    return np.asarray(live - gone.sum(axis=1))


def some_draws(live: Ints, draws: int, dealt: int, random: np.random.Generator) -> Ints:
    """By (set and draw, card): runs of one shuffle, so that the draws share out the live cards evenly."""
    places = np.arange(draws)[:, None] + np.arange(dealt)
    places = places.ravel() % np.bitwise_count(live)[:, None]
    return np.take_along_axis(shuffled(live, random), places, axis=1).reshape(-1, dealt)


def explore(turn: Turn, values: Floats, bold: Flags | bool, random: np.random.Generator) -> Ints:
    noise = np.where(random.random(turn.origins[-1] + 1) < BLUNDERS, 100, EXPLORATION).take(turn.origins)
    return turn.best(values + bold * BOLDNESS.take(turn.boards[0]) + noise * random.standard_normal(len(values)))


def self_play(network: Network, prices: Floats, plan: Plan, random: np.random.Generator) -> tuple[Floats, Floats, Ints]:
    """The features of the boards met in some hands, round by round, with their targets and their rules."""
    rules = random.choice(len(plan.rules), DEALS, p=plan.rules)
    opponents = random.choice(len(plan.opponents), DEALS, p=plan.opponents)
    earlier = random.integers(opponents + 1)

    def weigh(boards: Ints, cards: Ints, live: Ints, rules: Ints) -> tuple[Turn, Floats, Floats]:
        turn = Turn(boards, cards)
        rules = rules.take(turn.origins)
        outcomes = network.predict(turn.boards, live.take(turn.origins), rules)
        return turn, outcomes, (outcomes @ prices.T)[np.arange(len(rules)), rules]

    live = without_some(np.full(DEALS, ALL_CARDS), FIRST_ROUND * earlier, random)
    cards = some_draws(live, 1, FIRST_ROUND, random)
    live -= as_bits(cards)
    turn, _, values = weigh(np.full((len(ROOM), DEALS), EMPTY), cards, live, rules)
    boards = turn.boards[
        :, np.concatenate([explore(turn, values, hand < plan.bold, random) for hand in range(HANDS_PER_DEAL)])
    ]
    live, rules, opponents, earlier = (np.tile(each, HANDS_PER_DEAL) for each in (live, rules, opponents, earlier))

    inputs, targets, step = [], [], cards_set(plan.game.cards_dealt)
    for size in range(FIRST_ROUND, FULL - step, step):
        inputs.append(features(boards, live, rules))
        live = without_some(
            live, step * earlier + (FIRST_ROUND if size == FIRST_ROUND else step) * (opponents - earlier), random
        )
        cards = some_draws(live, plan.draws, plan.game.cards_dealt, random)
        after = live.repeat(plan.draws) - as_bits(cards)
        turn, outcomes, values = weigh(boards.repeat(plan.draws, axis=1), cards, after, rules.repeat(plan.draws))
        targets.append(outcomes[turn.best(values)].reshape(len(live), plan.draws, WIDTH).mean(axis=1))
        bold = turn.origins < plan.bold * DEALS * plan.draws
        boards, live = turn.boards[:, explore(turn, values, bold, random)[:: plan.draws]], after[:: plan.draws]

    inputs.append(features(boards, live, rules))
    turn = Turn(boards.repeat(LAST_DRAWS, axis=1), some_draws(live, LAST_DRAWS, plan.game.cards_dealt, random))
    values = np.choose(rules[turn.origins // LAST_DRAWS], [total_of(BY_ROW @ each, turn.boards) for each in prices])
    targets.append(outcomes_of(turn.boards[:, turn.best(values)]).reshape(len(live), LAST_DRAWS, WIDTH).mean(axis=1))
    return np.concatenate(inputs), np.concatenate(targets), np.tile(rules, len(inputs))


def gradients(network: Network, inputs: Floats, targets: Floats, prices: Floats) -> tuple[list[Floats], float]:
    """The slope of half the mean loss in the weights, then in the biases; and that mean loss."""
    *layers, outputs = network.layers(inputs)
    errors = outputs * SCALE - targets
    points = (errors * prices).sum(axis=1, keepdims=True)
    pull = points * prices + errors * PARTS_WEIGHT
    slope = pull * (SCALE / len(inputs))
    weights, biases = [], []
    for layer, layer_weights in zip(layers[::-1], network.weights[::-1], strict=True):
        weights.append(layer.T @ slope)
        biases.append(slope.sum(axis=0))
        if layer is not inputs:
            slope = slope @ layer_weights.T * (layer > 0)
    return weights[::-1] + biases[::-1], float((pull * errors).sum() / len(inputs))


def train(game: str, hands: int | None, seed: int, output: Path | None) -> None:
    plan, random = PLANS[game], np.random.default_rng(seed)
    network = untrained(random)
    adam, memory, losses = Adam([*network.weights, *network.biases]), deque(maxlen=MEMORY), []
    rounds = max(1, (hands or plan.hands) // (DEALS * HANDS_PER_DEAL))
    for done in range(1, rounds + 1):
        prices = np.stack([prices_against(network.typical, worth) for worth in plan.entering])
        memory.append(self_play(in_points(network), prices, plan, random))
        _, targets, rules = memory[-1]
        openings = slice(DEALS * plan.bold, DEALS * HANDS_PER_DEAL)
        network.typical[:] += 0.05 * (targets[openings][rules[openings] == 0].mean(axis=0) - network.typical)
        for _ in range(REPLAYS * len(targets) // BATCH):
            inputs, targets, rules = memory[random.integers(len(memory))]
            batch = random.integers(len(targets), size=BATCH)
            slopes, loss = gradients(network, inputs[batch], targets[batch], prices[rules[batch]])
            adam.step(slopes, LEARNING_RATE * min(done / 10, 1 - (done - 1) / rounds))
            losses.append(loss)
        if done % 100 == 0 or done == rounds:
            typical = network.typical
            print(
                f"{done * DEALS * HANDS_PER_DEAL:>9,} hands, {process_time():.0f} s: loss {np.mean(losses):.2f};",
                f"expects royalties {typical[ROYALTIES]:.2f}, fouls {1 - typical[LEGAL]:.1%},",
                f"Fantasyland {typical[FANTASYLAND].sum():.1%}",
                flush=True,
            )
            losses.clear()
            in_points(network).save(output or weights_file(game))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=PLANS)
    parser.add_argument("--hands", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path)
    train(**vars(parser.parse_args()))
