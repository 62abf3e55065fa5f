"""One address cannot spoil the server for a stranger, or fill its store. benchmarks/ times the same loads."""

import asyncio
import itertools
import time
from contextlib import suppress

import pytest

from tests.api.stored import Stored
from tests.api.test_tournaments import Cup
from tests.api.wire import body, command, first_legal, of_type, play_out, refusal
from tests.support.waiting import eventually
from threerows_services.limits.rates import DEFAULTS

LIMITED = (429, "rate_limited")
STORAGE = 600_000
_addresses = (f"2001:db8:{number:x}::1" for number in itertools.count(1))


@pytest.fixture(scope="module")
def settings():
    return {"rate_limits": True, "trusted_proxies": "127.0.0.1", "grace_seconds": 0}


@pytest.fixture(scope="module")
def usual(start_module_server, settings):
    return start_module_server(**settings)


@pytest.fixture(scope="module")
def small(start_module_server, usual, settings):
    """Limits that a test can reach, on a store of its own."""
    limits = f"storage.address={STORAGE},bot_moves.address=30,open_tables.address=6,chat_bytes.address=20000"
    return start_module_server(prefix=usual.prefix + "s", limits=limits, **settings)


@pytest.fixture
def visitor(door):
    """`visitor(server)` comes from a new address."""
    return lambda server: door(server, x_forwarded_for=next(_addresses))


async def bots_table(door, host, level="easy", game="east-west", **settings):
    table = await door.table(host, game, **{"seats": 2, "hands": 1000, "bot_pace": "instant", **settings})
    for _ in range(2):
        await door.send(table, host, command("add_bot", level=level))
    return table


async def bots_cup(door, entrants, **settings):
    cup = await Cup.create(door, **settings)
    for _ in range(entrants):
        await cup.send("add_bot", level="easy")
    return cup


async def played(door, game="chinese-poker", **settings):
    table, players = await door.started(game, **settings)
    await play_out(table, players, door)
    return table


async def test_slow_uploads_hold_up_nobody(usual, visitor):
    greedy, stranger, finish = visitor(usual), visitor(usual), asyncio.Event()
    log = (await stranger.get(f"/v1/tables/{await played(stranger)}/log")).content
    begun = asyncio.Barrier(9)

    async def dribble():
        yield log[:1]
        await begun.wait()
        await finish.wait()
        yield log[1:]

    slow = asyncio.gather(*(greedy.post("/v1/verify", dribble()) for _ in range(8)))
    await begun.wait()
    for door in (stranger, greedy):
        assert body(await door.post("/v1/verify", log))["hands_proved"] == 1
    finish.set()
    assert [body(answer)["hands_proved"] for answer in await slow] == [1] * 8


@pytest.mark.slow
async def test_a_strangers_analysis_and_verify_pass_an_addresss_queue(start_server, settings, visitor):
    server = start_server(**settings)  # of its own, so that the queue ends with the test
    greedy, stranger = visitor(server), visitor(server)
    long, own = await played(greedy, "east-west", hands=25), await played(stranger)
    for hand in range(1, 26):
        assert (await greedy.get(f"/v1/tables/{long}/analysis", hand=hand)).status_code == 202

    async def analysed():
        return (await stranger.get(f"/v1/tables/{own}/analysis")).status_code == 200

    await eventually(analysed, "the stranger's analysis", 100)
    body(await stranger.post("/v1/verify", (await stranger.get(f"/v1/tables/{own}/log")).content))
    assert (await greedy.get(f"/v1/tables/{long}/analysis", hand=25)).status_code == 202


@pytest.mark.slow
async def test_many_accounts_get_no_more_of_the_bots_than_a_stranger(start_server, settings, visitor):
    server = start_server(**settings)
    greedy, stranger = visitor(server), visitor(server)
    crowd = await asyncio.gather(*(bots_table(greedy, host, "strong") for host in await greedy.players(24)))

    async def events(tables):
        return sum(view["seq"] for view in await asyncio.gather(*map(stranger.view, tables)))

    own = await bots_table(stranger, await stranger.player())
    await stranger.view_when(own, lambda view: view["seq"] > 10)
    before, start = await events(crowd), await events([own])
    await stranger.view_when(own, lambda view: view["seq"] > start + 60)
    assert await events(crowd) - before < 6 * (await events([own]) - start)  # sharing by player would give 24 times


