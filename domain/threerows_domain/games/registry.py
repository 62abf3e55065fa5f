"""What registering a game means: one entry that holds its rules and says where its other parts are."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from msgspec import inspect

from threerows_domain.game import Game
from threerows_domain.table import commands, events

Part = Literal["stand_in", "bots", "analysis", "presenter", "encoding", "values", "luck"]


class Registration(NamedTuple):
    """A game's rules, and its other parts as `module:name`.

    They are named rather than imported because they live in the layers above, and most processes need few of them.
    """

    rules: Game
    stand_in: str | None = None
    bots: str | None = None
    analysis: str | None = None
    presenter: str | None = None
    earlier: tuple[Game, ...] = ()
    """Past versions of the rules, kept for the logs that were played under them."""
    encoding: str | None = None
    """Its views and moves as numbers, for the PettingZoo environment."""
    values: str | None = None
    """What each move of a position is worth."""
    luck: str | None = None
    """What a draw was worth, which a duel takes out of its result."""
    mistake: float = 1.0
    """The expected points that a move must give up, for each opponent, to be graded a mistake."""


def require_no_collisions(games: Iterable[Game]) -> None:
    """Games share one wire and one set of schemas, so a name may repeat only where they share the type itself."""
    owners: dict[str, type] = {}
    for game in games:
        for name, kind in _names(game):
            if owners.setdefault(name, kind) is not kind:
                raise TypeError(f"{game.name} cannot have the {name}: {owners[name].__module__} has it.")


def _names(game: Game) -> Iterator[tuple[str, type]]:
    for command in (*commands.PLAYER_COMMANDS, *game.moves):
        yield f"command {command.__struct_config__.tag}", command
    for event in (*events.TABLE_EVENTS, *game.events):
        # An event is only ever read as part of one game's log.
        yield f"event {event.__struct_config__.tag} in {game.id}", event
    shared = (*commands.PLAYER_COMMANDS, *events.TABLE_EVENTS)
    own = (*game.moves, *game.events, game.options_type, game.play_type, game.result_type, game.position_type)
    for shape in inspect.multi_type_info((*shared, *own)):
        for struct in _structs_in(shape):
            yield f"schema {struct.__name__}", struct


def _structs_in(shape: inspect.Type) -> Iterator[type]:
    inner: Iterable[inspect.Type] = ()
    match shape:
        case inspect.StructType():
            yield shape.cls
            inner = (field.type for field in shape.fields)
        case inspect.Metadata(type=only) | inspect.CollectionType(item_type=only):
            inner = (only,)
        case inspect.UnionType(types=several) | inspect.TupleType(item_types=several):
            inner = several
    for each in inner:
        yield from _structs_in(each)
