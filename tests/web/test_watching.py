"""TV, the lobby's live boards, the list's filters, the embedded board and saved logs."""

from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.web.browsers import PHONE, PLAIN_HOST, button, expect_placed, headline, in_session_loop, region

pytestmark = in_session_loop

SAVED = Path(__file__).parents[1] / "fixtures/format-1/east-west.jsonl"
_DROP = """(text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "dropped.jsonl"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


async def test_the_lobby_shows_live_boards_and_tv_moves_on_from_the_best_game(browsers, own_room):
    room = own_room
    players = room.players("Kay", "Hal", "Tom", "Mona")
    for player in players[:2]:
        rated = room.ask("quick-match", {"game": "east-west"}, player)["table"]
    unrated = room.table("chinese-poker", players[2:], seats=2)
    room.send(room.table("chinese-poker", players[:1], seats=2), players[0], type="add_bot", level="easy")
    room.table("east-west", players[2:], private=True)

    page = await browsers.blank()
    sockets = []
    page.on("websocket", sockets.append)
    await page.goto("/")
    boards = region(page, "Playing now").locator("li")
    await expect(boards).to_contain_text(["Kay v Hal", "Tom v Mona", "Kay v Easy bot"])
    await expect(boards.nth(1).locator(".face-down")).to_have_count(26)
    room.play(rated, players, 2)
    await expect_placed(page, 2)
    assert len(sockets) == 1
    await expect(button(page, "Play the computer").first).to_be_in_viewport(ratio=1)
    await page.set_viewport_size(PHONE)
    await expect(button(page, "Play the computer").first).to_be_in_viewport(ratio=1)
    await expect(page.get_by_role("link", name="Tournaments")).to_be_in_viewport(ratio=1)
    widths = await boards.locator("b.name").evaluate_all("names => names.map((name) => name.offsetWidth)")
    assert min(widths) > PHONE["width"] / 2
    await page.get_by_role("switch", name="Bots' games").uncheck()
    await expect(boards).to_have_count(2)

    await page.get_by_role("link", name="Watch", exact=True).click()
    await page.get_by_role("link", name="The best game now").click()
    await expect(page.locator(".plate .name")).to_have_text(["Kay", "Hal"])
    room.send(rated, players[0], type="resign")
    await expect(headline(page)).to_have_text("Hal wins")
    await button(page, "Another game").click()
    await expect(page.locator(".plate .name")).to_have_text(["Tom", "Mona"])

    await page.go_back()
    found = region(page, "Find a game").locator("li")
    await expect(found).to_contain_text(["Hal won"])
    newer = room.table("east-west", players[2:])
    for table in newer, unrated:
        room.send(table, players[2], type="resign")
    await page.get_by_label("Rated").select_option("Unrated")
    await expect(found).to_contain_text(["Chinese Poker", "East-West"])  # the last to end comes first
    await page.get_by_label("From").fill("2999-01-01")
    await expect(page.get_by_text("No game fits.")).to_be_visible()


@pytest.mark.slow
async def test_tv_waits_for_a_game_and_goes_on_by_itself(browsers, own_room):
    players = own_room.players("Kay", "Hal", "Tom", "Mona")
    page = await browsers.open("/tv")
    await expect(page.get_by_text("No game is on.")).to_be_visible()
    for pair in players[:2], players[2:]:
        table = own_room.table("east-west", pair)
        await expect(page.locator(".plate .name")).to_have_text([player["name"] for player in pair])
        own_room.send(table, pair[0], type="resign")


async def test_only_the_embedded_board_can_be_framed_and_it_acts_for_nobody(browsers, room):
    players = room.players("Kay", "Hal")
    table = room.table("chinese-poker", players, seats=2)
    page = await browsers.open(f"/t/{table}/embed", players[0])
    await expect(page.locator(".face-down")).to_have_count(26)  # although this browser holds a seat

    elsewhere = browsers.url.replace("127.0.0.1", PLAIN_HOST)
    await page.goto(f"{elsewhere}/v1/games")
    await page.set_content(f'<iframe src="{browsers.url}/t/{table}/embed" width="760" height="720"></iframe>')
    frame = page.frame_locator("iframe")
    room.play(table, players, 2)
    await expect(frame.get_by_role("region", name="The showdown")).to_be_visible()
    await frame.get_by_role("button", name="To the start").click()
    await expect(frame.locator(".headline")).to_have_text("The deal")
    async with page.context.expect_page() as opened:
        await frame.get_by_role("link", name="Chinese Poker on Three Rows").click()
    await expect(await opened.value).to_have_url(f"{browsers.url}/t/{table}")

    for path in f"/t/{table}", "/static/index.html", f"/t/{table}%2Fembed":
        answer = room.http.get(path)
        framable = "frame-ancestors 'none'" not in answer.headers.get("content-security-policy", "")
        assert not (framable and "app/main.js" in answer.text)


async def test_a_dropped_log_is_replayed_and_verified(browsers):
    log = SAVED.read_text()
    page = await browsers.open("/rules")
    await expect(page.locator(".hand-ranks")).to_be_visible()
    await page.evaluate(_DROP, log)
    await expect(page.get_by_role("alert")).to_contain_text("This log checks out")
    await expect(page.get_by_role("region", name="Timeline")).to_be_visible()
    await page.keyboard.press("Home")
    for _ in range(3):
        await page.keyboard.press("ArrowRight")
    await expect_placed(page, 3)

    lines = log.splitlines(keepends=True)
    for text, said in (
        ("".join(lines[:20] + lines[21:]), "does not check outEvent 21, on line 21"),
        ("".join(lines[:20]), "The log stops before the table's end."),
        (log.replace('"dealer":', '"dealer":"x","was":', 1), "This board_dealt is malformed, at dealer."),
        ("name,score\n", "This file cannot be opened. Line 1"),
    ):
        file = {"name": "saved.jsonl", "mimeType": "text/plain", "buffer": text.encode("utf-16")}
        await page.get_by_label("Choose another file").set_input_files(file)
        await expect(page.get_by_role("alert")).to_contain_text(said)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["east-west", "chinese-poker", "pineapple", "open-face"])
async def test_a_log_of_any_game_can_be_replayed_wherever_it_is_cut_off(browsers, room, game):
    players = room.players("Kay", "Hal")
    table = room.table(game, players, seats=2)
    while room.play(table, players, 1)["status"] != "ended":
        pass
    lines = room.http.get(f"/v1/tables/{table}/log").text.splitlines(keepends=True)
    page = await browsers.open("/replay")
    for length in sorted({*range(1, 11), *range(len(lines) - 3, len(lines) + 1)}):
        file = {"name": f"first {length}", "mimeType": "text/plain", "buffer": "".join(lines[:length]).encode()}
        await page.locator("input[type=file]").set_input_files(file)
        await expect(region(page, "The log")).to_contain_text(f"first {length}This log checks out")
    await expect(page.get_by_role("alert")).to_contain_text("proved")
    await page.keyboard.press("Home")
    await expect(headline(page)).to_have_text("The deal")
