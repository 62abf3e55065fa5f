"""Write the Chinese Poker book by repeated best response: `python -m scripts.tabulate_chinese_poker`.

Every hand starts with its strongest back. Each round, a shrinking share of the hands is set again, as well as it can
be against the book so far. Setting them all every time would go round in circles.
"""

import argparse
from pathlib import Path

import numpy as np

from threerows_domain.cards import FULL_DECK
from threerows_domain.games.chinese_poker.model import ChinesePokerOptions
from threerows_domain.games.chinese_poker.naturals import best_natural
from threerows_engine.arrays import Ints
from threerows_engine.chinese_poker.arrangements import contenders, split_strengths
from threerows_engine.chinese_poker.book import BOOK_FILE, NATURALS, STYLES, book_hands
from threerows_engine.chinese_poker.payoffs import payoffs, row_worth

HANDS = 65_536
PANEL = 1024
"""The opponents that a hand is tried against. Each batch of hands meets a different panel."""
BATCH = 16
ROUNDS = (1, 1, 2, 2, 4, 4)
"""Each round sets one batch in so many again."""
PILOT = 512
"""So many hands go first, with every contender, to learn which contenders the rest need not try."""
SLACK = 0.4
"""How many points, before bonuses, a split may lie behind the best and still be tried."""

Choices = list[tuple[Ints, Ints]]


def settle(choices: Choices, style: ChinesePokerOptions) -> Ints:
    """Each hand's split, once the rounds are over. All in whole numbers, so every machine gets the same book."""
    picks = [int(np.lexsort(strengths)[-1]) for _, strengths in choices]
    book = np.stack([strengths[:, pick] for (_, strengths), pick in zip(choices, picks, strict=True)], axis=1)
    for done, stride in enumerate(ROUNDS):
        before = np.tile(book, 2)
        for start in range(done % stride * BATCH, len(choices), stride * BATCH):
            batch = [strengths for _, strengths in choices[start : start + BATCH]]
            first = (start * 127 + done * PANEL) % len(choices)
            points, _ = payoffs(np.hstack(batch), before[:, first : first + PANEL], style)
            totals = np.split(points.sum(axis=1, dtype=np.int32), np.cumsum([each.shape[1] for each in batch]))
            for hand, (strengths, total) in enumerate(zip(batch, totals, strict=False), start):
                picks[hand] = int(total.argmax())
                book[:, hand] = strengths[:, picks[hand]]
    return np.array([splits[pick] for (splits, _), pick in zip(choices, picks, strict=True)], np.uint16)


def tabulate(hands: int, output: Path) -> None:
    dealt = book_hands(hands)
    pilot = [contenders(hand, ChinesePokerOptions()) for hand in dealt[:PILOT]]
    choices = {}
    for style in (style for style in STYLES if style.scoring == "per-row"):
        opponents = split_strengths(dealt[:PILOT], settle(pilot, style), style)
        worth = row_worth(opponents, np.ones(len(pilot), int), style)
        choices[style.royalties] = [contenders(hand, style, worth, int(SLACK * len(pilot))) for hand in dealt]
    naturals = [NATURALS.index(best_natural(tuple(FULL_DECK[card] for card in hand))) for hand in dealt]
    splits = np.stack([settle(choices[style.royalties], style) for style in STYLES], axis=1)
    np.savez_compressed(output, allow_pickle=False, splits=splits, naturals=np.array(naturals, np.uint8))
    print(f"{hands:,} hands, set {len(STYLES)} ways: {output.stat().st_size:,} bytes")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=HANDS, help="a multiple of four")
    parser.add_argument("--output", type=Path, default=BOOK_FILE)
    tabulate(**vars(parser.parse_args()))
