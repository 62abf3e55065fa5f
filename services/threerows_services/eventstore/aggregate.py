"""What the event store needs to know of one kind of stream: its rules, its encoding and its indexes. All pure."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from msgspec import Struct
from msgspec.json import Decoder

from threerows_domain.messages import Actor, Command, Event
from threerows_services.redis.connections import Call


class StreamState(Protocol):
    """A stream's events, folded."""

    @property
    def id(self) -> str: ...

    @property
    def status(self) -> str: ...

    @property
    def ended_at(self) -> int | None:
        """Once it has ended, the stream enters the journal."""

    @property
    def seq(self) -> int:
        """That of the last event folded in."""


State = TypeVar("State", bound=StreamState)


Scrub = Callable[[Any], Any]
"""Gives an event or a state without the names that have been withdrawn since it was stored."""


def unchanged(value: Any) -> Any:
    return value


def no_summary(summary: Any, state: Any, events: Sequence[Event]) -> Any:
    return summary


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
    return Codec(Decoder(list[event_type]), Decoder(Checkpoint[state_type]))


class Decider(NamedTuple, Generic[State]):
    """The rules. The state before the first event is `None`."""

    decide: Callable[[State, Actor, Command, int, Any], tuple[Sequence[Event], State]]
    """The events that a command causes at a time, at least one, and the state after them. Raises `Refusal`."""
    evolve: Callable[[State | None, Event], State]
    context: Callable[[State, str], Any]
    """`decide`'s last argument, made from the stream's secret, which a command's `secret` replaces. A table's shoe."""


class Encoding(NamedTuple, Generic[State]):
    """How events are stored."""

    write_events: Callable[[Sequence[Event]], bytes]
    """A JSON list. It may leave out `seq` and `at`, which follow from the entry."""
    codec: Callable[[bytes], Codec]
    """For the stream whose first entry holds these events."""
    implied_sender: Callable[[State, Event], str | None]
    """The player who must have sent the command behind an entry's first event, who then need not be stored."""


class Aggregate(NamedTuple, Generic[State]):
    """One kind of stream. `kind` names it in keys and in messages."""

    kind: str
    decider: Decider[State]
    encoding: Encoding[State]
    index_writes: Callable[[State | None, State], list[Call]]
    """From one state to the next: writes to the stream's partition, which are applied atomically with the append."""
    summarise: Callable[[Any, State, Sequence[Event]], Any] = no_summary
    """For read models, what the last state does not keep: folds an entry's events, and the state after them, into a
    summary that starts as `()`."""
