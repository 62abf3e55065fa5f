from playwright.async_api import expect

from tests.web.browsers import button, cards_in, drag, headline, in_session_loop, region
from tests.web.room import signed
from threerows_domain.cards import RANKS

pytestmark = in_session_loop

ROWS = ("front", "middle", "back")


async def draft(page):
    await expect(page.locator(".arranger [data-card]")).to_have_count(13)
    return await cards_in(page.locator(".arranger"))


def place(page, index):
    return page.locator(f'[data-drop="{index}"]')


async def arrange(page, wanted, swap):
    cards = await draft(page)
    for index, card in enumerate(wanted):
        if (other := cards.index(card)) != index:
            await swap(place(page, other), place(page, index))
            await expect(place(page, index).locator(".card")).to_have_attribute("data-card", card)
            cards[index], cards[other] = card, cards[index]


async def by_keys(source, target):
    await source.press("Enter")
    await target.press("Space")


async def by_taps(source, target):
    await source.tap()
    await target.tap()


def in_order(rows, cards):
    """The rows' cards, front to back, each left where `cards` has it if that is already its row."""
    order = []
    for row, held in zip(rows, (cards[:3], cards[3:8], cards[8:]), strict=True):
        incoming = [card for card in row if card not in held]
        order += [card if card in row else incoming.pop() for card in held]
    return order


async def test_four_browsers_play_a_hand_by_mouse_touch_keyboard_and_hint(browsers, room):
    players = room.players("Mona", "Tom", "Kay", "Hal")
    table = room.table("chinese-poker", players, options={"scoring": "2-4", "royalties": "casino"})
    pages = [await browsers.open(f"/t/{table}", player, phone=player["name"] == "Tom") for player in players]
    swaps = (lambda source, target: drag(pages[0], source, target), by_taps, by_keys)

    wanted = []
    for seat, swap in enumerate(swaps):
        page, rows = pages[seat], [room.view(table, players[seat])["legal"][0][row] for row in ROWS]
        wanted.append([set(row) for row in rows])
        await arrange(page, in_order(rows, await draft(page)), swap)
        ranks = room.ask("rank", {"game": "chinese-poker", "hands": rows})["hands"]
        await expect(page.locator(".arranger p b")).to_have_text([rank["label"] for rank in ranks])
        await (button(page, "Set hand").tap() if swap is by_taps else button(page, "Set hand").press("Enter"))
        await expect(headline(page)).to_contain_text("Waiting for")
        await expect(page.locator(".hands .face-down")).to_have_count(39)
        await expect(pages[3].locator(".opponents .plate", has_text="Ready")).to_have_count(seat + 1)

    async with pages[3].expect_response("**/hint") as answer:
        await button(pages[3], "Arrange for me").click()
    hint = (await (await answer.value).json())["move"]
    await button(pages[3], "Set hand").click()

    await expect(region(pages[3], "The showdown")).to_be_visible()
    result = room.view(table)["result"]
    played = [[set(seat[row]["cards"]) for row in ROWS] for seat in result["seats"]]
    assert played == [*wanted, [set(hint[row]) for row in ROWS]]
    grid = [["·"] * 4 + [signed(points)] for points in result["points"]]
    for pair in result["pairs"]:
        first, second = pair["seats"]
        grid[first][second], grid[second][first] = signed(pair["points"]), signed(-pair["points"])
    labels = [seat[row]["label"] for seat in result["seats"] for row in ROWS]
    for page in pages:
        await expect(page.locator(".settlement td")).to_have_text([cell for line in grid for cell in line])
        await expect(page.locator(".caption span")).to_have_text(labels)
    items = [item for pair in result["pairs"] if pair["seats"][1] == 3 for item in pair["items"]]
    itemised = [f"{item['label']} {signed(-item['points'])}" for item in items]
    await expect(pages[3].locator(".items .fine span")).to_have_text(itemised)

    await pages[0].emulate_media(reduced_motion="no-preference")
    delays = await pages[0].evaluate(
        """rows => rows.map((row) =>
            parseFloat(getComputedStyle(document.querySelector(`.showdown .${row} .card`)).animationDelay))""",
        ROWS,
    )
    assert delays[2] < delays[1] < delays[0]


