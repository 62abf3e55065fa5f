"""Where a hand was won: what each move was worth, beside the best that its player could have known to make."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from threerows_domain.analysis import MoveAnalysis
from threerows_domain.games import GAMES
from threerows_domain.games.chinese_poker.model import ChinesePokerPlay, HandSet
from threerows_domain.games.east_west.model import CardPlaced, EastWestPlay, Place
from threerows_domain.messages import Event
from threerows_domain.table.events import HandEnded, TableCreated
from threerows_engine.chinese_poker.moves import move_for
from threerows_engine.chinese_poker.prospects import Prospects
from threerows_engine.east_west.player import weigh

_DIGITS = 6


def analyse(
    created: TableCreated, events: Sequence[Event], progress: Callable[[int, int], None] | None = None
) -> tuple[MoveAnalysis, ...]:
    """One entry for each move in `events`: one hand's, up to its `hand_ended`, as a spectator sees them.

    `progress` is told how many moves are done, and out of how many. A move as good as any is its own `best`.
    """
    endings = [event for event in events if isinstance(event, HandEnded)]
    if len(endings) != 1:
        raise ValueError(f"An analysis needs the events of one ended hand, not of {len(endings)}.")
    game, ended = GAMES[created.game], endings[0]
    total = sum(isinstance(event, CardPlaced | HandSet) for event in events)
    play = game.undealt(created.seats)
    moves: list[MoveAnalysis] = []
    for event in events:
        if isinstance(event, CardPlaced | HandSet):
            if isinstance(event, CardPlaced):
                moves.append(_placement(created, play, event, ended.hand))
            else:
                moves.append(_setting(created, ended.shown, event, ended.hand))
            if progress:
                progress(len(moves), total)
        if isinstance(event, game.events):
            play = game.evolve(play, event)
    return tuple(moves)


class Share(NamedTuple):
    """A seat's points from a hand of East-West, as `luck + skill`."""

    luck: float
    """What the deal and the draws did."""
    skill: float
    """What the choices did: the points that the opponent gave up, less this seat's."""
    given_up: float
    """The expected points that this seat's own choices cost it."""


def luck_and_skill(moves: Sequence[MoveAnalysis]) -> tuple[Share, Share]:
    """West's and East's shares of an East-West hand. One that was cut short is taken as it stood at its last move."""
    west, east = (sum(move.best_value - move.value for move in moves if move.seat == seat) for seat in (0, 1))
    points = moves[-1].value * (-1) ** moves[-1].seat if moves else 0.0
    luck = points - (east - west)
    return Share(luck, east - west, west), Share(0.0 - luck, west - east, east)


def _placement(created: TableCreated, play: EastWestPlay, event: CardPlaced, hand: int) -> MoveAnalysis:
    weighed = weigh(play, event.seat, GAMES[created.game].ranking(created.options))
    values = {row: _rounded(value) for row, value in weighed.values.items()}
    row = max((event.row, *values), key=values.__getitem__)
    best = Place(hand=hand, card=event.card, row=row)
    return MoveAnalysis(event.seq, event.seat, values[event.row], best, values[row], weighed.exact)


def _setting(created: TableCreated, shown: ChinesePokerPlay, event: HandSet, hand: int) -> MoveAnalysis:
    cards, played = shown.cards[event.seat], shown.settings[event.seat]
    if cards is None or played is None:
        raise ValueError(f"The hand's end does not show what seat {event.seat} did.")
    prospects = Prospects(cards, created.options, created.seats)
    values = {
        each: _rounded(value) for each, value in ({played: prospects.value(played)} | prospects.candidates()).items()
    }
    best = max(values, key=values.__getitem__)
    return MoveAnalysis(event.seq, event.seat, values[played], move_for(best, hand), values[best], exact=False)


def _rounded(value: float) -> float:
    """Short on the wire, free of the last bits' noise, and never minus zero."""
    return round(value, _DIGITS) + 0.0
