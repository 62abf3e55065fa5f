"""The tournament's rules, in the shape that the event store runs."""

from collections.abc import Sequence

from msgspec import UNSET
from msgspec.json import encode
from msgspec.structs import replace

from threerows_domain.messages import Command, Event
from threerows_domain.table.commands import Actor
from threerows_domain.tournament.decide import decide
from threerows_domain.tournament.events import TournamentEvent
from threerows_domain.tournament.state import Tournament, evolve
from threerows_services.eventstore.decider import Codec, codec_for
from threerows_services.tournaments.indexes import TournamentIndexes


class TournamentDecider:
    """A `Decider` for tournaments. They have no secret."""

    kind = "tournament"

    def __init__(self, indexes: TournamentIndexes) -> None:
        self.evolve = evolve
        self.index_writes = indexes.between

    def ended_at(self, state: Tournament) -> int | None:
        return state.at if state.status == "ended" else None

    def context(self, state: Tournament, secret: str) -> None:
        return None

    def decide(
        self, state: Tournament, actor: Actor, command: Command, now: int, context: None
    ) -> tuple[Sequence[Event], Tournament]:
        decision = decide(state, actor, command, now)
        return decision.events, decision.tournament

    def implied_sender(self, state: Tournament, event: Event) -> str | None:
        return None

    def write_events(self, events: Sequence[Event]) -> bytes:
        return encode([replace(event, seq=UNSET, at=UNSET) for event in events])

    def codec(self, first_events: bytes) -> Codec:
        return codec_for(TournamentEvent, Tournament)
