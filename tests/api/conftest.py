"""Two nodes on one store, shared by every test that neither stops them nor needs settings of its own."""

from collections.abc import AsyncIterator, Callable, Iterator

import pytest
from websockets.sync.client import ClientConnection, connect

from tests.api.stored import Stored
from tests.api.wire import Door
from tests.conftest import _servers
from tests.support.servers import Server


@pytest.fixture(scope="session")
def nodes(redis_url: str, tmp_path_factory: pytest.TempPathFactory) -> Iterator[tuple[Server, Server]]:
    # With no grace, a busy machine is never taken for an outage.
    for start in _servers(redis_url, tmp_path_factory):
        yield start(log_level="debug", grace_seconds=0), start(log_level="debug", grace_seconds=0)


@pytest.fixture(scope="session")
def early_sockets(nodes: tuple[Server, Server]) -> Iterator[tuple[ClientConnection, ClientConnection]]:
    """One that has said hello and one that never does. `near` opens them, so their ten seconds pass in other tests."""
    url = f"ws://127.0.0.1:{nodes[0].port}/v1/socket"
    with connect(url, proxy=None, ping_interval=None) as greeted:
        greeted.send('{"type": "hello"}')
        with connect(url, proxy=None, ping_interval=None) as silent:
            yield greeted, silent


@pytest.fixture(scope="session")
def tight_node(redis_url: str, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """Rate limits on, two of them lowered, one table in memory, and two web origins allowed. It has its own store."""
    limits, origins = "unanswered.player=2,open_tournaments.player=1", "https://other.example, https://friend.example/"
    for start in _servers(redis_url, tmp_path_factory):
        yield start(rate_limits=True, limits=limits, cached_tables=1, allowed_origins=origins)


@pytest.fixture(scope="session")
def curt_node(redis_url: str, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """No chat, and idle tables end after 1 s of waiting or 2 s of play. It has its own store."""
    for start in _servers(redis_url, tmp_path_factory):
        yield start(chat=False, idle_waiting_seconds=1, idle_playing_seconds=2, grace_seconds=0)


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
def near(nodes: tuple[Server, Server], door: Callable[..., Door], early_sockets: object) -> Door:
    return door(nodes[0])


@pytest.fixture
def far(nodes: tuple[Server, Server], door: Callable[..., Door]) -> Door:
    return door(nodes[1])


@pytest.fixture
def stored(nodes: tuple[Server, Server], redis_url: str) -> Iterator[Stored]:
    with Stored(redis_url, nodes[0].prefix) as store:
        yield store
