"""The bots. They get a seat's view and nothing else, so they cannot cheat."""

from random import Random

from threerows_domain.games import GAMES
from threerows_domain.games.chinese_poker.model import ChinesePokerOptions, ChinesePokerPlay
from threerows_domain.games.east_west.model import EastWestOptions, EastWestPlay, Place
from threerows_domain.games.east_west.rules import EastWest
from threerows_domain.messages import Move
from threerows_domain.table.commands import Level
from threerows_domain.table.view import View
from threerows_engine.chinese_poker.book import book_for, lean_for
from threerows_engine.chinese_poker.moves import move_for
from threerows_engine.chinese_poker.player import choose_setting
from threerows_engine.east_west.player import choose_row
from threerows_engine.east_west.positions import strength_table
from threerows_engine.quick import quick_move
from threerows_engine.turn import seat_to_act


def choose(view: View, level: Level, seed: int) -> Move:
    """A legal move for the viewer. The same arguments give the same move: work is counted, never timed."""
    seat, random = seat_to_act(view), Random(seed)
    match view.play:
        case EastWestPlay(drawn=str(card)) as play:
            row = choose_row(play, seat, GAMES[view.game].ranking(view.options), level, random)
            return Place(hand=view.hand, card=card, row=row)
        case ChinesePokerPlay(cards=dealt) if cards := dealt[seat]:
            return move_for(choose_setting(cards, view.options, len(view.seats), level, random), view.hand)
    return quick_move(view)


def warm_up() -> None:
    """Build the tables for the default rules, which the first move of each game would otherwise wait for."""
    strength_table(EastWest().ranking(EastWestOptions()))
    book_for(ChinesePokerOptions())
    lean_for(ChinesePokerOptions())
