"""Strangers find each other, people apart from programs, and only while they are there."""

import asyncio
from collections import Counter

import pytest

from tests.api.wire import body, command, of_type, refusal
from tests.support.waiting import eventually
from threerows_services.redis.keys import HOME


@pytest.fixture(autouse=True)
def empty_queues(stored):
    stored.redis.delete(stored.keys.shared(HOME, "quick"))


async def seek(door, who, game="east-west", **wishes):
    return body(await door.post("/v1/quick-match", {"game": game, **wishes}, who))


async def record(door, who, played):
    """A player's East-West record, once it counts that many games."""

    async def counted():
        records = (await door.read(f"/v1/players/{who.id}"))["records"]
        return next((found for found in records if found["game"] == "east-west" and found["played"] >= played), None)

    return await eventually(counted, "the record")


async def beat(door, winner, loser):
    await seek(door, winner)
    table = (await seek(door, loser))["table"]
    await door.send(table, loser, command("resign"))


async def test_twenty_seekers_on_two_nodes_make_ten_full_tables(near, far):
    players = await near.players(20)
    views = await asyncio.gather(*(seek(door, who) for door, who in zip([near, far] * 10, players, strict=True)))
    assert list(Counter(view["table"] for view in views).values()) == [2] * 10
    for who, view in zip(players, views, strict=True):
        now = await far.view(view["table"], who)
        assert (now["status"], now["seat"], now["turn_seconds"], now["rated"]) == ("playing", view["seat"], 60, True)


async def test_asking_again_even_on_two_nodes_at_once_gives_the_same_seat(near, far):
    players = await near.players(10)
    asked = await asyncio.gather(*(asyncio.gather(seek(near, who), seek(far, who), seek(near, who)) for who in players))
    for who, views in zip(players, asked, strict=True):
        assert len({(view["table"], view["seat"]) for view in [*views, await seek(far, who)]}) == 1
        assert [table["seat"] for table in (await near.read("/v1/me", who))["tables"]] == [views[0]["seat"]]


async def test_seekers_meet_only_those_who_want_the_same_game_and_size(near):
    players = await near.players(4)
    wishes = [{}, *({"game": "chinese-poker", "seats": seats} for seats in (2, 3, None))]
    views = [await seek(near, who, entropy="mine", **wish) for who, wish in zip(players, wishes, strict=True)]
    assert [(view["status"], len(view["seats"])) for view in views] == [("waiting", size) for size in (2, 2, 3, 4)]
    assert of_type(await near.log(views[0]["table"]), "player_joined")[0]["entropy"] == "mine"
    wrong = await near.post("/v1/quick-match", {"game": "east-west", "seats": 3}, players[0])
    assert refusal(wrong) == (400, "bad_request")


async def test_nobody_is_paired_with_a_seeker_who_has_gone(near, far, stored):
    gone, with_socket, asking, newcomer = await near.players(4)
    for who in (gone, with_socket, asking):
        table = (await seek(near, who, "chinese-poker"))["table"]
    await (await near.socket(table, with_socket)).sees_present([1], 0)
    for who in (gone, with_socket, asking):
        key = stored.keys.of("seeker", who.id)
        assert 0 < stored.redis.pttl(key) <= 30_000
        stored.redis.delete(key)  # half a minute passes
    await seek(near, asking, "chinese-poker")
    view = await seek(far, newcomer, "chinese-poker")
    assert [seat and seat["player"] for seat in view["seats"]] == [newcomer.id, with_socket.id, asking.id, None]


async def test_only_quick_matches_without_bots_are_rated(near, far):
    winner, loser = await near.players(2)
    await near.send(await near.seated([winner, loser]), loser, command("resign"))
    table = (await seek(near, loser))["table"]
    assert not (await near.send(table, loser, command("add_bot", level="easy")))["view"]["rated"]
    await near.send(table, loser, command("resign"))
    unrated = {"played": 2, "won": 0, "drawn": 0, "lost": 2, "rated": 0, "rating": None, "deviation": None}
    unrated |= {"provisional": True, "rated_won": 0, "rated_drawn": 0, "rated_lost": 0}
    assert await record(far, loser, 2) == {"game": "east-west", **unrated}

    await beat(near, winner, loser)
    won, lost = await record(far, winner, 2), await record(far, loser, 3)
    assert (won["won"], won["rated_won"], lost["lost"], lost["rated_lost"]) == (2, 1, 3, 1)
    assert won["rating"] - 1500 == 1500 - lost["rating"] > 0
    view = await seek(near, winner)
    assert view["seats"][0]["skill"] == {"rating": won["rating"], "deviation": won["deviation"]}


