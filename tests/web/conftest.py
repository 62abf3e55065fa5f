"""One real Chromium for the session. Any page that logs a fault, breaks its CSP or asks another host fails its test."""

from collections.abc import AsyncIterator, Callable, Iterator

import pytest
import pytest_asyncio
from playwright.async_api import Browser, async_playwright, expect

from tests.support.chromium import FLAGS, NO_CHROMIUM, find_chromium
from tests.support.servers import Server
from tests.web.browsers import PATIENCE, Browsers, missing
from tests.web.room import Room


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def chromium() -> AsyncIterator[Browser]:
    program = find_chromium()
    if program is None:
        missing(NO_CHROMIUM)
    expect.set_options(timeout=PATIENCE)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield browser
        await browser.close()


@pytest_asyncio.fixture(loop_scope="session")
async def browsers(chromium: Browser, server: Server) -> AsyncIterator[Browsers]:
    opened = Browsers(chromium, server.url)
    yield opened
    await opened.close()
    assert opened.faults == []


@pytest.fixture
def own_server(browsers: Browsers, start_server: Callable[..., Server]) -> Server:
    """For a test that stops the server, or needs a lobby with nobody else's tables. The browsers go there."""
    server = start_server()
    browsers.url = server.url
    return server


@pytest.fixture
def own_room(own_server: Server) -> Iterator[Room]:
    with Room(own_server.url) as room:
        yield room


@pytest.fixture
def room(server: Server) -> Iterator[Room]:
    with Room(server.url) as room:
        yield room
