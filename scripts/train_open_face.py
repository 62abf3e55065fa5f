"""Train the network of an open-face game by playing it: `python -m scripts.train_open_face pineapple`.

One board plays on its own while other seats' cards go dead around it. A board's target is what the bots' own search
makes of it one round ahead. Each batch of hands is played for other prices, so one network serves every house rule and
every opponent.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy reads this as it is imported

import argparse
from itertools import pairwise
from pathlib import Path
from time import process_time
from typing import NamedTuple

import numpy as np

from scripts.optimisers import Adam, Muon
from threerows_domain.games.open_face.boards import fantasyland_cards
from threerows_domain.games.open_face.model import FIRST_ROUND
from threerows_domain.games.open_face.rules import OpenFace, Pineapple
from threerows_engine.arrays import Floats, Ints
from threerows_engine.open_face.boards import ALL_CARDS, FULL, Turn, as_bits, cards_in, cards_set
from threerows_engine.open_face.fantasyland import typical_outcome
from threerows_engine.open_face.features import features
from threerows_engine.open_face.network import Network, weights_file
from threerows_engine.open_face.outcomes import FANTASYLAND, LEGAL, ROYALTIES, WIDTH, prices_against
from threerows_engine.open_face.rows import EMPTY, RANK_COUNTS, ROOM
from threerows_engine.open_face.search import Search, every_draw


class Plan(NamedTuple):
    """How one game is trained."""

    game: type[OpenFace]
    hands: int
    worth: float
    """Of Fantasyland under the standard rules, roughly."""
    progressive: float
    """The share of hands in which a better front earns a better Fantasyland."""
    opponents: list[float]
    """The share of hands with no other board face up, with one, and so on."""


PLANS = {
    "pineapple": Plan(Pineapple, 800_000, 9, 0.3, [0.17, 0.6, 0.23]),
    "open-face": Plan(OpenFace, 400_000, 11, 0, [0.08, 0.55, 0.18, 0.19]),
}
HIDDEN = (288, 128, 96)
DEALS, HANDS_PER_DEAL, BATCHES = 8, 4, 32
"""An opening has 232 moves to weigh, so each is played on several times. A round of play is so many batches."""
DRAWS, LAST_DRAWS = 4, 60
"""The least draws of three cards that a target is the mean of. Before the last round they cost little."""
EXPLORATION, BLUNDERS = 0.7, 0.05
"""Noise on each move's points, and the share of moves made at random: an analysis must value bad boards too."""
BOLDNESS = 2 * RANK_COUNTS[:, -3:].max(axis=1)
"""By the front's state: what one hand of each deal adds for queens, kings or aces, to get practice at Fantasyland."""
MEMORY = (0.1, 0.5)
"""The newest share of the boards that is learned from: at first, while play changes quickly, and at last."""
REPLAYS, BATCH = 12, 1024
"""How often each board is learned from, and how many at a time."""
LEARNING_RATE = 0.002
PARTS_WEIGHT = np.full(WIDTH, 1.0, np.float32)
"""How much an error in one part of an outcome counts, beside the error in the points that they add up to."""
PARTS_WEIGHT[LEGAL], PARTS_WEIGHT[FANTASYLAND], PARTS_WEIGHT[ROYALTIES] = 12, 8, 0.1
SCALE = np.full(WIDTH, 0.25, np.float32)
"""The last layer learns in these units, so that one learning rate suits every part."""
SCALE[ROYALTIES] = 4


def untrained(random: np.random.Generator) -> Network:
    inputs = features(np.full((len(ROOM), 1), EMPTY), np.array([ALL_CARDS]), np.ones(WIDTH)).shape[1]
    shapes = list(pairwise((inputs, *HIDDEN, WIDTH)))
    weights = [random.normal(0, (2 / shape[0]) ** 0.5, shape).astype(np.float32) for shape in shapes]
    weights[-1] *= 0.1
    return Network(weights, [np.zeros(shape[1], np.float32) for shape in shapes], np.zeros(WIDTH, np.float32))


def in_points(network: Network) -> Network:
    """The network in training, with `SCALE` folded into its last layer."""
    (*weights, last), (*biases, bias) = network.weights, network.biases
    return Network([*weights, last * SCALE], [*biases, bias * SCALE], network.typical)


def some_of(live: Ints, count: int, random: np.random.Generator) -> Ints:
    """By (set, card): so many of each set's cards, at random."""
    return random.permuted(cards_in(live), axis=1)[:, :count]


