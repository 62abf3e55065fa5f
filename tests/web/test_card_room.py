import re

from playwright.async_api import expect

from tests.support.waiting import wait_until
from tests.web.browsers import button, expect_placed, headline, in_session_loop, region, table_of

pytestmark = in_session_loop


async def test_a_newcomer_plays_the_computer_with_one_click(browsers, room):
    page = await browsers.open("/")
    name = await page.get_by_label("Your name").input_value()
    await button(region(page, "East-West"), "Play the computer").click()
    await expect(headline(page)).to_have_text("Your turn")
    seats = room.view(await table_of(page))["seats"]
    assert [(seat["name"], seat["bot"]) for seat in seats] == [(name, None), ("Medium bot", "medium")]

    await page.go_back()
    await expect(page.get_by_label("Your name")).to_have_count(0)
    await expect(page.locator(".your-tables").get_by_role("link", name=f"{name} v Medium bot")).to_contain_text(
        "Your turn"
    )
    await page.get_by_role("radio", name="Easy").check()
    await button(region(page, "Chinese Poker"), "Play the computer").click()
    await expect(headline(page)).to_have_text("Arrange your cards")
    assert [seat["bot"] for seat in room.view(await table_of(page))["seats"]] == [None, "easy", "easy", "easy"]


async def test_the_form_explains_every_house_rule_and_opens_the_table_asked_for(browsers, room):
    page = await browsers.open("/new", room.players("Host")[0])
    for game in room.ask("games")["games"]:
        await page.get_by_role("radio", name=game["name"], exact=True).check()
        options = game["options"]["properties"].values()
        lines = page.locator("section", has_text="House rules").locator(".setting")
        await expect(lines).to_contain_text([option["title"] + option["description"] for option in options])

    await page.get_by_role("radio", name="Chinese Poker", exact=True).check()
    for switch in "Private", "Home run":
        await page.get_by_role("switch", name=switch).check()
    for choice in "3", "1-6", "Casino":
        await page.get_by_role("radio", name=choice, exact=True).check()
    await expect(page.get_by_role("switch", name="Home run")).to_be_disabled()
    await page.get_by_label("Hands").fill("5")
    await page.get_by_label("Surrender").fill("2")
    await page.get_by_label("Clock").select_option(label="2 minutes")
    await expect(page.get_by_text("The third time in a row, you forfeit the match.")).to_be_visible()
    for game in "East-West", "Chinese Poker":
        await page.get_by_role("radio", name=game, exact=True).check()
    await page.locator("main").get_by_role("link", name="How to play").click()
    await expect(page.get_by_text("The third time in a row, you forfeit the match.")).to_be_visible()
    await page.go_back()
    await button(page, "Create table").click()
    view = room.view(await table_of(page))
    assert (len(view["seats"]), view["hands"], view["turn_seconds"], view["private"]) == (3, 5, 120, True)
    chosen = {"scoring": "1-6", "royalties": "casino", "home_run": False, "surrender": 2}
    assert view["options"] == view["options"] | chosen
    await expect(page.get_by_text("House rules: 3 changed")).to_be_visible()
    await expect(page.get_by_text("The third time in a row, you forfeit the match.")).to_be_visible()

    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await button(page, "Copy invite").click()
    assert await page.evaluate("navigator.clipboard.readText()") == page.url
    await page.get_by_role("radio", name="Strong").check()
    for free in 2, 1:
        await expect(button(page, "Add a bot")).to_have_count(free)
        await button(page, "Add a bot").first.click()
    await expect(page.locator(".opponents .plate")).to_contain_text(["Strong bot (2)", "Strong bot (3)"])


