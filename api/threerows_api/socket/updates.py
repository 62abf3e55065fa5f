"""Encoding a table's updates. Most of a view stays the same for a whole hand, so that part is encoded once."""

from msgspec import UNSET, Struct
from msgspec.json import Encoder
from msgspec.structs import replace

from threerows_domain.messages import Event, Move, Seat
from threerows_domain.table.state import Table
from threerows_domain.table.view import play_and_legal, view
from threerows_services.eventstore.entry import Entry

_encode = Encoder().encode


class _Turn(Struct, gc=False):
    """The fields of a view that depend on the viewer, or that can change within a hand while the seats do not."""

    seq: int
    seat: Seat | None
    to_act: tuple[Seat, ...]
    deadline: int | None
    play: object
    legal: tuple[Move, ...]
    result: object


class _Update(Struct, tag="update", omit_defaults=True, gc=False):
    """As `frames.Update`, with the view last, so that its other fields can follow."""

    seq: int
    mark: str
    events: list[Event]
    ack: str | None = None
    view: _Turn | None = None


_WITHOUT_TURN = dict.fromkeys(_Turn.__struct_fields__, UNSET)


class TableUpdates:
    """For one table. The frames hold just what `Update` and `view` would give."""

    __slots__ = ("_hand", "_rest", "_seats")

    def __init__(self) -> None:
        self._hand = 0
        self._seats: object = None
        self._rest = b""

    def encode(self, table: Table, entry: Entry, seat: Seat | None, ack: str | None) -> bytes:
        if table.hand != self._hand or table.seats is not self._seats or table.status != "playing":
            self._hand, self._seats = table.hand, table.seats
            self._rest = b",%b}" % _encode(replace(view(table, None), **_WITHOUT_TURN))[1:]
        game = table.game
        play, legal = play_and_legal(table, game, seat)
        turn = _Turn(table.seq, seat, table.to_act, table.deadline, play, legal, table.result)
        events = [game.redact(event, seat) for event in entry.events]
        return _encode(_Update(entry.seq, entry.mark, events, ack, turn))[:-2] + self._rest