async def test_the_leaderboard_is_paged_best_first_with_each_player_once(near, far):
    best, middle, worst, unrated = await near.players(4)
    played = Counter()
    for pair in [(best, worst), (best, middle), (middle, worst)]:
        await beat(near, *pair)
        played.update(pair)
        records = {who.id: await record(far, who, times) for who, times in played.items()}
    lines, cursor = [], ""
    while cursor is not None:
        page = await far.read("/v1/leaderboard", game="east-west", limit=2, cursor=cursor)
        lines, cursor = lines + page["players"], page["cursor"]
    ratings = [line["record"]["rating"] for line in lines]
    assert ratings == sorted(ratings, reverse=True)
    assert [line["place"] for line in lines] == [ratings.index(rating) + 1 for rating in ratings]
    ours = [(line["id"], line["name"], line["record"]) for line in lines if line["id"] in (*records, unrated.id)]
    assert ours == [(who.id, who.name, records[who.id]) for who in (best, middle, worst)]
    assert best.id not in (await far.get("/v1/leaderboard", game="chinese-poker", limit=100)).text
    assert refusal(await far.get("/v1/leaderboard")) == (400, "bad_request")


async def test_a_rated_table_gives_no_hints_and_its_rematch_is_not_rated(near):
    players = await near.players(2)
    (table,) = {(await seek(near, who))["table"] for who in players}
    mover, _ = await near.next_move(table, players)
    assert refusal(await near.get(f"/v1/tables/{table}/hint", mover)) == (409, "not_offered")
    await near.send(table, mover, command("resign"))
    rematch = (await near.send(table, mover, command("rematch")))["view"]["rematch"]
    assert not (await near.view(rematch))["rated"]


async def test_a_seeker_who_left_has_no_say_at_the_table(near):
    first, second = await near.players(2)
    table = (await seek(near, first))["table"]
    await near.send(table, first, command("leave"))
    assert (await seek(near, second))["table"] == table
    assert refusal(await near.offer(table, first, command("add_bot", level="easy"))) == (403, "not_host")


async def queue(door, game="chinese-poker", seats=3):
    queues = (await door.read("/v1/quick-match"))["queues"]
    return next(
        (found["people"], found["programs"]) for found in queues if (found["game"], found["seats"]) == (game, seats)
    )


async def test_programs_have_their_own_queue_and_leaderboard(near, far, stored):
    person, first, second = await near.players(3)
    for program in (first, second):
        stored.redis.hset(stored.keys.of("player", program.id), "program", 1)
    waiting, apart = await seek(near, person), await seek(far, first)
    assert (apart["queue"], apart["seats"][0]["program"], await queue(far, "east-west", 2)) == (
        "programs",
        True,
        (1, 1),
    )
    assert refusal(await near.offer(waiting["table"], second, command("join"))) == (409, "table_full")
    await beat(near, first, second)
    await record(far, first, 1)
    boards = [await far.read("/v1/leaderboard", game="east-west", limit=100, program=flag) for flag in (False, True)]
    assert [[line["program"] for line in board["players"] if line["id"] == first.id] for board in boards] == [
        [],
        [True],
    ]


async def test_a_seeker_can_see_the_commitment_before_giving_entropy(near, far):
    first, second = await near.players(2)
    shown = await seek(near, first, join=False)
    (created,) = await near.log(shown["table"])
    assert (shown["seat"], len(created["commitment"])) == (None, 64)
    assert shown["table"] not in (await near.get("/v1/tables", status="waiting")).text
    await near.send(shown["table"], first, command("join", entropy="afterwards"))
    assert (await seek(far, first, join=False))["seat"] == 0
    assert (await seek(far, second))["status"] == "playing"


@pytest.mark.parametrize("socket", ["the table's", "any page's"])
async def test_seeking_lasts_as_long_as_a_socket_and_ends_with_it(near, far, stored, socket):
    seeker, newcomer = await near.players(2)
    table = (await seek(near, seeker, "chinese-poker", seats=3))["table"]
    page = await (near.socket(table, seeker) if socket == "the table's" else near.online(seeker))
    stored.redis.delete(stored.keys.of("seeker", seeker.id))  # half a minute passes

    async def counts(people):
        return await queue(far) == (people, 0)

    await eventually(lambda: counts(1))
    await seek(near, seeker, "chinese-poker", seats=3)
    await page.connection.close()
    await eventually(lambda: counts(0), timeout=10)
    view = await seek(far, newcomer, "chinese-poker", seats=3)
    assert [seat and seat["player"] for seat in view["seats"]] == [newcomer.id, None, None]


@pytest.mark.slow
async def test_a_seat_whose_seeker_has_gone_is_freed_though_nobody_else_comes(near):
    seeker = await near.player()
    table = (await seek(near, seeker))["table"]
    await (await near.socket(table, seeker)).connection.close()
    assert (await near.view_when(table, lambda view: not any(view["seats"])))["status"] == "waiting"
