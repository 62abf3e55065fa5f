"""The open-face games in the browser."""

from random import Random

import pytest
from playwright.async_api import expect

from tests.web.audit import inspect
from tests.web.browsers import PHONE, button, cards_in, drag, expect_one_screen, headline, in_session_loop, region
from tests.web.room import signed
from threerows_domain.cards import FULL_DECK
from threerows_domain.games.open_face.boards import fouls, royalty
from threerows_domain.games.open_face.model import Board
from threerows_domain.games.rows import ROW_SIZES
from threerows_domain.hands import rank

pytestmark = in_session_loop


def play_sensibly(room, table, players, until):
    """The strong bot plays every seat until a spectator's view is as wanted."""
    while not until(view := room.view(table)):
        player = players[view["to_act"][0]]
        room.send(table, player, **room.ask(f"tables/{table}/hint", player=player)["move"])
    return view


def own_row(page, row):
    return page.get_by_role("group", name=f"Your {row}", exact=True)


def hand(page):
    return page.get_by_role("group", name="Your hand")


async def tap_row(page, row):
    await own_row(page, row).locator(".row-target").tap(position={"x": 20, "y": 10})


async def test_on_a_phone_cards_are_arranged_ahead_taken_back_and_confirmed(browsers, room):
    players = room.players("Ann", "Bartholomew", "Cy")
    table = room.table("pineapple", players, turn_seconds=600, options={"fantasyland": "none"})
    seat = room.view(table)["play"]["button"]
    page = await browsers.open(f"/t/{table}", players[seat], phone=True)
    await expect(headline(page)).to_contain_text("Waiting for")
    await expect(page.get_by_role("group", name=players[seat - 1]["name"]).locator(".vacancy")).to_have_count(13)
    first, second, third, *_ = await cards_in(hand(page))
    await drag(page, page.locator(f"[data-card='{third}']"), own_row(page, "front"), touch=True)
    await tap_row(page, "middle")
    await page.locator(f".drafted [data-card='{first}']").tap()
    for _ in range(4):
        await tap_row(page, "back")
    await page.reload()
    await expect(page.locator(".drafted")).to_have_count(5)
    back = await cards_in(own_row(page, "back"))
    assert (await cards_in(own_row(page, "front")), {first, second} <= set(back)) == ([third], True)
    assert room.view(table)["play"]["boards"][seat]["back"] == []

    room.play(table, players, 2)
    await button(page, "Confirm").tap()
    await expect(hand(page).get_by_role("button")).to_have_count(3)
    assert room.view(table)["play"]["boards"][seat] == {"front": [third], "middle": [], "back": back}
    await tap_row(page, "middle")
    await tap_row(page, "middle")
    (spare,) = await cards_in(hand(page))
    await expect(hand(page).get_by_role("button", name="Discard")).to_be_visible()
    room.play(table, players, 2)
    await button(page, "Confirm").tap()
    await expect(page.locator(".tray .discards .chip")).to_have_count(1)
    assert room.view(table, players[seat])["play"]["discards"][seat] == [spare]
    await expect_one_screen(page)
    await button(page, "Live cards").tap()
    await expect(page.locator(".live-popover [role=img]")).to_have_count(52 - 3 * 7 - 1 - 3)
    await page.keyboard.press("Escape")
    await inspect(page)

    result = room.play(table, players, 9)["result"]
    await expect(page.locator(".hand-result")).to_contain_text(list(map(signed, result["points"])))
    await expect(page.locator(".items li").filter(visible=True)).to_have_count(2)
    await expect_one_screen(page)
    await button(page, "Check this deal").click()
    await expect(page.locator(".deal-check")).to_contain_text("checks out")
    await button(page, "Analyse").click()
    await expect(page.locator(".rounds tbody")).to_have_count(5)
    await button(page, "Step back").click()
    await expect(page.locator(".prompt")).to_contain_text("Fantasyland 0%")
    await inspect(page)


async def test_four_play_the_classic_game_by_keyboard_and_a_spectator_sees_no_hand(browsers, room):
    players = room.players("Ann", "Bo", "Cy", "Quiet Otter")
    table = room.table("open-face", players, options={"fantasyland": "none"})
    (seat,) = room.view(table)["to_act"]
    page = await browsers.open(f"/t/{table}", players[seat], phone=True)
    await expect(headline(page)).to_have_text("Set 5 cards")
    held = await cards_in(hand(page))
    await hand(page).get_by_role("button").first.focus()
    for key in ("ArrowLeft", "1", "2", "Backspace", "3", "3", "3", "2"):
        await page.keyboard.press(key)
        await page.evaluate("new Promise(requestAnimationFrame)")
    await expect(button(page, "Confirm")).to_be_focused()
    await expect(page.locator(".setter [role=status]")).to_contain_text("in the middle")
    await page.keyboard.press("Enter")
    await expect(headline(page)).to_contain_text("Waiting for")
    assert room.view(table)["play"]["boards"][seat] == {"front": held[4:], "middle": held[3:4], "back": held[:3]}

    room.play(table, players, 3)
    await expect(hand(page).get_by_role("button")).to_be_focused()
    await expect_one_screen(page)
    await page.set_viewport_size(PHONE | {"height": 500})
    await expect(page.locator(".prompt")).to_be_in_viewport(ratio=0.99)
    await page.set_viewport_size(PHONE)
    watcher = await browsers.open(f"/t/{table}", phone=True)
    await expect(watcher.locator(".spare-cards .face-down")).to_have_count(4)
    await expect(region(watcher, "The table").locator(".card:not(.face-down)")).to_have_count(20)
    await expect_one_screen(watcher)
    room.play(table, players, 32)
    await expect(page.locator(".hand-result")).to_have_count(4)
    await expect_one_screen(page)
    await watcher.keyboard.press("Home")
    await watcher.get_by_role("switch", name="Show everyone's cards").check()
    await expect(watcher.locator(".spare-cards .card:not(.face-down)")).to_have_count(20)


