"""The analysis board, a match's review, its puzzles, and a player's statistics."""

import re

import pytest
from playwright.async_api import expect

from tests.support.waiting import eventually
from tests.web.audit import MARKUP, inspect
from tests.web.browsers import button, in_session_loop, region, table_of

pytestmark = in_session_loop

NAMES = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace"]
RANKS = dict(zip("23456789TJQKA", NAMES, strict=True))
SUITS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}


def spoken(card):
    return f"{RANKS[card[0]]} of {SUITS[card[1]]}"


def zone(page, where):
    return region(page, "The position").get_by_role("button", name=re.compile(f"^{where}:"))


async def cards_in(area):
    return await area.locator(".card").evaluate_all("cards => cards.map((card) => card.ariaLabel)")


def ranked(page):
    return page.locator(".ranking tbody tr")


async def tap(page, cards):
    for card in cards.split():
        await button(region(page, "The deck"), spoken(card)).click()


async def set_as(page, move, whose):
    for row in ("front", "middle", "back"):
        for card in move.get(row, ()):
            await button(page.get_by_role("group", name="Your cards"), spoken(card)).click()
            await zone(page, f"{whose} {row}").click()
    await button(page, "Check").click()


def played_out(room, game, players, **settings):
    table = room.table(game, players, seats=len(players), **settings)
    while room.play(table, players, 1)["status"] != "ended":
        pass
    return table


async def test_a_visitor_taps_in_a_position_tries_a_move_deals_on_and_goes_back(browsers):
    page = await browsers.open("/analyse?game=pineapple", phone=True)
    await inspect(page)
    await tap(page, "Qs Qd 7h 7c 2s")
    await button(region(page, "Moves"), "Analyse").click()
    await expect(ranked(page)).to_have_count(8)
    await inspect(page)
    opening = page.url
    await ranked(page).first.get_by_role("link").click()
    await expect(page.get_by_role("radio", name="Seat 2 is to play")).to_be_checked()
    await button(page, "Deal").click()
    await expect(ranked(page)).to_have_count(8)
    shown = await cards_in(region(page, "The position"))
    assert len(set(shown)) == 10
    await page.reload()
    await expect(ranked(page)).to_have_count(8)
    assert await cards_in(region(page, "The position")) == shown
    await page.go_back()
    await expect(page).to_have_url(opening)
    await button(page, "Show all 232").click()
    await expect(ranked(page)).to_have_count(232)
    for _ in range(2):
        await page.get_by_role("link", name="Clear").click()
        await expect(region(page, "The position").locator(".card")).to_have_count(0)
        await button(page, "Deal").click()
        await expect(ranked(page)).to_have_count(8)


async def test_an_impossible_position_names_its_card_or_row(browsers, room):
    (ann,) = room.players("Ann")
    start = "/analyse?game=pineapple&pineapple-hand=Ah9c3d&pineapple-0.front=QsQd&pineapple-0.back=7h7c"
    page = await browsers.open(f"{start}&pineapple-0.middle=Ah", ann)
    await expect(page.get_by_role("alert")).to_contain_text("is entered twice: also in seat 1's middle")
    await page.goto(start)
    await expect(page.get_by_role("alert")).to_contain_text("Seat 1's rows hold 4 cards")
    await zone(page, "seat 1's middle").click()
    await page.get_by_role("textbox").fill("2♠")
    await expect(ranked(page)).to_have_count(8)


@pytest.mark.parametrize("game", ["east-west", "chinese-poker", "open-face"])
async def test_every_game_is_dealt_and_played_on_and_opens_from_a_replay(browsers, room, game):
    players = room.players("Ann", "Bob")
    page = await browsers.open(f"/analyse?game={game}", players[0])
    await button(page, "Deal").click()
    await ranked(page).first.get_by_role("link").click()
    if game != "chinese-poker":
        await button(page, "Deal").click()
    await expect(ranked(page).first).to_contain_text("Best · Yours" if game == "chinese-poker" else "Best")
    await inspect(page)

    table = played_out(room, game, players)
    best = (await analysis_of(room, table))[1]
    await page.goto(f"/t/{table}?at={best['seq']}")
    await page.get_by_role("link", name="Open this move in the analysis board").click()
    await expect(ranked(page).first).to_contain_text(f"{abs(best['best_value']):.2f}")


async def analysis_of(room, table, hand=1):
    async def moves():
        return room.ask(f"tables/{table}/analysis?hand={hand}").get("moves")

    return await eventually(moves, "an analysis", 60)


