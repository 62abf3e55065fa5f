"""The schemas of both documents: msgspec's, adapted to the wire and named for code generators.

msgspec describes what its decoder accepts. The wire differs in three ways: a view or an event has one shape for each
game, an answer holds even the fields that have defaults, and only a command that is sent has an `id`.
"""

import json
from collections.abc import Iterable
from inspect import cleandoc
from typing import Any, NamedTuple, NewType, get_args, get_origin

from msgspec import NODEFAULT, UNSET, structs, to_builtins
from msgspec.json import schema as msgspec_schema
from msgspec.json import schema_components

from threerows_domain.analysis import BareMove
from threerows_domain.cards import Card
from threerows_domain.game import Game
from threerows_domain.games import GAMES, MOVES, game_named
from threerows_domain.messages import Command, Event, Move
from threerows_domain.table.codec import event_types, filled
from threerows_domain.table.view import Summary, View
from threerows_protocol import bodies, frames
from threerows_protocol.commands import COMMANDS
from threerows_protocol.specs.annotations import alias_of, is_literal, named_parts, struct_class, union_members
from threerows_protocol.study import MAX_MOVES, AnalyseRequest

Schema = dict[str, Any]

ScoreRequest = NewType("ScoreRequest", dict[str, Any])
"""Any game's position, with `game` and `options` beside its own fields."""
GameResult = NewType("GameResult", object)
"""Any game's result."""

_PREFIX = "#/components/schemas/"
_NULL = {"type": "null"}
_CARD = msgspec_schema(Card)
_ENUM_NAMES = {"Level": "BotLevel", "Queue": "MatchQueue"}
"""Under their own names these would clash with Java's library, and the generated code would not compile."""
_INT64_FIELDS = {"at", "created", "deadline", "ended", "expires", "now", "since", "starts", "until", "head", "seq"}
"""Times, and positions in a log. Any other time must say `format: int64` in its `Meta`."""


class _Use(NamedTuple):
    """Where a type appears: in which game's messages, if in one's alone, and whether a client sends it."""

    game: Game | None
    sent: bool
    bare: bool = False
    """A move that belongs to no table: it has neither `id` nor `hand`."""


