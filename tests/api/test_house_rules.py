"""`/v1/rank`, `/v1/score`, and the same options at a table."""

from itertools import chain

import pytest

from tests.api.wire import body, command, first_legal, of_type, refusal


def setting(front, middle, back):
    return {"front": front.split(), "middle": middle.split(), "back": back.split()}


EXAMPLE = [
    setting("6c Jh Qh", "2h 4s 5s Kc Ks", "3s 3d 3c 8s 8d"),
    setting("6h Qd Ac", "2c 4d 5h Jc Jd", "7h 7c 7s 9s 9c"),
    setting("5d 8c 8h", "6s Js Qc Ad As", "2s 3h 4h 5c 6d"),
    setting("9h 9d Qs", "4c 7d Kh Kd Ah", "2d Tc Th Ts Td"),
]
WEAKER, STRONGER = EXAMPLE[0], EXAMPLE[3]
FOUL = STRONGER | {"middle": STRONGER["back"], "back": STRONGER["middle"]}
EQUAL = setting("2c 4d 6h", "9s Ts Js Qs Kh", "9c Tc Jc Qc Kd")
LOW = setting("2d 3d 5h", "4c 4h 7s 8d Td", "6c 6s 7c 8h Jh")
DRAGON = {"declare": [rank + "c" for rank in "23456789TJQK"] + ["As"]}
GIVEN_UP = {"surrender": True}
EAST_WEST = {
    "board": ["Ah", "7c", "Td"],
    "rows": [
        [row.split() for row in ("8h 9h Jh Qh", "8c 9c Jc Qd", "Ts Tc Kd 8d")],
        [row.split() for row in ("As Ad Ks Kc", "7s 7d 9s Qs", "Js Jd Qc 9d")],
    ],
}


async def score(door, game, position, **options):
    return await door.post("/v1/score", {"game": game, "options": options, **position})


async def rank(door, game, *hands, **options):
    return await door.post("/v1/rank", {"game": game, "options": options, "hands": [hand.split() for hand in hands]})


@pytest.mark.parametrize(
    ("seats", "options", "points"),
    [
        (EXAMPLE, {}, [-5, -3, 1, 7]),
        (EXAMPLE, {"scoring": "2-4"}, [-8, -4, 2, 10]),
        (EXAMPLE, {"scoring": "1-6"}, [-8, -6, 1, 13]),
        (EXAMPLE, {"royalties": "casino"}, [-9, -7, -3, 19]),
        ([WEAKER, STRONGER, GIVEN_UP], {"surrender": 2}, [-1, 5, -4]),
        ([WEAKER, FOUL], {"fouls": "penalize"}, [3, -3]),
        ([EQUAL, LOW], {"equal_rows": True}, [3, -3]),
        ([DRAGON, GIVEN_UP], {"naturals": "classic", "surrender": 1}, [13, -13]),
    ],
)
async def test_chinese_poker_is_scored_by_the_house_rules(near, seats, options, points):
    result = body(await score(near, "chinese-poker", {"seats": seats}, **options))
    assert result["points"] == points
    assert all(seat.keys() >= {"status", "front", "middle", "back", "natural"} for seat in result["seats"])
    for pair in result["pairs"]:
        assert pair.keys() >= {"seats", "front", "middle", "back", "bonus", "royalties"}
        assert sum(item["points"] for item in pair["items"]) == pair["points"]


@pytest.mark.parametrize(
    ("seats", "options", "refused"),
    [
        ([WEAKER, FOUL], {}, (409, "foul")),
        ([EQUAL, LOW], {}, (409, "foul")),
        ([WEAKER, GIVEN_UP], {}, (409, "not_offered")),
        ([DRAGON, GIVEN_UP], {"surrender": 1}, (409, "not_offered")),
        ([WEAKER, {"declare": list(chain(*STRONGER.values()))}], {"naturals": "classic"}, (409, "no_natural")),
        ([WEAKER, WEAKER], {}, (400, "bad_card")),
        ([WEAKER], {}, (400, "bad_request")),
        ([WEAKER, STRONGER | GIVEN_UP], {"surrender": 1}, (400, "bad_request")),
        (EXAMPLE, {"jokers": True}, (400, "bad_request")),
    ],
)
async def test_scoring_refuses_what_a_table_would(near, seats, options, refused):
    assert refusal(await score(near, "chinese-poker", {"seats": seats}, **options)) == refused


