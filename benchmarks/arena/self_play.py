"""An open-face player against itself, judged by the boards that it builds outside Fantasyland."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from benchmarks.arena.match import Tally
from benchmarks.arena.tables import Hand, Player
from threerows_domain.table.events import HandEnded

WEIGHTS = (1, -6, 7)
"""Of a board's royalties, a foul and a Fantasyland."""


@dataclass
class BoardTally(Tally):
    """Here `deals` has a score for each board: its royalties − 6 for a foul + 7 for Fantasyland."""

    boards: list[tuple[int, bool, bool]] = field(default_factory=list)

    def result(self) -> str:
        royalties, fouls, fantasylands = np.mean(self.boards, axis=0)
        return (
            f"{self.points:.2f} ± {self.margin:.2f} over {len(self.boards):,} boards"
            f" (royalties {royalties:.2f}, fouls {fouls:.1%}, Fantasyland {fantasylands:.1%})"
        )


def self_play(game: str, player: Player, deals: range) -> Iterator[Tally]:
    """The running tally, after each deal and the extra hands that it earns."""
    tally = BoardTally(game)
    for deal in deals:
        hand = Hand(game, deal)
        hand.play([tally.timed(player)] * 2)
        for ended in (event for event in hand.events if isinstance(event, HandEnded)):
            for shown, in_fantasyland in zip(ended.result.seats, ended.shown.fantasyland, strict=True):
                if not in_fantasyland:
                    tally.boards.append((shown.royalties, shown.status == "fouled", shown.fantasyland > 0))
                    tally.deals.append(float(np.dot(WEIGHTS, tally.boards[-1])))
        yield tally
