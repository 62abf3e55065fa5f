"""What a placement is worth in East-West."""

from threerows_domain.analysis import MoveAnalysis
from threerows_domain.games import GAMES
from threerows_domain.games.east_west.model import CardPlaced, EastWestPlay, Place
from threerows_domain.spot import Spot
from threerows_domain.table.events import HandEnded, TableCreated
from threerows_engine.east_west.player import weigh
from threerows_engine.grading import judged
from threerows_engine.parts import Value


def values(spot: Spot) -> list[Value]:
    rows, exact = weigh(spot.play, spot.seat, GAMES[spot.game].ranking(spot.options))
    return [Value(Place(card=spot.play.drawn, row=row), points, exact) for row, points in rows.items()]


def analyse_move(created: TableCreated, play: EastWestPlay, event: CardPlaced, ended: HandEnded) -> MoveAnalysis:
    spot = Spot(created.game, created.options, play, event.seat, 2, (Place(card=event.card, row=event.row),))
    return judged(spot, event.seq, ended.hand, (event.card,))