async def test_bots_alone_pause_at_the_limit_and_never_lose_on_time(small, visitor):
    greedy, stranger = visitor(small), visitor(small)
    host, other = await greedy.players(2)
    paused = await bots_table(greedy, host, turn_seconds=1)
    await greedy.view_when(paused, lambda view: view["seq"] > 60 and view["deadline"] < 1000 * time.time())

    # Clocks are running meanwhile, and neither a person's bot nor a table that someone watches is paused.
    absent = await greedy.seated([host, other], turn_seconds=1)
    watched = await greedy.table(host, hands=2, bot_pace="instant")
    spectator = await greedy.socket(watched)
    for _ in range(2):
        await greedy.send(watched, host, command("add_bot", level="easy"))
    await spectator.sees(lambda view: view["status"] == "ended")
    against_bot = await greedy.table(host, "chinese-poker", seats=2, bot_pace="instant")
    for sent in command("join"), command("add_bot", level="easy"):
        await greedy.send(against_bot, host, sent)
    await play_out(against_bot, [host], greedy)
    await stranger.view_when(
        await bots_table(stranger, await stranger.player(), hands=1), lambda view: view["winners"] is not None
    )
    await greedy.view_when(absent, lambda view: view["seq"] > 8)

    assert [event["auto"] for event in of_type(await greedy.log(paused), "card_placed")] == [False] * 30


async def test_a_person_is_still_timed_out_once_the_bot_has_moved(usual, visitor):
    door = visitor(usual)
    host = await door.player()
    table = await door.table(host, "chinese-poker", seats=2, turn_seconds=1)
    for sent in command("join"), command("add_bot", level="easy"):
        await door.send(table, host, sent)
    await door.view_when(table, lambda view: view["status"] == "ended")
    assert {event["seat"]: event["auto"] for event in of_type(await door.log(table), "hand_set")} == {0: True, 1: False}


async def test_requests_that_arrive_together_cannot_pass_the_limit_on_open_tables(small, visitor):
    greedy = visitor(small)
    host = await greedy.player()
    for _ in range(7):  # a table that is refused takes no room
        assert refusal(await greedy.post("/v1/tables", {"game": "east-west", "rated": True}, host))[0] == 400
    answers = await asyncio.gather(*(greedy.post("/v1/tables", {"game": "east-west"}, host) for _ in range(20)))
    assert sum(answer.is_success for answer in answers) == 6


async def test_a_tournaments_tables_count_as_its_hosts(small, visitor):
    greedy = visitor(small)
    first, second = await bots_cup(greedy, 8, hands=1000), await bots_cup(greedy, 6, hands=1000)
    await first.send("start")
    assert refusal(await second.offer("start")) == LIMITED

    scheduled = await bots_cup(greedy, 6, hands=1000, starts=int(1000 * time.time()) + 3000)
    await eventually(lambda: _has_event(scheduled, "round_paired"), "the draw")
    tables = [await greedy.table(first.host) for _ in range(2)]
    assert refusal(await greedy.post("/v1/tables", {"game": "east-west"}, first.host)) == LIMITED
    (paired,) = of_type(await scheduled.events(), "round_paired")
    assert refusal(await greedy.get(f"/v1/tables/{paired['tables'][0]['table']}")) == (404, "not_found")

    await greedy.send(tables[0], first.host, command("cancel"))
    await first.send("cancel")

    async def started():
        return (await second.offer("start")).is_success or await _has_event(scheduled, "round_started")

    await eventually(started, "room for another round")


async def _has_event(cup, type):
    return of_type(await cup.events(), type)


async def test_chat_has_a_days_limit_of_its_own(small, visitor):
    greedy = visitor(small)
    players = await greedy.players(2)
    table, line = await greedy.seated(players), {"text": "🂡" * 280}
    said = [await greedy.post(f"/v1/tables/{table}/chat", line | {"id": str(id)}, players[id % 2]) for id in range(14)]
    assert [answer.status_code for answer in said] == [201] * 11 + [429] * 3
    await greedy.move(table, players)


async def _new_players(door, _):
    while True:
        body(await door.post("/v1/players", {"name": "🂡" * 40}), 201)


async def _new_tables(door, players):
    while True:
        table = await door.table(players[0], title="🂡" * 80, invited=[player.id for player in players])
        await door.send(table, players[0], command("cancel"))


