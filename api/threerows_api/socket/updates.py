"""Encoding a table's updates, from parts that are each encoded no more often than they change."""

from typing import Any

from msgspec import UNSET, Struct
from msgspec.json import Encoder
from msgspec.structs import replace

from threerows_domain.game import Game
from threerows_domain.messages import Event, Move, Seat
from threerows_domain.table.state import Table
from threerows_domain.table.view import legal_moves, view, visible_play
from threerows_protocol.frames import Detail, Update
from threerows_services.eventstore.entry import Entry

_encode = Encoder().encode


def update(seq: int, mark: str, events: Any, seen: Any, detail: Detail, ack: str | None = None) -> Update:
    """An update with as much of the view `seen` as `detail` asks for. A tournament's has no moves."""
    legal = getattr(seen, "legal", ()) if detail == "legal" else None
    return Update(seq, mark, events, seen if detail == "view" else None, legal, ack)


class _Turn(Struct, gc=False):
    """The fields of a view that can change within a hand while the seats do not."""

    seq: int
    to_act: tuple[Seat, ...]
    deadline: int | None
    play: object
    result: object


class _Own(Struct, gc=False):
    """The fields of a view that depend on the viewer even in a game with no secrets."""

    seat: Seat | None
    legal: tuple[Move, ...]


class _Update(Struct, tag="update", gc=False):
    """As `frames.Update` without its ack, and with the view last, so that the view's other fields can follow."""

    seq: int
    mark: str
    events: list[Event]
    view: _Turn


_WITHOUT_TURN = dict.fromkeys(_Turn.__struct_fields__ + _Own.__struct_fields__, UNSET)


class TableUpdates:
    """For one table's entries, in order. The frames hold just what `update` and `view` would give."""

    __slots__ = ("_game", "_hand", "_of_entry", "_of_hand", "_seats", "_seq")
    _game: Game

    def __init__(self) -> None:
        self._hand = self._seq = 0
        self._seats: object = None
        self._of_hand = self._of_entry = b""

    def encode(self, table: Table, entry: Entry, seat: Seat | None, detail: Detail, ack: str | None) -> bytes:
        if detail != "view":
            game = table.game
            events: Any = [game.redact(event, seat) for event in entry.events] if game.has_secrets else entry.events
            legal = legal_moves(table, game, seat) if detail == "legal" else None
            return _encode(Update(entry.seq, entry.mark, events, None, legal, ack))
        if entry.seq != self._seq or self._game.has_secrets:
            self._encode_entry(table, entry, seat)
        own = _encode(_Own(seat, legal_moves(table, self._game, seat)))[1:]
        if ack:
            return b'%b%b%b,"ack":%b}' % (self._of_entry, self._of_hand, own, _encode(ack))
        return b"%b%b%b}" % (self._of_entry, self._of_hand, own)

    def _encode_entry(self, table: Table, entry: Entry, seat: Seat | None) -> None:
        if table.hand != self._hand or table.seats is not self._seats or table.status != "playing":
            self._game, self._hand, self._seats = table.game, table.hand, table.seats
            self._of_hand = b",%b," % _encode(replace(view(table, None), **_WITHOUT_TURN))[1:-1]
        game, events = self._game, []
        for event in entry.events:
            events.append(game.redact(event, seat))
        turn = _Turn(table.seq, table.to_act, table.deadline, visible_play(table, game, seat), table.result)
        self._seq, self._of_entry = entry.seq, _encode(_Update(entry.seq, entry.mark, events, turn))[:-2]
