from urllib.parse import urlsplit

from playwright.async_api import expect

from tests.web.browsers import button, in_session_loop, region

pytestmark = in_session_loop

HANDS = [
    ("6c Jh Qh", "2h,4s,5s,Kc,Ks", "3s3d3c8s8d"),
    ("6♥ Q♦ A♣", "2C 4D 5H JC JD", "7h, 7c, 7s, 9s, 9c"),
    ("5d 8c 8h", "6s js qc ad as", "2♤ 3♡ 4♥\ufe0f 5♧ 6♢"),
    ("9h 9d Qs", "4c 7d Kh Kd Ah", "2d 10c Th T♠ 10♦"),
]


async def test_typed_hands_are_settled_under_the_house_rules_chosen(browsers):
    page = await browsers.open("/scorer?game=chinese-poker")
    for seat, rows in enumerate(HANDS, start=1):
        for row, cards in zip(("front", "middle", "back"), rows, strict=True):
            await page.get_by_label(f"Seat {seat}'s {row}").fill(cards)
    await page.get_by_label("Name of Seat 4").fill("Kay")
    totals, debts = page.locator(".settlement td:last-child"), region(page, "Who owes whom")
    await expect(totals).to_have_text(["−5", "−3", "+1", "+7"])
    await expect(debts).to_contain_text("Seat 1 owes 3 points to Kay")

    await page.get_by_text("House rules").click()
    await page.get_by_role("radio", name="1-6").check()
    await expect(totals).to_have_text(["−8", "−6", "+1", "+13"])

    await page.get_by_label("Kay's middle").fill(HANDS[3][2])
    await page.get_by_label("Kay's back").fill(HANDS[3][1])
    await expect(debts.get_by_role("alert")).to_have_text(
        "Kay has a foul: the back (pair of kings) must beat the middle (four tens)."
    )
    await expect(page.locator("[aria-invalid=true]")).to_have_count(2)
    await expect(page.get_by_label("Kay's middle")).to_have_attribute("aria-invalid", "true")
    await button(page, "Penalize the foul").click()
    await expect(page.locator(".stamp")).to_have_text("Fouled")
    await page.get_by_label("Surrender", exact=True).fill("")
    await expect(debts.get_by_role("alert")).to_have_text("Surrender takes a whole number from 0 to 100.")
    await page.get_by_label("Surrender", exact=True).fill("2")
    await page.get_by_role("radiogroup", name="What Kay did").get_by_role("radio", name="Surrendered").check()
    await expect(totals.last).to_have_text("−6")

    await page.get_by_role("radio", name="East-West").check()
    await page.get_by_role("radio", name="Chinese Poker", exact=True).check()
    await page.get_by_role("link", name="How to play").click()
    await page.get_by_role("link", name="Scorer").click()
    await page.get_by_role("link", name="How to play").click()
    await page.go_back()
    await page.reload()
    await expect(totals.last).to_have_text("−6")
    await expect(debts).to_contain_text("Kay owes 2 points to Seat 1")

    await button(page, "Add to the total").click()
    await expect(debts).to_contain_text("52 cards to go")  # Kay no longer surrenders
    await button(page, "Undo").click()
    await expect(region(page, "Running total")).to_have_count(0)
    hand = page.url
    await button(page, "Add to the total").click()
    await page.goto(f"{page.url}&{urlsplit(hand).query}")  # the same cards again
    await expect(region(page, "Running total").locator("tr td:last-child")).to_have_text(["−6", "−6", "−12"])


async def test_a_wrong_card_is_pointed_at_and_the_last_cards_are_tapped_in(browsers):
    page = await browsers.open("/scorer", phone=True)
    board, row = page.get_by_label("the board"), page.get_by_label("West's row 1")
    await board.fill("10h 9c Js")
    for text, problems in (
        ("T♥", ["also in West's row 1", "also in the board"]),
        ("As as", ["is entered twice here"]),
        ("2c", ["is not in this game's deck"]),
        ("1x ", ["“1x” is not a card"]),
        ("As Ks Qs 9s 8s", ["This takes 4 cards, not 5"]),
    ):
        await row.fill(text)
        await expect(page.get_by_role("alert")).to_contain_text(problems)
        await expect(row).to_have_attribute("aria-invalid", "true")

    rows = ["As Kd Ks Ad", "9d 9h 7c 8s", "7s Qc 8d Td", "Qh Ah 8h 7h", "Tc Ts Kc", "Jd Jc Qs"]
    for index, cards in enumerate(rows):
        await page.get_by_label(f"{('West', 'East')[index // 3]}'s row {index % 3 + 1}").fill(cards)
    await expect(region(page, "Who owes whom")).to_contain_text("2 cards to go")
    await button(region(page, "The deck"), "ace of spades").tap()
    await expect(region(page, "The deck")).to_contain_text("is in West's row 1. Choose that field to change it.")
    await page.get_by_label("East's row 3").focus()
    for card in "king of hearts", "king of hearts", "nine of spades", "seven of diamonds":
        await button(region(page, "The deck"), card).tap()
    await expect(page.get_by_label("East's row 3")).to_have_value("Jd Jc Qs 9s")
    await expect(page.get_by_label("East's row 2")).to_have_value("Tc Ts Kc 7d".replace("T", "10"))
    await expect(region(page, "Who owes whom")).to_contain_text("West owes 1 point to East")
    await expect(region(page, "Who owes whom")).to_be_in_viewport(ratio=0.99)

    await page.get_by_role("radio", name="Chinese Poker", exact=True).check()
    await expect(region(page, "The deck").get_by_role("button")).to_have_count(52)
    sizes = await page.locator(".picker button").evaluate_all(
        "keys => keys.map((k) => [k.offsetWidth, k.offsetHeight])"
    )
    assert min(map(min, sizes)) >= 44