async def test_a_draft_is_sorted_dragged_by_touch_and_kept_over_a_reload(browsers, room):
    players = room.players("Tom", "Hal")
    table = room.table("chinese-poker", players, seats=2)
    page = await browsers.open(f"/t/{table}", players[0], phone=True)
    for order, key in ("suit", lambda card: "shcd".index(card[1])), ("rank", lambda card: -RANKS.index(card[0])):
        await button(page, f"Sort by {order}").tap()
        cards = await draft(page)
        from_the_back = cards[8:] + cards[3:8] + cards[:3]
        assert from_the_back == sorted(from_the_back, key=key)

    await drag(page, place(page, 0), place(page, 12), touch=True)
    await expect(place(page, 12).locator(".card")).to_have_attribute("data-card", cards[0])
    await page.reload()
    assert await draft(page) == [cards[12], *cards[1:12], cards[0]]
    await place(page, 0).press("ArrowDown")
    await expect(place(page, 3)).to_be_focused()


async def foul(page, room, table, player):
    """Exchanges a sound arrangement's middle and back."""
    move = room.view(table, player)["legal"][0]
    await arrange(page, in_order([move["front"], move["back"], move["middle"]], await draft(page)), by_keys)


async def test_a_foul_is_warned_of_and_takes_a_second_click_where_it_is_penalised(browsers, room):
    players = room.players("Kay", "Hal")
    strict, lenient = (
        room.table("chinese-poker", players, seats=2, options={"fouls": f}) for f in ("reject", "penalize")
    )
    page = await browsers.open(f"/t/{strict}", players[0])
    await foul(page, room, strict, players[0])
    await expect(page.locator(".warning")).to_have_text("Foul: the back must beat the middle.")
    await expect(button(page, "Set hand")).to_be_disabled()

    await page.goto(f"/t/{lenient}")
    await foul(page, room, lenient, players[0])
    await expect(page.locator(".warning")).to_have_text("Foul: the back must beat the middle, or you lose every row.")
    await button(page, "Set anyway").click()
    assert room.move(lenient, players[1])["to_act"] == [0]
    await button(page, "Yes, foul").click()
    await expect(page.locator(".stamp")).to_have_text("Fouled")
    await expect(headline(page)).to_have_text("Hal wins")


async def test_a_surrender_is_itemised(browsers, room):
    players = room.players("Kay", "Hal")
    table = room.table("chinese-poker", players, seats=2, options={"surrender": 2})
    room.move(table, players[1])
    page = await browsers.open(f"/t/{table}", players[0])
    await button(page, "Surrender").click()
    await button(page, "Yes, pay 2 each").click()
    await expect(page.locator(".stamp")).to_have_text("Surrendered")
    await expect(page.locator(".items .fine")).to_have_text("Surrender −2")


async def test_a_natural_is_declared(browsers, room):
    players = room.players("Kay", "Hal", "Tom", "Mona")
    tables = (room.table("chinese-poker", players, options={"naturals": "classic"}) for _ in range(400))
    table, lucky = next((table, p) for table in tables for p in players if len(room.view(table, p)["legal"]) == 2)
    page = await browsers.open(f"/t/{table}", lucky)
    await button(page, "Declare a natural").click()
    await expect(page.locator(".hands")).to_contain_text("Declared")
    natural = room.play(table, players, 3)["result"]["seats"][players.index(lucky)]["natural"]
    await expect(page.locator(".stamp")).to_have_text(natural.replace("_", " ").capitalize())


async def test_moves_made_by_the_clock_are_marked(browsers, room):
    players = room.players("Kay", "Hal")
    table = room.table("chinese-poker", players, seats=2, hands=2, turn_seconds=1)
    page = await browsers.open(f"/t/{table}", players[0])
    await expect(region(page, "Moves").get_by_text("auto")).to_have_count(2)
    await expect(page.locator(".caption span")).to_have_count(6)
    await expect(page.get_by_role("alert")).to_contain_text("Time ran out, so your hand was set as")
