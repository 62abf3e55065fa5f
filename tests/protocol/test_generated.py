"""Clients that other people's generators make of the two documents. Slow, since each generator is downloaded."""

import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.protocol.conformance import ASYNCAPI, OPENAPI

SOURCES = Path(__file__).parent / "generated"


@pytest.fixture
def run(tmp_path):
    """Runs a command in a folder that has both documents and the programs, and gives what it printed."""
    shutil.copytree(SOURCES, tmp_path, dirs_exist_ok=True)
    for name, content in {"openapi": OPENAPI, "asyncapi": ASYNCAPI, "package": {"type": "module"}}.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))

    def run(*command):
        if not shutil.which(command[0]):
            pytest.skip(f"This needs {command[0]}")
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    return run


def parts(node):
    if isinstance(node, dict):
        yield node
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from parts(child)


@pytest.mark.parametrize("document", [OPENAPI, ASYNCAPI], ids=["openapi", "asyncapi"])
def test_no_enum_or_object_is_left_unnamed_and_no_field_has_a_default(document):
    for name, schema in document["components"]["schemas"].items():
        for part in parts(list(schema.get("properties", {}).values())):
            assert not part.keys() & {"enum", "properties", "default"}, name


@pytest.mark.slow
def test_openapi_typescript_plays_a_game(run, server):
    run("npm", "install", "--ignore-scripts", "openapi-typescript@7.13.0", "openapi-fetch@0.15", "typescript@5.9.3")
    run("npx", "openapi-typescript", "openapi.json", "--output", "api.d.ts")
    run("npx", "tsc", "--strict", "--module", "nodenext", "--target", "es2022", "--skipLibCheck", "play.ts")
    script = f"import('./play.js').then(({{ play }}) => play('{server.url}')).then(console.log)"
    assert run("node", "--eval", script) == "completed\n"


@pytest.mark.slow
def test_modelina_names_every_class(run):
    run("npm", "install", "--ignore-scripts", "@asyncapi/modelina@5.10.1")
    classes = json.loads(run("node", "models.mjs", "asyncapi.json"))
    assert [name for name in classes if "Anonymous" in name] == []
    assert "private long at;" in classes["PlayerJoined"]


@pytest.mark.slow
def test_openapi_generators_java_client_plays_a_game(run, server, tmp_path):
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", "tool", "openapi-generator-cli==7.26.0")
    jar = "tool/openapi_generator_cli/openapi-generator.jar"
    options = ["--library", "native", "--additional-properties", "openApiNullable=false"]
    run("java", "-jar", jar, "generate", "-g", "java", *options, "-i", "openapi.json", "-o", "client")
    sources = list(tmp_path.glob("client/src/main/**/*.java"))
    # The generator's own jar holds all that the client needs, apart from this annotation.
    for source in sources:
        source.write_text(re.sub(r"@javax\.annotation\.Generated.*", "", source.read_text("utf-8")), "utf-8")
    run("javac", "-encoding", "utf-8", "-proc:none", "-cp", jar, "-d", "classes", "Play.java", *sources)
    reason, whole, created = run("java", "-cp", f"{jar}:classes", "Play", server.url).split()
    assert (reason, whole) == ("completed", "true")
    assert int(created) / 1000 == pytest.approx(time.time(), abs=600)
