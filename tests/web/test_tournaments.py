"""An evening's tournament, as its host and a guest see it."""

import csv
from pathlib import Path

from playwright.async_api import expect

from tests.support.waiting import wait_until
from tests.web.audit import MARKUP, inspect
from tests.web.browsers import button, in_session_loop, region, table_of

pytestmark = in_session_loop

FORMULA = '=HYPERLINK("x","y"), Ünal;=1;"@a|-1'


async def test_create_share_join_be_taken_to_each_table_and_keep_the_results(browsers, room):
    host = await browsers.open("/tournaments")
    await host.get_by_role("link", name="New tournament").click()
    await host.get_by_label("Tournament name").fill(MARKUP)
    await host.get_by_label("Rounds").fill("2")
    await host.get_by_label("Time to sit down").select_option("600")
    await inspect(host)
    await button(host, "Create tournament").click()
    link = await host.get_by_label("Tournament link").input_value()
    path = f"tournaments/{link.rpartition('/')[2]}"

    guest = await browsers.blank(phone=True)
    await guest.clock.install()
    await guest.goto(link)
    await guest.get_by_label("Your name").fill(FORMULA)
    await button(guest, "Join the tournament").click()
    await expect(guest.get_by_role("heading", name="You are in")).to_be_visible()
    rival, late = room.players("007", "W" * 40)
    room.ask(f"{path}/commands", {"type": "join", "id": "j"}, rival)
    await expect(host.get_by_role("heading", name="2 entrants")).to_be_visible()
    await button(host, "Start the tournament").click()

    first = await table_of(guest)
    await guest.go_back()  # which must not send them straight back
    await expect(button(guest, "Go to your table")).to_be_visible()
    await button(guest, "Go to your table").click()
    assert await table_of(guest) == first
    await expect(region(host, "Tables").locator(f"a[href='/t/{first}']")).to_contain_text("007missing")
    room.ask(f"{path}/commands", {"type": "join", "id": "j"}, late)
    room.ask(f"{path}/commands", {"type": "withdraw", "id": "w"}, rival)

    bar = guest.get_by_role("navigation", name="Tournament")
    await expect(bar).to_contain_text("Round 2 is starting")
    (second,) = room.ask(path)["tables"][1]
    await guest.clock.fast_forward(8000)
    await guest.wait_for_url(f"**/t/{second}")
    wait_until(lambda: any(room.view(second)["seats"]))
    room.send(second, late, type="join")
    room.send(second, late, type="resign")
    await expect(bar).to_contain_text(f"Won by {FORMULA}")

    await expect(host.get_by_role("list", name="Podium").locator("li").first).to_contain_text(f"{FORMULA}1st2 points")
    await inspect(host)
    await button(host, "Round 1").click()
    await expect(region(host, "Tables")).to_contain_text("007absent")
    async with host.expect_download() as saved:
        await button(host, "Results as CSV").click()
    lines = Path(await (await saved.value).path()).read_text("utf-8-sig").splitlines()
    for separator in ";,|\t":
        cells = [cell for row in csv.reader(lines, delimiter=separator) for cell in row]
        assert [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))] == []
    rows = list(csv.reader(lines))
    assert [row[:6] for row in rows] == [
        ["place", "name", "points", "tiebreak", "score", "withdrawn"],
        ["1", """'=HYPERLINK("x","y"), Ünal;'=1;'"@a|'-1""", "2", "2", "0", "false"],
        ["2", "W" * 40, "0", "2", "0", "false"],
        ["", "'007", "0", "0", "0", "true"],
    ]
    await host.get_by_role("link", name="Projector view").click()
    await expect(host.locator(".projector .podium")).to_be_visible()
    await inspect(host)
    await host.goto("/tournaments")
    await expect(region(host, "Yours")).to_contain_text(MARKUP)


async def test_all_who_share_a_place_stand_on_its_step(browsers):
    places = [1, 2, 3, 3, 3, 3, 3, 8]
    standings = [
        {"player": name, "name": name, "place": place, "points": 1, "placed": True}
        for name, place in zip("ABCDEFGH", places, strict=True)
    ]
    page = await browsers.open("/replay")
    await page.evaluate(
        """async (view) => {
            const { h, render } = await import("/static/app/ui.js");
            const { Podium } = await import("/static/app/tournament/standings.js");
            render(h(Podium, { view }), document.body.appendChild(document.createElement("div")));
        }""",
        {"standings": standings, "podium": standings[:3]},
    )
    await expect(page.locator(".podium li")).to_have_text(["A1st1 point", "B2nd1 point", "CDEFand 1 more3rd1 point"])
