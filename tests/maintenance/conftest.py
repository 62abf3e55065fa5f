import asyncio
from types import SimpleNamespace

import pytest

from tests.maintenance.room import answers, furnish, spawned, store_of


@pytest.fixture(scope="module")
def room(start_module_server, tmp_path_factory):
    """A furnished, running server; what it answers; and a backup taken while it runs."""
    server = start_module_server()
    tokens, tables = asyncio.run(furnish(server.url))
    backup = tmp_path_factory.mktemp("backup") / "room.backup"
    done = spawned("backup", backup, **store_of(server))
    assert done.returncode == 0, done.stderr
    assert f"{len(tables)} tables and 3 players" in done.stdout
    said = answers(server.url, tokens, tables)
    return SimpleNamespace(server=server, tokens=tokens, tables=tables, backup=backup, answers=said)
