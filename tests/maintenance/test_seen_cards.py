"""A match that is played on after a backup, or whose moves a repair loses, never deals the same cards again."""

import asyncio
import json
import os
import secrets

from tests.maintenance.room import finish, store_of, tool
from tests.support.waiting import eventually
from threerows_client import Client
from threerows_client.messages import Join, JoinTournament, StartTournament


async def log_of(client, table):
    return [json.loads(line) for line in (await client.log(table)).splitlines()]


def deals(log):
    return [tuple(map(tuple, event["shown"]["cards"])) for event in log if event.get("result")]


async def rated_match(ann, bob):
    """Five hands, of which one has been played."""
    await ann.register("Ann")
    await bob.register("Bob")
    table = (await ann.create_table("chinese-poker", seats=2, hands=5, rated=True, turn_seconds=600)).table
    for player in (ann, bob):
        await player.send(table, Join())
    for player in (ann, bob):
        await player.send(table, (await player.view(table)).legal[0])
    return table


async def play_out(table, *players):
    await asyncio.gather(*(finish(player, table) for player in players))
    return await log_of(players[0], table)


def check_that_it_went_on_with_new_cards(seen, again, tmp_path):
    assert [event["type"] for event in again].count("deck_replaced") == 1
    assert (len(deals(again)), again[-1]["reason"]) == (5, "completed")
    assert set(deals(again)) & set(deals(seen)) == {deals(seen)[0]}
    (tmp_path / "log").write_text("\n".join(map(json.dumps, again)))
    verified = tool("verify", tmp_path / "log")
    assert verified.returncode == 0
    assert "From hand 3 on, the server chose its seed after" in verified.stdout


async def test_after_a_restore_matches_and_tournaments_go_on_with_new_decks(start_server, tmp_path):
    server = start_server()
    async with Client(server.url) as ann, Client(server.url) as bob:
        table = await rated_match(ann, bob)
        cup = (await ann.create_tournament("Cup", "chinese-poker", seats=2, hands=1)).tournament
        for player, command in (ann, JoinTournament()), (bob, JoinTournament()), (ann, StartTournament()):
            await player.send_to_tournament(cup, command)

        async def drawn():
            return next((each.table for each in (await ann.me()).tables if each.tournament), None)

        first_round = await eventually(drawn)
        for player in (ann, bob):
            await player.send(first_round, Join())
        assert tool("backup", tmp_path / "backup", **store_of(server)).returncode == 0
        seen = await play_out(table, ann, bob)
    server.stop()

    store = store_of(server) | {"prefix": f"new{secrets.token_hex(4)}"}
    assert tool("restore", tmp_path / "backup", **store).returncode == 0
    url = start_server(**store).url
    async with Client(url, token=ann.token) as ann, Client(url, token=bob.token) as bob:
        check_that_it_went_on_with_new_cards(seen, await play_out(table, ann, bob), tmp_path)
        assert "deck_replaced" in [event["type"] for event in await play_out(first_round, ann, bob)]

        async def completed():
            return (await ann.tournament(cup)).reason == "completed"

        await eventually(completed)


async def test_after_a_repair_a_match_goes_on_with_a_new_deck(start_server, tmp_path):
    data = tmp_path / "data"
    server = start_server(redis_url=None, data_dir=data, archive_after_seconds=3600)
    async with Client(server.url) as ann, Client(server.url) as bob:
        table = await rated_match(ann, bob)
        increment = next(data.glob("redis/appendonlydir/*.incr.aof"))
        length = increment.stat().st_size
        for player in (ann, bob) * 3:  # not to the end, since a match that is in the journal stays finished
            await player.send(table, (await player.view(table)).legal[0])
        seen = await log_of(ann, table)
        server.stop()
        os.truncate(increment, length)

        assert tool("repair", data_dir=data).returncode == 0
        await asyncio.to_thread(server.start)
        async with ann.connect(table) as watching:
            await watching.wait_for(lambda view: view.hand == 3)
        check_that_it_went_on_with_new_cards(seen, await play_out(table, ann, bob), tmp_path)
    assert not (data / "redis" / "repaired").exists()
