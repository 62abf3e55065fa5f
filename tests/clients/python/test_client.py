import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.clients.python.meddler import losing_first_answer
from tests.support.processes import free_port
from tests.support.waiting import eventually
from threerows_client import Client, ThreeRowsError
from threerows_client.messages import (
    AddBot,
    Arrange,
    ChinesePokerOptions,
    ChinesePokerPosition,
    HandEnded,
    Join,
    Resign,
    Setting,
)
from threerows_domain.games import GAMES

EXAMPLE = Path(__file__).parents[3] / "clients/python/examples/play.py"


@pytest.fixture
async def client(server):
    async with Client(server.url + "/") as client:
        await client.register("Ann")
        yield client


async def test_the_example_plays_a_game_to_its_end(server, client):
    run = await asyncio.to_thread(subprocess.run, [sys.executable, EXAMPLE, server.url], capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
    view = await client.view(run.stdout.decode().strip().rpartition("/")[2])
    assert (view.game, view.reason) == ("east-west", "completed")
    assert run.stdout.decode().startswith(f"Scores {list(view.scores)}.")


async def test_a_game_by_http_with_a_hint_and_its_analysis(client):
    options = ChinesePokerOptions(scoring="2-4")
    table = (await client.create_table("chinese-poker", seats=2, options=options, bot_pace="instant")).table
    await client.send(table, Join())
    await client.send(table, AddBot(level="easy"))
    me = await client.me()
    assert [(summary.table, summary.options) for summary in me.tables] == [(table, options)]

    hint = await client.hint(table)
    await client.send(table, Arrange(front=hint.front, middle=hint.middle, back=hint.back))

    async def history():
        return (await client.history(me.id, game="chinese-poker", limit=5)).tables

    assert [summary.table for summary in await eventually(history)] == [table]
    assert sum(record.played for record in (await client.player(me.id)).records) == 1
    moves = await client.analysis(table, hand=1)
    assert sorted((move.seat, type(move.best)) for move in moves) == [(0, Arrange), (1, Arrange)]

    page = await client.events(table, after=2)
    (ended,) = (event for event in page.events if isinstance(event, HandEnded))
    assert (
        await client.score("chinese-poker", ChinesePokerPosition(ended.shown.settings), options=options) == ended.result
    )
    assert len((await client.log(table)).splitlines()) == page.seq
    assert (await client.view(table, at=6, reveal=True)).play.cards == ended.shown.cards


async def test_on_a_new_server_quick_match_leads_to_the_leaderboard_and_a_long_limit_is_raised(start_server):
    server = start_server(rate_limits=True, limits="players.address=2")
    async with Client(server.url) as ann, Client(server.url) as bo:
        winner, _ = await ann.register("Ann"), await bo.register("Bo")
        table = (await ann.quick_match("east-west")).table
        assert (await bo.quick_match("east-west")).table == table
        assert [summary.table for summary in (await bo.tables(status="playing", game="east-west")).tables] == [table]
        await bo.send(table, Resign())

        async def leaders():
            players = (await bo.leaderboard("east-west", limit=2)).players
            return players if len(players) == 2 else None

        assert (await eventually(leaders))[0].id == winner.id
        log = [json.loads(line) for line in (await bo.log(table)).splitlines()]
        assert [len(event["entropy"]) for event in log if "entropy" in event] == [22, 22]

        with pytest.raises(ThreeRowsError) as refusal:
            await bo.register("Cy")
        assert (refusal.value.code, refusal.value.retry) == ("rate_limited", True)
        assert 10 < refusal.value.retry_after <= 600


async def test_games_and_ranks(client):
    assert {game.id: game.seats for game in await client.games()} == {id: game.seats for id, game in GAMES.items()}
    (rank,) = await client.rank("east-west", [["Ah", "7c", "8c", "9c", "10♣"]], options={"ace_low_straight": True})
    assert rank.category == "straight"


async def test_a_rotated_token_replaces_the_old_one(server, client):
    old = client.token
    assert (await client.rotate_token()).token == client.token != old
    await client.me()
    async with Client(server.url, token=old) as stale:
        with pytest.raises(ThreeRowsError) as refusal:
            await stale.me()
        assert (refusal.value.code, refusal.value.status) == ("unauthorized", 401)
        assert (await stale.register("Anew")).name == "Anew"


async def test_a_refusal_says_why(client):
    with pytest.raises(ThreeRowsError, match="Zz") as refusal:
        await client.score(
            "chinese-poker", ChinesePokerPosition((Setting(declare=("Zz",) * 13),) * 2), options={"naturals": "classic"}
        )
    assert (refusal.value.code, refusal.value.status, refusal.value.retry) == ("bad_card", 400, False)


@pytest.mark.parametrize("table", ["a b?c#d", "..", "é"])
async def test_an_id_stays_one_part_of_the_path(client, table):
    with pytest.raises(ThreeRowsError) as refusal:
        await client.view(table)
    assert refusal.value.code == "not_found"


async def test_a_lost_answer_makes_neither_a_second_table_nor_a_second_command(server, client):
    async with losing_first_answer(server.port) as url, Client(url, token=client.token) as unlucky:
        table = (await unlucky.create_table("east-west")).table
    async with losing_first_answer(server.port) as url, Client(url, token=client.token) as unlucky:
        assert (await unlucky.send(table, Join())).seq == 2
    assert [summary.table for summary in (await client.me()).tables] == [table]


async def test_a_server_that_is_away_is_unreachable():
    async with Client(f"http://127.0.0.1:{free_port()}", retries=1) as client:
        with pytest.raises(ThreeRowsError, match="Cannot reach") as failure:
            await client.games()
    assert (failure.value.code, failure.value.retry) == ("unreachable", True)


async def test_a_damaged_token_is_never_quoted(server):
    async with Client(server.url, token="secret\n") as client:
        with pytest.raises(ThreeRowsError) as refusal:
            await client.me()
    assert refusal.value.code == "unauthorized"
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    "url",
    [
        "",
        "localhost:8000",
        "ws://localhost",
        "http://",
        "http://a:port",
        "http://a/?b",
        "http://[::1",
        "http://a:99999",
    ],
)
def test_an_address_that_is_not_a_servers_is_refused_at_once(url):
    with pytest.raises(ThreeRowsError, match="address"):
        Client(url)
