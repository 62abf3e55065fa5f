"""The table's rules, in the shape that the event store runs."""

from collections.abc import Sequence
from functools import partial

from msgspec import UNSET
from msgspec.json import Encoder, decode
from msgspec.structs import replace

from threerows_domain.messages import Actor, Command, Event, Move, Moved
from threerows_domain.shuffle import Shoe
from threerows_domain.stats import add_hands
from threerows_domain.table.codec import event_types, table_type, union
from threerows_domain.table.dealing import shoe_for
from threerows_domain.table.decide import decide
from threerows_domain.table.decision import first_legal
from threerows_domain.table.state import Table, evolve
from threerows_domain.table.view import View
from threerows_engine.quick import quick_move
from threerows_services.eventstore.aggregate import Aggregate, Codec, Decider, Encoding, codec_for
from threerows_services.redis.keys import Keys
from threerows_services.settings import Settings
from threerows_services.tables.indexes import index_writes

_encode = Encoder().encode


def table_aggregate(keys: Keys, settings: Settings) -> Aggregate[Table]:
    decider, encoding = Decider(_decide, evolve, _shoe), Encoding(_write_events, _codec, _mover)
    return Aggregate("table", decider, encoding, partial(index_writes, keys, settings), add_hands)


def _shoe(table: Table, secret: str) -> Shoe:
    return shoe_for(table.settings, secret, table.redeals)


def _decide(table: Table, actor: Actor, command: Command, now: int, shoe: Shoe) -> tuple[Sequence[Event], Table]:
    decision = decide(table, actor, command, now, shoe, _stand_in)
    return decision.events, decision.table


def _stand_in(seen: View) -> Move:
    """Where hints are refused, running out the clock must not be a way to get one."""
    return first_legal(seen) if seen.rated or seen.tournament else quick_move(seen)


def _mover(table: Table, event: Event) -> str | None:
    return table.occupant(event.seat).player if isinstance(event, Moved) else None


def _write_events(events: Sequence[Event]) -> bytes:
    stored: list[Event] = []
    for event in events:
        if not stored and isinstance(event, Moved) and not event.auto:  # a player's move comes first
            stored.append(replace(event, seq=UNSET, at=UNSET, auto=UNSET))
        else:
            stored.append(replace(event, seq=UNSET, at=UNSET))
    return _encode(stored)


def _codec(first_events: bytes) -> Codec:
    game = decode(first_events)[0]["game"]
    return codec_for(union(event_types(game)), table_type(game))
