"""Who writes and reads where in a chat."""

from typing import Any

from threerows_domain.table.state import Table

Rooms = frozenset[str]

_PLAYERS: Rooms = frozenset({"players"})
_BOTH: Rooms = frozenset({"players", "spectators"})
_LOBBY: Rooms = frozenset({"lobby"})


def own_room(state: Any, player: str) -> str:
    """A table has a room for its players and one for its spectators. Anything else has one lobby."""
    if not isinstance(state, Table):
        return "lobby"
    return "spectators" if state.seat_of(player) is None else "players"


def readable_rooms(state: Any, player: str | None) -> Rooms:
    """Spectators could coach, so a seated player hears them only once the table has ended."""
    if not isinstance(state, Table):
        return _LOBBY
    return _BOTH if state.status == "ended" or state.seat_of(player) is None else _PLAYERS
