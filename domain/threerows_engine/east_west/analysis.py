"""What a placement was worth in East-West."""

from threerows_domain.analysis import MoveAnalysis
from threerows_domain.games import GAMES
from threerows_domain.games.east_west.model import CardPlaced, EastWestPlay, Place
from threerows_domain.table.events import HandEnded, TableCreated
from threerows_engine.east_west.player import weigh
from threerows_engine.parts import rounded


def analyse_move(created: TableCreated, play: EastWestPlay, event: CardPlaced, ended: HandEnded) -> MoveAnalysis:
    weighed = weigh(play, event.seat, GAMES[created.game].ranking(created.options))
    values = {row: rounded(value) for row, value in weighed.values.items()}
    row = max((event.row, *values), key=values.__getitem__)
    best = Place(hand=ended.hand, card=event.card, row=row)
    return MoveAnalysis(event.seq, event.seat, values[event.row], best, values[row], weighed.exact)