def some_draws(live: int, dealt: int, least: int, random: np.random.Generator) -> Ints:
    """As places among the live cards. Whole shuffles are dealt out, so each card comes about as often."""
    if dealt == 1:
        return every_draw(live, 1)
    per_shuffle = live // dealt
    shuffles = random.permuted(np.tile(np.arange(live), (-(-least // per_shuffle), 1)), axis=1)
    return shuffles[:, : per_shuffle * dealt].reshape(-1, dealt)


def explore(turn: Turn, values: Floats, bold: Floats | bool, random: np.random.Generator) -> Ints:
    noise = np.where(random.random(turn.origins[-1] + 1) < BLUNDERS, 100, EXPLORATION).take(turn.origins)
    return turn.best(values + bold * BOLDNESS.take(turn.boards[0]) + noise * random.standard_normal(len(values)))


def some_worth(plan: Plan, random: np.random.Generator) -> tuple[float, ...]:
    """Of Fantasyland, over the range that house rules give it."""
    if random.random() < plan.progressive:
        return tuple(plan.worth * (random.uniform(0.4, 1) + random.uniform(0.5, 1.1) * np.array([0, 1, 2, 3.3])))
    return (plan.worth * random.uniform(0.8, 1.2) * (random.random() > 0.12),) * 4


def self_play(network: Network, plan: Plan, met: Floats, random: np.random.Generator) -> tuple[Floats, Floats]:
    """A batch of hands against some of the outcomes `met`: the boards, as rows of features, target and prices.

    Also what the opening boards expect, if the rules are the standard ones.
    """
    face_up = random.choice(len(plan.opponents), p=plan.opponents)
    earlier, dealt, worth = random.integers(face_up + 1), plan.game.cards_dealt, some_worth(plan, random)
    opponents = [random.choice(met) if random.random() < 0.7 else network.typical for _ in range(face_up)]
    options = plan.game.options_type()
    face_down = typical_outcome(options, fantasyland_cards(options))
    prices = np.mean([prices_against(each, worth) for each in opponents or [face_down]], axis=0)
    search, step = Search(network, dealt, prices), cards_set(dealt)

    def deal(boards: Ints, live: Ints, dead: int, count: int) -> tuple[Turn, Floats, Ints]:
        cards = some_of(live, dead + count, random)
        turn, live = Turn(boards, cards[:, dead:]), live - as_bits(cards)
        return turn, search.outcomes(turn.boards, live.take(turn.origins)), live

    empty = np.full((len(ROOM), DEALS), EMPTY)
    turn, outcomes, live = deal(empty, np.full(DEALS, ALL_CARDS), FIRST_ROUND * earlier, FIRST_ROUND)
    values = outcomes @ prices
    expected = outcomes[turn.best(values)][: DEALS * (0 < worth[0] == worth[-1])]
    moves = np.hstack([explore(turn, values, hand == 0, random) for hand in range(HANDS_PER_DEAL)])
    boards, live, lessons = turn.boards[:, moves], np.tile(live, HANDS_PER_DEAL), []
    for size in range(FIRST_ROUND, FULL, step):
        last = size + step == FULL
        draws = some_draws(int(live[0]).bit_count(), dealt, LAST_DRAWS if last else DRAWS, random)
        targets = search.after(boards, live, draws).mean(axis=1, dtype=np.float64)
        lessons.append(np.hstack([features(boards, live, prices), targets, np.tile(prices, (len(live), 1))]))
        if not last:
            dead = step * earlier + (FIRST_ROUND if size == FIRST_ROUND else step) * (face_up - earlier)
            turn, outcomes, live = deal(boards, live, dead, dealt)
            boards = turn.boards[:, explore(turn, outcomes @ prices, turn.origins < DEALS, random)]
    return np.vstack(lessons, dtype=np.float32), expected


def gradients(network: Network, lessons: Floats) -> tuple[list[Floats], float]:
    """The slope of half the mean loss in the weights, then in the biases; and that mean loss."""
    inputs, targets, prices = np.hsplit(lessons, [-2 * WIDTH, -WIDTH])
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
    network, per_round = untrained(random), DEALS * HANDS_PER_DEAL * BATCHES
    hidden = len(HIDDEN)
    muon, adam = Muon(network.weights[:hidden]), Adam([network.weights[-1], *network.biases])
    rounds, met, losses = max(1, (hands or plan.hands) // per_round), network.typical[None], []
    for done in range(rounds):
        playing = in_points(network)
        played, expected = map(
            np.vstack, zip(*(self_play(playing, plan, met, random) for _ in range(BATCHES)), strict=True)
        )
        met = played[:, -2 * WIDTH : -WIDTH]
        network.typical[:] += 0.03 * (expected.mean(axis=0) - network.typical)
        if not done:
            memory = np.empty((rounds, *played.shape), np.float32)
        memory[done] = played
        recent = memory[int(done * (1 - np.interp(done, (0, rounds), MEMORY))) : done + 1].reshape(-1, played.shape[1])
        rate = LEARNING_RATE * min((done + 1) / 5, 1 - done / rounds)
        for _ in range(REPLAYS * len(played) // BATCH):
            slopes, loss = gradients(network, recent[random.integers(len(recent), size=BATCH)])
            muon.step(slopes[:hidden], rate)
            adam.step(slopes[hidden:], rate / 2)
            losses.append(loss)
        if (done + 1) % 25 == 0 or done + 1 == rounds:
            typical = network.typical
            print(
                f"{(done + 1) * per_round:>9,} hands, {process_time():.0f} s: loss {np.mean(losses):.2f};",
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
