"""Generated and damaged requests. The fixtures fail a test whose server logs a traceback."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings, strategies
from schemathesis import GenerationMode
from schemathesis.checks import CHECKS, load_all_checks

from tests.fuzz.mutations import damaged
from tests.protocol.conformance import OPENAPI, check_answer

CHECK_NAMES = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
OPERATIONS = {
    f"{method.upper()} {path}": operation
    for path, methods in OPENAPI["paths"].items()
    for method, operation in methods.items()
}

ANY_BYTES = "POST /v1/verify"
WITH_INPUT = [route for route, operation in OPERATIONS.items() if operation["parameters"] or "requestBody" in operation]


@pytest.fixture
def room(server):
    """A player's HTTP client, their id, and their tables of both games: waiting, playing and ended."""
    with httpx.Client(base_url=server.url, timeout=60) as http:
        player, other = (http.post("/v1/players", json={"name": "Fuzz"}).json() for _ in range(2))
        http.headers["Authorization"] = f"Bearer {player['token']}"
        steps = [(player, "join"), (other, "join"), (other, "resign")]
        tables = []
        for game in ("east-west", "chinese-poker"):
            for length in (0, 2, 3):
                tables.append(http.post("/v1/tables", json={"game": game, "seats": 2}).json()["table"])
                for who, kind in steps[:length]:
                    headers = {"Authorization": f"Bearer {who['token']}"}
                    command = {"type": kind, "id": kind}
                    http.post(f"/v1/tables/{tables[-1]}/commands", json=command, headers=headers).raise_for_status()
        yield http, player["id"], tables


@pytest.mark.parametrize("examples", [4, pytest.param(200, marks=[pytest.mark.slow, pytest.mark.timeout(1800)])])
def test_schemathesis_finds_no_undocumented_answer(server, room, examples):
    http, player, tables = room
    load_all_checks()
    checks = CHECKS.get_by_names(CHECK_NAMES)
    schema = schemathesis.openapi.from_dict(OPENAPI)
    schema.validate()
    statuses = Counter()

    @settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(choices=strategies.data())
    def try_cases(cases, ids, choices):
        case = choices.draw(cases)
        # A generated id would never get past `not_found`.
        if case.path_parameters and (real := choices.draw(strategies.sampled_from([*ids, None]))):
            case.path_parameters["id"] = real
        if case.path == "/v1/feed" and case.query:
            case.query.pop("wait", None)  # which would hold the answer
        headers = {"Authorization": http.headers["Authorization"]}
        statuses[case.call_and_validate(base_url=server.url, headers=headers, checks=checks).status_code] += 1

    for route in WITH_INPUT:
        method, path = route.split()
        # Any text is a well-formed id, so a route that takes nothing else has no ill-formed request.
        only_id = [each["in"] for each in OPERATIONS[route]["parameters"]] == ["path"] and method == "GET"
        for mode in [GenerationMode.POSITIVE] if only_id or route == ANY_BYTES else GenerationMode:
            try_cases(schema[path][method].as_strategy(mode), [player] * 3 if "/players/" in path else tables)
    print(statuses)
    assert {200, 201, 400} <= set(statuses)


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_schemathesis_in_all_its_phases(server, room, tmp_path):
    http, _, _ = room
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json", "--seed", "1"]
    command += ["--checks", ",".join([*CHECK_NAMES, "unsupported_method"]), "--max-examples", "50"]
    command += ["--header", f"Authorization: {http.headers['Authorization']}"]
    command += ["--exclude-path", "/v1/me/token", "--exclude-path", "/v1/feed"]
    run = subprocess.run([*command, "--suppress-health-check", "all"], cwd=tmp_path, capture_output=True, text=True)
    print(run.stdout[-3000:])
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.parametrize("rounds", [40, pytest.param(2000, marks=[pytest.mark.slow, pytest.mark.timeout(1800)])])
def test_damaged_bodies_get_documented_answers(room, rounds):
    http, _, tables = room
    random, statuses = Random(rounds), Counter()
    log = http.get(f"/v1/tables/{tables[-1]}/events").json()["events"]
    for route, operation in OPERATIONS.items():
        method, path = route.split()
        if "requestBody" not in operation:
            continue
        example = log[0] if route == ANY_BYTES else operation["requestBody"]["content"]["application/json"]["example"]
        for _ in range(rounds):
            body = damaged(random, example)
            response = http.request(method, path.format(id=random.choice(tables)), content=body)
            assert response.status_code < 500, (route, body[:500])
            check_answer(route, response)
            statuses[response.status_code] += 1
    print(json.dumps(statuses))
    assert {201, 400} <= set(statuses)