async def test_a_review_leads_to_each_mistake_and_a_retry_takes_only_a_good_move(browsers, room):
    players = room.players(MARKUP, "Bob")
    table = played_out(room, "pineapple", players, hands=2, rated=True, turn_seconds=600)
    page = await browsers.open(f"/t/{table}", players[0])
    await page.get_by_role("link", name="Review the match").click()
    await expect(region(page, "Luck and skill")).to_contain_text(MARKUP)
    await inspect(page)
    worst = next(each for each in room.ask(f"tables/{table}/review")["mistakes"] if each["seat"] == 0)
    (judged,) = (move for move in await analysis_of(room, table, worst["hand"]) if move["seq"] == worst["seq"])
    await region(page, "Mistakes").get_by_role("link").filter(has_text="Hand").first.click()
    await expect(ranked(page).first).to_contain_text(f"{abs(judged['best_value']):.2f}")
    await page.go_back()

    await page.get_by_role("link", name="Retry your mistakes").click()
    await set_as(page, judged["move"], "seat 1's")
    await expect(region(page, "The answer").get_by_role("status")).to_contain_text(f"gives up {worst['loss']:.2f}")
    await expect(ranked(page)).to_have_count(0)
    await button(page, "Clear").click()
    await set_as(page, judged["best"], "seat 1's")
    await expect(region(page, "The answer")).to_contain_text("Right. No move is better.")
    await inspect(page)
    await page.get_by_role("link", name="Next mistake").click()
    await expect(page.get_by_text(re.compile("^2 of "))).to_be_visible()

    played_out(room, "pineapple", players, rated=True, turn_seconds=600)
    await page.goto(f"/p/{players[0]['id']}")
    await expect(region(page, "Statistics")).to_contain_text(re.compile(r"over \d+ hands.*±.*Foul.*Fantasyland"))
    await expect(page.get_by_role("img", name=re.compile("^Rating: from"))).to_be_visible()
    await inspect(page)


async def test_fantasyland_practice_keeps_its_deal_through_a_reload(browsers, room):
    page = await browsers.open("/practice", *room.players("Ann"), phone=True)
    await page.get_by_label("Cards", exact=True).select_option("17")
    held = page.get_by_role("group", name="Your cards")
    await expect(held.get_by_role("button")).to_have_count(17)
    dealt = await cards_in(held)
    await page.reload()
    await expect(held.get_by_role("button")).to_have_count(17)
    assert (await cards_in(held), len(set(dealt))) == (dealt, 17)
    for key in "1112222233333":  # the highest cards in front
        await page.keyboard.press(key)
    await button(page, "Check").click()
    await expect(region(page, "The answer")).to_contain_text("Try again")
    await button(page, "Show the answer").click()
    await expect(ranked(page).last).to_contain_text("Yours")
    await inspect(page)


async def test_a_replay_says_whose_move_it_judges_and_shows_the_discard(browsers, room):
    table = played_out(room, "pineapple", room.players("Ann", "Bob"))
    judged = (await analysis_of(room, table))[3]
    (discard,) = set(judged["cards"]).difference(*(judged["move"].get(row, ()) for row in ("front", "middle", "back")))
    page = await browsers.open(f"/t/{table}?at={judged['seq']}")
    await button(page, "Analyse").click()
    name, remark = ("Ann", "Bob")[judged["seat"]], page.locator(".prompt")
    await expect(remark).to_contain_text(f"{name} played")
    await expect(remark.locator(".thrown").first.get_by_role("img", name=spoken(discard))).to_be_visible()
    await expect(page.get_by_role("radio", name=name)).to_be_checked()
    await expect(page.locator(".rounds [aria-current]")).to_contain_text(judged["grade"].capitalize())
    await inspect(page)


async def test_a_progressive_table_with_club_rules_can_be_rated_and_the_scorer_knows_them(browsers, room):
    page = await browsers.open("/new?game=pineapple&rated=true", *room.players("Ann"))
    await page.get_by_role("radio", name="Progressive").check()
    await page.get_by_label("A stay keeps its cards").check()
    await button(page, "Create table").click()
    view = room.view(await table_of(page))
    assert view["rated"]
    assert view["options"] == {"fantasyland": "progressive", "stay_keeps_cards": True, "middle_stays": False}

    rows = {"front": ("2c2d2h", "2s3d4h"), "middle": ("5c6d7h8s9c", "5d5h5s6c6h"), "back": ("AcKcQcJc3c", "AdAhAsKdKh")}
    cards = "&".join(f"pineapple-{seat}.{row}={both[seat]}" for row, both in rows.items() for seat in (0, 1))
    rules = "pineapple.fantasyland=progressive&pineapple.stay_keeps_cards=true"
    await page.goto(f"/scorer?game=pineapple&seats=2&{rules}&{cards}")
    stays_with_16 = page.get_by_role("radiogroup", name="What Seat 1 did").get_by_role("radio", name="With 16")
    await stays_with_16.check()
    await expect(region(page, "The showdown")).to_contain_text("16")
    await button(page, "Add to the total").click()
    await expect(stays_with_16).to_be_checked()
