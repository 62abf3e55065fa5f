"""Two players on duplicate deals: each deal is played from both seats, so that most of the luck cancels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from time import process_time
from typing import NamedTuple

from msgspec.json import encode

from threerows_domain.games import load_part
from threerows_domain.messages import Event, Move
from threerows_domain.refusal import Refusal
from threerows_domain.stats import margin_of
from threerows_domain.table.view import View
from threerows_engine.local_table import LocalTable
from threerows_engine.parts import Luck

Player = Callable[[View, int], Move]
"""Chooses a move from a view and a seed."""


class Hand(LocalTable):
    """A match of one counted hand. The same `deal` gives each seat the same cards, and its player the same seeds."""

    def __init__(self, game: str, deal: int, seats: int = 2, names: Sequence[str] = (), **options: object) -> None:
        secret = sha256(f"duel {deal}".encode()).hexdigest()
        id = sha256(encode([deal, names])).hexdigest()[:20]  # a program may remember things by table
        super().__init__(game, secret, seats, 1, options, names, id)
        self.deal = deal

    @property
    def seed(self) -> int:
        return 1000 * self.deal + self.table.seq

    def step(self, players: Sequence[Player]) -> None:
        seat = self.table.to_act[0]
        move = players[seat](self.turn(), self.seed)
        try:
            self.send(seat, move)
        except Refusal as refusal:
            who = self.table.occupant(seat).name or f"Seat {seat + 1}"
            raise Refusal(refusal.code, f"{who} played {encode(move).decode()}, which is refused: {refusal}") from None

    def play(self, players: Sequence[Player]) -> tuple[int, ...]:
        """The points by seat, with those of any extra hands."""
        while self.table.to_act:
            self.step(players)
        return self.table.scores


class Deal(NamedTuple):
    """One deal, played both ways round. The numbers are the first player's, for each hand."""

    scored: float
    luck: float
    """What the draws did that mirroring cannot cancel: the same card suits different rows."""
    seconds: list[float]
    """Processor time, by move."""
    logs: list[list[Event]]


class Duel(NamedTuple):
    """It can be sent to another process if its players can."""

    game: str
    options: dict[str, object]
    first: Player
    second: Player
    names: tuple[str, str] = ("A", "B")

    def play(self, deal: int) -> Deal:
        seconds: list[float] = []

        def first(view: View, seed: int) -> Move:
            start = process_time()
            move = self.first(view, seed)
            seconds.append(process_time() - start)
            return move

        luck_of: Luck | None = load_part(self.game, "luck")
        hands = [Hand(self.game, deal, 2, names, **self.options) for names in (self.names, self.names[::-1])]
        seatings, luck = ([first, self.second], [self.second, first]), 0.0
        while any(hand.table.to_act for hand in hands):
            alike = hands[0].table.play == hands[1].table.play  # and then the luck of one cancels the other's
            for own, (hand, seated) in enumerate(zip(hands, seatings, strict=True)):
                if hand.table.to_act:
                    if luck_of and not alike:
                        luck += luck_of(hand.table, hand.seed) * (1 if hand.table.to_act[0] == own else -1)
                    hand.step(seated)
        scored = hands[0].table.scores[0] + hands[1].table.scores[1]
        return Deal(scored / 2, luck / 2, seconds, [hand.public_log() for hand in hands])


@dataclass
class Mean:
    """Of independent samples. Deals are such; the two hands of one deal are not."""

    count: int = 0
    _sum: float = field(default=0, repr=False)
    _squares: float = field(default=0, repr=False)

    def add(self, sample: float) -> None:
        self.count += 1
        self._sum += sample
        self._squares += sample * sample

    @property
    def value(self) -> float:
        return self._sum / self.count

    @property
    def margin(self) -> float | None:
        return margin_of(self.count, self._sum, self._squares)

    def __format__(self, digits: str) -> str:
        return f"{self.value:+{digits}}" + ("" if self.margin is None else f" ± {self.margin:{digits}}")