class Schemas:
    """Hands out references, and collects in `named` the schemas that they refer to."""

    def __init__(self) -> None:
        self.named: dict[str, Schema] = {}
        self._references: dict[tuple[Any, _Use], Schema] = {}

    def answer(self, kind: Any) -> Schema:
        """What the server writes."""
        if kind is GameResult:
            return self.result()
        return self._schema(kind, _Use(None, sent=False), "")

    def result(self) -> Schema:
        results = (self.answer(game.result_type) for game in GAMES.values())
        return self.union("Result", results, "A hand's `points` by seat, and all that a showdown shows.")

    def request(self, kind: Any) -> Schema:
        """What a client sends. One that names a `game` has a shape for each."""
        if kind is Command:
            return self.union("Command", map(self.request, COMMANDS), "What a player asks of a table.")
        if kind is ScoreRequest:
            return self.score_request()
        if "game" in getattr(kind, "__struct_fields__", ()):
            return self.union(kind.__name__, (self._struct(kind, _Use(game, sent=True)) for game in GAMES.values()))
        return self._schema(kind, _Use(None, sent=True), "")

    def parameter(self, kind: Any, name: str) -> Schema:
        """A query parameter, which is left out rather than `null`."""
        schema = _without_null(self._schema(kind, _Use(None, sent=True), name.title(), name))
        if schema.get("enum") == list(GAMES):
            return self._name("GameId", {"type": schema.pop("type"), "enum": schema.pop("enum")}) | schema
        return schema

    def union(self, name: str, members: Iterable[Schema], description: str = "") -> Schema:
        references = list({member["$ref"]: member for member in members}.values())
        schema: Schema = {"anyOf": references}
        for field in ("type", "game", "kind"):
            tags = [self.resolve(member).get("properties", {}).get(field, {}).get("const") for member in references]
            if None not in tags and len(set(tags)) == len(tags):
                mapping = {tag: member["$ref"] for tag, member in zip(tags, references, strict=True)}
                schema = {"oneOf": references, "discriminator": {"propertyName": field, "mapping": mapping}}
        return self._name(name, ({"description": description} if description else {}) | schema)

    def resolve(self, reference: Schema) -> Schema:
        return self.named[reference["$ref"].removeprefix(_PREFIX)]

    def _name(self, name: str, schema: Schema) -> Schema:
        if not name:
            raise TypeError("A union that is a whole body needs an alias, as in `SomeCommand = This | That`")
        if self.named.setdefault(name, schema) != schema:
            raise TypeError(f"Two schemas are called {name}: rename one of the classes or aliases")
        return {"$ref": _PREFIX + name}

    def _schema(self, kind: Any, use: _Use, name: str, field: str = "") -> Schema:
        """msgspec's schema, with our references for its own. `name` is for an enum or a union that has no alias."""
        if kind == BareMove:
            return self._bare_moves(MOVES, "BareMove")
        members = [member for member in union_members(kind) if struct_class(member)]
        if len(members) > 1:
            union = self.union(alias_of(kind) or name, (self._struct(member, use) for member in members))
            return {"anyOf": [union, _NULL]} if type(None) in get_args(kind) else union
        if struct_class(kind):
            return self._struct(kind, use)
        if get_origin(kind) is tuple and _is_alias_or_list_of_one(item := get_args(kind)[0]):
            return {"type": "array", "items": self._schema(item, use, name)}
        parts = list(named_parts(kind))
        (whole, *theirs), _ = schema_components([kind, *parts])
        ours = [self._enum(part, name) if is_literal(part) else self._struct(part, use) for part in parts]
        adapted: Schema = self._adapt(whole, list(zip(theirs, ours, strict=True)), field)
        return adapted

    def _adapt(self, node: Any, replacements: list[tuple[Schema, Schema]], field: str) -> Any:
        if isinstance(node, list):
            return [self._adapt(item, replacements, field) for item in node]
        if not isinstance(node, dict):
            return node
        if node == _CARD:
            return self._name("Card", _CARD)
        for theirs, ours in replacements:
            if theirs.items() <= node.items():
                return ours | {keyword: value for keyword, value in node.items() if keyword not in theirs}
        schema = {keyword: self._adapt(value, replacements, field) for keyword, value in node.items()}
        if (items := schema.get("prefixItems")) and items.count(items[0]) == len(items):
            # Few generators know `prefixItems`, and AsyncAPI does not.
            schema["items"] = schema.pop("prefixItems")[0]
        if "pattern" in schema:
            # The guard against a final newline is for Python's `$`. JSON Schema's has no need of it.
            schema["pattern"] = schema["pattern"].removesuffix(r"(?!\n)")
        if schema.get("type") == "integer" and (field in _INT64_FIELDS or schema.get("maximum", 0) >= 2**31):
            schema["format"] = "int64"
        return schema

    def _enum(self, literal: Any, name: str) -> Schema:
        name = alias_of(literal) or name
        return self._name(_ENUM_NAMES.get(name, name), _enum(literal))

    def _struct(self, kind: Any, use: _Use) -> Schema:
        if (kind, use) not in self._references:
            of_each_game = kind in (Event, Move, View, Summary)
            self._references[kind, use] = self._family(kind, use.game) if of_each_game else self._object(kind, use)
        return self._references[kind, use]

    def _family(self, base: type, game: Game | None) -> Schema:
        """One game's events, moves, view or summary; without a game, any game's."""
        if game is None:
            # Flat, since OpenAPI Generator would give a union of unions the discriminator of one of them.
            of_games = [self._family(base, each) for each in GAMES.values()]
            members = (member for each in of_games for member in self.resolve(each).get("oneOf", [each]))
            return self.union(base.__name__, members, _summary(base))
        use = _Use(game, sent=False)
        if base is View:
            return self._struct(filled(View, game.options_type, game.play_type, game.result_type), use)
        if base is Summary:
            return self._struct(filled(Summary, game.options_type), use)
        kinds = event_types(game.id) if base is Event else game.moves
        return self.union(_prefix(game) + base.__name__, (self._struct(kind, use) for kind in kinds))

    def _bare_moves(self, kinds: Iterable[type], name: str) -> Schema:
        return self.union(name, (self._struct(kind, _Use(None, sent=False, bare=True)) for kind in kinds))

    def _object(self, kind: Any, use: _Use) -> Schema:
        cls: Any = struct_class(kind)
        config = cls.__struct_config__
        properties = {config.tag_field: _constant(config.tag)} if config.tag else {}
        required = list(properties)
        for field in structs.fields(kind):
            is_id = issubclass(cls, Command) and field.name == "id"
            if (is_id and not use.sent) or (use.bare and field.name == "hand"):
                continue
            schema = self._field(cls, field, use)
            is_address = issubclass(cls, Command) and field.name == "table"
            always = field.required or is_id or is_address or not (use.sent or config.omit_defaults)
            if issubclass(cls, Move) and field.name == "hand" and not use.sent:
                schema, always = _without_null(schema), True
            if always:
                required.append(field.encode_name)
            properties[field.encode_name] = schema if always else _optional(schema, field, use)
        schema = {"description": _summary(cls), "type": "object", "properties": properties, "required": required}
        # Answers stay open, since a later server may add to them.
        if use.sent and config.forbid_unknown_fields:
            schema["additionalProperties"] = False
        return self._name(_struct_name(cls, use), schema)

    def _field(self, cls: type, field: structs.FieldInfo, use: _Use) -> Schema:
        if use.game and field.name == "game":
            return _constant(use.game.id)
        if use.game and use.sent and field.name == "options":
            return self._options(use.game)
        if use.game and cls is AnalyseRequest and field.name == "play":
            return self.answer(use.game.play_type)
        if use.game and cls is AnalyseRequest and field.name == "moves":
            move = self._bare_moves(use.game.moves, f"{_prefix(use.game)}BareMove")
            return {"anyOf": [{"type": "array", "items": move, "maxItems": MAX_MOVES}, _NULL]}
        if use.game and issubclass(cls, bodies.Request) and field.name == "seats":
            # Every game's sizes are a range. An enum of numbers would become a class of its own in generated code.
            return {
                "anyOf": [{"type": "integer", "minimum": min(use.game.seats), "maximum": max(use.game.seats)}, _NULL]
            }
        return self._schema(field.type, use, cls.__name__ + field.name.title().replace("_", ""), field.name)

    def _options(self, game: Game) -> Schema:
        return {"anyOf": [self.request(game.options_type), _NULL]}

    def score_request(self) -> Schema:
        positions = [self.request(game.position_type) for game in GAMES.values()]
        self.union("Position", positions, "A finished hand.")
        requests = []
        for game, reference in zip(GAMES.values(), positions, strict=True):
            position = self.resolve(reference)
            properties = {"game": _constant(game.id), "options": self._options(game), **position["properties"]}
            request = position | {"properties": properties, "required": ["game", *position["required"]]}
            requests.append(self._name(f"{_prefix(game)}ScoreRequest", request))
        return self.union("ScoreRequest", requests)


