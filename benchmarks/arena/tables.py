"""Hands played through the real table rules, so a player gets only its view and an illegal move is refused."""

from collections.abc import Callable, Sequence

from threerows_domain.games import GAMES
from threerows_domain.messages import Command, Event, Move
from threerows_domain.table.commands import Actor, Join
from threerows_domain.table.dealing import shoe_for
from threerows_domain.table.decide import create, decide
from threerows_domain.table.events import TableCreated
from threerows_domain.table.view import View, view

Player = Callable[[View, int], Move]
"""Chooses a move from a view and a seed."""


class Hand:
    """A table of one hand, dealt and ready to play. The same `deal` gives each seat the same cards."""

    def __init__(self, game: str, deal: int, seats: int = 2, **options: object) -> None:
        rules = GAMES[game].options_type(**options)
        settings = TableCreated(table="arena", game=game, seats=seats, hands=1, options=rules, host="0", commitment="")
        self.deal = deal
        self._shoe = shoe_for(settings, f"arena {deal}")
        created = create(settings, 0, self._shoe)
        self.table = created.table
        self.events: list[Event] = created.events
        for seat in range(seats):
            self.send(seat, Join())

    def send(self, seat: int, command: Command) -> None:
        decision = decide(self.table, Actor(str(seat)), command, 0, self._shoe)
        self.table = decision.table
        self.events += decision.events

    def turn(self) -> View:
        """The view of the first seat that is to act."""
        return view(self.table, self.table.to_act[0])

    def step(self, players: Sequence[Player]) -> None:
        seat = self.table.to_act[0]
        self.send(seat, players[seat](self.turn(), 100 * self.deal + self.table.seq))

    def play(self, players: Sequence[Player]) -> tuple[int, ...]:
        """The points by seat."""
        while self.table.to_act:
            self.step(players)
        return self.table.scores
