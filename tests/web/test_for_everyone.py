"""Every screen, on a desktop and a phone, in light and dark, with the worst names that a player can choose."""

from playwright.async_api import expect

from tests.support.waiting import wait_until
from tests.web.audit import MARKUP, inspect
from tests.web.browsers import button, in_session_loop, region

pytestmark = in_session_loop

NAMES = (MARKUP, "W" * 40, "لاعب الورق", "牌手")


async def test_the_screens_away_from_the_table(browsers, own_room):
    room = own_room
    players = room.players(*NAMES)
    room.table("chinese-poker", players[:3], hands=1000, turn_seconds=604_800)
    for player in players[:2]:
        rated = room.ask("quick-match", {"game": "east-west"}, player)["table"]
    room.send(rated, players[1], type="resign")
    wait_until(lambda: room.ask(f"players/{players[0]['id']}")["records"][0]["rated"])

    page = await browsers.open("/")
    await expect(region(page, "Finished")).to_contain_text("W" * 40)
    await inspect(page)
    await region(page, "Chinese Poker").get_by_role("link", name="New table").click()
    await expect(page.get_by_label("Surrender")).to_be_visible()
    await inspect(page)
    await page.get_by_role("link", name="Leaderboard").click()
    await expect(page.get_by_role("link", name=MARKUP).first).to_be_visible()
    await inspect(page)
    await page.get_by_role("link", name="How to play").click()
    await inspect(page)
    await page.get_by_role("radio", name="Chinese Poker", exact=True).check()
    await inspect(page)
    await page.get_by_role("link", name="Scorer").click()
    await page.get_by_role("radio", name="Chinese Poker", exact=True).check()
    await page.get_by_label("Seat 1's front").fill("Ah Ah")
    await inspect(page)
    await page.get_by_role("link", name="Sign in").click()
    await inspect(page)
    await page.get_by_label("Your key").fill(players[0]["token"])
    await button(page, "Use this key").click()
    await expect(page.get_by_label("Seat 1's front")).to_have_value("Ah Ah")  # back where it was
    await page.get_by_role("link", name="Watch", exact=True).click()
    await expect(region(page, "Find a game")).to_contain_text(MARKUP)
    await inspect(page)
    await page.locator(".account").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    await expect(region(page, "History")).to_contain_text(MARKUP)
    await button(page, "Show my key").click()
    await inspect(page)


async def test_the_east_west_table(browsers, room):
    players = room.players(*NAMES[:2])
    table = room.table("east-west", players[:1], hands=2, turn_seconds=600)
    page = await browsers.open(f"/t/{table}", players[0])
    await expect(page.locator(".plate a")).to_have_text(MARKUP)
    await inspect(page)
    moves = room.send(table, players[1], type="join")["to_act"][0]
    room.play(table, players, moves)
    await expect(button(page, "Place in row 1")).to_be_enabled()
    await expect(page.locator(".stage > [role=status]")).to_contain_text("You drew the")
    await inspect(page)
    room.play(table, players, 24 - moves)
    await button(page, "Analyse").click()
    await button(page, "Check this deal").click()
    await page.get_by_text("The working").click()
    await expect(page.locator(".chart")).to_be_visible()
    await inspect(page)


async def test_the_chinese_poker_table(browsers, room):
    players = room.players(*NAMES)
    table = room.table("chinese-poker", players, hands=2, turn_seconds=600, options={"surrender": 2})
    room.send(table, players[1], type="surrender")
    page = await browsers.open(f"/t/{table}", players[0])
    await expect(page.locator(".arranger p b").first).not_to_be_empty()
    await inspect(page)
    room.play(table, players, 1)
    await expect(page.get_by_text("Your hand is set")).to_be_visible()
    await inspect(page)
    room.play(table, players, 2)
    await button(page, "Analyse").click()
    await expect(page.locator(".comparison")).to_have_count(4)
    await expect(page.locator(".settlement tbody th").first).to_have_text(MARKUP)
    await inspect(page)


async def test_the_theme_and_the_four_colour_deck_are_chosen_and_remembered(browsers):
    async def looks():
        await expect(page.locator(".hand-ranks")).to_be_visible()
        return await page.evaluate("""() => [
            new Set([...document.querySelectorAll(".card")].map((card) => getComputedStyle(card).color)).size,
            Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)) < 128 ? "dark" : "light",
        ]""")

    page = await browsers.open("/rules")
    assert await looks() == [2, "light"]
    await page.emulate_media(color_scheme="dark")
    assert await looks() == [2, "dark"]
    await button(page, "Appearance").click()
    await page.get_by_role("radio", name="Light").check()
    await page.get_by_role("switch", name="Four-colour deck").check()
    await page.reload()
    assert await looks() == [4, "light"]


async def test_the_first_load_is_under_125_kb(browsers):
    page = await browsers.open("/")
    await expect(button(page, "Play the computer")).to_have_count(4)
    sizes = await page.evaluate("""() => performance.getEntries()
        .filter((entry) => "transferSize" in entry && !entry.name.includes("/v1/"))
        .map((entry) => entry.transferSize)""")
    print(f"First load: {sum(sizes):,} bytes in {len(sizes)} requests")
    assert min(sizes) > 0
    assert sum(sizes) < 125_000
