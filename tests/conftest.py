"""A real Redis and real servers for every test. A test fails if a server that it used logged a traceback."""

import os
import secrets
from collections.abc import Callable, Iterator

import pytest

from tests.support.servers import Server
from tests.support.shared_redis import shared_redis

_running: list[Server] = []


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "allow_tracebacks: the test expects a server to log a traceback")
    config.addinivalue_line("markers", "may_skip: the test needs a Docker engine, which CI does not have")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Iterator[None]:
    try:
        result = yield
    finally:
        tracebacks = [traceback for server in _running for traceback in server.new_tracebacks()]
        if tracebacks:
            item.add_report_section("call", "server traceback", tracebacks[0])
    if tracebacks and not item.get_closest_marker("allow_tracebacks"):
        pytest.fail(f"A server logged {len(tracebacks)} traceback(s). The first:\n{tracebacks[0]}", pytrace=False)
    return result


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Iterator[None]:
    report = yield
    return report if item.get_closest_marker("may_skip") else _forbid_skip(report)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report() -> Iterator[None]:
    return _forbid_skip((yield))


def _forbid_skip(report: pytest.TestReport | pytest.CollectReport) -> pytest.TestReport | pytest.CollectReport:
    """CI installs every optional program, so a skip there is a check that quietly stopped running."""
    if report.skipped and os.environ.get("THREEROWS_TEST_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"THREEROWS_TEST_NO_SKIPS is set, but: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory: pytest.TempPathFactory) -> None:
    """A store with no archive keeps a SQLite file in the default data folder."""
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with shared_redis(tmp_path_factory.mktemp("redis")) as url:
        yield url


def _servers(redis_url: str, folders: pytest.TempPathFactory) -> Iterator[Callable[..., Server]]:
    defaults = {"redis_url": redis_url, "prefix": f"test{secrets.token_hex(4)}"}
    started: list[Server] = []

    def start(**settings: object) -> Server:
        server = Server(folders.mktemp("server"), **(defaults | settings))
        started.append(server)
        _running.append(server)
        return server.start()

    yield start
    for server in started:
        _running.remove(server)
        server.close()


@pytest.fixture
def start_server(redis_url: str, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[..., Server]]:
    """`start_server(**settings)`. One test's servers share a store. With `redis_url=None` one runs its own Redis."""
    yield from _servers(redis_url, tmp_path_factory)


@pytest.fixture(scope="module")
def start_module_server(redis_url: str, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[..., Server]]:
    """As `start_server`, for fixtures that last a whole module."""
    yield from _servers(redis_url, tmp_path_factory)


@pytest.fixture(scope="session")
def server(redis_url: str, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """A server for tests that need no settings and neither stop it nor mind other tests' tables."""
    for start in _servers(redis_url, tmp_path_factory):
        yield start()
