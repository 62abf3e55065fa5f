"""Lists of tables, and who may see which."""

import asyncio

import pytest

from tests.api.wire import command, refusal
from tests.support.waiting import eventually


async def listed(door, path, who=None, **query):
    """Every table's id, page after page."""
    ids, cursor = [], ""
    while cursor is not None:
        page = await door.read(path, who, cursor=cursor, **{"limit": 100} | query)
        ids += [table["table"] for table in page["tables"]]
        cursor = page["cursor"]
    return ids


async def newest(door, who=None, **query):
    return [table["table"] for table in (await door.read("/v1/tables", who, **query))["tables"]]


async def test_the_lobby_is_paged_newest_first_and_new_tables_shift_no_page(near, far):
    host = await near.player()
    made = set(await asyncio.gather(*(near.table(host, game) for game in ["east-west", "chinese-poker"] * 15)))
    found, cursor = [], ""
    while len(found) < len(made):
        page = await far.read("/v1/tables", limit=6, cursor=cursor)
        found, cursor = found + page["tables"], page["cursor"]
        await near.table(host)
    assert {table["table"] for table in found} == made
    assert [table["created"] for table in found] == sorted((table["created"] for table in found), reverse=True)
    view = await near.view(found[0]["table"])
    assert found[0] == {name: view[name] for name in view.keys() - {"play", "legal", "result"}}
    assert len(await newest(near)) == 20


async def test_a_table_is_listed_under_its_game_and_status_only(near, far):
    players = await near.players(2)
    table = await near.table(players[0])
    steps = [("waiting", players[0], "join"), ("playing", players[1], "join"), ("ended", players[0], "resign")]
    for status, player, type in steps:
        await near.send(table, player, command(type))
        for asked in ("waiting", "playing", "ended"):
            assert (await newest(far, player, status=asked, limit=2)).count(table) == (asked == status)
    assert table in await newest(far, game="east-west", limit=2)
    assert table not in await newest(far, game="chinese-poker", limit=2)


@pytest.mark.parametrize("query", ["status=open", "game=bridge", "limit=0", "limit=101", "cursor=nonsense"])
async def test_a_wrong_query_is_refused(near, query):
    assert refusal(await near.get(f"/v1/tables?{query}")) == (400, "bad_request")


async def test_a_private_table_is_listed_only_to_its_own_players_but_the_link_admits_anyone(near, far):
    host, guest, stranger = await near.players(3)
    table = await near.table(host, private=True)
    assert len(table) >= 16

    async def shown_to():
        return [who for who in (host, guest, stranger, None) if table in await newest(far, who, limit=3)]

    assert await shown_to() == [host]
    await near.send(table, guest, command("join"))
    assert await shown_to() == [host, guest]
    assert (await far.socket(table)).view["private"]
    await near.send(table, host, command("join"))
    await near.send(table, host, command("resign"))
    assert await shown_to() == [host, guest]

    history = f"/v1/players/{guest.id}/tables"
    assert await eventually(lambda: listed(far, history, guest)) == [table]
    assert await listed(far, history, stranger) == await listed(far, history) == []


async def test_a_history_holds_ended_tables_and_is_paged(near, far):
    players = await near.players(2)
    games = ["east-west", "chinese-poker"] * 4
    tables = [await near.seated(players, game) for game in games]
    for table in tables[1:]:
        await near.send(table, players[0], command("resign"))
    history = f"/v1/players/{players[1].id}/tables"

    async def complete():
        return len(await listed(far, history)) == 7

    await eventually(complete)
    assert await listed(far, history, limit=2) == tables[:0:-1]
    assert await listed(far, history, limit=3, game="east-west") == tables[6:0:-2]
    assert (await far.read(history, limit=7))["cursor"] is None


async def test_joining_and_leaving_cannot_grow_a_log_without_bound(near):
    players = await near.players(11)
    table = await near.table(players[0])
    for player in players[:10]:
        socket = await near.socket(table, player)
        await socket.say(*(command(type) for type in ["join", "leave"] * 25))
        codes = [(await socket.answer()).get("code") for _ in range(50)]
        assert codes[:40] == [None] * 40
        assert set(codes[40:]) == {"wrong_status", "not_seated"}
        await socket.connection.close()
    view = await near.view(table)
    assert (view["reason"], view["seq"]) == ("abandoned", 402)
    assert refusal(await near.offer(table, players[10], command("join"))) == (409, "wrong_status")
