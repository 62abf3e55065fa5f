"""The open-face games at each level."""

from math import inf
from random import Random

import numpy as np

from threerows_domain.cards import Cards
from threerows_domain.games.open_face.model import Board, EitherOptions, SetCards
from threerows_domain.messages import Seat
from threerows_domain.table.commands import Level
from threerows_domain.table.view import View
from threerows_engine.arrays import Floats
from threerows_engine.open_face.fantasyland import best_board
from threerows_engine.open_face.heuristic import move_values, stand_in
from threerows_engine.open_face.network import network_for
from threerows_engine.open_face.outcomes import FANTASYLAND, ROYALTIES, prices_against
from threerows_engine.open_face.position import Position, Stage
from threerows_engine.open_face.worth import worth_of_entering
from threerows_engine.parts import Bots

EASY_NOISE = 0.3
MEDIUM_NOISE = 1.0
"""In points for each opponent."""

STAGES = {
    "pineapple": (Stage(4, 0.6, 1),),
    "open-face": (Stage(6, inf, 1), Stage(2, 0.1, 2)),
}

_TIE_BREAK = 1e-3
"""The weight of the rows' strength in Fantasyland: too little to outweigh one point of royalties."""


def choose(view: View, seat: Seat, level: Level, random: Random) -> SetCards:
    assert view.play is not None
    if view.play.fantasyland[seat]:
        if level != "strong":
            return stand_in(view, seat)
        board = set_fantasyland(view.play.cards[seat], view.options, network_for(view.game).typical)
        return move_for(board, view.hand)
    if level == "easy" or len(view.legal) == 1:
        values = move_values(view, seat)
        return max(values, key=lambda move: random.gauss(values[move], EASY_NOISE))
    position = Position(view.game, view.options, view.play, seat)
    _, points = position.weigh(STAGES[view.game] if level == "strong" else (), choosing=True)
    if level == "medium" and not position.is_last_round:
        points = np.random.default_rng(random.getrandbits(64)).normal(points, MEDIUM_NOISE * (len(view.seats) - 1))
    return move_for(position.cards_added(int(points.argmax())), view.hand)


def set_fantasyland(cards: Cards, options: EitherOptions, opponent: Floats) -> Board:
    """The most royalties and worth of staying; among such boards, the one that wins most rows from `opponent`."""
    prices = _TIE_BREAK * prices_against(opponent, worth_of_entering(options))
    prices[ROYALTIES], prices[FANTASYLAND] = 1, worth_of_entering(options)
    return best_board(cards, options, prices)


def move_for(added: Board, hand: int | None = None) -> SetCards:
    return SetCards(hand=hand, front=added.front, middle=added.middle, back=added.back)


BOTS = Bots(choose, warm_up=lambda: [network_for(game) for game in STAGES])