async def test_the_lobby_lists_tables_and_a_quick_match_leads_to_a_rating(browsers, own_room):
    room = own_room
    kay, hal, tom = room.players("Kay", "Hal", "Tom")
    room.table("east-west", [hal], private=True)
    room.table("east-west", [hal, tom])
    waiting = room.table("east-west", [tom])
    page = await browsers.open("/", kay)
    await expect(region(page, "Playing now").get_by_role("link")).to_contain_text(["Hal v Tom"])
    await expect(region(page, "Waiting for players").get_by_role("link")).to_contain_text(["Tom"])
    await expect(region(page, "Waiting for players").get_by_role("link")).to_have_count(1)
    await region(page, "Waiting for players").get_by_role("link").click()
    await button(page, "Sit here").click()
    await expect(page.locator(".board-card .card")).to_have_count(3)
    await expect_placed(page, 0)
    assert room.view(waiting)["seats"][1]["name"] == "Kay"

    await page.get_by_role("link", name="Three Rows").click()
    await button(region(page, "Chinese Poker"), "Quick match").click()
    await region(page, "Chinese Poker").get_by_role("button", name="2 players").click()
    await expect(page.get_by_role("heading", name="Looking for an opponent")).to_be_visible()
    table = room.ask("quick-match", {"game": "chinese-poker", "seats": 2}, hal)["table"]
    await expect(headline(page)).to_have_text("Arrange your cards")
    await expect(button(page, "Arrange for me")).to_have_count(0)
    room.send(table, hal, type="resign")
    await expect(headline(page)).to_have_text("You win")

    wait_until(lambda: len(room.ask("leaderboard?game=chinese-poker")["players"]) == 2)
    rating = room.ask("leaderboard?game=chinese-poker")["players"][0]["record"]["rating"]
    await page.get_by_role("link", name="Leaderboard").click()
    await expect(page.get_by_text("Nobody is rated yet")).to_be_visible()
    await page.get_by_role("radio", name="Chinese Poker", exact=True).check()
    await expect(page.locator("tbody tr")).to_contain_text([f"Kay{rating}", "Hal"])
    for period in "This month", "This year", "Dates":
        await page.get_by_role("radio", name=period).check()
        await expect(page.locator("tbody tr")).to_contain_text(["Kay1–0–0", "0–0–1"])
    await page.get_by_label("to", exact=True).fill("2020-01-31")
    await expect(page.get_by_text("No player finished a public match in that time.")).to_be_visible()
    await page.get_by_label("From").fill("2020-02-01")
    await page.reload()
    await expect(page.get_by_text("The first date is after the last.")).to_be_visible()
    await page.get_by_role("radio", name="Ratings").check()
    await page.locator("tbody").get_by_role("link", name="Kay").click()
    await expect(page.locator(".rating")).to_have_text(["Unrated", f"{rating}?", "Unrated", "Unrated"])
    await expect(region(page, "History").get_by_role("listitem")).to_have_text([re.compile("Kay v Hal.*Rated.*Won")])
    await page.goto("/")
    await expect(region(page, "Finished").get_by_role("link")).to_contain_text(["Kay v Hal"])
    visitor = await browsers.open("/")
    await expect(region(visitor, "Finished").get_by_role("link")).to_have_text([re.compile("By resignation.*Kay won")])


async def test_a_history_is_paged(browsers, room):
    players = room.players("Kay", "Hal")
    for _ in range(11):
        room.send(room.table("east-west", players), players[0], type="resign")
    wait_until(lambda: len(room.ask(f"players/{players[0]['id']}/tables")["tables"]) == 11)
    page = await browsers.open(f"/p/{players[0]['id']}")
    await expect(page.get_by_text("Lost", exact=True)).to_have_count(10)
    await button(page, "Show more").click()
    await expect(page.get_by_text("Lost", exact=True)).to_have_count(11)
    await expect(button(page, "Show more")).to_have_count(0)


async def test_a_key_carries_a_player_to_another_browser_until_it_is_replaced(browsers, room):
    players = room.players("Kay", "Hal")
    table = room.table("east-west", players)
    home = await browsers.open("/me", players[0])
    await button(home, "Show my key").click()
    away = await browsers.open("/me")
    for wrong in "no such key ♥", "nosuchkey":
        await away.get_by_label("Your key").fill(wrong)
        await button(away, "Use this key").click()
        await expect(away.get_by_role("alert")).to_have_text("That key is not valid. Copy it again, whole.")
    await away.get_by_label("Your key").fill(await home.get_by_label("Your key").input_value())
    await button(away, "Use this key").click()
    await expect(away.get_by_role("heading", name="Kay")).to_be_visible()

    await button(home, "Replace my key").click()
    await button(home, "Yes, replace it").click()
    await expect(home.get_by_text("The old key no longer works")).to_be_visible()
    await home.route("**/v1/me/token", lambda route: route.fulfill(status=500))
    await button(home, "Replace my key").click()
    await button(home, "Yes, replace it").click()
    await expect(home.get_by_role("alert")).to_be_visible()
    await expect(home.get_by_text("The old key no longer works")).to_have_count(0)
    for page in home, away:
        await page.goto(f"/t/{table}")
    await expect(button(home, "Resign")).to_be_visible()
    await expect(away.get_by_text("You are watching")).to_be_visible()
    await expect(away.get_by_text("the key of Kay was replaced elsewhere")).to_be_visible()
    await away.get_by_role("link", name="Sign in again").click()
    await expect(away.get_by_text("Your saved key is no longer accepted")).to_be_visible()
    await away.get_by_label("Your key").fill(await home.evaluate("JSON.parse(localStorage['threerows.player']).token"))
    await button(away, "Use this key").click()
    await expect(button(away, "Resign")).to_be_visible()  # back at the table

    await away.goto("/me")
    await expect(away.get_by_role("link", name="Sign in")).to_be_visible()
    await button(away, "Sign out").click()
    await button(away, "Yes, forget my key").click()
    await away.goto("/")
    await button(away, "Play the computer").first.click()
    await expect(away.get_by_role("alert")).to_contain_text("Sign in to play as Kay")


async def test_errors_appear_in_words_where_they_happened(browsers, room):
    page = await browsers.open("/")
    await page.get_by_label("Your name").fill("a\u202eb")
    await button(region(page, "Chinese Poker"), "Quick match").click()
    await region(page, "Chinese Poker").get_by_role("button", name="2 players").click()
    refusal = room.http.post("/v1/players", json={"name": "a\u202eb"}).json()["detail"]
    await expect(region(page, "Chinese Poker").get_by_role("alert")).to_have_text(refusal)
    for path, title in ("/t/nothing", "No table to show"), ("/p/nobody", "No player to show"):
        await page.goto(path)
        await expect(page.get_by_role("heading", name=title)).to_be_visible()
