"""Nobody loses a game that they never saw, and keys go where they were meant."""

import pytest
from playwright.async_api import expect

from tests.web.browsers import button, headline, in_session_loop, region, table_of

pytestmark = in_session_loop


async def test_a_seeker_is_taken_from_a_game_with_the_computer_and_sees_their_rating_change(browsers, own_room):
    room = own_room
    kay, hal = room.players("Kay", "Hal")
    idle = room.table("east-west", [kay])
    room.send(idle, kay, type="add_bot", level="easy")
    match = room.ask("quick-match", {"game": "east-west"}, kay)["table"]
    page = await browsers.open(f"/t/{idle}", kay)
    await expect(button(page, "Still looking")).to_be_visible()
    room.ask("quick-match", {"game": "east-west"}, hal)
    await page.wait_for_url(f"**/t/{match}")
    room.send(match, hal, type="resign")
    await expect(page.get_by_text("Your rating: 1500 →")).to_contain_text("+")


async def test_the_next_visit_says_what_happened_while_the_page_was_closed(browsers, room):
    kay, hal = room.players("Kay", "Hal")
    lost = room.table("east-west", [kay, hal])
    withdrawn = room.table("east-west", [hal], invited=[kay["id"]])
    removed = room.table("chinese-poker", [hal, kay])
    page = await browsers.open("/", kay)
    await page.wait_for_function("() => JSON.parse(localStorage['threerows.open-tables'] ?? '{}').views?.length === 3")
    await page.goto("about:blank")
    room.send(lost, kay, type="resign")
    room.send(withdrawn, hal, type="cancel")
    room.send(removed, hal, type="remove", seat=1)
    await page.goto("/")
    await expect(page.locator(".notice b")).to_have_text(
        [
            "Your game with Hal has ended. You lost.",
            "The host has removed you from a table",
            "The challenge from Hal was withdrawn",
        ]
    )


async def test_a_line_being_typed_outlasts_the_deal_and_plays_no_card(browsers, room):
    kay, hal = room.players("Kay", "Hal")
    table = room.table("pineapple", [kay], seats=2)
    page = await browsers.open(f"/t/{table}", kay)
    await page.get_by_label("Say something").press_sequentially("I have ")
    room.send(table, hal, type="join")
    await expect(region(page, "The table")).to_be_visible()
    await page.keyboard.type("20 minutes")
    await expect(page.get_by_label("Say something")).to_have_value("I have 20 minutes")
    await expect(page.locator(".drafted")).to_have_count(0)


async def test_keys_pressed_while_waiting_in_open_face_leave_the_board_alone(browsers, room):
    players = room.players("Kay", "Hal", "Tom")
    table = room.table("open-face", players, seats=3)
    first = room.view(table)["to_act"][0]
    page = await browsers.open(f"/t/{table}", players[first - 1])
    room.move(table, players[first])
    await expect(page.locator(".in-hand .grip")).to_have_count(5)
    for key in "3", "3", "2", "2", "1":
        before = await page.locator(".drafted").count()
        await page.keyboard.press(key)
        await expect(page.locator(".drafted")).to_have_count(before + 1)
    await page.keyboard.press("Enter")
    await page.keyboard.press("ArrowLeft")
    room.send(table, players[first], type="resign")
    await expect(page.get_by_role("alert")).to_contain_text(f"{players[first]['name']} resigned")
    await expect(page.locator(".drafted")).to_have_count(5)
    await expect(headline(page)).to_contain_text("Waiting for")


async def test_a_challenge_is_sent_once_and_only_to_someone_who_takes_it(browsers, room):
    kay, hal = room.players("Kay", "Hal")
    page, tables = await browsers.open(f"/new?invite={kay['id']}", kay), set()
    await expect(page.get_by_role("alert")).to_contain_text("your own challenge link")
    for _ in range(2):
        await page.goto(f"/new?invite={hal['id']}")
        await button(page, "Send the challenge").click()
        tables.add(await table_of(page))
    (table,) = tables
    await expect(button(page, "Withdraw the challenge")).to_be_visible()
    guest = await browsers.open(f"/t/{table}")
    await expect(guest.get_by_role("link", name="Invited? Sign in")).to_be_visible()


