"""What a move was worth in an open-face game, by what its player could see."""

import numpy as np
from msgspec.structs import replace

from threerows_domain.analysis import MoveAnalysis
from threerows_domain.games import GAMES
from threerows_domain.games.open_face.boards import royalty
from threerows_domain.games.open_face.model import EMPTY_BOARD, FIRST_ROUND, Board, CardsSet, OpenFacePlay
from threerows_domain.games.open_face.rules import OpenFace, cards_in
from threerows_domain.table.events import HandEnded, TableCreated
from threerows_domain.tuples import with_item
from threerows_engine.open_face.fantasyland import best_board, outcome_of
from threerows_engine.open_face.outcomes import FANTASYLAND, LEGAL
from threerows_engine.open_face.player import move_for
from threerows_engine.open_face.position import Position, Stage
from threerows_engine.open_face.search import EVERY_DRAW
from threerows_engine.parts import rounded

STAGES = {
    "pineapple": (Stage(8, 2.0, (60,), 0.5), Stage(3, 0.6, (360,), 0.8)),
    "open-face": (Stage(10, 1.5, (EVERY_DRAW,), 1), Stage(3, 0.3, (EVERY_DRAW, EVERY_DRAW), 1)),
}
_QUEENS = royalty("front", ("Qc", "Qd"))


def analyse_move(created: TableCreated, play: OpenFacePlay, event: CardsSet, ended: HandEnded) -> MoveAnalysis:
    seat, options = event.seat, created.options
    play, played = _as_the_mover_saw_it(created.game, play, event, ended.shown)
    position = Position(created.game, options, play, seat)
    if play.fantasyland[seat]:
        boards = [played, best_board(play.cards[seat] or (), options, position.prices)]
        outcomes = np.stack([outcome_of(board, options) for board in boards])
        points, made, exact = position.points(outcomes), 0, False
    else:
        move = position.move_adding(played)
        moves, outcomes, points = position.weigh(STAGES[created.game], np.random.default_rng(event.seq), move)
        boards, made, exact = (
            [position.cards_added(each) for each in moves],
            moves.tolist().index(move),
            position.is_exact,
        )
    values = [rounded(each) for each in points]
    best = max((made, *range(len(values))), key=values.__getitem__)

    def chances(move: int) -> tuple[float, float]:
        legal = np.clip(outcomes[move, LEGAL], 0, 1)
        fantasyland = np.clip(outcomes[move, FANTASYLAND].sum(), 0, legal)
        front = (play.boards[seat] or EMPTY_BOARD).front + boards[move].front
        if not play.fantasyland[seat] and royalty("front", front) >= _QUEENS:
            fantasyland = legal  # only a foul can stop it, which two separate estimates would not quite say
        return rounded(1 - legal), rounded(fantasyland * (options.fantasyland != "none"))

    advice = move_for(played if best == made else boards[best], ended.hand)
    return MoveAnalysis(event.seq, seat, values[made], advice, values[best], exact, *chances(made), *chances(best))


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
