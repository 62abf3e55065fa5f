"""Set many Fantasyland deals exactly, and keep their mean outcome: `python -m scripts.tabulate_fantasyland`.

The bots take that for a face-down board. It also prints the share that can stay, and what Fantasyland is worth.
"""

import argparse
from pathlib import Path
from random import Random

import numpy as np

from threerows_domain.cards import FULL_DECK, Cards
from threerows_domain.games.open_face.model import EitherOptions, OpenFaceOptions, PineappleOptions
from threerows_engine.open_face.fantasyland import TYPICAL_FILE, best_board, outcome_of
from threerows_engine.open_face.network import network_for
from threerows_engine.open_face.outcomes import FANTASYLAND, LEGAL, ROYALTIES, SWEEP, WIDTH, prices_against
from threerows_engine.open_face.player import set_fantasyland
from threerows_engine.open_face.worth import WORTH_BY_CARDS, worth_of_entering

DEALS = 1500


def can_stay(cards: Cards, options: EitherOptions) -> bool:
    only_staying = np.zeros(WIDTH, np.float32)
    only_staying[FANTASYLAND] = 1
    return bool(outcome_of(best_board(cards, options, only_staying), options)[FANTASYLAND].any())


def tabulate(deals: int, seed: int, output: Path) -> None:
    random, means = Random(seed), {}
    for dealt in WORTH_BY_CARDS:
        game, options = ("open-face", OpenFaceOptions()) if dealt == 13 else ("pineapple", PineappleOptions())
        ordinary, worth = network_for(game).typical, worth_of_entering(options)
        hands = [tuple(random.sample(FULL_DECK, dealt)) for _ in range(deals)]
        outcomes = np.array([outcome_of(set_fantasyland(cards, options, ordinary), options) for cards in hands])
        mean = means[str(dealt)] = outcomes.mean(axis=0)
        stayed = outcomes[:, FANTASYLAND].any(axis=1)
        could = np.mean([did or can_stay(cards, options) for cards, did in zip(hands, stayed, strict=True)])
        owed = SWEEP * ordinary[LEGAL] + ordinary[ROYALTIES] + ordinary[FANTASYLAND] @ worth
        print(
            f"{dealt} cards: royalties {mean[ROYALTIES]:.2f}; stays {stayed.mean():.1%} and could {could:.1%}",
            f"± {1.96 * (could * (1 - could) / deals) ** 0.5:.1%};",
            f"wins {mean @ prices_against(ordinary, worth) - owed:.1f} from an ordinary hand,",
            f"taken as {WORTH_BY_CARDS[dealt]:.1f}",
            flush=True,
        )
    np.savez(output, allow_pickle=False, **means)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=DEALS, help="of each size")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=TYPICAL_FILE)
    tabulate(**vars(parser.parse_args()))
