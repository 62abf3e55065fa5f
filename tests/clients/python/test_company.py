"""Accounts, invitations, lists, chat and receipts, through the asyncio client."""

import asyncio
import json
import re

import pytest
from msgspec.structs import replace

from tests.support.shared_redis import ROOT
from tests.support.waiting import eventually
from threerows_client import Client, ThreeRowsError
from threerows_client.messages import Join, JoinTournament, Resign, TableCreated


@pytest.fixture
async def ann(server):
    async with Client(server.url) as client:
        client.id = (await client.register("Ann")).id
        yield client


@pytest.fixture
async def bo(server):
    async with Client(server.url) as client:
        client.id = (await client.register("Bo")).id
        yield client


async def code_of(work):
    with pytest.raises(ThreeRowsError) as refusal:
        await work
    return refusal.value.code


async def test_an_account_is_renamed_made_a_program_and_deleted(ann):
    profile = await ann.update_me(name="Anne", program=True, invitations=False)
    assert (profile.name, profile.program, profile.invitations) == ("Anne", True, False)
    token = ann.token
    await ann.delete_me()
    assert ann.token is None
    ann.token = token
    assert await code_of(ann.me()) == "unauthorized"


async def test_the_manuals_socket_joins_a_challenge(ann, bo):
    program = {}
    exec(re.findall(r"```python\n(.*?)```", (ROOT / "docs/sdks.md").read_text("utf-8"), re.DOTALL)[3], program)
    joining = asyncio.create_task(program["join_every_invitation"](bo))

    async def is_available():
        return bo.id in [player.id for player in (await ann.available_players("east-west", limit=100)).players]

    await eventually(is_available)
    await ann.challenge(bo.id, "east-west", rated=True, turn_seconds=600, title="Grudge")
    view = await joining
    assert (view.status, view.rated, view.title) == ("playing", True, "Grudge")
    await ann.send(view.table, Resign())


async def test_a_challenge_that_is_declined_before_its_host_sits_gives_the_ended_table(ann, bo):
    table = (await ann.create_table("east-west", seats=2, invited=[bo.id], idempotency_key="duel")).table
    await bo.send(table, {"type": "decline"})
    view = await ann.challenge(bo.id, "east-west", idempotency_key="duel")
    assert (view.table, view.status, view.declined) == (table, "ended", (bo.id,))
    with pytest.raises(ThreeRowsError, match="invitation was declined"):
        await ann.send(table, Join())


async def test_one_socket_has_many_tables_and_the_failure_of_one_spares_the_rest(ann, bo):
    ids = [(await ann.create_table("chinese-poker", invited=[bo.id], seats=3)).table for _ in range(3)]
    async with ann.socket() as socket, bo.socket() as guest, socket.follow(ids[0]) as table:
        assert await code_of(socket.follow("nowhere").__aenter__()) == "not_found"
        with pytest.raises(RuntimeError, match="already follows"):
            await socket.follow(ids[0]).__aenter__()
        unfollowed = socket.tables()
        assert {await anext(unfollowed), await anext(unfollowed)} == set(ids[1:])
        await socket.set_available(["pineapple"])
        await table.add_bot("easy", 1)
        await table.remove(1)
        await table.cancel()
        assert table.view.reason == "abandoned"
        for _ in range(2):
            async with guest.follow(ids[1], after=0) as invited:
                assert isinstance(invited.events[0], TableCreated)
        async with guest.follow(ids[1]) as invited:
            await invited.decline()
            assert invited.view.declined == (bo.id,)


async def test_filters_and_the_export_find_a_players_games(ann, bo):
    ids = []
    for rated in (True, False):
        ids.append(
            (await ann.challenge(bo.id, "east-west", rated=rated, turn_seconds=600, title='"table_created"')).table
        )
        await bo.send(ids[-1], Join())
        await bo.send(ids[-1], Resign())

    async def exported():
        logs = [log async for log in ann.export(player=bo.id)]
        return len(logs) == 2 and logs

    logs = await eventually(exported)
    assert logs == [await ann.log(id) for id in ids]
    assert [summary.table for summary in (await ann.tables(mine=True, rated=True, order="ended")).tables] == ids[:1]
    verdict = await ann.verify(logs[0].decode())
    assert (verdict.fault, verdict.view.table, len(verdict.events)) == (None, ids[0], len(logs[0].splitlines()))
    assert await code_of(anext(ann.export(game="snap"))) == "bad_request"
    with pytest.raises(TypeError, match="playr"):
        await ann.tables(playr=bo.id)


async def test_a_receipt_ties_the_log_to_the_join(ann):
    id = (await ann.create_table("east-west")).table
    assert await code_of(ann.check_receipt(id)) == "not_found"
    await ann.send(id, Join())
    assert await code_of(ann.send(id, Join())) == "already_seated"
    created, joined = map(json.loads, (await ann.log(id)).splitlines())
    receipt = ann.receipts[id]
    assert (receipt.commitment, receipt.player, receipt.entropy) == (created["commitment"], ann.id, joined["entropy"])
    await ann.check_receipt(id)
    for change in ({"commitment": "another"}, {"commitment": None}, {"entropy": "another"}, {"player": "another"}):
        ann.receipts[id] = replace(receipt, **change)
        assert await code_of(ann.check_receipt(id)) == "tampered"


async def test_chat_at_a_table_and_in_a_tournament(ann, bo):
    id = (await ann.create_table("east-west")).table
    first = await ann.say(id, "Hello", id="1")
    assert await ann.say(id, "Hello", id="1") == first
    async with bo.connect(id, chat=True) as table:
        second = await bo.say(id, "Hi")
        await table.wait_for(lambda view: len(table.chat) == 2)
        assert table.chat == await ann.chat(id) == (first, second)
    id = (await ann.create_tournament("Night", "east-west")).tournament
    await bo.send_to_tournament(id, JoinTournament())
    async with ann.follow_tournament(id, chat=True) as tournament:
        line = await bo.say_in_tournament(id, "Good luck")
        await tournament.wait_for(lambda view: tournament.chat)
        assert tournament.chat == await ann.tournament_chat(id) == (line,)
