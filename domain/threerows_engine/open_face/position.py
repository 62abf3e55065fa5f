"""A seat's decision: its moves, and what each can expect to score against the boards that the seat can see."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from threerows_domain.games import GAMES
from threerows_domain.games.open_face.model import EMPTY_BOARD, Board, EitherOptions, OpenFacePlay
from threerows_domain.games.open_face.rules import OpenFace
from threerows_domain.messages import Seat
from threerows_engine.arrays import Floats, Ints
from threerows_engine.open_face.boards import (
    ALL_CARDS,
    FULL,
    Turn,
    as_bits,
    cards_in,
    cards_set,
    must_foul,
    placements,
    size_of,
)
from threerows_engine.open_face.ending import Showdown
from threerows_engine.open_face.fantasyland import typical_outcome
from threerows_engine.open_face.network import network_for
from threerows_engine.open_face.outcomes import FANTASYLAND, LEGAL, ROYALTIES, SWEEP, outcomes_of, prices_against
from threerows_engine.open_face.rows import ROOM, numbered, states_of
from threerows_engine.open_face.search import Search
from threerows_engine.open_face.worth import worth_of_entering


class Stage(NamedTuple):
    """One pass of a search, which looks more closely at the moves that still seem best."""

    moves: int
    """At most so many."""
    margin: float
    """How near to the best a move must seem, in points for each opponent."""
    rounds: int
    """How far ahead it looks."""


class Position:
    """Reads only what `seat` may see, even from a `play` that shows more."""

    def __init__(self, game: str, options: EitherOptions, play: OpenFacePlay, seat: Seat) -> None:
        rules = GAMES[game]
        assert isinstance(rules, OpenFace)
        self._dealt, self._network = rules.cards_dealt, network_for(game)
        self._worth = worth_of_entering(options)
        self._board, self._cards = play.boards[seat] or EMPTY_BOARD, play.cards[seat] or ()
        others = [other for other in range(len(play.boards)) if other != seat]
        self._face_down = [typical_outcome(options, dealt) for other in others if (dealt := play.fantasyland[other])]
        self._face_up = [play.boards[other] or EMPTY_BOARD for other in others if not play.fantasyland[other]]
        seen = [card for board in (self._board, *self._face_up) for card in board.cards]
        self._live = ALL_CARDS - as_bits(numbered([*seen, *self._cards, *(play.discards[seat] or ())])[None])
        self._opponents = [*map(self._expected_of, self._face_up), *self._face_down]
        self.prices: Floats = np.sum([prices_against(each, self._worth) for each in self._opponents], axis=0)
        """What each part of our outcome wins from all the opponents together."""

    def points(self, outcomes: Floats) -> Floats:
        """What each of some outcomes of ours can expect from all the opponents together."""
        return np.asarray(sum(self._points_from(opponent, outcomes) for opponent in self._opponents))

    def cards_added(self, move: int) -> Board:
        rows = placements(len(self._cards)).rows[self._turn.placements[move]]
        placed = list(zip(self._cards, rows, strict=True))
        return Board(*(tuple(card for card, to in placed if to == row) for row in range(len(ROOM))))

    @property
    def moves(self) -> int:
        """How many there are."""
        return len(self._turn.origins)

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
        unfinished = [len(board.cards) for board in self._face_up if len(board.cards) < FULL]
        return self.is_last_round and not self._face_down and len(unfinished) < 2 and all(unfinished)

    def weigh(
        self, stages: Sequence[Stage], including: Sequence[int] = (), *, choosing: bool = False
    ) -> tuple[Floats, Floats]:
        """Every move's outcome and points. Those `including` go through all the `stages`, as do the close ones.

        In `choosing` a move, one that has no close rival is not searched.
        With one round to come, every move meets every draw, so the network plays no part.
        """
        boards = self._turn.boards
        if self.is_last_round:
            return outcomes_of(boards), self._last_round_points()
        search, sound = Search(self._network, self._dealt, self.prices), ~must_foul(boards)

        def searched(moves: Ints, rounds: int) -> Floats:
            return np.asarray(
                search.outcomes(boards[:, moves], self._live.repeat(len(moves)), rounds) * sound[moves, None]
            )

        every_move = np.arange(len(sound))
        if stages and size_of(boards) + cards_set(self._dealt) == FULL:
            outcomes = searched(every_move, 1)
            return outcomes, self.points(outcomes)
        outcomes, passed = searched(every_move, 0), np.zeros(len(sound), int)
        depth = 0
        while depth < len(stages):
            stage, values = stages[depth], outcomes @ self.prices
            order = np.argsort(-values, kind="stable")[: stage.moves]
            close = order[values[order] >= values.max() - stage.margin * len(self._opponents)]
            if choosing and len(close) == 1:
                break
            wanted = np.union1d(close, including).astype(int)
            if len(moves := wanted[passed[wanted] == depth]):
                outcomes[moves], passed[moves] = searched(moves, stage.rounds), depth + 1
            # A closer look can lower the leaders, and so bring others within the margin.
            depth = 0 if len(moves) else depth + 1
        return outcomes, self.points(outcomes)

    @cached_property
    def _turn(self) -> Turn:
        return Turn(states_of(self._board), numbered(self._cards)[None])

    def _expected_of(self, board: Board) -> Floats:
        if board == EMPTY_BOARD:
            return self._network.typical
        if len(board.cards) == FULL:
            return np.asarray(outcomes_of(states_of(board))[0])
        prices = prices_against(self._network.typical, self._worth)
        return np.asarray(self._network.predict(states_of(board), self._live, prices)[0] * ~must_foul(states_of(board)))

    def _points_from(self, opponent: Floats, outcomes: Floats) -> Floats:
        owed = SWEEP * np.clip(opponent[LEGAL], 0, 1) + opponent[ROYALTIES] + opponent[FANTASYLAND] @ self._worth
        return np.asarray(outcomes @ prices_against(opponent, self._worth) - owed)

    def _last_round_points(self) -> Floats:
        ours, showdown = self._turn.boards, Showdown(self._worth)
        finished = [states_of(board) for board in self._face_up if len(board.cards) == FULL]
        waiting = [states_of(board) for board in self._face_up if 0 < len(board.cards) < FULL]
        unknown = self._face_down + [self._network.typical] * self._face_up.count(EMPTY_BOARD)
        points = [showdown.points(ours, theirs) for theirs in finished]
        points += [
            showdown.points_before_reply(ours, theirs, finished, self.live_cards, self._dealt) for theirs in waiting
        ]
        points += [self._points_from(theirs, outcomes_of(ours)) for theirs in unknown]
        return np.asarray(np.sum(points, axis=0))
