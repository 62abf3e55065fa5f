"""The table that arena hands are played at."""

from collections.abc import Callable, Sequence

from threerows_domain.messages import Move
from threerows_domain.table.view import View
from threerows_engine.local_table import LocalTable

Player = Callable[[View, int], Move]
"""Chooses a move from a view and a seed."""


class Hand(LocalTable):
    """A match of one counted hand. The same `deal` gives each seat the same cards."""

    def __init__(self, game: str, deal: int, seats: int = 2, **options: object) -> None:
        super().__init__(game, f"arena {deal}", seats, 1, options)
        self.deal = deal

    def step(self, players: Sequence[Player]) -> None:
        seat = self.table.to_act[0]
        self.send(seat, players[seat](self.turn(), 100 * self.deal + self.table.seq))

    def play(self, players: Sequence[Player]) -> tuple[int, ...]:
        """The points by seat, with those of any extra hands."""
        while self.table.to_act:
            self.step(players)
        return self.table.scores
