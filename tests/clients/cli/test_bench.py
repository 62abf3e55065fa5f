"""`threerows bench` against a real server. Nothing here asserts a speed."""

import asyncio
import json
import signal
import subprocess

import pytest
from click.testing import CliRunner

from tests.support.processes import free_port
from tests.support.servers import THREEROWS
from threerows_cli.bench.command import bench
from threerows_cli.bench.pace import ClosedLoop, OpenLoop
from threerows_cli.bench.table import MOVES_A_HAND
from threerows_cli.bench.tally import play, read_logs, tally
from threerows_cli.bench.threerows import ThreeRows


def run_bench(*arguments):
    return subprocess.run([*THREEROWS, "bench", *arguments], capture_output=True, text=True, timeout=100)


def test_an_open_loop_makes_exactly_the_moves_of_its_timetable(server):
    done = run_bench(server.url, "--tables", "3", "--seconds", "0.5", "--warm-up", "0.1", "--rate", "10", "--json")
    assert done.returncode == 0, done.stderr
    figures = json.loads(done.stdout)
    assert (figures["moves"], figures["lost"], figures["failures"]) == (15, 0, {})
    assert 0 < figures["p50_ms"] <= figures["p99_ms"] <= figures["max_ms"]


async def test_a_closed_loop_plays_on_across_hands_and_its_tables_are_ended(server):
    async with ThreeRows(server.url) as target:
        tables = [*await target.open(2), *await target.open(1, hands=1)]
        await target.watch(tables[0])
        loop = ClosedLoop(tables, 60, moves=2 * MOVES_A_HAND + 1)
        result = tally(await play(loop), await read_logs(target, tables))
        await target.resign()
        views = [(await target.request("GET", f"/v1/tables/{table.id}")).json() for table in tables]
    assert (result.moves, len(loop.delays), result.lost, result.failures) == (122, 122, 0, {})
    assert [(view["hand"], view["reason"]) for view in views] == [(3, "resigned"), (3, "resigned"), (1, "completed")]


async def test_a_move_missing_from_the_log_is_lost_and_not_counted(server):
    async with ThreeRows(server.url) as target:
        [table] = await target.open(1)
        await play(ClosedLoop([table], 60, moves=3))
        earlier_log = await read_logs(target, [table])
        first = await play(ClosedLoop([table], 60, moves=2))
        shorter_log = await read_logs(target, [table])
        second = await play(ClosedLoop([table], 60, moves=4))
    assert [(result.moves, result.lost) for result in (tally(first, shorter_log), tally(second, earlier_log))] == [
        (2, 0),
        (0, 4),
    ]


async def test_a_stall_counts_against_every_move_that_it_held_up(server):
    async with ThreeRows(server.url) as target:
        loop = OpenLoop(await target.open(1), 0.2, rate=50)
        server.signal(signal.SIGSTOP)
        try:
            playing = asyncio.create_task(play(loop))
            await asyncio.sleep(0)
            await asyncio.sleep(0.4)  # the stall itself
        finally:
            server.signal(signal.SIGCONT)
        await playing
    assert len(loop.delays) == 10
    assert min(loop.delays) > 0.15


async def test_a_refused_move_stops_its_table_and_is_reported(server):
    async with ThreeRows(server.url) as target:
        [table] = await target.open(1)
        for link in table.links:
            link.read = lambda payload, read=link.read: b'"table_ended"' in payload or read(payload)
        await target.resign()
        result = tally(await play(ClosedLoop([table], 60)), await read_logs(target, [table]))
    assert result.moves == 0
    assert [cause.partition(":")[0] for cause in result.failures] == ["wrong_status"]


def test_rate_limits_are_named_with_the_way_out(start_server):
    url = start_server(rate_limits=True, limits="commands.player=10,players.address=4").url
    in_play = CliRunner().invoke(bench, [url, "--tables", "1", "--seconds", "60"])
    in_set_up = CliRunner().invoke(bench, [url, "--tables", "3"])
    for done, words in ((in_play, "1 of 1 tables stopped early"), (in_set_up, "Error: Stopped")):
        assert done.exit_code == 1
        assert words in done.stderr
        assert "THREEROWS_RATE_LIMITS=false" in done.stderr


def test_a_server_that_is_not_there_gets_one_plain_line():
    url = f"http://127.0.0.1:{free_port()}"
    done = CliRunner().invoke(bench, [url, "--tables", "1"])
    assert done.exit_code == 1
    assert done.stderr.splitlines()[-1].startswith(f"Error: Could not reach {url}")


@pytest.mark.parametrize(
    "arguments",
    ["", "127.0.0.1:{port}", "ws://127.0.0.1:{port}", "http://", "{url} --tables 0", "{url} --seconds nan"],
)
def test_there_is_no_default_target_and_every_amount_is_bounded(arguments):
    port = free_port()
    assert CliRunner().invoke(bench, arguments.format(port=port, url=f"http://127.0.0.1:{port}").split()).exit_code == 2
