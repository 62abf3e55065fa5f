"""Open-face `strong` against itself: the boards that it builds outside Fantasyland, and what Fantasyland earns."""

from functools import partial

import numpy as np

from benchmarks.arena.rivals import bot
from threerows_cli.duel.cores import on_cores
from threerows_domain.table.events import HandEnded
from threerows_engine.duel import Hand, Mean

WEIGHTS = (1, -6, 7)
"""Of a board's royalties, a foul and a Fantasyland, in its score."""


def self_play(game: str, deals: range, jobs: int) -> tuple[Mean, str]:
    """The boards' score, and the rest in words."""
    score, earned, boards = Mean(), Mean(), []
    for hands in on_cores(partial(_ended_hands, game), deals, jobs):
        for ended in hands:
            for shown, dealt in zip(ended.result.seats, ended.shown.fantasyland, strict=True):
                if not dealt:
                    boards.append((shown.royalties, shown.status == "fouled", shown.fantasyland > 0))
                    score.add(float(np.dot(WEIGHTS, boards[-1])))
        entered = [seat for seat, shown in enumerate(hands[0].result.seats) if shown.fantasyland]
        if len(entered) == 1:
            earned.add(sum(ended.result.points[entered[0]] for ended in hands[1:]))
    royalties, fouls, fantasylands = np.mean(boards, axis=0)
    rates = f"royalties {royalties:.2f}, fouls {fouls:.1%}, Fantasyland {fantasylands:.1%}"
    earns = f", which earned {earned:.1f} for a seat that entered it alone" if earned.count else ""
    return score, f"over {len(boards):,} boards; {rates}{earns}"


def _ended_hands(game: str, deal: int) -> list[HandEnded]:
    hand = Hand(game, deal)
    hand.play([bot("strong")] * 2)
    return [event for event in hand.events if isinstance(event, HandEnded)]
