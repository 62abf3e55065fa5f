"""Separate browsers, each with its own storage, and what a person does in one."""

import json
import os
import time
from typing import NoReturn
from urllib.parse import urlsplit

import pytest
from playwright.async_api import Browser, ConsoleMessage, Locator, Page, expect

from tests.support.chromium import PLAIN_HOST
from tests.web.room import Player

PATIENCE = 30_000
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 375, "height": 667}

in_session_loop = pytest.mark.asyncio(loop_scope="session")

_REPORT_CSP = "addEventListener('securitypolicyviolation', (e) => console.error('CSP violation', e.blockedURI))"
_NETWORK_NOISE = ("Failed to load resource", "WebSocket connection to")
# A busy machine would stretch a double click past the half second for which the page guards against one.
_HOLD_THE_GUARD = """() => {
    const [later, held] = [setTimeout, []];
    window.setTimeout = (action, delay) => (delay === 500 ? held.push(action) && 0 : later(action, delay));
    window.releaseGuard = () => {
        window.setTimeout = later;
        held.forEach((action) => action());
    };
}"""
_CUT_SHORT = """(names) => names
    .filter((name) => name.scrollWidth > name.clientWidth + 1 || name.scrollHeight > name.clientHeight + 3)
    .map((name) => name.textContent)"""


def missing(reason: str) -> NoReturn:
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


class Browsers:
    def __init__(self, chromium: Browser, url: str) -> None:
        self.chromium = chromium
        self.url = url
        self.faults: list[str] = []
        self.other_ports: set[int] = set()

    async def blank(self, player: Player | None = None, *, phone: bool = False, motion: bool = False) -> Page:
        saved = [{"name": "threerows.player", "value": json.dumps(player)}] if player else []
        context = await self.chromium.new_context(
            base_url=self.url,
            viewport=PHONE if phone else DESKTOP,
            has_touch=phone,
            is_mobile=phone,
            reduced_motion="no-preference" if motion else "reduce",
            storage_state={"cookies": [], "origins": [{"origin": self.url, "localStorage": saved}] if saved else []},
        )
        context.set_default_timeout(PATIENCE)
        await context.add_init_script(_REPORT_CSP)
        page = await context.new_page()
        page.on("pageerror", lambda error: self.faults.append(f"{error}\n{error.stack}"))
        page.on("dialog", lambda dialog: self.faults.append(f"A dialog opened: {dialog.message}"))
        page.on("console", self._logged)
        page.on("request", lambda request: self._asked(request.url))
        page.on("websocket", lambda socket: self._asked(socket.url))
        return page

    async def open(self, path: str, player: Player | None = None, *, phone: bool = False, motion: bool = False) -> Page:
        page = await self.blank(player, phone=phone, motion=motion)
        await page.goto(path)
        return page

    async def close(self) -> None:
        for context in self.chromium.contexts:
            await context.close()

    def _logged(self, message: ConsoleMessage) -> None:
        if message.type == "error" and not message.text.startswith(_NETWORK_NOISE):
            self.faults.append(message.text)

    def _asked(self, url: str) -> None:
        asked, ports = urlsplit(url), {urlsplit(self.url).port, *self.other_ports}
        if asked.port not in ports or asked.hostname not in ("127.0.0.1", "localhost", PLAIN_HOST):
            self.faults.append(f"A request to another host: {url}")


def button(within: Page | Locator, name: str) -> Locator:
    return within.get_by_role("button", name=name, exact=True)


def region(page: Page, name: str) -> Locator:
    return page.get_by_role("region", name=name, exact=True)


def headline(page: Page) -> Locator:
    return page.locator(".headline")


async def table_of(page: Page) -> str:
    await page.wait_for_url("**/t/*")
    return urlsplit(page.url).path.removeprefix("/t/")


async def cards_in(area: Locator) -> list[str]:
    return await area.locator("[data-card]").evaluate_all("cards => cards.map((card) => card.dataset.card)")


async def east_west_rows(page: Page) -> list[list[list[str]]]:
    """As `play.rows` has them. West's cards grow leftwards."""
    sides = await page.locator(".rows .side").evaluate_all(
        "sides => sides.map((side) => [...side.querySelectorAll('[data-card]')].map((card) => card.dataset.card))"
    )
    return [[cards[::-1] for cards in sides[0::2]], sides[1::2]]


async def expect_placed(page: Page, count: int) -> None:
    await expect(page.locator(".side [data-card]")).to_have_count(count)


async def expect_one_screen(page: Page) -> None:
    """The whole felt is in view, and no name on the page is cut short."""
    await expect(page.locator(".stage > .felt")).to_be_in_viewport(ratio=0.999)
    assert await page.locator(".name").evaluate_all(_CUT_SHORT) == []


async def double_click(page: Page, control: Locator, between: Locator) -> None:
    """As a person's: `between` has time to appear after the first click."""
    await control.hover()
    spot = await _centre(control)
    await page.evaluate(_HOLD_THE_GUARD)
    await page.mouse.click(**spot)
    await expect(between).to_be_visible()
    await page.mouse.click(**spot)
    await page.evaluate("releaseGuard()")


async def drag(page: Page, source: Locator, target: Locator, *, touch: bool = False) -> None:
    start, end = [await _centre(place) for place in (source, target)]
    if touch:
        await _flick(page, start, end)
        return
    await page.mouse.move(**start)
    await page.mouse.down()
    await page.mouse.move(**end, steps=2)
    await page.mouse.up()


async def _flick(page: Page, start: dict[str, float], end: dict[str, float]) -> None:
    """The finger lifts while it still moves. The timestamps keep it quick on a busy machine."""
    device = await page.context.new_cdp_session(page)
    path = [{axis: start[axis] + (end[axis] - start[axis]) * step / 4 for axis in "xy"} for step in range(1, 5)]
    touches = [("touchStart", [start]), *(("touchMove", [point]) for point in path), ("touchEnd", [])]
    began = time.time()
    for step, (kind, points) in enumerate(touches):
        touch = {"type": kind, "touchPoints": points, "timestamp": began + step / 100}
        await device.send("Input.dispatchTouchEvent", touch)


async def _centre(place: Locator) -> dict[str, float]:
    box = await place.bounding_box()
    assert box is not None
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