def options_schema(game: Game | str) -> Schema:
    """A game's options as one flat schema, from which a client can build a form."""
    options = (game_named(game) if isinstance(game, str) else game).options_type
    schema: Schema = schema_components([options])[1][options.__name__]
    del schema["title"]
    for field in structs.fields(options):
        for literal in filter(is_literal, named_parts(field.type)):
            schema["properties"][field.encode_name] |= _enum(literal)
    return schema


def _optional(schema: Schema, field: structs.FieldInfo, use: _Use) -> Schema:
    if not use.sent:
        return schema if field.default is UNSET else _without_null(schema)
    if field.default in (None, NODEFAULT):
        return schema
    # In words, because openapi-typescript makes a field with a `default` required.
    default = f"Default: `{json.dumps(to_builtins(field.default))}`."
    return schema | {"description": f"{schema.get('description', '')} {default}".lstrip()}


def _struct_name(cls: type, use: _Use) -> str:
    name = "ErrorFrame" if cls is frames.Error else cls.__name__
    is_generic = bool(getattr(cls, "__parameters__", ()))
    if use.game and (is_generic or issubclass(cls, bodies.Request)):
        return _prefix(use.game) + name
    if use.bare:
        return f"Bare{name}"
    if use.sent and not _is_only_sent(cls):
        return f"{name}Input"
    return f"{name}Move" if issubclass(cls, Move) and not use.sent else name


def _is_only_sent(cls: Any) -> bool:
    """Requests, positions, and what has a `type`: commands and frames."""
    positions = tuple(game.position_type for game in GAMES.values())
    return bool(cls.__struct_config__.tag) or issubclass(cls, (bodies.Request, *positions))


def _prefix(game: Game) -> str:
    return game.id.title().replace("-", "")


def _summary(cls: type) -> str:
    return cleandoc(cls.__doc__ or "")


def _enum(literal: Any) -> Schema:
    """msgspec sorts the words, but their order has meaning: easy, medium, strong."""
    values = get_args(literal)
    return msgspec_schema(type(values[0])) | {"enum": list(values)}


def _constant(value: object) -> Schema:
    return {"type": "string", "const": value}


def _without_null(schema: Schema) -> Schema:
    if _NULL not in schema.get("anyOf", ()):
        return schema
    return {keyword: value for keyword, value in schema.items() if keyword != "anyOf"} | dict(schema["anyOf"][0])


def _is_alias_or_list_of_one(kind: Any) -> bool:
    item = get_args(kind)[0] if get_origin(kind) is tuple else kind
    return bool(union_members(item) and alias_of(item))
