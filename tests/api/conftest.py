"""Two nodes on one store, shared by every test that neither stops them nor needs settings of its own."""

from collections.abc import AsyncIterator, Callable, Iterator

import pytest

from tests.api.stored import Stored
from tests.api.wire import Door
from tests.conftest import _servers
from tests.support.servers import Server


@pytest.fixture(scope="session")
def nodes(redis_url: str, tmp_path_factory: pytest.TempPathFactory) -> Iterator[tuple[Server, Server]]:
    # With no grace, a busy machine is never taken for an outage.
    for start in _servers(redis_url, tmp_path_factory):
        yield start(log_level="debug", grace_seconds=0), start(log_level="debug", grace_seconds=0)


@pytest.fixture
async def door() -> AsyncIterator[Callable[..., Door]]:
    """`door(server, **headers)`: a way in to a server, closed with its sockets when the test ends."""
    doors: list[Door] = []

    def open_door(server: Server, **headers: str) -> Door:
        doors.append(Door(server.url, {name.replace("_", "-"): value for name, value in headers.items()}))
        return doors[-1]

    yield open_door
    for opened in doors:
        await opened.close()


@pytest.fixture
def near(nodes: tuple[Server, Server], door: Callable[..., Door]) -> Door:
    return door(nodes[0])


@pytest.fixture
def far(nodes: tuple[Server, Server], door: Callable[..., Door]) -> Door:
    return door(nodes[1])


@pytest.fixture
def stored(nodes: tuple[Server, Server], redis_url: str) -> Iterator[Stored]:
    with Stored(redis_url, nodes[0].prefix) as store:
        yield store
