"""Reading answers into structs, also from a server newer than this SDK.

msgspec's own decoder would refuse a new event type, a new house rule or a new word in an enumeration. This reader
follows the same annotations, but checks only the shape: it skips what it does not know and keeps the rest.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from msgspec import DecodeError, Struct, inspect, json

from threerows_client._errors import ThreeRowsError
from threerows_domain.games import GAMES
from threerows_domain.messages import Event, Move
from threerows_domain.table import events
from threerows_domain.table.codec import event_types, filled
from threerows_domain.table.view import Summary, View
from threerows_domain.tournament.events import TOURNAMENT_EVENTS

T = TypeVar("T")
Reader = Callable[[Any], Any]

TOURNAMENT = "(tournament)"
"""In place of a game: the events are a tournament's."""

_SCALARS: dict[type, type | tuple[type, ...]] = {
    inspect.BoolType: bool,
    inspect.IntType: int,
    inspect.FloatType: (int, float),
    inspect.StrType: str,
    inspect.LiteralType: str,
}


class UnknownMove(Move, frozen=True, kw_only=True):
    """A move that this SDK has no class for. It can be sent as it came."""

    fields: dict[str, Any]


def parse(text: bytes | str) -> dict[str, Any]:
    """One JSON object."""
    try:
        return json.decode(text, type=dict[str, Any])
    except (DecodeError, RecursionError, UnicodeError):
        raise ThreeRowsError("bad_response", "The answer is not from a Three Rows server.") from None


def read(kind: type[T], plain: Any, game: str | None = None) -> T:
    """`plain` as a `kind`. `game` says whose events and moves it holds; those of an unknown game stay plain JSON."""
    try:
        return cast(T, _reader(cast(Any, kind), _known(game))(plain))
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ThreeRowsError("bad_response", f"The server's {kind.__name__} cannot be read: {error}") from None


def read_events(frame: dict[str, Any]) -> tuple[Event, ...]:
    """The events of a `welcome` or an `update`, whose view says what kind they are."""
    match frame.get("view"):
        case {"standings": _}:
            return read(tuple[Event, ...], frame.get("events"), TOURNAMENT)
        case {"game": str(game)}:
            return read(tuple[Event, ...], frame.get("events"), game)
    raise ThreeRowsError("bad_response", "The server's frame has no view.")


def _known(game: str | None) -> str | None:
    return game if game in GAMES or game == TOURNAMENT else None


@cache
def _reader(kind: Any, game: str | None) -> Reader:
    return _part(inspect.type_info(kind), game)


def _part(info: inspect.Type, game: str | None) -> Reader:
    match info:
        case inspect.Metadata(type=inner):
            return _part(inner, game)
        case inspect.UnionType(types=types):
            (present,) = (_part(member, game) for member in types if not isinstance(member, inspect.NoneType))
            return lambda plain: None if plain is None else present(plain)
        case inspect.VarTupleType(item_type=item_type) if _is_event(item_type):
            return _events(game)
        case inspect.VarTupleType(item_type=inspect.UnionType(types=types)) if all(map(_is_tagged, types)):
            return _tagged([cast(inspect.StructType, member).cls for member in types], game)
        case inspect.VarTupleType(item_type=item_type):
            item = _part(item_type, game)
            return lambda plain: tuple(map(item, _require(plain, list)))
        case inspect.TupleType(item_types=item_types):
            items = [_part(item_type, game) for item_type in item_types]
            return lambda plain: tuple(item(value) for item, value in zip(items, plain, strict=True))
        case inspect.StructType(cls=cls) if cls is Move:
            return _move(game)
        case inspect.StructType(cls=cls) if cls in (View, Summary):
            return lambda plain: _table(cls, _known(plain["game"]))(plain)
        case inspect.StructType():
            return _struct(info, game)
    expected = _SCALARS.get(type(info), object)
    return lambda plain: _require(plain, expected)


def _is_tagged(info: inspect.Type) -> bool:
    return isinstance(info, inspect.StructType) and info.tag is not None


def _is_event(info: inspect.Type) -> bool:
    if isinstance(info, inspect.UnionType):
        return all(map(_is_event, info.types))
    return isinstance(info, inspect.StructType) and issubclass(getattr(info.cls, "__origin__", info.cls), Event)


def _struct(info: inspect.StructType, game: str | None) -> Reader:
    cls = getattr(info.cls, "__origin__", info.cls)
    fields = [(field.name, _part(field.type, game)) for field in info.fields]
    return lambda plain: cls(**{name: part(plain[name]) for name, part in fields if name in plain})


@cache
def _table(cls: type[Struct], game: str | None) -> Reader:
    """A view or a summary names its own game, which says what its options, play and result are."""
    if game is not None:
        rules = GAMES[game]
        parameters = (rules.options_type, rules.play_type, rules.result_type)
        cls = filled(cls, *(parameters if cls is View else parameters[:1]))
    return _struct(cast(inspect.StructType, inspect.type_info(cls)), game)


def _events(game: str | None) -> Reader:
    of_any_game = [kind for kind in vars(events).values() if isinstance(kind, type) and issubclass(kind, Event)]
    kinds = TOURNAMENT_EVENTS if game == TOURNAMENT else event_types(game) if game else of_any_game
    return _tagged(kinds, game, "type")


def _tagged(kinds: Any, game: str | None, field: str = "kind") -> Reader:
    """A list of several kinds of thing. Those of an unknown kind are left out."""
    readers = _by_tag(kinds, game)
    return lambda plain: tuple(readers[each[field]](each) for each in plain if each[field] in readers)


def _move(game: str | None) -> Reader:
    readers = _by_tag(GAMES[game].moves if game else (), game)
    return lambda plain: readers.get(plain["type"], _unknown_move)(plain)


def _unknown_move(plain: dict[str, Any]) -> UnknownMove:
    return UnknownMove(hand=plain.get("hand"), fields=plain)


def _by_tag(kinds: Any, game: str | None) -> dict[str, Reader]:
    infos = [cast(inspect.StructType, inspect.type_info(kind)) for kind in kinds]
    return {str(info.tag): _struct(info, game) for info in infos if info.tag}


def _require(plain: Any, expected: type | tuple[type, ...]) -> Any:
    if not isinstance(plain, expected):
        raise TypeError(f"unexpected {type(plain).__name__}")
    return plain
