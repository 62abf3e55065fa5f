import pytest
from playwright.async_api import expect

from tests.support.decks import replace_deck
from tests.web.browsers import button, headline, in_session_loop

pytestmark = in_session_loop

CAVEAT = "From hand 2 on, the server chose its seed after it had the players' entropy"


@pytest.mark.parametrize(
    "game",
    [
        "chinese-poker",
        *(pytest.param(game, marks=pytest.mark.slow) for game in ("east-west", "pineapple", "open-face")),
    ],
)
async def test_a_player_is_told_of_a_new_deck_and_the_checks_say_what_it_means(browsers, room, server, tmp_path, game):
    players = room.players("Wanda", "Ernst")
    table = room.table(game, players, seats=2)
    page = await browsers.open(f"/t/{table}", players[0])
    await expect(headline(page)).to_be_visible()
    await replace_deck(server, table)
    await expect(page.locator(".banner")).to_contain_text("dealt again from a new deck")
    await expect(button(page, "Next hand")).to_have_count(0)

    while room.view(table)["status"] == "playing":
        room.play(table, players, 1)
    await expect(page.locator(".banner")).to_have_count(0)
    for hand, ended in enumerate(room.events(table, "hand_ended")[:2], start=1):
        await page.goto(f"{browsers.url}/t/{table}?at={ended['seq']}")
        await button(page, "Check this deal").click()
        await expect(page.get_by_role("alert")).to_have_text("This deal checks out")
        await expect(page.get_by_text(CAVEAT)).to_have_count(hand - 1)

    (tmp_path / "log.jsonl").write_bytes(room.http.get(f"/v1/tables/{table}/log").content)
    await page.goto(f"{browsers.url}/replay")
    await page.locator("input[type=file]").set_input_files(tmp_path / "log.jsonl")
    await expect(page.get_by_role("alert")).to_contain_text("This log checks out")
    await expect(page.get_by_role("alert")).to_contain_text(CAVEAT)