async def _moves(door, players):
    table = await door.seated(players, "chinese-poker", hands=1000)
    sockets = [await door.socket(table, player) for player in players]
    async with asyncio.TaskGroup() as group:
        for socket in sockets:
            group.create_task(socket.play_out(lambda view: first_legal(view) | {"id": f"{view['seq']:064}"}))


async def _watched_bots(door, players):
    table = await door.table(players[0], "chinese-poker", hands=1000, bot_pace="instant")
    await door.socket(table)
    for _ in range(4):
        await door.send(table, players[0], command("add_bot", level="easy"))

    async def over():
        return (await door.post("/v1/tables", {"game": "east-west", "rated": True}, players[0])).status_code == 429

    await door.view_when(table, lambda view: view["hand"] > 30)
    await eventually(over, "the limit", 100)
    await door.player()


@pytest.mark.parametrize("fill", [_new_players, _new_tables, _moves, _watched_bots])
async def test_an_address_cannot_store_more_than_its_limit(small, redis_url, visitor, fill):
    greedy, stranger = visitor(small), visitor(small)
    with Stored(redis_url, small.prefix) as stored:

        def keys():
            return set(stored.redis.scan_iter(stored.keys.pattern(), 10_000))

        def size():
            return sum(stored.redis.memory_usage(key, samples=0) or 0 for key in keys())

        before, players = size(), await greedy.players(4)
        with pytest.raises((AssertionError, ExceptionGroup)) as refused:
            await fill(greedy, players)
        assert "Too many bytes stored for one day" in str(getattr(refused.value, "exceptions", refused.value))
        assert size() - before < STORAGE

    await played(stranger)


async def test_games_in_play_go_on_after_new_things_are_refused(small, visitor):
    door = visitor(small)
    table, players = await door.started()
    with suppress(AssertionError):
        await _new_tables(door, players)
    assert refusal(await door.post("/v1/tables", {"game": "east-west"}, players[0])) == LIMITED
    assert refusal(await door.post(f"/v1/tables/{table}/chat", {"id": "1", "text": "Hi"}, players[0])) == LIMITED
    await play_out(table, players, door)


async def test_a_days_storage_holds_a_league_of_15000_hands(small, visitor):
    """At the scale of this server's limit."""
    league, hands = visitor(small), 12
    assert 3 * hands / STORAGE >= 15_000 / DEFAULTS["storage"].address
    programs = await league.players(3)
    cup = await Cup.create(league, programs, game="east-west", format="round-robin", hands=hands)
    await cup.send("start")
    for round in (1, 2, 3):
        (pairing,) = (await cup.round(round))["pairings"]
        seated = [program for program in programs if program.id in pairing["players"]]
        for program in seated:
            await league.send(pairing["table"], program, command("join"))
        await play_out(pairing["table"], seated, league)
    await cup.end()
    await league.table(cup.host)


async def test_a_classroom_plays_chats_and_studies_behind_one_address(usual, redis_url, door):
    school = door(usual, x_forwarded_for="192.0.2.7")

    async def lesson(pupil):
        table = await school.table(pupil, "chinese-poker", seats=2, hands=2, bot_pace="instant")
        for sent in command("join"), command("add_bot", level="strong"):
            await school.send(table, pupil, sent)
        await school.read(f"/v1/tables/{table}/hint", pupil)
        await play_out(table, [pupil], school)
        body(await school.post(f"/v1/tables/{table}/chat", {"id": "1", "text": "Good game"}, pupil), 201)
        assert (await school.get(f"/v1/tables/{table}/analysis", pupil)).status_code == 202
        log = (await school.get(f"/v1/tables/{table}/log", pupil)).content
        assert body(await school.post("/v1/verify", log, pupil))["hands_proved"] == 2
        return table

    pupils = await school.players(30)
    tables = await asyncio.gather(*map(lesson, pupils))

    # Its address is kept only under keys that expire, and that no backup, archive or export reads.
    with Stored(redis_url, usual.prefix) as stored:
        assert "192.0.2.7" not in str([stored.entries(table) for table in tables])
        key = stored.keys.of("host", pupils[0].id)
        assert (stored.redis.get(key), stored.redis.ttl(key) > 0) == (b"192.0.2.7", True)