async def test_fantasyland_is_announced_set_face_down_and_warned_of_a_foul(browsers, room):
    players = room.players("Ann", "Bo", "Cy")
    table = room.table("pineapple", players, hands=1000, options={"fantasyland": "progressive"})
    view = play_sensibly(room, table, players, lambda view: any(view["play"]["fantasyland"]))
    seat = view["to_act"][0]
    count = view["play"]["fantasyland"][seat]
    page = await browsers.open(f"/t/{table}", players[seat], phone=True)
    await expect(page.locator(".onward")).to_contain_text(f"you, with {count} cards")
    await button(page, "Next hand").click()
    await expect(hand(page).get_by_role("button")).to_have_count(count)
    await expect(page.locator(".arrival")).to_contain_text(f"You: {count} cards at once")
    await expect_one_screen(page)
    await inspect(page)

    plain = room.view(table, players[seat])["legal"][0]
    for row, cards in {"front": plain["front"], "middle": plain["back"], "back": plain["middle"]}.items():
        for card in cards:
            await page.locator(f"[data-card='{card}']").tap()
            await tap_row(page, row)
    if rank(plain["back"]).strength > rank(plain["middle"]).strength:
        await expect(page.locator(".foul-warning")).to_have_text("This makes a foul certain.")
        await expect(button(page, "Set anyway")).to_be_visible()
    await button(page, "Hint").tap()
    await button(page, "Confirm").tap()
    await expect(page.locator(".prompt")).to_contain_text("face down until the showdown")
    other = await browsers.open(f"/t/{table}")
    await expect(other.get_by_role("group", name=players[seat]["name"]).locator(".face-down")).to_have_count(13)


@pytest.mark.slow
async def test_a_finished_draft_is_sent_before_the_clock_runs_out(browsers, room):
    players = room.players("Ann", "Bo")
    table = room.table("open-face", players[:1], seats=2, turn_seconds=15)
    pages = [await browsers.open(f"/t/{table}", player) for player in players]
    await expect(pages[1].locator(".waiting-room")).to_be_visible()
    (seat,) = room.send(table, players[1], type="join")["to_act"]
    await expect(headline(pages[seat])).to_have_text("Set 5 cards")
    await pages[seat].keyboard.type("22233", delay=30)
    await expect(pages[seat].get_by_role("alert")).to_contain_text("set as they lay")
    made = room.events(table, "cards_set")[0]
    assert (made["auto"], len(made["middle"]), len(made["back"])) == (False, 3, 2)


async def test_the_scorer_pays_royalties_and_knows_staying_from_entering(browsers):
    page = await browsers.open("/scorer?game=pineapple&seats=2")
    boards = ["Qc Qd 2c/3h 4c 5h 6d 7h/8c 9c Tc Jc Kc", "2h 3d 5d/4s 4d 6s 7d 9h/8d 8h 9d 9s Jd"]
    for seat, board in enumerate(boards, start=1):
        for row, cards in zip(ROW_SIZES, board.split("/"), strict=True):
            await page.get_by_label(f"Seat {seat}'s {row}").fill(cards)
    await expect(page.locator(".debts")).to_have_text("Seat 2 owes 21 points to Seat 1")
    await expect(page.locator(".onward")).to_contain_text("Seat 1, with 14 cards")
    await page.get_by_role("radio", name="In Fantasyland").first.check()
    await expect(page.locator(".royalty")).to_have_count(3)
    await expect(page.locator(".onward")).to_have_count(0)


def can_be_saved(rows, pool):
    """By trying every way to fill the board."""
    short = next((row for row, size in enumerate(ROW_SIZES.values()) if len(rows[row]) < size), None)
    if short is None:
        return not fouls(Board(*map(tuple, rows)))
    return any(
        can_be_saved([[*cards, card] if row == short else cards for row, cards in enumerate(rows)], pool - {card})
        for card in pool
    )


async def test_the_pages_royalties_and_foul_warnings_agree_with_the_rules(browsers):
    random, cases = Random(1), []
    for _ in range(400):
        ranks, suits = random.choice([("23456789TJQKA", "cdhs"), ("2345TJQKA", "cs"), ("56QKA", "cdhs")])
        deck = random.sample(cards := [card for card in FULL_DECK if card[0] in ranks and card[1] in suits], len(cards))
        if random.random() < 0.3:
            deck[:13] = sorted(deck[:13], key=lambda card: card[1])
        rows = [deck[:3], deck[3:8], deck[8:13]]
        pool = deck[13:17] + [row.pop() for row in random.choices(rows, k=random.randint(0, 3))]
        cases.append((rows, pool))
    page = await browsers.open("/rules?game=pineapple")
    found = await page.evaluate(
        """async (cases) => {
            const { describe, mustFoul } = await import("/static/app/games/open-face/ranking.js");
            const royalties = (rows) => rows.map((cards, row) => describe(row, cards).royalty);
            return cases.map(([rows, pool]) => [royalties(rows), mustFoul(rows, pool)]);
        }""",
        cases,
    )
    for (rows, pool), (royalties, doomed) in zip(cases, found, strict=True):
        assert royalties == list(map(royalty, ROW_SIZES, rows)), rows
        assert doomed != can_be_saved(rows, set(pool)), (rows, pool)
    assert 40 < sum(doomed for _, doomed in found) < 360
