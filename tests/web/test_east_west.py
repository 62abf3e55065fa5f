import re

from playwright.async_api import expect

from tests.web.browsers import (
    button,
    cards_in,
    drag,
    east_west_rows,
    expect_placed,
    headline,
    in_session_loop,
    region,
    table_of,
)
from tests.web.room import signed

pytestmark = in_session_loop


async def test_two_browsers_play_from_the_lobby_to_the_showdown_and_a_rematch(browsers, room):
    west = await browsers.open("/")
    await west.get_by_label("Your name").fill("Wanda")
    await region(west, "East-West").get_by_role("link", name="New table").click()
    await button(west, "Create table").click()
    table = await table_of(west)
    east = await browsers.open(await west.get_by_label("Invite link").input_value(), phone=True)
    await east.get_by_label("Your name").fill("Ernst")
    await button(east, "Sit here").tap()

    await expect(west.locator(".board-card .card")).to_have_count(3)
    await expect(west.locator(".cut .card")).to_have_count(2 * len(room.events(table, "dealer_cut")[0]["cuts"]))
    first = room.view(table)["to_act"][0]
    wanted = [[[], [], []], [[], [], []]]
    for move in range(24):
        seat, turn = (first + move) % 2, move // 2
        page, row = (west, east)[seat], turn % 3
        await expect(headline(page)).to_have_text("Your turn")
        wanted[seat][row] += await cards_in(page.locator(".drawn"))
        target = button(page, f"Place in row {row + 1}")
        if turn == 0:
            await expect(page).to_have_title(re.compile("^Your turn"))
            await expect((east, west)[seat]).to_have_title(re.compile("^East-West"))
            await expect(region(page, "Unseen cards").get_by_role("img")).to_have_count(28 - move)
            await drag(page, page.locator(".drawn .card"), target, touch=page is east)
        elif turn == 1:
            await (target.tap() if page is east else target.click())
        else:
            await page.keyboard.press(str(row + 1))
        await expect_placed(page, move + 1)

    await expect(button(west, "Rematch")).to_be_visible()
    view = room.view(table)
    result = view["result"]
    assert view["play"]["rows"] == wanted
    for seat, page in enumerate((west, east)):
        labels = [re.compile(re.escape(result["rows"][side][row]["label"])) for row in range(3) for side in (0, 1)]
        await expect(page.locator(".hand-name")).to_have_text(labels)
        assert await east_west_rows(page) == wanted
        taken = await page.locator(".side").evaluate_all("sides => sides.map((side) => side.matches('.won'))")
        assert taken == [winner == side for winner in result["row_winners"] for side in (0, 1)]
        outcome = {1: "You win", 0: "A draw", -1: f"{('Ernst', 'Wanda')[seat]} wins"}[result["points"][seat]]
        await expect(headline(page)).to_have_text(outcome)

    await button(west, "Rematch").click()
    await expect(west.get_by_role("heading", name="Waiting for the rematch")).to_be_visible()
    await button(east, "Accept rematch").tap()
    for page in west, east:
        await expect(page.locator(".drawn .card")).to_be_visible()
        assert await table_of(page) == room.view(table)["rematch"]


async def test_a_showdown_stays_until_it_is_seen_although_the_next_hand_is_dealt(browsers, room):
    players = room.players("Wanda", "Ernst")
    table = room.table("east-west", players, hands=2)
    room.play(table, players, 23)
    page = await browsers.open(f"/t/{table}", players[0])
    await expect_placed(page, 23)
    view = room.play(table, players, 1)
    await expect(button(page, "Next hand")).to_be_focused()
    if view["to_act"] == [1]:
        room.move(table, players[1])

    await page.reload()
    await expect(page).to_have_title(re.compile("^Your turn"))
    await page.keyboard.press("Home")
    await expect_placed(page, 0)
    await page.keyboard.press("End")  # coming back from a replay does not skip it either
    await expect_placed(page, 24)
    await page.keyboard.press("1")  # no move may be made in a hand that is not on show
    await expect_placed(page, 24)
    await expect(region(page, "Score sheet").locator("tfoot td")).to_have_text([signed(s) for s in view["scores"]])
    await button(page, "Next hand").click()
    await expect(headline(page)).to_have_text("Your turn")
    await page.reload()
    await expect(headline(page)).to_have_text("Your turn")
    assert room.view(table)["play"]["rows"][0] == [[], [], []]


async def test_a_move_made_while_the_server_is_down_lands_once_when_it_is_back(browsers, own_server, own_room):
    server, room = own_server, own_room
    players = room.players("Wanda", "Ernst")
    table = room.table("east-west", players)
    seat = room.play(table, players, 2)["to_act"][0]
    mover, other = [await browsers.open(f"/t/{table}", players[each]) for each in (seat, 1 - seat)]
    await expect(headline(mover)).to_have_text("Your turn")
    await expect_placed(other, 2)

    server.kill()
    for page in mover, other:
        await expect(page.get_by_text("Connection lost")).to_be_visible()
    await mover.keyboard.press("3")
    await expect(headline(mover)).to_have_text("Placing…")
    await mover.keyboard.press("2")
    server.start()

    await expect(headline(other)).to_have_text("Your turn")
    await other.keyboard.press("2")
    await expect(headline(mover)).to_have_text("Your turn")
    await expect(mover.get_by_text("Connection lost")).to_be_hidden()
    placed = [(event["seat"], event["row"]) for event in room.events(table, "card_placed")]
    assert placed[2:] == [(seat, 2), (1 - seat, 1)]
    assert await east_west_rows(mover) == room.view(table)["play"]["rows"]


async def test_the_clock_runs_on_the_servers_time_and_presence_shows_who_is_away(browsers, room):
    players = room.players("Wanda", "Ernst")
    table = room.table("east-west", players, turn_seconds=600)
    page = await browsers.blank(players[0])
    await page.add_init_script("{ const now = Date.now; Date.now = () => now() + 3_600_000 }")
    await page.goto(f"/t/{table}")
    await expect(page.get_by_role("timer")).to_have_text(re.compile(r"^[89]:\d\d$"))
    await expect(page.locator(".player.east")).to_contain_text("Away")

    other = await browsers.open(f"/t/{table}", players[1])
    await expect(page.locator(".player.east")).not_to_contain_text("Away")
    await button(other, "Resign").click()
    await button(other, "Yes, resign").click()
    await expect(page.locator(".prompt")).to_contain_text("You winErnst resigned.")
    await expect(page.get_by_role("timer")).to_have_count(0)


async def test_cards_glide_unless_reduced_motion_is_set(browsers, room):
    players = room.players("Wanda", "Ernst")
    table = room.table("east-west", players)
    page = await browsers.open(f"/t/{table}", motion=True)
    await expect(page.locator(".drawn .card")).to_be_visible()
    await page.evaluate("""() => {
        const animate = Element.prototype.animate;
        window.glided = [];
        Element.prototype.animate = function (...how) {
            glided.push(this.dataset.card);
            return animate.apply(this, how);
        };
    }""")
    drawn = room.view(table)["play"]["drawn"]
    next_drawn = room.play(table, players, 1)["play"]["drawn"]
    await expect_placed(page, 1)
    assert set(await page.evaluate("glided.splice(0)")) == {drawn, next_drawn}

    await page.emulate_media(reduced_motion="reduce")
    room.play(table, players, 1)
    await expect_placed(page, 2)
    assert await page.evaluate("glided") == []
