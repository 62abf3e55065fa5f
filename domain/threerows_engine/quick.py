"""A sensible move at once, for a seat that has timed out or resigned. Needs no NumPy, so an event loop can call it."""

from threerows_domain.games import GAMES
from threerows_domain.games.chinese_poker.model import ChinesePokerPlay, Declare
from threerows_domain.games.east_west.model import EastWestPlay, Place
from threerows_domain.messages import Move
from threerows_domain.table.view import View
from threerows_engine.chinese_poker.instinct import obvious_settings
from threerows_engine.chinese_poker.moves import move_for
from threerows_engine.east_west.instinct import gains
from threerows_engine.turn import seat_to_act


def quick_move(view: View) -> Move:
    """The same view gives the same move. It declares a natural, and never fouls or surrenders."""
    seat = seat_to_act(view)
    match view.play:
        case EastWestPlay(drawn=str(card)) as play:
            rows = gains(play, seat, GAMES[view.game].ranking(view.options))
            return Place(hand=view.hand, card=card, row=max(rows, key=rows.__getitem__))
        case ChinesePokerPlay(cards=dealt) if cards := dealt[seat]:
            if Declare(hand=view.hand) in view.legal:
                return Declare(hand=view.hand)
            settings = obvious_settings(cards, view.options)
            return move_for(max(settings, key=settings.__getitem__), view.hand)
    return view.legal[0]  # a game that the engine has yet to learn
