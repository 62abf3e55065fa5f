"""What both SDKs promise of a table connection. Each language's tests supply a `play` fixture and inherit these.

`await play(url, token, table, **connect_options)` joins, plays `legal[0]` to the end, and returns a report: `events`
as `[seq, type]` the way a listener would collect them, the final `scores`, the `resyncs` and `states` seen, and
`clock`, the server's time less its own. If it fails, the report is `{"error": code}`.
"""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest
from redis.asyncio import Redis

from tests.clients.python.meddler import Meddler, from_the_future
from tests.support.waiting import eventually
from threerows_client import Client
from threerows_client.messages import Join, Resign


class Match:
    """A table whose seat 0 is the test's, played over HTTP, and whose seat 1 is left for the SDK under test."""

    def __init__(self, client, table, guest):
        self.client, self.table, self.guest = client, table, guest

    async def my_turn(self):
        async def due():
            view = await self.client.view(self.table)
            return view if view.legal or view.status == "ended" else None

        return await eventually(due, "the SDK to move")

    async def move(self, times=1000, choice=0):
        for _ in range(times):
            if (view := await self.my_turn()).status == "ended":
                return
            await self.client.send(self.table, view.legal[choice])

    async def against(self, play, url, **options):
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.move())
            report = await play(url, self.guest, self.table, **options)
            assert "error" not in report
        return report

    async def log(self):
        return [json.loads(line) for line in (await self.client.log(self.table)).splitlines()]

    async def check(self, report):
        """The SDK saw exactly the log."""
        log = await self.log()
        assert report["events"] == [[event["seq"], event["type"]] for event in log]
        assert (log[-1]["reason"], log[-1]["scores"]) == ("completed", report["scores"])


@asynccontextmanager
async def match_at(server, game="east-west", **settings):
    async with Client(server.url) as client:
        guest = (await client.register("Guest")).token
        await client.register("Host")
        table = (await client.create_table(game, seats=2, **settings)).table
        await client.send(table, Join())
        yield Match(client, table, guest)


