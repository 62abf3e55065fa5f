"""Table talk, and changing or deleting your own account."""

from playwright.async_api import expect

from tests.maintenance.room import store_of, tool
from tests.web.browsers import button, in_session_loop, region

pytestmark = in_session_loop

# The line shows for seconds only, which a busy machine could miss.
_NOTE_OVERHEARD = """() => new MutationObserver(() => {
    window.overheard ??= document.querySelector(".overheard")?.textContent.trim();
}).observe(document.body, { childList: true, subtree: true })"""


async def test_players_talk_mute_and_hear_a_spectator_after_the_end(browsers, room):
    west, east = room.players("West", "East")
    table = room.table("east-west", [west, east])
    phone = region(await browsers.open(f"/t/{table}", west, phone=True), "Chat")
    visitor = region(await browsers.open(f"/t/{table}"), "Chat")
    said = phone.get_by_role("log").locator("p")

    await button(phone, "Good luck").tap()
    await button(visitor, "Join in").click()
    await visitor.get_by_label("Your name").fill("Fan")
    await visitor.get_by_label("Say something").fill("<img src=x onerror=alert(1)>")
    await visitor.get_by_label("Say something").press("Enter")
    await expect(visitor.get_by_role("log").locator("p")).to_contain_text(["West Host Good luck", "<img src=x"])
    await expect(visitor.get_by_label("Say something")).to_have_value("")

    await phone.page.evaluate("scrollTo(0, 0)")
    await phone.page.evaluate(_NOTE_OVERHEARD)
    room.ask(f"tables/{table}/chat", {"id": "1", "text": "Hurry up"}, east)
    await expect(said).to_have_text(["West Host Good luck", "East Hurry up"])
    await phone.page.wait_for_function("() => window.overheard === 'East Hurry up'")  # the chat is below the fold
    await button(phone, "Mute East").tap()
    room.send(table, east, type="resign")
    await phone.page.reload()
    await expect(said).to_have_text(["West Host Good luck", "Fan (watching) <img src=x onerror=alert(1)>"])
    await button(phone, "Unmute").tap()
    await expect(said).to_have_count(3)


async def test_a_player_renames_becomes_a_program_and_deletes_their_account(browsers, room):
    (player,) = room.players("Before")
    page = await browsers.open("/me", player)
    await page.get_by_label("Your name").fill("Strong bot")
    await button(page, "Rename").click()
    await expect(page.get_by_text("is the server's own")).to_be_visible()
    await page.get_by_label("Your name").fill("After")
    await page.get_by_label("Your name").press("Enter")
    await expect(page.get_by_role("heading", level=1)).to_contain_text("After")

    await button(page, "Mark as a program").click()
    await button(page, "Yes, for good").click()
    await expect(page.get_by_text("An engine plays this account")).to_be_visible()

    await button(page, "Delete my account").click()
    await button(page, "Yes, delete it").click()
    await expect(page.get_by_role("heading", name="New here")).to_be_visible()
    assert "After" not in await page.evaluate("JSON.stringify(localStorage)")
    profile = room.ask(f"players/{player['id']}")
    assert (profile["name"], profile["program"]) == ("Deleted player", True)


async def test_a_banned_player_is_told_so_at_once_and_after_a_reload(browsers, room, server):
    player, other = room.players("Eve", "Ann")
    page = await browsers.open(f"/t/{room.table('east-west', [player, other])}", player)
    await expect(button(page, "Resign")).to_be_visible()
    assert tool("admin", "ban", player["id"], **store_of(server)).returncode == 0
    told = page.get_by_text("You are banned from playing here as Eve.")
    await expect(told).to_be_visible()
    await page.goto(f"{browsers.url}/me")
    await expect(told).to_be_visible()
    await page.set_viewport_size({"width": 390, "height": 700})
    await page.get_by_label("Your key").fill(player["token"])
    await button(page, "Use this key").click()
    await expect(page.get_by_text("This player is banned.")).to_be_visible()
