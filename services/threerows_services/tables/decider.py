"""The table's rules, in the shape that the event store runs."""

from collections.abc import Sequence

from msgspec import UNSET
from msgspec.json import Encoder, decode
from msgspec.structs import replace

from threerows_domain.messages import Command, Event, Move, Moved
from threerows_domain.shuffle import Shoe
from threerows_domain.table.codec import event_types, table_type, union
from threerows_domain.table.commands import Actor
from threerows_domain.table.dealing import shoe_for
from threerows_domain.table.decide import decide
from threerows_domain.table.decision import first_legal
from threerows_domain.table.state import Table, evolve
from threerows_domain.table.view import View
from threerows_engine.quick import quick_move
from threerows_services.eventstore.decider import Codec, codec_for
from threerows_services.tables.indexes import TableIndexes

_encode = Encoder().encode


class TableDecider:
    """A `Decider` for tables."""

    kind = "table"

    def __init__(self, indexes: TableIndexes) -> None:
        self.evolve = evolve
        self.index_writes = indexes.between

    def ended_at(self, state: Table) -> int | None:
        return state.ended_at

    def context(self, state: Table, secret: str) -> Shoe:
        return shoe_for(state.settings, secret, state.redeals)

    def decide(
        self, state: Table, actor: Actor, command: Command, now: int, context: Shoe
    ) -> tuple[Sequence[Event], Table]:
        decision = decide(state, actor, command, now, context, _stand_in)
        return decision.events, decision.table

    def implied_sender(self, state: Table, event: Event) -> str | None:
        return state.occupant(event.seat).player if isinstance(event, Moved) else None

    def write_events(self, events: Sequence[Event]) -> bytes:
        stored: list[Event] = []
        for event in events:
            if not stored and isinstance(event, Moved) and not event.auto:  # a player's move comes first
                stored.append(replace(event, seq=UNSET, at=UNSET, auto=UNSET))
            else:
                stored.append(replace(event, seq=UNSET, at=UNSET))
        return _encode(stored)

    def codec(self, first_events: bytes) -> Codec:
        game = decode(first_events)[0]["game"]
        return codec_for(union(event_types(game)), table_type(game))


def _stand_in(seen: View) -> Move:
    """Where hints are refused, running out the clock must not be a way to get one."""
    return first_legal(seen) if seen.rated or seen.tournament else quick_move(seen)