class ConnectionContract:
    shares_socket = False

    async def test_the_loop_goes_on_when_its_move_crosses_a_timeout_or_a_resignation(self, server, play):
        async def hold_up(wire, frame):
            async def timed_out():
                return (await match.client.view(match.table)).hand > frame["hand"]

            if frame["type"] == "arrange" and frame["hand"] == 1:
                await eventually(timed_out)
            elif frame["type"] == "arrange":
                await match.client.send(match.table, Resign())
            return frame

        async def note_refusal(wire, frame):
            refusals.extend([frame["code"]] if frame["type"] == "error" else [])
            return frame

        refusals = []
        async with match_at(server, "chinese-poker", hands=9, turn_seconds=2) as match, Meddler(server.url) as meddler:
            meddler.upward, meddler.downward = hold_up, note_refusal
            assert "error" not in await play(meddler.url, match.guest, match.table)
        assert refusals == ["wrong_status"] * 2

    async def test_a_move_that_is_in_time_and_breaks_the_rules_still_raises(self, server, play):
        async def spoil(wire, frame):
            return frame | {"front": frame["back"][:3]} if frame["type"] == "arrange" else frame

        async with match_at(server, "chinese-poker") as match, Meddler(server.url) as meddler:
            meddler.upward = spoil
            assert await play(meddler.url, match.guest, match.table) == {"error": "bad_card"}

    @pytest.mark.parametrize(("game", "hands"), [("east-west", 1), ("chinese-poker", 3)])
    async def test_plays_a_whole_match_with_short_ids_and_fresh_entropy(self, server, play, game, hands):
        async with match_at(server, game, hands=hands) as match, Meddler(server.url) as meddler:
            report = await match.against(play, meddler.url)
            await match.check(report)
            entropies = [event["entropy"] for event in await match.log() if "entropy" in event]
        join, *moves = meddler.commands()
        assert [len(entropy) for entropy in set(entropies)] == [22, 22]
        assert len({command["id"] for command in (join, *moves) if len(command["id"]) == 12}) == len(moves) + 1
        assert {move["hand"] for move in moves} == set(range(1, hands + 1))
        assert len(meddler.wires) == 1

    async def test_a_command_whose_ack_was_lost_is_sent_again_and_applied_once(self, server, play):
        lost = []

        async def lose_three_acks(wire, frame):
            if "ack" in frame and len(lost) < 3 and frame["ack"] not in lost:
                lost.append(frame["ack"])
                return wire.cut()
            return frame

        async with match_at(server) as match, Meddler(server.url) as meddler:
            meddler.downward = lose_three_acks
            await match.check(await match.against(play, meddler.url))
        sent = meddler.commands()
        for command_id in lost:
            first, second = (command for command in sent if command["id"] == command_id)
            assert first == second
        assert len(sent) == 1 + 12 + 3
        for wire in meddler.wires[1:]:
            assert any(frame.get("after") and frame.get("mark") for frame in wire.heard)

    async def test_a_half_open_socket_is_noticed_and_replaced(self, server, play):
        async def go_silent(wire, frame):
            wire.silent = frame["type"] == "arrange" and not any(other.silent for other in meddler.wires)
            return None if wire.silent else frame

        async with match_at(server, "chinese-poker") as match, Meddler(server.url) as meddler:
            meddler.upward = go_silent
            report = await match.against(play, meddler.url, heartbeat=0.5, patience=60)
            await match.check(report)
        (silent,) = (wire for wire in meddler.wires if wire.silent)
        assert {"type": "ping"} in silent.heard
        assert silent is not meddler.wires[-1]
        assert report["states"][:3] == ["open", "reconnecting", "open"]

    async def test_an_error_with_retry_is_retried_with_the_same_id(self, server, play):
        codes = ["unavailable", "rate_limited"]

        async def refuse_twice(wire, frame):
            if frame["type"] == "arrange" and codes:
                error = {"type": "error", "id": frame["id"], "code": codes.pop(), "message": "Later.", "retry": True}
                return await wire.tell(error | ({"table": match.table} if self.shares_socket else {}))
            return frame

        async with match_at(server, "chinese-poker") as match, Meddler(server.url) as meddler:
            meddler.upward = refuse_twice
            await match.check(await match.against(play, meddler.url))
        _, first, second, third = meddler.commands()
        assert first == second == third

    async def test_a_gap_in_the_events_is_mended(self, server, play):
        skipped = []

        async def skip_an_update(wire, frame):
            if frame["type"] == "update" and "ack" in frame and frame["seq"] > 12 and not skipped:
                return skipped.append(frame)
            return frame

        async with match_at(server) as match, Meddler(server.url) as meddler:
            meddler.downward = skip_an_update
            await match.check(await match.against(play, meddler.url))
        assert len(meddler.wires) == (1 if self.shares_socket else 2)

    async def test_a_join_whose_entropy_was_replaced_on_the_way_is_an_error(self, server, play):
        async def replace_entropy(wire, frame):
            return frame | {"entropy": "chosen"} if frame["type"] == "join" else frame

        async with match_at(server) as match, Meddler(server.url) as meddler:
            meddler.upward = replace_entropy
            assert await play(meddler.url, match.guest, match.table) == {"error": "tampered"}

    @pytest.mark.parametrize("game", ["east-west", "chinese-poker"])
    async def test_steps_over_what_a_newer_server_adds(self, server, play, game):
        async def newer(wire, frame):
            await wire.tell({"type": "confetti", "amount": 3})
            for event in frame.get("events", ()):
                if event["type"] in ("card_drawn", "cards_dealt"):
                    event["type"] = "card_conjured"
            return from_the_future(frame)

        async with match_at(server, game) as match, Meddler(server.url) as meddler:
            meddler.downward = newer
            report = await match.against(play, meddler.url)
            log = await match.log()
        known = [[event["seq"], event["type"]] for event in log if event["type"] not in ("card_drawn", "cards_dealt")]
        assert [event for event in report["events"] if event[1] != "card_conjured"] == known
        assert len(meddler.wires) == 1

    async def test_plays_a_game_that_it_has_never_heard_of(self, server, play):
        async def rename(wire, frame):
            return json.loads(json.dumps(frame).replace('"chinese-poker"', '"pai-gow"').replace('"arrange"', '"split"'))

        async def rename_back(wire, frame):
            return frame | {"type": "arrange"} if frame["type"] == "split" else frame

        async with match_at(server, "chinese-poker") as match, Meddler(server.url) as meddler:
            meddler.downward, meddler.upward = rename, rename_back
            report = await match.against(play, meddler.url)
        assert [command["type"] for command in meddler.commands()] == ["join", "split"]
        assert report["events"][-1][1] == "table_ended"

    async def test_keeps_the_servers_time(self, server, play):
        async def an_hour_ahead(wire, frame):
            return frame | {"now": frame["now"] + 3_600_000} if frame["type"] == "pong" else frame

        async with match_at(server, "chinese-poker") as match, Meddler(server.url) as meddler:
            meddler.downward = an_hour_ahead
            report = await match.against(play, meddler.url)
        assert report["clock"] == pytest.approx(3_600_000, abs=30_000)

    async def test_gives_up_where_trying_again_cannot_help(self, server, play):
        async with match_at(server) as match:
            reports = await asyncio.gather(
                play(server.url, "wrong", match.table),
                play(server.url, match.guest, "no-such-table"),
                play(server.url, match.client.token, match.table),
            )
        assert reports == [{"error": "unauthorized"}, {"error": "not_found"}, {"error": "already_seated"}]

    async def test_survives_kill_9_and_then_a_rewound_log(self, start_server, redis_url, play):
        server = start_server()
        keys = f"{server.prefix}*"
        async with match_at(server) as match, Redis.from_url(redis_url) as redis, asyncio.TaskGroup() as tasks:
            playing = tasks.create_task(play(server.url, match.guest, match.table))
            await match.move(3)
            server.kill()
            backup = [(key, await redis.pttl(key), await redis.dump(key)) for key in await redis.keys(keys)]
            await asyncio.to_thread(server.start)
            await match.move(4)
            await match.my_turn()

            server.kill()
            await redis.delete(*await redis.keys(keys))
            for key, life, dumped in backup:
                if dumped:
                    await redis.restore(key, max(life, 0), dumped)
            await asyncio.to_thread(server.start)
            await match.move(choice=-1)
            report = await playing
            await match.check(report)
        assert report["resyncs"] == 1
        assert report["states"][:5] == ["open", "reconnecting", "open", "reconnecting", "open"]


