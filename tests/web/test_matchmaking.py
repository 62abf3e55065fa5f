"""Finding each other in the browser: challenges, notices on every page, seeking, and tables that do not fill."""

import re

from playwright.async_api import expect

from tests.support.waiting import eventually
from tests.web.browsers import DESKTOP, PHONE, button, expect_one_screen, in_session_loop, region, table_of

pytestmark = in_session_loop


def notice(page):
    return page.locator(".notice").first


async def test_a_challenge_goes_from_the_lobby_to_any_page_and_so_does_a_turn(browsers, room):
    ann, bo = room.players("Ann", "Bo <i>")
    second = await browsers.open("/tournaments", bo)
    await eventually(lambda: is_available(room, bo))
    first = await browsers.open("/", ann)
    await region(first, "Ready for a challenge").get_by_role("link", name="Challenge Bo <i>").click()
    await first.get_by_role("switch", name="Rated").check()
    await first.get_by_label("Clock").select_option(label="1 hour")
    await button(first, "Send the challenge").click()
    table = await table_of(first)
    await expect(region(first, "Seats")).to_contain_text("Waiting for an answer from Bo <i>.")
    await expect(notice(second)).to_contain_text("Ann challenges you")
    await expect(notice(second)).to_contain_text("Rated")
    await expect(second).to_have_title("You are challenged · Tournaments · Three Rows")

    await first.get_by_role("link", name="Leaderboard").click()
    await button(notice(second), "Accept").click()
    assert await table_of(second) == table
    if room.view(table)["to_act"] == [1]:
        await expect(notice(first)).to_contain_text("Your game with Bo <i> has started")
        room.move(table, bo)
    await expect(first).to_have_title("Your turn · Leaderboard · Three Rows")
    await notice(first).get_by_role("link", name="Go to the table").click()
    await expect(first.locator(".notice")).to_have_count(0)

    # At a table, notices wait behind a button in the masthead.
    await first.set_viewport_size(PHONE)
    room.table("chinese-poker", [ann, bo], seats=2)
    challenge = room.table("east-west", [bo], invited=[ann["id"]])
    folded = button(first.get_by_role("banner"), "Your move elsewhere +1")
    await expect(folded).to_be_visible()
    await expect(notice(first)).to_be_hidden()
    await expect_one_screen(first)
    await folded.click()
    await button(first, "Decline").click()
    await expect(first.locator(".notice")).to_have_text([re.compile("Your move against Bo <i>")])
    assert room.view(challenge)["declined"] == [ann["id"]]
    await first.keyboard.press("Escape")
    await first.set_viewport_size(DESKTOP)

    room.send(table, bo, type="resign")
    await eventually(lambda: is_rated(room, ann))
    await first.get_by_role("link", name="Leaderboard").click()
    await expect(first.locator("tr.own")).to_contain_text("1611?")


async def is_available(room, player):
    return player["id"] in str(room.ask("players?available=east-west"))


async def is_rated(room, player):
    return room.ask(f"players/{player['id']}")["records"][0]["rated"]


async def test_a_seeker_chooses_a_size_seeks_on_from_another_page_and_is_taken_to_the_match(browsers, room):
    ann, bo, cy = room.players("Ann", "Bo", "Cy")
    table = room.ask("quick-match", {"game": "chinese-poker", "seats": 3}, bo)["table"]
    page = await browsers.open("/", ann, phone=True)
    offer = region(page, "Chinese Poker")
    await button(offer, "Quick match").click()
    await button(offer, "3 players 1 waiting").click()
    assert await table_of(page) == table
    await page.go_back()
    await expect(notice(page)).to_contain_text("Looking for an opponent")
    room.ask("quick-match", {"game": "chinese-poker", "seats": 3}, cy)
    await page.wait_for_url(f"**/t/{table}")


async def test_a_host_hears_of_a_refusal_removes_a_stranger_and_closes_the_table(browsers, room):
    ann, bo = room.players("Ann", "Bo")
    table = room.table("chinese-poker", [ann, bo], seats=4)
    page = await browsers.open(f"/t/{table}", ann)
    await button(page, "Remove").click()
    await button(page, "Yes, remove").click()
    await expect(page.locator(".seats .free")).to_have_count(3)

    challenge = room.table("east-west", [ann], invited=[bo["id"]])
    await button(page, "Leave the table").click()
    await expect(page.locator(f'.your-tables a[href="/t/{challenge}"]')).to_be_visible()
    assert room.view(table)["reason"] == "abandoned"
    room.send(challenge, bo, type="decline", reason="too_long", limit=3)
    await expect(notice(page)).to_contain_text("Bo declined your invitation")
    await expect(notice(page)).to_contain_text("too many hands for them (at most 3).")
    await page.goto(f"{browsers.url}/t/{challenge}")
    await expect(region(page, "Seats")).to_contain_text("Declined by Bo. The match has too many hands")
    await page.set_viewport_size({"width": 390, "height": 700})


async def test_a_rematch_names_who_is_missing_shrinks_to_those_who_came_and_is_not_offered_by_the_gone(browsers, room):
    players = ann, bo, cy, _ = room.players("Ann", "Bo", "Cy", "Di")
    table = room.table("chinese-poker", players)
    room.play(table, players, 4)
    first, second = await browsers.open(f"/t/{table}", ann), await browsers.open(f"/t/{table}", bo)
    third = await browsers.open(f"/t/{table}", cy)
    await button(third, "Rematch").click()
    await expect(region(third, "Seats").locator(".avatar.present")).to_be_visible()
    await expect(second.locator(".prompt")).to_contain_text("Cy offered a rematch.")
    await expect(first.locator(".prompt")).to_contain_text("Cy offered a rematch.")
    rematch = await table_of(third)
    await third.close()
    await expect(second.locator(".prompt")).to_contain_text("Cy has gone.")
    room.send(rematch, cy, type="leave")
    await button(first, "Rematch").click()
    await expect(second.locator(".prompt")).to_contain_text("Ann offered a rematch.")
    await button(second, "Accept rematch").click()
    await expect(region(first, "Seats")).to_contain_text("Waiting for an answer from Cy and Di.")
    await button(first, "Play with 2").click()
    for page in (first, second):
        await expect(button(page, "Set hand")).to_be_visible()
    assert len(room.view(await table_of(first))["seats"]) == 2