async def test_the_host_sees_who_is_missing_and_calls_the_next_round(browsers, room):
    host, kay, hal = room.players("Host", "Kay", "Hal")
    settings = {"name": "Cup", "game": "east-west", "rounds": 2, "break_seconds": None}
    path = f"tournaments/{room.ask('tournaments', settings, host)['tournament']}"
    for player, type in (kay, "join"), (hal, "join"), (host, "start"):
        view = room.ask(f"{path}/commands", {"type": type, "id": type}, player)["view"]
    table = view["pairings"][0]["table"]
    room.send(table, kay, type="join")
    page = await browsers.open(f"/{path}", host)
    await expect(page.locator(".pairings a > span", has_text="missing")).to_have_text("Halmissing")
    await expect(page.locator(".pairings").get_by_role("timer")).to_be_visible()
    room.send(table, hal, type="decline")
    late = await browsers.open(f"/{path}", hal)
    await expect(region(late, "Your entry")).to_contain_text("round 1 is forfeited. Round 2 starts when the host says.")
    await button(page, "Start round 2").click()
    assert await table_of(late) != table


async def test_the_scorer_keeps_totals_by_name_through_back_and_remembers_fantasyland(browsers):
    page = await browsers.open("/rules", phone=True)
    await page.get_by_role("link", name="Scorer").click()
    await page.get_by_role("radio", name="Pineapple").check()
    await page.get_by_role("radio", name="2 players").check()

    async def add(*names):
        boards = ("Qs Qh 2c", "Ks Kh 3c 4c 6d", "As Ah 7c 8c 9d"), ("2d 3d 5h", "4d 4h 7d 8d Tc", "9s 9h Jc 5s 6s")
        for seat, (name, rows) in enumerate(zip(names, boards, strict=True), start=1):
            await page.get_by_label(f"Name of Seat {seat}").fill(name)
            for row, cards in zip(("front", "middle", "back"), rows, strict=True):
                await page.get_by_label(f"{name}'s {row}").fill(cards)
        await button(page, "Add to the total").click()
        await expect(region(page, "Running total")).to_be_in_viewport(ratio=1)

    await add("Kay", "Hal")
    stance = page.get_by_role("radiogroup", name="What Kay did").get_by_role("radio", name="In Fantasyland")
    await expect(stance).to_be_checked()
    await page.go_back()
    await page.get_by_role("link", name="Scorer").click()
    await page.get_by_role("link", name="Scorer").click()
    await add("Kay", "Tom")
    await page.reload()
    await expect(stance).not_to_be_checked()
    total = region(page, "Running total")
    await expect(total.locator("thead th")).to_have_text(["Hand", "Kay", "Hal", "Tom"])
    await expect(total.locator("tfoot td")).to_have_text(["+26", "−13", "−13"])


@pytest.mark.parametrize("game", ["east-west", "chinese-poker", "pineapple"])
async def test_a_phone_held_sideways_shows_the_clock_and_every_row(browsers, room, game):
    players = room.players("W" * 40, "M" * 40)
    table = room.table(game, players, seats=2, turn_seconds=600)
    page = await browsers.open(f"/t/{table}", players[room.view(table)["to_act"][0]], phone=True)
    await page.set_viewport_size({"width": 844, "height": 390})
    for part in page.locator(".rows, .arranger, .setter"), page.get_by_role("timer").last, page.locator(".prompt"):
        await expect(part).to_be_in_viewport(ratio=1)


async def test_the_site_can_be_installed_and_framed_by_a_page_on_disk(browsers, room, tmp_path):
    kay, hal = room.players("Kay", "Hal")
    table = room.table("east-west", [kay, hal])
    page = await browsers.open("/me", kay)
    await expect(page.get_by_role("switch", name="Tell me while I am away")).not_to_be_checked()
    manifest = await (await page.context.new_cdp_session(page)).send("Page.getAppManifest")
    assert (manifest["errors"], '"standalone"' in manifest["data"]) == ([], True)
    await page.evaluate("navigator.serviceWorker.register('/static/worker.js').then(() => null)")
    image = await page.locator("meta[property='og:image']").get_attribute("content")
    assert (await page.request.get(image)).headers["content-type"] == "image/png"

    (tmp_path / "page.html").write_text(f'<iframe src="{browsers.url}/t/{table}/embed"></iframe>')
    outside = await (await browsers.chromium.new_context()).new_page()
    await outside.goto((tmp_path / "page.html").as_uri())
    await expect(outside.frame_locator("iframe").get_by_role("region", name="The table")).to_be_attached()
