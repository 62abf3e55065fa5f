"""How long a page takes to open, in Chromium with its network slowed to a phone's."""

from collections import defaultdict
from typing import NamedTuple

from playwright.async_api import BrowserContext, async_playwright

from benchmarks.figures import Figure, Goal
from benchmarks.rig import Rig
from tests.support.chromium import FLAGS, NO_CHROMIUM, find_chromium
from tests.web.room import Room
from threerows_cli.bench.table import LoadError

_BYTES_A_SECOND = 1_600_000 / 8
_NETWORK = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": _BYTES_A_SECOND,
    "uploadThroughput": _BYTES_A_SECOND,
}
# Seconds from the start of the navigation until the frame in which every selector matches has been painted.
_STOPWATCH = """window.opened = new Promise((finish) => new MutationObserver((_, observer) => {
    if (!%r.every((selector) => document.querySelector(selector))) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => finish(performance.now() / 1000)));
}).observe(document, { childList: true, subtree: true }))"""


class _Screen(NamedTuple):
    name: str
    path: str
    shows: list[str]
    first_visit: float
    next_visit: float


async def pages(rig: Rig) -> list[Figure]:
    """Opening a page in Chromium at 150 ms and 1.6 Mbit/s, with no proxy"""
    program = find_chromium()
    if program is None:
        raise LoadError(NO_CHROMIUM)
    seconds: dict[tuple[str, float], list[float]] = defaultdict(list)
    with rig.serve() as server, rig.on_both_cores():
        lists = [f"[aria-label='{title}'] li" for title in ("Playing now", "Waiting for players", "Finished")]
        table = [".stage .felt .card", ".timeline", ".rail .moves"]
        screens = [
            _Screen("The lobby, with its three lists", "/", [".offer .picture .card", *lists], 1.6, 0.7),
            _Screen("A Pineapple replay", f"/t/{_fill_lobby(server.url)}", table, 2.5, 1.2),
        ]
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=program, args=FLAGS)
            for screen in screens * rig.rounds:
                async with await browser.new_context(base_url=server.url) as visitor:
                    for visit, goal in ("first", screen.first_visit), ("next", screen.next_visit):
                        seconds[f"{screen.name}, {visit} visit", goal].append(await _visit(visitor, screen))
    return [Figure(measure, "s", samples, Goal("at most", goal)) for (measure, goal), samples in seconds.items()]


def _fill_lobby(url: str) -> str:
    """A Pineapple table that waits, one in play and one that has ended, whose id it gives."""
    with Room(url) as room:
        players = room.players("Kay", "Hal")
        _, _, ended = (room.table("pineapple", seated, seats=2) for seated in (players[:1], players, players))
        while room.play(ended, players, 1)["status"] == "playing":
            pass
        return ended


async def _visit(visitor: BrowserContext, screen: _Screen) -> float:
    """In a new tab, which has only what the visitor's cache holds."""
    async with await visitor.new_page() as page:
        devtools = await visitor.new_cdp_session(page)
        await devtools.send("Network.enable")
        await devtools.send("Network.emulateNetworkConditions", _NETWORK)
        await page.add_init_script(_STOPWATCH % screen.shows)
        await page.goto(screen.path, wait_until="commit")
        seconds: float = await (await page.wait_for_function("window.opened")).json_value()
        await page.wait_for_load_state("networkidle")
        return seconds
