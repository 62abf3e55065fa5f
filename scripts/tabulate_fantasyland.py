"""Set many Fantasyland deals exactly, and keep their mean outcome: `python -m scripts.tabulate_fantasyland`.

The bots take that for a face-down board. It also prints the share that can stay, and the worth of Fantasyland under
each set of house rules, for `open_face/worth.py`.
"""

import argparse
from pathlib import Path
from random import Random

import numpy as np

from threerows_domain.cards import FULL_DECK, Cards
from threerows_domain.games.open_face.boards import fantasyland_sizes
from threerows_domain.games.open_face.model import FIRST_ROUND, EitherOptions, OpenFaceOptions, PineappleOptions
from threerows_engine.arrays import Floats
from threerows_engine.open_face.boards import ALL_CARDS, Turn, as_bits
from threerows_engine.open_face.fantasyland import TYPICAL_FILE, best_board, outcome_of, typical_name
from threerows_engine.open_face.network import Network, network_for
from threerows_engine.open_face.outcomes import FANTASYLAND, LEGAL, ROYALTIES, SWEEP, WIDTH, prices_against
from threerows_engine.open_face.player import set_fantasyland
from threerows_engine.open_face.rows import EMPTY, ROOM
from threerows_engine.open_face.worth import WORTH, stay_earns

DEALS = 1500
SET_UNDER = (OpenFaceOptions(), PineappleOptions("progressive"), PineappleOptions("progressive", middle_stays=True))


def can_stay(cards: Cards, options: EitherOptions) -> bool:
    only_staying = np.zeros(WIDTH, np.float32)
    only_staying[FANTASYLAND] = 1
    return bool(outcome_of(best_board(cards, options, only_staying), options, len(cards))[FANTASYLAND].any())


def network_under(options: EitherOptions) -> Network:
    return network_for("pineapple" if isinstance(options, PineappleOptions) else "open-face")


def mean_outcome(options: EitherOptions, dealt: int, deals: int, random: Random) -> Floats:
    hands = [tuple(random.sample(FULL_DECK, dealt)) for _ in range(deals)]
    boards = (set_fantasyland(cards, options, network_under(options).typical) for cards in hands)
    mean = np.mean([outcome_of(board, options, dealt) for board in boards], axis=0)
    stays = mean[FANTASYLAND].sum()
    print(f"{typical_name(options, dealt)}: royalties {mean[ROYALTIES]:.2f}, stays {stays:.1%}", flush=True)
    return mean


def worth_under(options: EitherOptions, means: dict[str, Floats], openings: int) -> Floats:
    """What a seat in Fantasyland wins from one outside it, counting the Fantasylands that either goes on to earn."""
    cards = np.random.default_rng(1).permuted(np.tile(np.arange(len(FULL_DECK)), (openings, 1)), axis=1)[
        :, :FIRST_ROUND
    ]
    turn = Turn(np.full((len(ROOM), openings), EMPTY), cards)
    live, worth = (ALL_CARDS - as_bits(cards)).take(turn.origins), np.array(WORTH[options])
    for _ in range(3):  # the other seat plays for the worth that is being found
        equations, wins = np.eye(4), []
        for front, dealt in enumerate(np.resize(fantasyland_sizes(options), 4)):
            ours = means[typical_name(options, dealt)]
            prices = prices_against(ours, tuple(worth))
            outcomes = network_under(options).predict(turn.boards, live, prices)
            theirs = outcomes[turn.best(outcomes @ prices)].mean(axis=0)
            wins.append(ours @ prices_against(theirs, (0,) * 4) - SWEEP * theirs[LEGAL] - theirs[ROYALTIES])
            equations[front] += theirs[FANTASYLAND]
            equations[front, stay_earns(options, dealt)] -= ours[FANTASYLAND].sum()
        worth = np.linalg.solve(equations, wins)
    return worth


def tabulate(deals: int, seed: int, output: Path) -> None:
    means = {
        typical_name(options, dealt): mean_outcome(options, dealt, deals, Random(seed + dealt))
        for options in SET_UNDER
        for dealt in fantasyland_sizes(options)
    }
    np.savez(output, allow_pickle=False, **means)
    for options, taken in WORTH.items():
        print(f"{options}: worth {worth_under(options, means, deals // 3 + 1).round(1)}, taken as {taken}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=DEALS, help="of each size")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=TYPICAL_FILE)
    tabulate(**vars(parser.parse_args()))
