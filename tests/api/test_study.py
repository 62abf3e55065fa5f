"""Analysing a position, reviewing a match, and a player's statistics."""

from statistics import fmean, stdev

import pytest

from tests.api.wire import body, command, refusal
from tests.support.waiting import eventually
from threerows_domain.games import GAMES


async def ready(request):
    async def answer():
        response = await request()
        assert response.status_code == 200 or (response.status_code, response.headers["retry-after"]) == (202, "1")
        return response.status_code == 200 and response.json()

    return await eventually(answer, "an analysis", 90)


def position_in(view):
    return {name: view[name] for name in ("game", "options", "seat", "play")}


async def played_out(door, table, players):
    while (await door.move(table, players))["status"] != "ended":
        pass


@pytest.mark.parametrize("game", GAMES)
async def test_a_view_is_a_position_and_its_best_move_can_be_sent(near, far, game):
    table, players = await near.started(game)
    mover, _ = await near.next_move(table, players)
    view = await near.view(table, mover)
    assert refusal(await far.post("/v1/analyse", position_in(view))) == (401, "unauthorized")
    moves = (await ready(lambda: far.post("/v1/analyse", position_in(view), mover)))["moves"]
    assert len(moves) == (20 if game == "chinese-poker" else len(view["legal"]))
    assert ("foul" in moves[0]) == (game in ("pineapple", "open-face"))
    assert moves[0].keys() >= {"move", "value", "exact", "grade"}
    await near.send(table, mover, command(**moves[0]["move"]))
    twice = position_in(view) | {"play": view["play"] | {"cards": [["Ah"] * 13] * 2, "board": ["Ah"] * 3}}
    assert refusal(await far.post("/v1/analyse", twice, mover)) == (400, "bad_card")


async def test_nobody_analyses_a_game_while_they_play_a_rated_match_of_it(near, far):
    table, players = await near.started(
        "pineapple", rated=True, turn_seconds=600, options={"fantasyland": "progressive"}
    )
    mover, _ = await near.next_move(table, players)
    sent, other_game = position_in(await near.view(table, mover)), await near.seated(players, "chinese-poker")
    outsider = await near.player()
    await ready(lambda: far.post("/v1/analyse", sent, outsider))
    assert refusal(await far.post("/v1/analyse", sent, mover)) == (409, "not_offered")
    allowed = position_in(await near.view(other_game, mover))
    await ready(lambda: far.post("/v1/analyse", allowed, mover))
    await near.send(table, mover, command("resign"))

    async def status():
        return (await far.post("/v1/analyse", sent, mover)).status_code == 200

    assert await eventually(status)


@pytest.mark.parametrize(("game", "seats"), [("chinese-poker", 3), ("pineapple", 2)])
async def test_a_review_adds_up_the_analyses_of_its_hands_and_is_worked_out_once(near, far, game, seats):
    table, players = await near.started(game, seats, hands=3)
    path = f"/v1/tables/{table}"
    assert refusal(await near.get(f"{path}/review")) == (409, "wrong_status")
    await played_out(near, table, players)
    view = await near.view(table)
    assert body(await near.get(f"{path}/review"), 202) == {"done": 0, "hands": view["hand"]}
    review = await ready(lambda: far.get(f"{path}/review"))
    assert await near.read(f"{path}/review") == review

    hands = {hand: (await near.read(f"{path}/analysis", hand=hand))["moves"] for hand in range(1, view["hand"] + 1)}
    moves = [
        move | {"hand": hand, "loss": move["best_value"] - move["value"]} for hand in hands for move in hands[hand]
    ]
    for seat, line in enumerate(review["seats"]):
        assert line["points"] == view["scores"][seat] == sum(hand["points"][seat] for hand in review["by_hand"])
        assert line["given_up"] == pytest.approx(sum(move["loss"] for move in moves if move["seat"] == seat))
        assert line["skill"] + line["luck"] == pytest.approx(line["points"], abs=1e-5)
    assert sum(line["skill"] for line in review["seats"]) == pytest.approx(0, abs=1e-5)
    mistakes = sorted((move for move in moves if move["grade"] != "good"), key=lambda move: -move["loss"])
    assert mistakes
    names = ("hand", "seq", "seat", "loss", "grade")
    assert review["mistakes"] == [pytest.approx({name: move[name] for name in names}) for move in mistakes]


async def test_a_table_that_ended_before_any_move_has_an_empty_review(near):
    table, players = await near.started()
    await near.send(table, players[0], command("resign"))
    review = await ready(lambda: near.get(f"/v1/tables/{table}/review"))
    assert (review["seats"], review["mistakes"]) == ([{"points": 0, "given_up": 0, "skill": 0, "luck": 0}] * 2, [])


async def test_statistics_count_each_hand_and_private_matches_only_for_their_player(near, far):
    players, results = await near.players(2), {}
    for private in (False, True):
        table = await near.seated(players, "pineapple", hands=3, private=private, rated=True, turn_seconds=600)
        await played_out(near, table, players)
        results[private] = [event["result"] for event in await near.log(table) if event["type"] == "hand_ended"]
    path, ended = f"/v1/players/{players[1].id}/stats", (await near.view(table))["ended"]

    def expected(hands):
        points, shown = [hand["points"][1] for hand in hands], [hand["seats"][1] for hand in hands]
        rates = {
            "foul": fmean(seat["status"] == "fouled" for seat in shown),
            "fantasyland": fmean(seat["fantasyland"] > 0 for seat in shown),
            "royalties": fmean(seat["royalties"] for seat in shown),
        }
        return len(hands), pytest.approx(fmean(points)), pytest.approx(1.96 * stdev(points) / len(hands) ** 0.5), rates

    async def found(who, **query):
        stats = await far.read(path, who, game="pineapple", **query)
        return (stats["hands"], stats["points_per_hand"], stats["margin"], stats["rates"]), len(stats["ratings"])

    async def both_count():
        return (await found(players[1]))[1] == 2

    await eventually(both_count)
    assert await found(players[1]) == (expected(results[False] + results[True]), 2)
    assert await found(players[0]) == await found(None) == (expected(results[False]), 1)
    assert await found(players[1], since=ended) == (expected(results[True]), 1)
    assert await found(players[1], until=ended) == (expected(results[False]), 1)
    assert await found(None, since=ended) == ((0, None, None, {}), 0)
    assert refusal(await far.get(path)) == (400, "bad_request")
    assert refusal(await far.get("/v1/players/nobody/stats", game="pineapple")) == (404, "not_found")
