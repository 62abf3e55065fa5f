"""What a move is worth in an open-face game, by what its player can see."""

from itertools import islice
from math import inf

import numpy as np
from msgspec.structs import replace

from threerows_domain.analysis import MoveAnalysis, identity, rounded
from threerows_domain.games import GAMES
from threerows_domain.games.open_face.boards import royalty
from threerows_domain.games.open_face.model import EMPTY_BOARD, FIRST_ROUND, Board, CardsSet, OpenFacePlay, SetCards
from threerows_domain.games.open_face.rules import OpenFace, cards_in
from threerows_domain.spot import Spot
from threerows_domain.table.events import HandEnded, TableCreated
from threerows_domain.tuples import with_item
from threerows_engine.arrays import Floats
from threerows_engine.grading import judged
from threerows_engine.open_face.fantasyland import best_boards, outcome_of
from threerows_engine.open_face.outcomes import FANTASYLAND, LEGAL
from threerows_engine.open_face.player import move_for
from threerows_engine.open_face.position import Position, Stage
from threerows_engine.parts import BEST_FEW, Value

OPENING = {
    "pineapple": (Stage(12, 2.0, 1),),
    "open-face": (Stage(16, 2.0, 1), Stage(3, 0.3, 2)),
}
"""An opening's 232 moves are too many to search."""
LATER = {"pineapple": (Stage(27, inf, 1),), "open-face": (Stage(3, inf, 2),)}
"""After it, every move is searched."""
IN_A_HURRY = {"pineapple": (Stage(4, 0.6, 1),)}
"""In place of both, where a long match would take minutes. The move that was played is always searched."""
_QUEENS = royalty("front", ("Qc", "Qd"))


def values(spot: Spot) -> list[Value]:
    play, seat, options = spot.play, spot.seat, spot.options
    position = Position(spot.game, options, play, seat)
    if dealt := play.fantasyland[seat]:
        boards = list(islice(best_boards(play.cards[seat], options, position.prices), BEST_FEW))
        boards += [Board(move.front, move.middle, move.back) for move in spot.moves if isinstance(move, SetCards)]
        outcomes = np.stack([outcome_of(board, options, dealt) for board in boards])
        points, exact = position.points(outcomes), False
    else:
        boards, own = list(map(position.cards_added, range(position.moves))), set(map(identity, spot.moves))
        including = [move for move, added in enumerate(boards) if identity(move_for(added)) in own]
        (outcomes, points), exact = position.weigh(stages_for(spot), including), position.is_exact
    return [
        Value(move_for(added), worth, exact, *_chances(spot, added, outcome))
        for added, worth, outcome in zip(boards, points.tolist(), outcomes, strict=True)
    ]


def stages_for(spot: Spot) -> tuple[Stage, ...]:
    thorough = OPENING if spot.play.boards[spot.seat] == EMPTY_BOARD else LATER
    return (thorough | IN_A_HURRY if spot.hurried else thorough)[spot.game]


def _chances(spot: Spot, added: Board, outcome: Floats) -> tuple[float, float]:
    """Of a foul, and of Fantasyland."""
    legal = min(max(outcome[LEGAL], 0), 1)
    fantasyland = min(max(outcome[FANTASYLAND].sum(), 0), legal)
    if not spot.play.fantasyland[spot.seat]:
        front = spot.play.boards[spot.seat].front + added.front
        # The front may have settled it, which an estimate would not quite say.
        fantasyland = legal if royalty("front", front) >= _QUEENS else fantasyland * (len(front) < 3)
    return rounded(1 - legal), rounded(fantasyland * (spot.options.fantasyland != "none"))


def analyse_move(created: TableCreated, play: OpenFacePlay, event: CardsSet, ended: HandEnded) -> MoveAnalysis:
    play, played = _as_the_mover_saw_it(created.game, play, event, ended.shown)
    spot = Spot(created.game, created.options, play, event.seat, created.seats, (move_for(played),))
    return judged(spot, event.seq, ended.hand, play.cards[event.seat] or ())


def _as_the_mover_saw_it(
    game: str, play: OpenFacePlay, event: CardsSet, shown: OpenFacePlay
) -> tuple[OpenFacePlay, Board]:
    """The play with the mover's own cards put back from what the hand's end shows, and the cards that it set."""
    rules, seat = GAMES[game], event.seat
    assert isinstance(rules, OpenFace)
    final, discards = shown.boards[seat], shown.discards[seat]
    if final is None or discards is None:
        raise ValueError(f"The hand's end does not show what seat {seat} held.")
    if play.fantasyland[seat]:
        played, cards, earlier = final, final.cards + discards, 0
    else:
        played = Board(event.front or (), event.middle or (), event.back or ())
        each = rules.cards_dealt - rules.cards_set
        rounds = (len((play.boards[seat] or EMPTY_BOARD).cards) - FIRST_ROUND) // rules.cards_set
        earlier = max(0, rounds) * each
        cards = cards_in(event) + (discards[earlier : earlier + each] if rounds >= 0 else ())
    seen = replace(play, cards=with_item(play.cards, seat, cards))
    return replace(seen, discards=with_item(play.discards, seat, discards[:earlier])), played
