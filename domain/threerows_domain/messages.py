"""The bases of all commands and events, and who sends a command. Commands order; events report."""

from typing import Annotated, Any

from msgspec import Meta, Struct
from typing_extensions import TypeVar

Seat = int
BoundedSeat = Annotated[int, Meta(ge=0, le=63)]
CommandId = Annotated[str, Meta(min_length=1, max_length=64)]

# What a game fills in. The table carries these without looking inside.
Options = TypeVar("Options", default=Any)
Play = TypeVar("Play", default=Any)
Result = TypeVar("Result", default=Any)


class Skill(Struct, frozen=True, gc=False):
    """A rating, and how far off it may be."""

    rating: int
    deviation: int


class Actor(Struct, frozen=True, gc=False):
    """Who sends a command. `skill` matters only when joining a rated table."""

    id: str
    name: str = ""
    skill: Skill | None = None
    program: bool = False
    company: tuple[str, ...] | None = None
    """When joining: if given, the only people beside whom they may sit down."""


SERVER = Actor("")


class Command(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """What a player asks for. `id` is required on the wire, and absent from the ready-made moves in a view."""

    id: CommandId = ""


class Move(Command, frozen=True, kw_only=True):
    """A command that a game decides. Naming the `hand` keeps a late one from landing on a later hand."""

    hand: Annotated[int, Meta(ge=1, le=2**31)] | None = None


class Event(Struct, frozen=True, kw_only=True, gc=False):
    """A fact. The table stamps `seq` and `at` as it records it."""

    seq: int = 0
    at: int = 0


class Moved(Event, frozen=True, kw_only=True):
    """The event that reports a move. `auto` says that the server made it for the seat."""

    seat: Seat
    auto: bool = False


def tag_of(message: Command | Event) -> str:
    """The `type` that a message has on the wire."""
    return str(message.__struct_config__.tag)
