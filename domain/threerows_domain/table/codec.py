"""The types that read a game's events, views and states back from JSON."""

from functools import cache, reduce
from operator import or_
from typing import Any

from threerows_domain.games import GAMES
from threerows_domain.table import events
from threerows_domain.table.state import Table


def union(types: Any) -> Any:
    """`A | B | …` from a sequence of types."""
    return reduce(or_, types)


def filled(generic: Any, *parameters: Any) -> Any:
    """`generic[parameters]`, for types known only at run time."""
    return generic[parameters]


@cache
def event_types(game_id: str) -> tuple[Any, ...]:
    """Every kind of event in a log of this game."""
    game = GAMES[game_id]
    return (
        filled(events.TableCreated, game.options_type),
        events.PlayerJoined,
        events.PlayerLeft,
        events.InvitationDeclined,
        events.SeatsClosed,
        events.PlayerResigned,
        events.HandStarted,
        *game.events,
        filled(events.HandEnded, game.play_type, game.result_type),
        events.DeckReplaced,
        events.ClockExtended,
        events.TableEnded,
        events.RematchOffered,
    )


def table_type(game_id: str) -> Any:
    game = GAMES[game_id]
    return filled(Table, game.options_type, game.play_type, game.result_type)
