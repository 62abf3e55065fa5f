"""JSON Schema from the structs.

msgspec's own generator describes what its decoder accepts. The wire differs in three ways: a view or an event has one
shape for each game, an answer holds even the fields that have defaults, and only a command that is sent has an `id`.
"""

from collections.abc import Iterable
from inspect import cleandoc
from typing import Any, get_args, get_type_hints

from msgspec import NODEFAULT, inspect

from threerows_domain.game import Game
from threerows_domain.games import GAMES, game_named
from threerows_domain.messages import Command, Event, Move
from threerows_domain.table.codec import event_types, filled
from threerows_domain.table.view import Summary, View
from threerows_protocol import bodies, frames
from threerows_protocol.commands import COMMANDS

Schema = dict[str, Any]

_PREFIX = "#/components/schemas/"
_POSITIONS = tuple(game.position_type for game in GAMES.values())
_ONLY_SENT: tuple[type, ...] = (bodies.Request, Command, frames.Hello, frames.Ping, *_POSITIONS)


class Schemas:
    """Hands out references, and collects in `named` the schemas that they refer to."""

    def __init__(self) -> None:
        self.named: dict[str, Schema] = {}

    def answer(self, kind: Any) -> Schema:
        """What the server writes."""
        return self._schema(inspect.type_info(kind), None, sent=False)

    def request(self, kind: Any) -> Schema:
        """What a client sends. One that names a `game` has a shape for each."""
        if kind is Command:
            return self.union("Command", map(self.request, COMMANDS), "What a player asks of a table.")
        info = inspect.type_info(kind)
        if "game" in getattr(kind, "__struct_fields__", ()):
            return self.union(kind.__name__, (self._schema(info, game, sent=True) for game in GAMES.values()))
        return self._schema(info, None, sent=True)

    def result(self) -> Schema:
        results = (self.answer(game.result_type) for game in GAMES.values())
        return self.union("Result", results, "A hand's `points` by seat, and all that a showdown shows.")

    def score_request(self) -> Schema:
        """A position, with its game and options beside its own fields."""
        positions = [self.request(game.position_type) for game in GAMES.values()]
        self.union("Position", positions, "A finished hand.")
        requests = []
        for game, reference in zip(GAMES.values(), positions, strict=True):
            position = self.resolve(reference)
            properties = {"game": _constant(game.id), "options": self._options(game), **position["properties"]}
            request = position | {"properties": properties, "required": ["game", *position["required"]]}
            requests.append(self._name(f"{_prefix(game)}ScoreRequest", request))
        return self.union("ScoreRequest", requests)

    def union(self, name: str, members: Iterable[Schema], description: str = "") -> Schema:
        references = list(members)
        schema: Schema = {"anyOf": references}
        for field in ("type", "game"):
            tags = [self.resolve(member).get("properties", {}).get(field, {}).get("const") for member in references]
            if None not in tags and len(set(tags)) == len(tags):
                mapping = {tag: member["$ref"] for tag, member in zip(tags, references, strict=True)}
                schema = {"oneOf": references, "discriminator": {"propertyName": field, "mapping": mapping}}
        return self._name(name, ({"description": description} if description else {}) | schema)

    def resolve(self, reference: Schema) -> Schema:
        return self.named[reference["$ref"].removeprefix(_PREFIX)]

    def _name(self, name: str, schema: Schema) -> Schema:
        if self.named.setdefault(name, schema) != schema:
            raise TypeError(f"Two schemas are called {name}")
        return {"$ref": _PREFIX + name}

    def _schema(self, info: inspect.Type, game: Game | None, *, sent: bool) -> Schema:
        match info:
            case inspect.Metadata(type=inner, extra_json_schema=extra):
                return (extra or {}) | self._schema(inner, game, sent=sent)
            case inspect.UnionType(types=types):
                return {"anyOf": [self._schema(member, game, sent=sent) for member in types]}
            case inspect.VarTupleType(item_type=item, min_length=least, max_length=most):
                return _given(type="array", items=self._schema(item, game, sent=sent), minItems=least, maxItems=most)
            case inspect.TupleType(item_types=(item, *others)) if all(other == item for other in others):
                size = 1 + len(others)
                return _given(type="array", items=self._schema(item, game, sent=sent), minItems=size, maxItems=size)
            case inspect.StructType(cls=cls) if cls in (Event, Move, View, Summary):
                return self._family(cls, game)
            case inspect.StructType():
                return self._struct(info, game, sent=sent)
        return _scalar(info)

    def _family(self, base: type, game: Game | None) -> Schema:
        """One game's events, moves, view or summary; without a game, any game's."""
        if game is None:
            return self.union(base.__name__, (self._family(base, each) for each in GAMES.values()), _summary(base))
        if base is View:
            return self._of_game(filled(View, game.options_type, game.play_type, game.result_type), game)
        if base is Summary:
            return self._of_game(filled(Summary, game.options_type), game)
        kinds = event_types(game.id) if base is Event else game.moves
        return self.union(_prefix(game) + base.__name__, (self._of_game(kind, game) for kind in kinds))

    def _of_game(self, kind: Any, game: Game) -> Schema:
        return self._schema(inspect.type_info(kind), game, sent=False)

    def _struct(self, info: inspect.StructType, game: Game | None, *, sent: bool) -> Schema:
        cls = getattr(info.cls, "__origin__", info.cls)
        properties = {"type": _constant(info.tag)} if info.tag else {}
        required = list(properties)
        for field in info.fields:
            schema = self._schema(field.type, game, sent=sent)
            if "enum" in schema:
                # msgspec sorts the words, but their order has meaning: easy, medium, strong.
                schema["enum"] = list(get_args(get_type_hints(cls)[field.name]))
            optional = not field.required and (sent or cls.__struct_config__.omit_defaults)
            if issubclass(cls, Command) and field.name == "id":
                if not sent:
                    continue
                optional = False
            elif issubclass(cls, Move) and field.name == "hand" and not sent:
                schema, optional = _without_null(schema), False
            elif game and field.name == "game":
                schema = _constant(game.id)
            elif game and sent and field.name == "options":
                schema = self._options(game)
            elif game and issubclass(cls, bodies.Request) and field.name == "seats":
                schema = {"anyOf": [{"type": "integer", "enum": list(game.seats)}, {"type": "null"}]}
            elif optional and not sent:
                schema = _without_null(schema)
            elif optional and field.default not in (None, NODEFAULT):
                schema = schema | {"default": list(field.default) if field.default == () else field.default}
            properties[field.name] = schema
            if not optional:
                required.append(field.name)
        # Answers stay open, since a later server may add to them.
        closed = False if sent and info.forbid_unknown_fields else None
        schema = _given(
            description=_summary(cls),
            type="object",
            properties=properties,
            required=required,
            additionalProperties=closed,
        )
        return self._name(_struct_name(cls, game, sent=sent), schema)

    def _options(self, game: Game) -> Schema:
        return {"anyOf": [self.request(game.options_type), {"type": "null"}]}


