import re
from hashlib import sha256
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.web.browsers import PLAIN_HOST, button, east_west_rows, expect_placed, headline, in_session_loop, region

pytestmark = in_session_loop


async def test_a_spectator_watches_live_and_scrubs_the_replay(browsers, room):
    players = room.players("Wanda", "Ernst")
    table = room.table("east-west", players, hands=2)
    room.play(table, players, 26)
    page = await browsers.open(f"/t/{table}")
    await expect_placed(page, 2)
    await expect(page.get_by_text("1 watching")).to_be_visible()
    await expect(page.locator(".target")).to_have_count(0)
    room.play(table, players, 1)
    await expect_placed(page, 3)

    for key, placed in (
        ("ArrowLeft", 2),
        ("[", 0),
        ("ArrowRight", 1),
        ("]", 0),
        ("ArrowLeft", 24),
        ("End", 3),
        ("Home", 0),
    ):
        await page.keyboard.press(key)
        await expect_placed(page, placed)
    await page.get_by_role("slider").fill("10")
    await expect_placed(page, 10)
    await region(page, "Moves").locator("li button").nth(7).click()
    await expect(headline(page)).to_have_text("Move 7")
    moment = room.events(table, "card_drawn")[7]["seq"]
    await expect(page).to_have_url(re.compile(rf"\?at={moment}$"))

    room.play(table, players, 1)  # the game goes on, and the replay stays put
    await page.reload()
    await expect_placed(page, 7)
    past = room.view(table, query=f"at={moment}")["play"]
    assert await east_west_rows(page) == past["rows"]
    await expect(page.locator(".drawn .card")).to_have_attribute("data-card", past["drawn"])

    await button(page, "Play backwards").click()
    await expect(headline(page)).to_have_text(re.compile("Move [1-5]$|The deal"))
    await page.get_by_label("Jump to hand").select_option("2")
    await button(page, "Play forwards").click()
    await expect(headline(page)).to_contain_text("to play")
    await expect_placed(page, 4)
    await expect(button(page, "Pause")).to_have_count(0)

    async with page.expect_download() as download:
        await page.get_by_role("link", name="Download the log").click()
    saved = Path(await (await download.value).path())
    assert saved.read_bytes() == room.http.get(f"/v1/tables/{table}/log").content


async def test_only_a_finished_hand_can_show_everyones_cards(browsers, room):
    players = room.players("Kay", "Hal", "Tom")
    table = room.table("chinese-poker", players, seats=3, hands=2)
    room.play(table, players, 3)
    page = await browsers.open(f"/t/{table}?at={room.events(table, 'hand_set')[0]['seq']}")
    hidden = page.locator(".hands .face-down")
    await expect(hidden).to_have_count(39)
    await page.get_by_role("switch", name="Show everyone's cards").check()
    await expect(hidden).to_have_count(0)
    await page.keyboard.press("End")
    await expect(hidden).to_have_count(39)
    await expect(region(page, "Review")).to_have_count(0)


@pytest.mark.parametrize(("game", "moves"), [("east-west", 24), ("chinese-poker", 2)])
async def test_a_deal_is_checked_without_webcrypto_and_a_false_log_is_caught(browsers, room, game, moves):
    players = room.players("Wanda", "Ernst")
    table = room.table(game, players, seats=2, hands=2)
    room.play(table, players, 2 * moves)
    page = await browsers.open(f"{browsers.url.replace('127.0.0.1', PLAIN_HOST)}/t/{table}")
    assert await page.evaluate("crypto.subtle === undefined")
    await button(page, "Check this deal").click()
    await expect(page.get_by_role("alert")).to_have_text("This deal checks out")
    await page.keyboard.press("Home")
    await expect(page.locator(".deal-check dt").nth(1)).to_have_text("Seed of hand 1")
    await expect(page.get_by_role("alert")).to_have_text("This deal checks out")

    lies = {}

    def relay(socket):
        socket.connect_to_server().on_message(lambda frame: socket.send(frame.replace(lies["about"], "0" * 8)))

    await page.route_web_socket("**/socket", relay)
    commitment = room.events(table, "table_created")[0]["commitment"]
    entropy = room.events(table, "player_joined")[0]["entropy"]
    for lies["about"], caught in (commitment, "commitment"), (entropy, "shuffled deck"):
        await page.reload()
        await button(page, "Check this deal").click()
        await expect(page.get_by_role("alert")).to_have_text("This deal does not check out")
        await expect(page.locator(".deal-check li", has_text=caught).get_by_role("img")).to_have_accessible_name(
            "False:"
        )