class SharedSocketContract(ConnectionContract):
    """The same promises, for a table followed on `/v1/socket`. What does not depend on the socket is left out."""

    shares_socket = True
    test_plays_a_whole_match_with_short_ids_and_fresh_entropy = None
    test_steps_over_what_a_newer_server_adds = None
    test_plays_a_game_that_it_has_never_heard_of = None

    @pytest.mark.slow
    async def test_survives_kill_9_and_then_a_rewound_log(self, start_server, redis_url, play):
        await super().test_survives_kill_9_and_then_a_rewound_log(start_server, redis_url, play)

    @pytest.mark.parametrize("address", [True, False], ids=["naming the table", "naming nothing"])
    async def test_a_follow_that_may_be_retried_is_sent_again_on_the_same_socket(self, server, play, address):
        refused = []

        async def refuse_once(wire, frame):
            if frame["type"] != "follow" or refused:
                return frame
            refused.append(frame)
            error = {"type": "error", "id": None, "code": "rate_limited", "message": "Later.", "retry": True}
            return await wire.tell(error | ({"table": frame["table"]} if address else {}))

        async with match_at(server, "chinese-poker") as match, Meddler(server.url) as meddler:
            meddler.upward = refuse_once
            await match.check(await match.against(play, meddler.url))
        (wire,) = meddler.wires
        assert [frame for frame in wire.heard if frame["type"] == "follow"] == refused * 2
