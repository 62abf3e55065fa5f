"""What an operator sees: metrics and logs."""

import json
from contextlib import suppress

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.api.wire import command, play_out, refusal
from tests.support.processes import free_port
from tests.support.waiting import eventually, wait_until


def scrape(port):
    """Each sample but the buckets, by its name without the prefix and then its labels' values."""
    with httpx.Client(verify=False, trust_env=False, timeout=30) as client:
        text = client.get(f"http://127.0.0.1:{port}/metrics").text
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return {
        " ".join([sample.name.removeprefix("threerows_"), *sample.labels.values()]): sample.value
        for sample in samples
        if "le" not in sample.labels
    }


def lines(node):
    return [json.loads(line) for line in node.logs().rpartition("\n")[0].splitlines()]


async def test_metrics_add_up_over_two_workers_on_a_port_of_their_own(start_server, door):
    port = free_port()
    server = start_server(workers=2, metrics_port=port, log_level="info", grace_seconds=0)
    workers = {}

    async def both_workers_answer():
        """A door keeps its connection, and so its worker."""
        node = door(server)
        id = (await node.get("/v1/games")).headers["x-request-id"]
        workers[wait_until(lambda: [line["pid"] for line in lines(server) if line.get("request") == id])[0]] = node
        return len(workers) == 2

    await eventually(both_workers_answer, timeout=90)
    first, second = workers.values()
    players = [await first.player(), await second.player()]
    await first.table(players[0])
    table = await first.seated(players)
    for node in (first, second):
        await node.move(table, players)
        assert refusal(await node.offer(table, players[0], command("join"))) == (409, "table_full")
    await play_out(table, players, first)
    await (await second.socket(table)).ask(command("resign"))
    await second.seated(players, "chinese-poker", turn_seconds=1)
    await second.seated(players)

    expected = {"sockets": 3, "tables waiting": 1, "tables playing": 1, "redis_up": 1}
    commands = {"accepted": 24 + 3 * 2, "table_full": 2, "unauthorized": 1}
    expected |= {f"commands_total {outcome}": count for outcome, count in commands.items()}
    some = [f"{name}_seconds_count" for name in ("append", "delivery", "clock_lag", "outbox_lag", "event_loop_lag")]

    def missing():
        shown = scrape(port)
        wrong = {name: shown.get(name) for name in expected if shown.get(name) != expected[name]}
        return wrong | {name: 0 for name in [*some, "tables_cached"] if not shown.get(name)}

    with suppress(TimeoutError):
        wait_until(lambda: not missing())
    assert missing() == {}
    assert refusal(await first.get("/metrics")) == (404, "not_found")


async def test_logs_are_json_lines_that_name_the_request_and_the_table(near, nodes):
    player = await near.player()
    table = await near.table(player)
    response = await near.offer(table, player, command("resign"))
    await (await near.socket(table, player)).ask(command("leave"))

    def about_the_table():
        found = [line for line in lines(nodes[0]) if line.get("table") == table]
        return len(found) >= 2 and found

    request, frame = wait_until(about_the_table)
    assert (request["request"], request["status"]) == (response.headers["x-request-id"], 403)
    assert (frame["player"], frame["code"]) == (player.id, "not_seated")
    assert all(line.keys() >= {"time", "level", "message"} for line in lines(nodes[0]))