async def test_the_pages_sha256_agrees_with_hashlib_at_every_padding_length(browsers):
    texts = ["x" * length for length in range(200)] + ["♥ é 🂡"]
    page = await browsers.open("/rules")
    digests = await page.evaluate(
        "async (texts) => texts.map((await import('/static/app/fairness/sha256.js')).sha256)", texts
    )
    assert digests == [sha256(text.encode()).hexdigest() for text in texts]


async def test_east_west_analysis_shows_chances_mistakes_the_better_row_and_luck(browsers, room):
    players = room.players("Wanda", "Ernst")
    table = room.table("east-west", players)
    room.play(table, players, 24)
    page = await browsers.open(f"/t/{table}")
    async with page.expect_response(lambda answer: "/analysis" in answer.url and answer.status == 200) as answer:
        await button(page, "Analyse").click()
    moves = (await (await answer.value).json())["moves"]
    costs = [50 * (move["best_value"] - move["value"]) for move in moves]
    chances = [50 + (-50 if move["seat"] else 50) * move["value"] for move in moves]

    drawn = await page.locator(".chart").get_attribute("aria-label")
    assert [int(share) for share in re.findall(r"(\d+)%", drawn)] == pytest.approx(chances, abs=0.501)
    await expect(page.locator(".chart circle")).to_have_count(sum(cost >= 2.5 for cost in costs))
    skill = sum(cost if move["seat"] else -cost for cost, move in zip(costs, moves, strict=True))
    shown = [
        0 if text == "Even" else int(re.findall(r"\d+", text)[0]) * (1 if "Wanda" in text else -1)
        for text in await page.locator(".split dd").all_text_contents()
    ]
    assert shown == pytest.approx([chances[-1] - 50 - skill, skill], abs=0.501)

    worst = costs.index(max(costs))  # both sides filled their rows in order, which is far from best
    await region(page, "Moves").locator("li button").nth(worst + 1).click()
    side = page.locator(".side").nth(2 * moves[worst]["best"]["row"] + moves[worst]["seat"])
    await expect(side.get_by_text("Better")).to_be_visible()
    await expect(page.locator(".comment")).to_contain_text(f"Row {moves[worst]['best']['row'] + 1} would have left")


async def test_chinese_poker_analysis_sets_the_best_arrangement_beside_the_one_played(browsers, room):
    players = room.players("Kay", "Hal")
    table = room.table("chinese-poker", players, seats=2, options={"fouls": "penalize"})
    sound = room.view(table, players[0])["legal"][0]
    room.send(table, players[0], **sound | {"middle": sound["back"], "back": sound["middle"]})
    room.move(table, players[1])
    page = await browsers.open(f"/t/{table}", players[0])
    await button(page, "Analyse").click()
    own = page.locator(".comparison").first
    await expect(own.locator(".card")).to_have_count(26)

    move = room.ask(f"tables/{table}/analysis")["moves"][0]
    given_up = re.search(r"Gave up (\S+)", await own.locator("summary").inner_text())
    assert float(given_up[1]) == pytest.approx(move["best_value"] - move["value"], abs=0.0051)
    backs = [
        set(await back.locator(".card").evaluate_all("cards => cards.map((card) => card.ariaLabel)"))
        for back in await own.get_by_role("group", name="Back").all()
    ]
    spoken = "async (cards) => cards.map((await import('/static/app/cards/names.js')).spoken)"
    assert backs == [set(await page.evaluate(spoken, cards)) for cards in (sound["middle"], move["best"]["back"])]
