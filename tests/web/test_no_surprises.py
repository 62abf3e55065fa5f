"""What the table page says, and what a slip costs."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.web.browsers import (
    button,
    cards_in,
    double_click,
    expect_one_screen,
    expect_placed,
    headline,
    in_session_loop,
    region,
)

pytestmark = in_session_loop

LONG_NAMES = ("Steady Kestrel", "Nimble Magpie", "Gentle Curlew", "Gentle Curlew")
_COUNT_NOTES = (
    "window.notes = 0; OscillatorNode.prototype.start = () => notes++; OscillatorNode.prototype.stop = () => {}"
)


def prompt(page):
    return page.locator(".prompt")


async def arrange_soundly(page):
    async with page.expect_response("**/hint"):
        await button(page, "Arrange for me").click()
    await expect(button(page, "Set hand")).to_be_enabled()


async def test_a_phone_shows_a_whole_turn_and_showdown_and_a_double_tap_is_one(browsers, room):
    players = room.players(*LONG_NAMES)
    table = room.table("chinese-poker", players, hands=3, turn_seconds=600, options={"surrender": 2})
    room.send(table, players[1], type="surrender")
    page = await browsers.open(f"/t/{table}", players[0], phone=True)
    await expect(page.locator(".opponents .name")).to_have_text(
        ["Nimble Magpie", "Gentle Curlew (3)", "Gentle Curlew (4)"]
    )
    await arrange_soundly(page)
    await expect_one_screen(page)

    for player in players[2:]:
        room.move(table, player)
    await double_click(page, button(page, "Set hand"), button(page, "Next hand"))
    await expect_one_screen(page)
    stamp = await page.locator(".stamp").bounding_box()
    cards = await page.get_by_role("group", name="Nimble Magpie").locator(".three-rows").bounding_box()
    assert stamp["y"] + stamp["height"] <= cards["y"]
    await double_click(page, button(page, "Next hand"), button(page, "Set hand"))
    await arrange_soundly(page)
    assert room.view(table)["to_act"] == [0, 1, 2, 3]

    await button(page, "Resign").click()
    await button(page, "Sort by suit").click()
    await expect(button(page, "Yes, resign")).to_have_count(0)
    await button(page, "Resign").click()
    await button(page, "Yes, resign").click()
    await expect(prompt(page)).to_contain_text("You resigned. The others play on")
    await expect(prompt(page)).to_be_focused()
    await page.keyboard.press("Home")
    await expect(headline(page)).to_have_text("The deal")
    await expect(page.locator(".plate", has_text="Resigned")).to_have_count(0)
    await page.get_by_role("link", name="Three Rows").click()
    await expect(page.locator(".your-tables .standing")).to_have_text("Resigned")

    await page.evaluate("document.documentElement.style.fontSize = '200%'")
    edges = await page.locator(".masthead a").evaluate_all("links => links.map((a) => a.getBoundingClientRect().right)")
    assert max(edges) <= 375


async def test_a_stray_key_leaves_the_turn_alone_and_a_held_showdown_tells_of_the_end(browsers, room):
    players = room.players(*LONG_NAMES[:2])
    table = room.table("east-west", players, hands=3, turn_seconds=600)
    seat = room.play(table, players, 21)["to_act"][0]
    page = await browsers.blank(players[seat], phone=True)
    await page.add_init_script(_COUNT_NOTES)
    await page.goto(f"/t/{table}")
    await expect(headline(page)).to_have_text("Your turn")
    await expect_one_screen(page)
    await page.keyboard.press("ArrowLeft")
    await button(page, "Step back").click()
    await expect(headline(page)).to_have_text("Move 20")
    await expect(prompt(page).get_by_role("timer")).to_be_visible()
    await button(page, "Your turn: back to the game").click()
    await expect(button(page, "Place in row 3")).to_be_focused()

    assert await page.evaluate("notes") == 0
    await button(page, "Appearance").click()
    await page.get_by_role("switch", name="Sound").check()
    await page.keyboard.press("Escape")
    sample = await page.evaluate("notes")
    room.play(table, players, 2)
    await page.wait_for_function("sample => notes > sample", arg=sample)

    room.play(table, players, 1)
    await expect(button(page, "Next hand")).to_be_visible()
    await expect_one_screen(page)
    room.send(table, players[1 - seat], type="resign")
    room.send(table, players[1 - seat], type="rematch")
    other = players[1 - seat]["name"]
    await expect(prompt(page)).to_contain_text(f"{other} resigned. {other} offered a rematch.")
    await expect(button(page, "Accept rematch")).to_be_visible()
    await expect_placed(page, 24)


async def test_a_second_enter_does_not_press_the_button_that_took_the_focus(browsers, room):
    players = room.players("Kay", "Hal")
    table = room.table("chinese-poker", players, seats=2, hands=2)
    room.move(table, players[1])
    page = await browsers.open(f"/t/{table}", players[0])
    await arrange_soundly(page)
    await page.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', {get: () => 0})")  # no time passes
    await button(page, "Set hand").press("Enter")
    await expect(button(page, "Next hand")).to_be_focused()
    await page.keyboard.press("Enter")
    await page.keyboard.press("Shift")
    await expect(button(page, "Next hand")).to_be_focused()
    await page.keyboard.press("Enter")
    await expect(page.locator('[data-drop="0"]')).to_be_focused()


async def test_a_hand_set_offline_is_shown_as_taken_and_a_late_refusal_does_not_linger(browsers, room):
    players = room.players("Kay", "Hal")
    table = room.table("chinese-poker", players, seats=2, hands=2)
    page = await browsers.open(f"/t/{table}", players[0])
    await arrange_soundly(page)
    cards = await cards_in(page.locator(".arranger"))
    await page.context.set_offline(True)
    await expect(page.get_by_text("Connection lost")).to_be_visible()
    await button(page, "Set hand").click()
    await expect(prompt(page)).to_have_text("Setting your hand…It is sent as soon as the connection is back.")
    for place in 0, 12:
        await page.locator(f'[data-drop="{place}"]').press("Enter")
    await button(page, "Sort by suit").click(force=True)
    assert await cards_in(page.locator(".arranger")) == cards
    await page.context.set_offline(False)
    await expect(prompt(page)).to_contain_text("Your hand is set")

    table = room.table("east-west", players)
    room.play(table, players, room.view(table)["to_act"][0])
    await page.goto(f"/t/{table}")
    await expect(headline(page)).to_have_text("Your turn")
    await page.context.set_offline(True)
    await expect(page.get_by_text("Connection lost")).to_be_visible()
    await page.keyboard.press("2")
    room.move(table, players[0])
    await page.context.set_offline(False)
    await expect(page.get_by_role("alert")).to_have_text("Your last move came too late to be played.")
    room.move(table, players[1])
    await expect(headline(page)).to_have_text("Your turn")
    await expect(page.get_by_role("alert")).to_have_count(0)


async def test_a_replaced_entropy_or_commitment_fails_the_deal_check(browsers, room):
    kay, hal = room.players("Kay", "Hal")
    page = await browsers.blank(kay)

    async def replace_entropy(route):
        await route.continue_(post_data=json.dumps(route.request.post_data_json | {"entropy": "chosen"}))

    async def check(verdict, false=()):
        await button(page, "Check this deal").click()
        await expect(page.get_by_role("alert")).to_have_text(verdict)
        await expect(page.locator(".deal-check li", has=page.get_by_label("False:"))).to_contain_text(list(false))

    for false in (), ["entropy that this browser sent"]:
        table = room.table("east-west", [hal])
        await page.goto(f"/t/{table}")
        await button(page, "Sit here").click()
        await expect(page.locator(".drawn .card")).to_be_visible()
        room.send(table, hal, type="resign")
        await page.reload()
        await check("This deal does not check out" if false else "This deal checks out", false)
        await expect(page.locator(".deal-check li")).to_contain_text(["first saw", "this browser sent"])
        await page.route("**/commands", replace_entropy)

    table = room.table("east-west", [hal, *room.players("Tom")])
    await page.goto(f"/t/{table}")
    await expect(page.locator(".drawn .card")).to_be_visible()
    room.send(table, hal, type="resign")
    commitment = room.events(table, "table_created")[0]["commitment"]
    await page.evaluate(
        "seen => localStorage['threerows.tables'] = localStorage['threerows.tables'].replace(seen, 'another')",
        commitment,
    )
    await page.reload()
    await check("This deal does not check out", ["first saw"])
    await expect(page.locator(".deal-check")).to_contain_text("cannot show that the entropy is what the players sent")
    await expect(page.get_by_text(f"threerows verify {table}.jsonl")).to_be_visible()


async def test_playback_ends_at_any_other_choice_and_the_link_keeps_the_moment(browsers, room):
    players = room.players("Wanda", "Ernst")
    table = room.table("east-west", players)
    room.play(table, players, 20)
    page = await browsers.open(f"/t/{table}", phone=True)
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    for choice in button(page, "Back to live"), region(page, "Moves").locator("li button").nth(7):
        await button(page, "Play forwards").click()
        await expect(button(page, "Pause")).to_be_visible()
        await choice.click()
        await expect(button(page, "Pause")).to_have_count(0)
    await expect_one_screen(page)
    await button(page, "Copy link").click()
    moment = room.events(table, "card_drawn")[7]["seq"]
    assert (await page.evaluate("navigator.clipboard.readText()")).endswith(f"/t/{table}?at={moment}")

    room.play(table, players, 4)
    best = room.events(table, "card_placed")[0] | {"type": "place"}
    perfect = {"seq": best["seq"], "seat": best["seat"], "value": 0, "best": best, "best_value": 0, "exact": True}
    await page.route("**/analysis*", lambda route: route.fulfill(json={"moves": [perfect]}))
    await button(page, "Analyse").click()
    await expect(region(page, "Analysis")).to_contain_text("No mistakes")


async def test_the_rules_are_whole_and_no_decoders_message_is_shown(browsers):
    page = await browsers.open("/rules")
    for point in "the lower card deals", "did not deal moves first", "goes to nobody", "scores +1":
        await expect(page.locator(".fine-points")).to_contain_text(point)
    await page.get_by_role("radio", name="Chinese Poker", exact=True).check()
    for point in "called the wheel", "loses all three rows", "Four of a kind84", "A tied row":
        await expect(page.locator(".fine-points")).to_contain_text(point)
    hands = page.locator(".hand-ranks li")
    await expect(hands.nth(3)).to_contain_text("4. FlushAny five of one suit.")
    places = await hands.evaluate_all("hands => hands.map((hand) => [hand.offsetLeft, hand.offsetTop])")
    assert places == sorted(places)

    told = await page.evaluate("""async () => {
        const { Client } = await import("/static/sdk/threerows.js");
        const { explained } = await import("/static/app/hooks.js");
        return new Client().rank("chinese-poker", [], { surrender: "" }).catch(explained);
    }""")
    assert told == "“Surrender” cannot have that value."


@pytest.mark.slow
async def test_the_rows_on_screen_are_set_before_time_runs_out(browsers, room):
    players = room.players("Kay", "Hal")
    table = room.table("chinese-poker", players[:1], seats=2, turn_seconds=12)
    page = await browsers.open(f"/t/{table}", players[0])
    await expect(button(page, "Leave the table")).to_be_visible()
    room.send(table, players[1], type="join")
    await arrange_soundly(page)
    await expect(prompt(page)).to_contain_text("If time runs out, these rows are set.")
    cards = await cards_in(page.locator(".arranger"))
    await expect(page.get_by_role("alert")).to_contain_text("your rows were set as they stood")
    room.move(table, players[1])
    assert room.events(table, "hand_set")[0]["auto"] is False
    setting = room.events(table, "hand_ended")[0]["shown"]["settings"][0]
    assert (set(setting["front"]), set(setting["back"])) == (set(cards[:3]), set(cards[8:]))


@pytest.mark.slow
async def test_each_miss_is_told_and_a_returning_player_is_at_the_present(browsers, room):
    players = room.players("Kay", "Hal", "Tom")
    table = room.table("chinese-poker", players[:2], seats=3, hands=5, turn_seconds=5)
    page = await browsers.open(f"/t/{table}", players[0])
    await expect(button(page, "Leave the table")).to_be_visible()
    room.send(table, players[2], type="join")
    room.send(table, players[2], type="resign")
    room.move(table, players[1])
    await expect(page.get_by_role("alert")).to_have_text(re.compile("set as .+ Miss 2 more in a row and you forfeit"))
    room.move(table, players[1])
    await expect(page.get_by_role("alert")).to_contain_text("Miss 1 more and you forfeit.")
    await expect(headline(page)).to_have_text("Arrange your cards")
    await expect(prompt(page)).to_contain_text("Tom resigned. You ran out of time and forfeited.")


async def test_a_lost_race_for_a_seat_and_a_key_replaced_at_the_table_are_explained(browsers, room):
    kay, hal, tom = room.players("Kay", "Hal", "Tom")
    table = room.table("chinese-poker", [kay], seats=3)
    page = await browsers.open(f"/t/{table}", hal)

    async def lose_the_race(route):
        room.send(table, tom, type="join", seat=1)
        await route.continue_()

    await page.route("**/commands", lose_the_race, times=1)
    await button(page, "Sit here").first.click()
    await expect(page.get_by_role("alert")).to_have_text("Seat 2 is taken.")
    await button(page, "Sit here").click()
    await expect(headline(page)).to_have_text("Arrange your cards")
    room.ask("me", player=room.ask("me/token", {}, hal))
    await expect(page.get_by_text("the key of Hal was replaced elsewhere")).to_be_in_viewport()
