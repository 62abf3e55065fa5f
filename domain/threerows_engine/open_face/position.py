"""A seat's decision: its moves, and what each can expect to score against the boards that the seat can see."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from threerows_domain.games import GAMES
from threerows_domain.games.open_face.model import EMPTY_BOARD, Board, EitherOptions, OpenFacePlay
from threerows_domain.games.open_face.rules import OpenFace
from threerows_domain.messages import Seat
from threerows_engine.arrays import Floats, Ints
from threerows_engine.open_face.boards import ALL_CARDS, FULL, Turn, as_bits, cards_in, placements, size_of
from threerows_engine.open_face.ending import Showdown
from threerows_engine.open_face.fantasyland import typical_outcome
from threerows_engine.open_face.features import FANTASYLAND_RULES
from threerows_engine.open_face.network import network_for
from threerows_engine.open_face.outcomes import FANTASYLAND, LEGAL, ROYALTIES, SWEEP, outcomes_of, prices_against
from threerows_engine.open_face.rows import ROOM, numbered, states_of
from threerows_engine.open_face.search import EVERY_DRAW, Search
from threerows_engine.open_face.worth import worth_of_entering


class Stage(NamedTuple):
    """One pass of a search, which looks more closely at the moves that still seem best."""

    moves: int
    """At most so many."""
    margin: float
    """How near to the best a move must seem, in points for each opponent."""
    draws: tuple[int, ...]
    """How many to try, in each round ahead."""
    trust: float
    """The weight of this pass, against all that was thought before."""


class Valued(NamedTuple):
    """Some of a position's moves, with the outcome and the points that each can expect."""

    moves: Ints
    outcomes: Floats
    points: Floats


class Position:
    """Reads only what `seat` may see, even from a `play` that shows more."""

    def __init__(self, game: str, options: EitherOptions, play: OpenFacePlay, seat: Seat) -> None:
        rules = GAMES[game]
        assert isinstance(rules, OpenFace)
        self._dealt, self._network = rules.cards_dealt, network_for(game)
        self._rule, self._worth = FANTASYLAND_RULES.index(options.fantasyland), worth_of_entering(options)
        self._board, self._cards = play.boards[seat] or EMPTY_BOARD, play.cards[seat] or ()
        others = [other for other in range(len(play.boards)) if other != seat]
        self._face_down = [play.fantasyland[other] for other in others if play.fantasyland[other]]
        self._face_up = [play.boards[other] or EMPTY_BOARD for other in others if not play.fantasyland[other]]
        seen = [card for board in (self._board, *self._face_up) for card in board.cards]
        self._live = ALL_CARDS - as_bits(numbered([*seen, *self._cards, *(play.discards[seat] or ())])[None])
        self._opponents = [*map(self._expected_of, self._face_up), *map(typical_outcome, self._face_down)]
        self.prices: Floats = np.sum([prices_against(each, self._worth) for each in self._opponents], axis=0)
        """What each part of our outcome wins from all the opponents together."""

    def points(self, outcomes: Floats) -> Floats:
        """What each of some outcomes of ours can expect from all the opponents together."""
        return np.asarray(sum(self._points_from(opponent, outcomes) for opponent in self._opponents))

    def cards_added(self, move: int) -> Board:
        rows = placements(len(self._cards)).rows[self._turn.placements[move]]
        placed = list(zip(self._cards, rows, strict=True))
        return Board(*(tuple(card for card, to in placed if to == row) for row in range(len(ROOM))))

    def move_adding(self, added: Board) -> int:
        wanted = [set(row) for row in added.rows]
        moves = range(len(self._turn.origins))
        return next(move for move in moves if [set(row) for row in self.cards_added(move).rows] == wanted)

    @property
    def live_cards(self) -> Ints:
        """Those that the seat has not seen."""
        return np.asarray(cards_in(self._live)[0])

    @property
    def is_last_round(self) -> bool:
        return size_of(self._turn.boards) == FULL

    @property
    def is_exact(self) -> bool:
        """Whether nothing is estimated. Two boards yet to finish would each have to allow for the other."""
        return self.is_last_round and not self._face_down and sum(len(each.cards) < FULL for each in self._face_up) < 2

    def weigh(self, stages: tuple[Stage, ...], random: np.random.Generator, including: int | None = None) -> Valued:
        """The moves that get through the `stages`. A search ends early at one move, unless it is `including` one."""
        boards = self._turn.boards
        moves = np.arange(boards.shape[1])
        if self.is_last_round:
            return Valued(moves, outcomes_of(boards), self._last_round_points())
        search = Search(self._network, self._rule, self._dealt, self.prices, random)
        outcomes = search.outcomes(boards, self._live.repeat(len(moves)))
        if stages and search.rounds_left(boards) == 1:
            stages = (stages[0]._replace(draws=(EVERY_DRAW,), trust=1),)
        for stage in stages:
            values = outcomes @ self.prices
            kept = np.argsort(-values, kind="stable")[: stage.moves]
            kept = kept[values[kept] >= values.max() - stage.margin * len(self._opponents)]
            kept = np.union1d(kept, np.flatnonzero(moves == including))
            moves, outcomes = moves[kept], outcomes[kept]
            if len(moves) == 1 and including is None:
                break
            found = search.outcomes(boards[:, moves], self._live.repeat(len(moves)), stage.draws)
            outcomes = (1 - stage.trust) * outcomes + stage.trust * found
        return Valued(moves, outcomes, self.points(outcomes))

    @cached_property
    def _turn(self) -> Turn:
        return Turn(states_of(self._board), numbered(self._cards)[None])

    def _expected_of(self, board: Board) -> Floats:
        if board == EMPTY_BOARD:
            return self._network.typical
        states = states_of(board)
        outcomes = (
            outcomes_of(states) if len(board.cards) == FULL else self._network.predict(states, self._live, self._rule)
        )
        return np.asarray(outcomes[0])

    def _points_from(self, opponent: Floats, outcomes: Floats) -> Floats:
        owed = SWEEP * np.clip(opponent[LEGAL], 0, 1) + opponent[ROYALTIES] + opponent[FANTASYLAND] @ self._worth
        return np.asarray(outcomes @ prices_against(opponent, self._worth) - owed)

    def _last_round_points(self) -> Floats:
        ours, showdown = self._turn.boards, Showdown(self._worth)
        finished = [states_of(board) for board in self._face_up if len(board.cards) == FULL]
        waiting = [states_of(board) for board in self._face_up if len(board.cards) < FULL]
        points = [showdown.points(ours, theirs) for theirs in finished]
        points += [
            showdown.points_before_reply(ours, theirs, finished, self.live_cards, self._dealt) for theirs in waiting
        ]
        points += [self._points_from(typical_outcome(dealt), outcomes_of(ours)) for dealt in self._face_down]
        return np.asarray(np.sum(points, axis=0))
