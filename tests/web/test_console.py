"""A member reports from the chat, and a moderator deals with it on a phone."""

from playwright.async_api import expect

from tests.maintenance.room import store_of, tool
from tests.web.browsers import button, in_session_loop, region

pytestmark = in_session_loop


async def deed(page, label, **fields):
    await button(page, f"{label}…").first.click()
    for name, value in fields.items():
        await page.locator(f"form [name={name}]").fill(value)
    await button(page, label).click()
    await expect(page.get_by_role("form", name=label)).to_have_count(0)


async def test_an_impostor_is_reported_from_the_chat_and_banned_from_a_phone(browsers, own_server, own_room):
    room = own_room
    host, impostor, mod = room.players("Kay", "Kay", "Mod")
    assert tool("admin", "grant", mod["id"], **store_of(own_server)).returncode == 0
    table = room.table("east-west", [host, impostor], title="<b>Rude title</b>", private=True)
    for who, text in (host, "Hello"), (impostor, "Send me your key"):
        room.ask(f"tables/{table}/chat", {"id": "1", "text": text}, who)
    page, theirs = await browsers.open(f"/t/{table}", host), await browsers.open("/", impostor)
    lines = region(page, "Chat").get_by_role("log").locator("p")
    await expect(lines).to_have_text(
        [f"Kay #{host['id'][:4]} Host Hello", f"Kay #{impostor['id'][:4]} Send me your key"]
    )
    await button(page, "Report Kay").click()
    await page.get_by_label("What happened").fill("Pretends to be me")
    await button(page, "Send report").dblclick()
    await expect(page.get_by_text("The moderators have your report.")).to_be_visible()
    await button(page, "Block").click()
    await expect(lines).to_have_count(1)
    await theirs.goto("/admin")
    await expect(theirs.get_by_text("Only a moderator can do that.")).to_be_visible()

    phone = await browsers.open("/admin", mod, phone=True)
    await expect(phone.get_by_role("link", name="Reports (1)")).to_be_visible()
    await expect(phone.get_by_role("group", name="The chat as it was")).to_contain_text("Send me your key")
    await region(phone, "Reports").get_by_role("link", name="Kay").last.click()
    await deed(phone, "Replace the title", title="A game")
    await expect(region(phone, "Games")).to_contain_text("A game · East-West · playing · private")
    await deed(phone, "Rename", name="Player 12")
    await deed(phone, "Ban", reason="Impersonation")
    await expect(theirs.locator(".lapsed")).to_contain_text(["until"])
    await expect(theirs.locator(".lapsed")).to_contain_text(["Reason: Impersonation"])
    await deed(phone, "Close")
    await expect(region(phone, "Bans and other acts").get_by_role("listitem")).to_contain_text(
        ["Mod closed a report about Player 12", "Mod banned Player 12 until", "Mod renamed Player 12"]
    )
    assert await phone.evaluate("document.documentElement.scrollWidth <= innerWidth")

    await phone.get_by_role("link", name="Players").click()
    await phone.get_by_role("radio", name="Banned").check()
    await phone.get_by_label("Name or id").fill("yer 1")
    await phone.get_by_role("link", name="Player 12").click()
    await deed(phone, "Lift the ban")
    await deed(phone, "Make a sign-in link")
    again = await browsers.open(await phone.get_by_label("Sign-in link", exact=True).input_value())
    await button(again, "Sign in as Player 12").click()
    await expect(again.get_by_text("A moderator made a sign-in link for your account")).to_be_visible()
    await phone.get_by_role("link", name="Sign-up").click()
    await deed(phone, "Make a sign-up link", uses="20")
    await expect(phone.get_by_text("20 uses left")).to_be_visible()
