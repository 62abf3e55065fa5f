"""The tournament's rules, in the shape that the event store runs."""

from collections.abc import Sequence
from functools import partial

from msgspec import UNSET
from msgspec.json import encode
from msgspec.structs import replace

from threerows_domain.messages import Actor, Command, Event
from threerows_domain.tournament.decide import decide
from threerows_domain.tournament.events import TournamentEvent
from threerows_domain.tournament.state import Tournament, evolve
from threerows_services.eventstore.aggregate import Aggregate, Codec, Decider, Encoding, codec_for
from threerows_services.redis.keys import Keys
from threerows_services.tournaments.indexes import index_writes


def tournament_aggregate(keys: Keys) -> Aggregate[Tournament]:
    decider, encoding = Decider(_decide, evolve, _nothing), Encoding(_write_events, _codec, _nothing)
    return Aggregate("tournament", decider, encoding, partial(index_writes, keys))


def _nothing(state: Tournament, _: object) -> None:
    """A tournament has no secret, and no event implies its sender."""


def _decide(state: Tournament, actor: Actor, command: Command, now: int, _: None) -> tuple[Sequence[Event], Tournament]:
    decision = decide(state, actor, command, now)
    return decision.events, decision.tournament


def _write_events(events: Sequence[Event]) -> bytes:
    return encode([replace(event, seq=UNSET, at=UNSET) for event in events])


def _codec(first_events: bytes) -> Codec:
    return codec_for(TournamentEvent, Tournament)
