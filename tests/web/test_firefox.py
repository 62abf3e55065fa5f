"""A game in Firefox, driven by WebDriver BiDi, since Playwright drives only a Firefox of its own."""

import asyncio
import json
import os
import shutil
from itertools import count

import pytest
from websockets.asyncio.client import connect

from tests.support.processes import Process, free_port, is_listening
from tests.support.waiting import wait_until
from tests.web.browsers import missing

# No name resolves, so nothing that Firefox itself asks for can leave the machine.
_PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "ui.prefersReducedMotion": 1}
_PLAY = """new Promise((finish) => {
    const named = (name) => [...document.querySelectorAll("button")].find(
        (button) => button.ariaDisabled !== "true"
            && (button.ariaLabel ?? button.textContent).trim().startsWith(name));
    setInterval(() => {
        if (named("Rematch")) finish(document.querySelectorAll(".side [data-card]").length);
        named("Place in row")?.click();
    }, 30);
})"""


@pytest.fixture
def firefox_port(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        missing("this test needs Firefox: put `firefox-esr` or `firefox` on PATH")
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in _PREFERENCES.items()]
    (tmp_path / "user.js").write_text("\n".join(lines))
    port = free_port()
    flags = ["--headless", "--no-remote", "--profile", tmp_path, "--remote-debugging-port", str(port)]
    firefox = Process([program, *flags], tmp_path / "output", os.environ | {"HOME": str(tmp_path)})
    firefox.launch()
    try:
        wait_until(lambda: "BiDi listening" in firefox.logs() and is_listening(port), "Firefox to start", 90)
        yield port
    finally:
        firefox.close()


async def test_firefox_plays_a_game_against_a_bot(firefox_port, server, room):
    (player,) = room.players("Fox")
    table = room.table("east-west", [player], bot_pace="instant")
    room.send(table, player, type="add_bot", level="easy")
    async with asyncio.timeout(100), connect(f"ws://127.0.0.1:{firefox_port}/session", proxy=None) as session:
        ids = count()

        async def call(method, **params):
            await session.send(json.dumps({"id": next(ids), "method": method, "params": params}))
            answer = json.loads(await session.recv())
            assert answer["type"] == "success", answer
            return answer["result"]

        await call("session.new", capabilities={})
        context = (await call("browsingContext.create", type="tab"))["context"]
        sign_in = f"() => localStorage.setItem('threerows.player', {json.dumps(json.dumps(player))})"
        await call("script.addPreloadScript", functionDeclaration=sign_in, contexts=[context])
        await call("browsingContext.navigate", context=context, url=f"{server.url}/t/{table}", wait="complete")
        outcome = await call("script.evaluate", expression=_PLAY, target={"context": context}, awaitPromise=True)
    assert outcome["result"]["value"] == 24
    assert room.view(table)["reason"] == "completed"
    assert not any(event["auto"] for event in room.events(table, "card_placed"))
