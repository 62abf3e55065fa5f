import asyncio
import time
from contextlib import asynccontextmanager

import pytest

from tests.clients.python.contract import ConnectionContract, SharedSocketContract, match_at
from tests.clients.python.meddler import Meddler
from tests.support.processes import free_port
from threerows_client import Client, ThreeRowsError
from threerows_client.messages import Arrange, Join, Leave, PlayerJoined, PlayerLeft
from threerows_domain.messages import tag_of


@pytest.fixture
def play(request):
    @asynccontextmanager
    async def connect(client, table_id, options):
        if request.cls.shares_socket:
            async with client.socket(**options) as socket, socket.follow(table_id, after=0) as table:
                yield table
        else:
            async with client.connect(table_id, after=0, **options) as table:
                yield table

    async def listen(table, report):
        async for update in table.updates():
            if update.resync:
                report["events"], report["resyncs"] = [], report["resyncs"] + 1
            report["events"] += [[event.seq, tag_of(event)] for event in update.events]
            if report["states"][-1:] != [table.state]:
                report["states"].append(table.state)

    async def play(url, token, table_id, **options):
        report = {"events": [], "resyncs": 0, "states": []}
        try:
            async with Client(url, token=token) as client, connect(client, table_id, options) as table:
                listening = asyncio.create_task(listen(table, report))
                await table.join()
                async for view in table.turns():
                    await table.move(view.legal[0])
        except ThreeRowsError as error:
            return {"error": error.code}
        await listening
        return report | {"scores": list(table.view.scores), "clock": table.now() - time.time() * 1000}

    return play


class TestPythonOnOneSocket(SharedSocketContract):
    pass


class TestPython(ConnectionContract):
    pass


async def test_commands_keep_their_order_across_a_lost_socket_and_a_retry(server):
    async def hinder(wire, frame):
        if frame["type"] == "join" and len(meddler.commands()) == 1:
            return wire.cut()
        if frame["type"] == "join" and len(meddler.commands()) == 2:
            return await wire.tell({"type": "error", "id": frame["id"], "code": "x", "message": "", "retry": True})
        return frame

    async with match_at(server, "chinese-poker") as match, Meddler(server.url) as meddler:
        meddler.upward = hinder
        roomy = await match.client.create_table("chinese-poker")
        async with Client(meddler.url, token=match.guest) as client, client.connect(roomy.table) as table:
            assert await asyncio.gather(table.send(Join(seat=3)), table.send(Leave()), table.join(1)) == [2, 3, 4]
            assert [(type(event), event.seat) for event in table.events] == [
                (PlayerJoined, 3),
                (PlayerLeft, 3),
                (PlayerJoined, 1),
            ]


async def test_a_refused_move_raises_and_the_turn_is_offered_again(server):
    async with match_at(server, "chinese-poker") as match, Meddler(server.url) as meddler:
        async with Client(meddler.url, token=match.guest) as client, client.connect(match.table) as table:
            await table.join()
            turns = table.turns()
            move = (await anext(turns)).legal[0]
            with pytest.raises(ThreeRowsError) as refusal:
                await table.send(Arrange(front=move.front, middle=move.back, back=move.middle))
            assert (refusal.value.code, refusal.value.retry) == ("foul", False)
            assert (await anext(turns)).legal[0] == move
        assert meddler.commands()[-1]["hand"] == 1


async def test_an_oversized_or_malformed_command_fails_alone(server):
    async with match_at(server) as match, match.client.connect(match.table) as table:
        for command, code in [({"type": "leave", "x": "x" * 700_000}, "too_large"), ({"id": 7}, "bad_request")]:
            with pytest.raises(ThreeRowsError) as refusal:
                await table.send(command)
            assert refusal.value.code == code
        assert await table.leave() == 3


async def test_a_spectator_who_registers_can_sit_down_on_the_same_table_object(server):
    async with match_at(server) as match, Client(server.url) as client, client.connect(match.table) as table:
        await client.register("Late")
        await table.join()
        assert table.view.seat == 1
        async for _ in table.updates():
            if table.presence and table.presence.online == (1,):
                break


async def test_a_later_connection_resumes_from_seq_and_mark(server):
    async with match_at(server) as match:
        async with match.client.connect(match.table) as first:
            await first.leave()
        await match.client.send(match.table, Join())
        async with match.client.connect(match.table, after=first.view.seq, mark=first.mark) as second:
            update = await anext(second.updates())
            assert ([event.seq for event in update.events], update.resync) == ([4], False)
        async with match.client.connect(match.table, after=99) as third:
            update = await anext(third.updates())
            assert ([event.seq for event in update.events], update.resync) == ([1, 2, 3, 4], True)


async def test_a_rematch_can_be_asked_for_twice(server):
    async with match_at(server) as match, match.client.connect(match.table) as table:
        await table.add_bot("easy")
        await table.resign()
        new = await table.rematch()
        assert await table.rematch() == new
        assert (await match.client.send(new, Join())).view.status == "playing"


async def test_closing_releases_whoever_is_waiting(server):
    async with match_at(server) as match:
        async with match.client.connect(match.table) as table:
            waiting = asyncio.create_task(table.wait_for(lambda view: view.status == "ended"))
        for blocked in (waiting, table.leave()):
            with pytest.raises(ThreeRowsError, match="closed"):
                await blocked
        assert table.state == "closed"


async def test_patience_runs_out_when_nothing_listens():
    async with Client(f"http://127.0.0.1:{free_port()}") as client:
        with pytest.raises(ThreeRowsError, match="Cannot reach") as failure:
            async with client.connect("any", patience=0.2):
                pass
    assert (failure.value.code, failure.value.retry) == ("unreachable", True)
