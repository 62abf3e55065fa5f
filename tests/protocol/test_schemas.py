import json
import re
from pathlib import Path

import pytest
from jsonschema_rs import Draft202012Validator, meta
from msgspec import to_builtins
from msgspec.json import encode

import threerows_web
from tests.domain.playing import HOUSE_RULES, Sitting, random_sitting
from tests.protocol.conformance import ASYNCAPI, OPENAPI, validator
from threerows_api.typescript import declarations
from threerows_domain.games import GAMES
from threerows_domain.table.events import SeatsClosed
from threerows_domain.table.view import summary, view
from threerows_protocol.specs import options_schema


def plain(struct):
    return json.loads(encode(struct))


@pytest.mark.parametrize("document", [OPENAPI, ASYNCAPI], ids=["openapi", "asyncapi"])
def test_a_document_is_json_whose_schemas_are_valid_and_whose_references_resolve(document):
    for schema in document["components"]["schemas"].values():
        meta.validate(schema)
    references = set(re.findall(r'"#/([^"]+)"', json.dumps(document)))
    assert references
    for reference in references:
        target = document
        for part in reference.split("/"):
            target = target[part]


def test_every_event_and_view_of_random_tables_fits_and_every_kind_of_event_occurs():
    seen = set()
    for seed in range(60):
        sitting = random_sitting(seed)
        own = sitting.table.game.id.title().replace("-", "")
        for event in sitting.log() + sitting.log(0):
            validator(f"{own}Event").validate(event)
            seen.add(event["type"])
        for table in sitting.states:
            validator("View").validate(plain(view(table, 0)))
            validator("Summary").validate(plain(summary(table, None)))
    validator("Event").validate(closed := plain(SeatsClosed(kept=(0, 2))))  # only at a tournament's table
    seen.add(closed["type"])
    schemas = OPENAPI["components"]["schemas"]
    events = [schemas[member["$ref"].rpartition("/")[2]] for member in schemas["Event"]["anyOf"]]
    assert seen == {event["properties"]["type"]["const"] for event in events}


def test_a_view_must_have_every_field_and_its_own_games_play():
    seen = plain(view(Sitting().fill().table, 0))
    assert validator("View").is_valid(seen)
    for field in seen:
        assert not validator("View").is_valid({name: value for name, value in seen.items() if name != field})
    assert not validator("View").is_valid(seen | {"play": plain(Sitting("chinese-poker").fill().table.play)})


@pytest.mark.parametrize("game", GAMES)
def test_an_id_is_required_on_a_command_and_absent_from_a_ready_made_move(game):
    table = Sitting(game).fill().table
    move = plain(view(table, table.to_act[0]).legal[0])
    assert [validator(name).is_valid(move) for name in ("Move", "Command")] == [True, False]
    assert [validator(name).is_valid(move | {"id": "a"}) for name in ("Move", "Command")] == [False, True]


def test_the_servers_own_commands_are_not_offered():
    assert not validator("Command").is_valid({"type": "abandon", "id": "a"})


@pytest.mark.parametrize("game", GAMES)
def test_an_options_schema_is_enough_to_build_a_form(game):
    schema = options_schema(game)
    assert "$ref" not in json.dumps(schema)
    assert all(option["title"] and option["description"] for option in schema["properties"].values())
    defaults = {name: option["default"] for name, option in schema["properties"].items()}
    assert defaults == to_builtins(GAMES[game].options_type())
    for name, values in HOUSE_RULES[game].items():
        assert schema["properties"][name].get("enum", values) == values
        assert all(Draft202012Validator(schema).is_valid({name: value}) for value in values)
    assert not Draft202012Validator(schema).is_valid({"jokers": True})


def test_the_committed_typescript_types_are_current():
    committed = Path(threerows_web.__file__).parent / "static/sdk/types.d.ts"
    assert committed.read_text("utf-8") == declarations(), "Run the command in threerows_api/typescript.py"