async def test_east_west_is_scored_by_the_house_rules(near):
    result = body(await score(near, "east-west", EAST_WEST))
    assert (result["row_winners"], result["points"]) == ([1, 1, 0], [-1, 1])
    assert result["rows"][1][0]["label"] == "Aces full of kings"
    assert set(result["rows"][1][0]["cards"]) == {"Ah", "As", "Ad", "Ks", "Kc"}
    turned = body(await score(near, "east-west", EAST_WEST, flush_beats_full_house=True))
    assert (turned["row_winners"], turned["points"]) == ([0, 1, 0], [1, -1])
    assert refusal(await score(near, "east-west", EAST_WEST | {"board": ["Ah", "7c", "2d"]})) == (400, "bad_card")


@pytest.mark.parametrize(
    ("game", "better", "worse", "option"),
    [
        ("east-west", "Ks Kd Kh 8c 7d", "Ah 7c 8d 9s Th", {"ace_low_straight": True}),
        ("east-west", "7s 7d 7h 9c 9d", "Ah Jh 9h 8h 7h", {"flush_beats_full_house": True}),
        ("chinese-poker", "9s Td Jh Qc Kd", "Ah 2c 3d 4s 5h", {"wheel": "second"}),
    ],
)
async def test_a_house_rule_turns_a_ranking_round(near, game, better, worse, option):
    for options, sign in [({}, 1), (option, -1)]:
        first, second = body(await rank(near, game, better, worse, **options))["hands"]
        assert sign * (first["strength"] - second["strength"]) > 0


async def test_strengths_compare_across_hand_sizes(near):
    hands = ["Qs Qd 5c", "Qs Qd 5c 3h 2h", "Ks Kd Qc 7h 3h", "k♠ K♦️ AC", "7s 7d 7h 9c 9d"]
    ranked = body(await rank(near, "chinese-poker", *hands))["hands"]
    assert [hand["strength"] for hand in ranked] == sorted({hand["strength"] for hand in ranked})
    assert (ranked[-1]["category"], ranked[-1]["label"]) == ("full_house", "Sevens full of nines")


@pytest.mark.parametrize("hand", ["As Kd Qc", "As As Kd Qc Jh", "As Kd Qc Jh 2h", "As Kd Qc Jh 1x"])
async def test_ranking_refuses_a_hand_that_the_game_cannot_have(near, hand):
    assert refusal(await rank(near, "east-west", hand)) == (400, "bad_card")


async def test_a_table_plays_by_its_options_and_agrees_with_the_scorer(near):
    options = {"scoring": "2-4", "fouls": "penalize", "royalties": "casino", "home_run": True, "surrender": 2}
    table, players = await near.started("chinese-poker", 4, options=options)
    foul = first_legal(await near.view(table, players[0]))
    await near.send(table, players[0], foul | {"middle": foul["back"], "back": foul["middle"]})
    assert (await near.view(table, players[1]))["legal"][-1] == {"type": "surrender", "hand": 1}
    await near.send(table, players[1], command("surrender"))
    view = await near.move(table, players, 2)
    (ended,) = of_type(await near.log(table), "hand_ended")
    assert view["options"].items() > options.items()
    assert [seat["status"] for seat in view["result"]["seats"]] == ["fouled", "surrendered", "arranged", "arranged"]
    assert view["scores"][0] <= view["scores"][1] == -6  # the foul costs more if the others hold royalties
    assert body(await score(near, "chinese-poker", {"seats": ended["shown"]["settings"]}, **options)) == view["result"]


async def test_an_east_west_view_can_be_handed_to_the_scorer(near):
    options = {"ace_low_straight": True, "flush_beats_full_house": True}
    view = await near.move(*await near.started(options=options), 24)
    position = {name: view["play"][name] for name in ("board", "rows")}
    assert body(await score(near, "east-west", position, **view["options"])) == view["result"]
    assert view["options"] == options
