"""One real Chromium for the session. Any page that logs a fault, breaks its CSP or asks another host fails its test."""

import shutil
from collections.abc import AsyncIterator, Callable, Iterator
from os import environ

import pytest
import pytest_asyncio
from playwright.async_api import Browser, async_playwright, expect

from tests.support.servers import Server
from tests.web.browsers import PATIENCE, PLAIN_HOST, Browsers, missing
from tests.web.room import Room

# The same engine with no windows around it, and much quicker for that.
_SHELL = "chromium-headless-shell"
# Only loopback resolves, so nothing that a page or Chromium itself asks for can leave the machine.
_RESOLVER = f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# Each window would draw its address bar's menus in a process of their own, which costs as much as the page.
_COSTLY = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"
# Our list of features to turn off replaces Playwright's, so it repeats those of theirs that matter here.
_DISTURBING = "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,LensOverlay,MediaRouter,OptimizationHints"
_FLAGS = ["--disable-gpu", "--no-proxy-server", _RESOLVER, f"--disable-features={_COSTLY},{_DISTURBING}"]


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def chromium() -> AsyncIterator[Browser]:
    program = shutil.which(environ.get("THREEROWS_CHROMIUM") or shutil.which(_SHELL) or "chromium")
    if program is None:
        missing("the browser tests need Chromium: put `chromium` on PATH or set THREEROWS_CHROMIUM")
    expect.set_options(timeout=PATIENCE)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=_FLAGS)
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
