"""Limits per address and per player hold across nodes. Addresses come through a trusted proxy's header."""

import asyncio
import itertools

import pytest
from websockets.exceptions import ConnectionClosed

from tests.api.wire import body, command, play_out, refusal
from tests.support.waiting import eventually

RATES = {"tables": 8, "commands": 8, "connections": 8, "reads": 8, "lists": 3, "scoring": 3}
RATES |= {"analysis": 1, "bots": 2, "logs": 3}
PER_PLAYER = RATES | {"open_tables": 3, "sockets": 2}
LIMITED = (429, "rate_limited")
RANK = {"game": "east-west", "hands": []}
_addresses = (f"2001:db8:{number:x}::1" for number in itertools.count(1))


@pytest.fixture(scope="module")
def strict_nodes(start_module_server, nodes):
    """They share a store with `nodes`, which set the scene unhindered. An address gets one more than a player."""
    limits = [f"{name}.player={most},{name}.address={most + 1}" for name, most in PER_PLAYER.items()]
    settings = {"limits": ",".join([*limits, "players.address=3"]), "trusted_proxies": "127.0.0.0/8, 10.0.0.0/8"}
    return [start_module_server(prefix=nodes[0].prefix, rate_limits=True, grace_seconds=0, **settings) for _ in "ab"]


@pytest.fixture
def caller(strict_nodes, door):
    """`caller(address)` comes to the two nodes in turn; by default, from an address that is new."""
    turns = itertools.cycle(strict_nodes)
    return lambda address=None: door(next(turns), x_forwarded_for=address or next(_addresses))


async def ended_table(near, who):
    table = await near.seated([who, await near.player()], "chinese-poker")
    await near.send(table, who, command("resign"))
    return table


async def prepare(name, near, who):
    """A request that counts against the limit of that name, to be sent through a door."""
    if name == "tables":
        return lambda door: door.post("/v1/quick-match", {"game": "chinese-poker", "seats": 3}, who)
    if name == "scoring":
        return lambda door: door.post("/v1/rank", RANK, who)
    if name == "open_tables":
        return lambda door: door.post("/v1/tables", {"game": "east-west"}, who)
    table = await (ended_table(near, who) if name == "analysis" else near.table(who))
    if name in ("commands", "bots"):
        sent = command("add_bot", level="easy") if name == "bots" else command("join")
        return lambda door: door.offer(table, who, sent)
    parts = {"reads": "/events", "logs": "/log", "analysis": "/analysis"}
    return lambda door: door.get(f"/v1/tables/{table}{parts[name]}" if name in parts else "/v1/tables?limit=1", who)


async def let_through(requests):
    """How many succeed. All the others must be told to wait."""
    answers = [await request for request in requests]
    assert {refusal(answer) for answer in answers if answer.is_error} == {LIMITED}
    return sum(answer.is_success for answer in answers)


@pytest.mark.parametrize("name", sorted(PER_PLAYER.keys() - {"connections", "sockets"}))
async def test_a_limit_holds_for_a_player_anywhere_and_for_an_address_whoever_uses_it(near, caller, name):
    most, address = PER_PLAYER[name], next(_addresses)
    one, *several = await near.players(3)

    async def requests(players):
        if name == "analysis":  # only a new analysis counts
            return [await prepare(name, near, who) for who in players]
        prepared = {who: await prepare(name, near, who) for who in set(players)}
        return [prepared[who] for who in players]

    assert await let_through(send(caller()) for send in await requests([one] * (most + 2))) == most
    shared = await requests((several * most * 2)[: most + 3])
    assert await let_through(send(caller(address)) for send in shared) == most + 1
    (fresh,) = await requests([await near.player()])
    assert (await fresh(caller())).is_success


async def test_ranking_many_hands_at_once_counts_for_more(caller):
    many = RANK | {"hands": [["As", "Kd", "Qc", "Jh", "9s"]] * 2000}
    address = next(_addresses)
    body(await caller(address).post("/v1/rank", many))  # whatever it costs, the first is let in
    assert refusal(await caller(address).post("/v1/rank", RANK)) == LIMITED


async def test_new_players_are_counted_by_the_nearest_address_that_is_not_a_trusted_proxy(caller):
    claims = ["192.0.2.1", "198.51.100.7, 192.0.2.1", "192.0.2.1, 10.1.2.3", "::ffff:192.0.2.1", "nonsense,192.0.2.1"]
    assert await let_through(caller(claim).post("/v1/players", {"name": "New"}) for claim in claims) == 3
    subscriber = [f"2001:db8:ffff::{number}" for number in range(1, 6)]
    assert await let_through(caller(address).post("/v1/players", {"name": "New"}) for address in subscriber) == 3


