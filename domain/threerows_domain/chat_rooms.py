"""Who writes and reads where in a chat. Spectators could coach, so nobody in mid-game hears them."""

from collections.abc import Set

from threerows_domain.refusal import Refusal
from threerows_domain.table.state import Table
from threerows_domain.tournament.state import Tournament

Rooms = frozenset[str]

_NONE: Rooms = frozenset()
_PLAYERS: Rooms = frozenset({"players"})
_BOTH: Rooms = frozenset({"players", "spectators"})
_LOBBY: Rooms = frozenset({"lobby"})


def own_room(state: Table | Tournament, player: str) -> str:
    """A tournament has one lobby. A table has one room until it is dealt, and then another for its spectators."""
    if player in state.removed:
        raise Refusal("not_offered", "You were removed, so you cannot write here.")
    if isinstance(state, Tournament):
        return "lobby"
    plays = state.seat_of(player) is not None if state.status == "ended" else player in in_game(state)
    return "players" if plays or not state.hand else "spectators"


def in_game(state: Table | Tournament) -> Set[str]:
    """Those whose game is not over."""
    if isinstance(state, Tournament):
        return {player for pairing in state.unfinished for player in pairing.players if state.status == "playing"}
    return {each.player for each in state.seats if each and not each.resigned and state.status != "ended"}


def readable_rooms(state: Table | Tournament, playing: bool) -> Rooms:
    if isinstance(state, Tournament):
        return _NONE if playing else _LOBBY
    return _PLAYERS if playing else _BOTH