def options_schema(game: Game | str) -> Schema:
    """A game's options as one flat schema, from which a client can build a form."""
    schemas = Schemas()
    rules = game_named(game) if isinstance(game, str) else game
    return schemas.resolve(schemas.request(rules.options_type))


def _struct_name(cls: type, game: Game | None, *, sent: bool) -> str:
    name = "ErrorFrame" if cls is frames.Error else cls.__name__
    if game and (hasattr(cls, "__parameters__") or issubclass(cls, bodies.Request)):
        return _prefix(game) + name
    if sent and not issubclass(cls, _ONLY_SENT):
        return f"{name}Input"
    return f"{name}Move" if issubclass(cls, Move) and not sent else name


def _prefix(game: Game) -> str:
    return game.id.title().replace("-", "")


def _summary(cls: type) -> str:
    return cleandoc(cls.__doc__ or "")


def _scalar(info: inspect.Type) -> Schema:
    match info:
        case inspect.NoneType():
            return {"type": "null"}
        case inspect.BoolType():
            return {"type": "boolean"}
        case inspect.IntType(ge=least, le=most):
            return _given(type="integer", minimum=least, maximum=most)
        case inspect.FloatType():
            return {"type": "number"}
        case inspect.StrType(min_length=least, max_length=most, pattern=pattern):
            # The guard against a final newline is for Python's `$`. JSON Schema's has no need of it.
            return _given(type="string", minLength=least, maxLength=most, pattern=pattern and pattern.split("(?!")[0])
        case inspect.LiteralType(values=values):
            return {"type": "string", "enum": list(values)}
        case inspect.DictType():
            return {"type": "object"}
    raise TypeError(f"No schema for {info}")


def _constant(value: object) -> Schema:
    return {"type": "string", "const": value}


def _without_null(schema: Schema) -> Schema:
    return dict(schema["anyOf"][0]) if {"type": "null"} in schema.get("anyOf", ()) else schema


def _given(**keywords: Any) -> Schema:
    return {keyword: value for keyword, value in keywords.items() if value is not None}