async def test_a_table_that_ends_makes_room_and_a_repeated_request_needs_none(near, caller):
    host, other = await near.players(2)

    async def create(key):
        return await caller().post("/v1/tables", {"game": "east-west"}, host, idempotency_key=key)

    tables = [body(await create(key), 201)["table"] for key in "abc"]
    assert refusal(await create("d")) == LIMITED
    assert body(await create("a"), 201)["table"] == tables[0]
    for who, type in [(host, "join"), (other, "join"), (host, "resign")]:
        await near.send(tables[0], who, command(type))
    body(await create("d"), 201)


async def greeted(door, table, who=None):
    """A welcomed socket, or `None` if it was turned away."""
    socket = await door.dial(table)
    try:
        await socket.say({"type": "hello", "token": who and who.token})
        await socket.next("welcome")
    except ConnectionClosed as closed:
        assert closed.rcvd.code == 1013
        return None
    return socket


async def test_open_sockets_are_limited_and_a_closed_one_makes_room(near, caller):
    table, (west, _) = await near.started()
    for _ in range(2):  # until each node knows that the other is alive
        await caller().socket(table)
    await (await caller().socket(table)).sees_present([], 3)
    await (await caller().socket(table)).sees_present([], 4)

    address = next(_addresses)
    assert [bool(await greeted(caller(address), table)) for _ in range(4)] == [True, True, True, False]
    tabs = [await greeted(caller(), table, west) for _ in range(3)]
    assert list(map(bool, tabs)) == [True, True, False]
    await tabs[0].connection.close()
    await eventually(lambda: greeted(caller(), table, west), "room for a socket")


async def test_new_sockets_are_limited_however_briefly_they_stay(near, caller):
    table, (west, _) = await near.started()
    for _ in range(RATES["connections"]):
        if socket := await greeted(caller(), table, west):
            await socket.connection.close()
    socket = await caller().dial(table)
    await socket.say({"type": "hello", "token": west.token})
    assert await socket.close_code() == 1013
    assert "new sockets" in socket.connection.close_reason


async def test_a_socket_over_the_limit_stays_open_and_nothing_overtakes_a_refused_command(near, caller):
    player = await near.player()
    table = await near.table(player)
    socket = await caller().socket(table, player)
    sent = [command("resign") for _ in range(100)] + [command("join")]
    await socket.say(*sent)
    answers = [await socket.answer() for _ in sent]
    assert [answer["id"] for answer in answers] == [frame["id"] for frame in sent]
    outcomes = [outcome for outcome, _ in itertools.groupby((answer["code"], answer["retry"]) for answer in answers)]
    assert outcomes == [("not_seated", False), ("rate_limited", True)]
    assert refusal(await caller().offer(table, player, sent[-1])) == LIMITED
    await near.send(table, player, sent[-1])
    assert (await socket.reaches(2))["seat"] == 0


async def test_strangers_who_never_get_in_are_counted_too(near, caller):
    table, (west, _) = await near.started()
    node = caller()
    guesses = [await node.get("/v1/me", west._replace(token="a guess")) for _ in range(RATES["reads"] + 2)]
    assert [refusal(guess) for guess in guesses[-2:]] == [(401, "unauthorized"), LIMITED]
    silent = [await node.dial(table) for _ in range(4)]
    assert await silent[-1].close_code() == 1013


async def test_the_defaults_let_in_a_classroom_and_believe_no_proxy(start_server, nodes, strict_nodes, door, caller):
    claimed = next(_addresses)
    node = door(start_server(prefix=nodes[0].prefix, rate_limits=True, grace_seconds=0), x_forwarded_for=claimed)
    pupils = [await node.player() for _ in range(60)]
    tables = [(await node.seated(pair, "chinese-poker"), pair) for pair in zip(pupils[::2], pupils[1::2], strict=True)]
    program = await node.started(hands=10)
    moves = await asyncio.gather(*(play_out(*table, node) for table in [*tables, program]))
    assert [sum(map(len, made)) for made in moves] == [2] * 30 + [240]

    # The strict nodes read the same counts: those players went on the real address, not the one claimed.
    assert refusal(await door(strict_nodes[0]).post("/v1/players", {"name": "One more"})) == LIMITED
    assert await caller(claimed).player()
