"""What the event store needs to know of one kind of stream."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from msgspec import Struct
from msgspec.json import Decoder

from threerows_domain.messages import Command, Event
from threerows_domain.table.codec import filled
from threerows_domain.table.commands import Actor
from threerows_services.redis.connections import Call


class StreamState(Protocol):
    """A stream's events, folded."""

    @property
    def id(self) -> str: ...

    @property
    def status(self) -> str:
        """Once it is "ended", the stream enters the journal."""

    @property
    def seq(self) -> int:
        """That of the last event folded in."""


State = TypeVar("State", bound=StreamState)


Scrub = Callable[[Any], Any]
"""Gives an event or a state without the names that have been withdrawn since it was stored."""


def unchanged(value: Any) -> Any:
    return value


class Checkpoint(Struct, Generic[State], array_like=True):
    """A stream after one of its entries. With no `secret`, that of its first entry holds."""

    mark: str
    state: State
    secret: str = ""


class Codec(NamedTuple):
    """Reads one stream's events and checkpoints back from JSON."""

    events: "Decoder[Any]"
    checkpoint: "Decoder[Any]"
    scrub: Scrub = unchanged


@cache
def codec_for(event_type: Any, state_type: Any) -> Codec:
    return Codec(Decoder(filled(list, event_type)), Decoder(filled(Checkpoint, state_type)))


class Decider(Protocol[State]):
    """The rules of one kind of stream. Every method is pure."""

    kind: str
    """Names the streams in keys and in messages."""

    def context(self, state: State, secret: str) -> Any:
        """What `decide` needs besides the state, made from the stream's secret. For a table, its shoe.

        A command that has a `secret` replaces the stream's, for the commands after it.
        """

    def decide(
        self, state: State, actor: Actor, command: Command, now: int, context: Any
    ) -> tuple[Sequence[Event], State]:
        """The events that a command causes, at least one, and the state after them. Raises `Refusal`."""

    def evolve(self, state: State | None, event: Event) -> State: ...

    def index_writes(self, old: State | None, new: State) -> list[Call]:
        """Writes to keys of the stream's partition, which are applied atomically with the append."""

    def ended_at(self, state: State) -> int | None:
        """When the stream ended, if it has. Then it enters the journal."""

    def implied_sender(self, state: State, event: Event) -> str | None:
        """The player who must have sent the command behind an entry's first event, who then need not be stored."""

    def write_events(self, events: Sequence[Event]) -> bytes:
        """A JSON list. It may leave out `seq` and `at`, which follow from the entry."""

    def codec(self, first_events: bytes) -> Codec:
        """For the stream whose first entry holds these events."""
