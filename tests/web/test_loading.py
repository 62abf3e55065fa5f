"""A page learns its modules in one step, asks for them only once, and outlasts an upgrade of the server."""

import asyncio
import re
import shutil
from pathlib import Path

import httpx
import pytest
from playwright.async_api import expect

import threerows_web
from tests.support.caddy import caddy, needs_caddy
from tests.support.processes import free_port
from tests.support.servers import THREEROWS
from tests.support.waiting import wait_until
from tests.web.browsers import button, in_session_loop, table_of
from tests.web.room import Room

pytestmark = in_session_loop

HOSTS = ["127.0.0.2", "127.0.0.3"]
UNNAMED = """() => performance.getEntriesByType("resource")
    .map((entry) => new URL(entry.name).pathname)
    .filter((path) => path.endsWith(".js") && !document.querySelector(`[href="${path}"], [src="${path}"]`))"""


@pytest.fixture
def start_build(start_server, tmp_path):
    """`start_build(name, **settings)` gives a node with a copy of the client of its own, and that copy's folder."""

    def start(name, **settings):
        copy = shutil.copytree(Path(threerows_web.__file__).parent, tmp_path / name / "threerows_web")
        mark(copy, name)
        return start_server(program=["env", f"PYTHONPATH={copy.parent}", *THREEROWS], **settings), copy

    return start


def mark(copy, name):
    with (copy / "static/app/main.js").open("a") as main:
        main.write(f"globalThis.build = {name!r};\n")


def main_of(url):
    return re.search(r'src="([^"]+/main.js)"', httpx.get(url, trust_env=False).text)[1]


async def test_each_page_names_the_modules_that_it_loads(browsers, room):
    players = room.players("Kay", "Hal")
    screens = {"/rules": ".lessons", "/scorer": ".scorer input", "/new": "form", "/tournaments/new": "form"}
    for game in "east-west", "chinese-poker", "pineapple":
        screens[f"/t/{room.table(game, players, seats=2)}"] = ".stage .felt"
    screens[f"/t/{room.table('open-face', players[:1])}"] = "text=While you wait"
    page = await browsers.blank()
    for path, drawn in screens.items():
        await page.goto(path)
        await expect(page.locator(drawn).first).to_be_visible()
        assert await page.evaluate(UNNAMED) == [], path


async def test_a_link_learns_its_screens_modules_from_the_server(browsers, room):
    table = room.table("pineapple", room.players("Kay", "Hal"), seats=2)
    page = await browsers.open("/me")
    await expect(page.locator("main h1").first).to_be_visible()
    await page.evaluate("(href) => Object.assign(document.querySelector('.brand'), { href }).click()", f"/t/{table}")
    await expect(page.locator("link[rel=modulepreload][href$='open-face/felt.js']")).to_be_attached()
    await expect(page.locator(".stage .felt")).to_be_visible()


async def test_a_page_left_open_reloads_once_it_lacks_a_file_of_its_build(browsers, start_build):
    server, copy = start_build("old")
    browsers.url = server.url
    page = await browsers.open("/")
    await expect(button(page, "Play the computer")).to_have_count(4)
    await page.reload()
    await expect(button(page, "Play the computer")).to_have_count(4)
    fetched = await page.evaluate("performance.getEntries().filter((entry) => entry.transferSize).map((e) => e.name)")
    assert [name for name in fetched if "/static/" in name] == [f"{server.url}/static/reload.js"]

    old = main_of(server.url)
    mark(copy, "new")
    await asyncio.to_thread(wait_until, lambda: main_of(server.url) != old, "the new build")
    gone = httpx.get(server.url + old, trust_env=False)
    assert (gone.status_code, gone.headers["cache-control"]) == (404, "no-store")

    assert await page.evaluate("build") == "old"
    await button(page, "Play the computer").first.click()
    table = await table_of(page)
    await expect(page.locator(".stage .felt")).to_be_visible()
    assert await page.evaluate("build") == "new"
    with Room(server.url) as room:
        assert room.view(table)["status"] == "playing"


async def test_a_page_that_cannot_reach_the_server_says_so_and_stays(browsers):
    page = await browsers.open("/me")
    await expect(page.locator("main h1").first).to_be_visible()
    await page.context.set_offline(True)
    await page.get_by_role("link", name="Scorer").click()
    await expect(page.get_by_role("heading", name="This page did not load")).to_be_visible()


@needs_caddy
@pytest.mark.slow
@pytest.mark.parametrize("alternate", [False, True], ids=["our Caddyfile", "a proxy that alternates"])
async def test_two_builds_behind_one_proxy_never_mix_in_the_cache(browsers, start_build, tmp_path, alternate):
    port = free_port()
    nodes = {name: start_build(name, host=host, port=port)[0] for name, host in zip("ab", HOSTS, strict=True)}
    builds = {main_of(node.url): name for name, node in nodes.items()}
    with caddy(tmp_path, HOSTS, port, alternate=alternate) as browsers.url:
        page, refused = await browsers.blank(), []
        page.on("response", lambda response: response.status == 404 and refused.append(response.url))
        await page.goto("/rules", wait_until="commit")
        await expect(page.locator(".lessons")).to_have_css("display", "grid", timeout=90_000)
        assert bool(refused) == alternate
        assert await page.evaluate("build") == builds[await page.locator("[src$='main.js']").get_attribute("src")]
        for address, name in builds.items():
            cached = "(address) => fetch(address, { cache: 'force-cache' }).then((file) => file.ok && file.text())"
            text = await page.evaluate(cached, address)
            assert not text or text.endswith(f"globalThis.build = {name!r};\n")
