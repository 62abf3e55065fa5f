"""Redis as it is really run: behind an address that moves, shared by database numbers, under an ACL, or full."""

import asyncio
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from redis import Redis

from tests.api.wire import Door, body, command, refusal
from tests.maintenance.room import furnish, spawned, store_of, tool
from tests.support.processes import free_port
from tests.support.proxy import Network
from tests.support.servers import THREEROWS
from tests.support.shared_redis import ROOT
from tests.support.topologies import Cluster, OneRedis, Sentinels
from tests.support.waiting import eventually, wait_until
from threerows_services.errors import SetupError
from threerows_services.ops.opening import open_core, prepare_store
from threerows_services.redis.opening import open_store
from threerows_services.redis.permissions import RULES, require_permissions
from threerows_services.redis.primaries import ReadOnly
from threerows_services.settings import Settings


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with OneRedis(tmp_path_factory.mktemp("redis")) as store:
        yield store.nodes[0]


@pytest.fixture
async def door():
    doors = []
    yield lambda server: doors.append(Door(server.url, {})) or doors[-1]
    for opened in doors:
        await opened.close()


async def registered(door):
    return (await door.http.post("/v1/players", json={"name": "North"})).is_success


async def test_a_node_is_unready_on_a_demoted_primary_and_follows_the_address(tmp_path, start_server, door):
    with OneRedis(tmp_path, replicas=1, config=['save ""']) as store:
        old, new = store.nodes
        network = Network()
        port = await asyncio.to_thread(network.proxy, old.port)
        near = door(await asyncio.to_thread(start_server, redis_url=f"redis://127.0.0.1:{port}"))
        table, players = await near.started()
        watching = await near.socket(table)
        await asyncio.to_thread(old.call, "WAIT", 1, 5000)
        await eventually(lambda: asyncio.to_thread(lambda: new.redis.keys(f"*:table:{table}")))

        new.call("REPLICAOF", "NO", "ONE")
        old.call("REPLICAOF", "127.0.0.1", free_port())
        unready = await near.get("/readyz")
        assert refusal(unready) == (503, "unavailable")
        assert "read-only" in unready.json()["detail"]

        network.targets[port] = new.port

        async def moved():
            return (await near.get("/readyz")).is_success and new.call("PUBSUB", "SHARDCHANNELS", f"*{table}")

        await eventually(moved, "commands and subscriptions to reach the new primary")
        await eventually(lambda: registered(near), "the node to go on with no replica")
        await watching.reaches((await near.move(table, players))["seq"])
        await network.close()


async def test_the_first_write_after_the_address_moves_reaches_the_new_primary(tmp_path):
    with OneRedis(tmp_path, replicas=1, config=['save ""']) as redis:
        old, new = redis.nodes
        network = Network()
        port = await asyncio.to_thread(network.proxy, old.port)
        settings = Settings(redis_url=f"redis://127.0.0.1:{port}")
        await prepare_store(settings)
        async with open_core(settings) as core:
            new.call("REPLICAOF", "NO", "ONE")
            old.call("REPLICAOF", "127.0.0.1", free_port())
            assert isinstance(await core.store.trouble(), ReadOnly)
            resets = core.store.connections.resets

            network.targets[port] = new.port
            assert await core.store.trouble() is None
            assert core.store.connections.resets > resets, "subscriptions move only on a reset"
        await network.close()


async def test_a_store_in_another_database_is_not_heard(redis, start_server, door, tmp_path):
    url = f"redis://127.0.0.1:{redis.port}"
    live = start_server(redis_url=url)
    near = door(live)
    table, players = await near.started()
    socket = await near.socket(table, players[0], chat=True)
    stream = redis.redis.keys(f"*:table:{table}")[0]
    await eventually(lambda: asyncio.to_thread(redis.call, "PUBSUB", "SHARDCHANNELS", stream), "the name it always had")
    assert tool("backup", tmp_path / "backup", **store_of(live)).returncode == 0
    done = tool("restore", tmp_path / "backup", "--abandon-live", redis_url=f"{url}/1", prefix=live.prefix)
    assert done.returncode == 0, done.stderr
    await socket.settle()
    assert socket.view["status"] == "playing"
    live.kill()

    one, two = (door(start_server(redis_url=f"{url}/1")) for _ in range(2))
    table, players = await one.started()
    socket = await two.socket(table, players[0], chat=True)
    with Redis.from_url(url) as client, client.pubsub() as listener:
        await eventually(lambda: asyncio.to_thread(redis.call, "PUBSUB", "SHARDCHANNELS", f"*:table:{table}@1"))
        channels = redis.call("PUBSUB", "SHARDCHANNELS", f"{live.prefix}:*")
        assert [channel for channel in channels if not channel.endswith("@1")] == []
        listener.ssubscribe(*channels)
        await socket.reaches((await one.move(table, players))["seq"])
        heard = iter(lambda: listener.get_message(timeout=5), None)
        assert any(message["type"] == "smessage" and table.encode() in message["channel"] for message in heard)


def documented_acl(server="redis"):
    """The rules of an ACL SETUSER in docs/deploying.md."""
    blocks = re.findall(
        r"ACL SETUSER threerows on '>PASSWORD' (.*?)```", (ROOT / "docs/deploying.md").read_text(), re.S
    )
    return dict(zip(("redis", "sentinel"), blocks, strict=True))[server].replace("\\", " ").replace("'", "").split()


def user_with(redis, rules):
    redis.call("ACL", "SETUSER", "threerows", "reset", "on", ">secret", *rules)
    return {"redis_url": f"redis://threerows:secret@127.0.0.1:{redis.port}/2", "prefix": "threerows"}


def user_without(redis, lacking):
    return user_with(redis, [rule for rule in documented_acl() if rule != lacking])


def test_a_server_refuses_to_start_without_the_channels(redis):
    done = spawned("serve", port=0, **user_without(redis, "&threerows:*"))
    assert (done.returncode, "&threerows:*" in done.stderr, "secret" in done.stderr) == (1, True, False)


@pytest.mark.parametrize("lacking", ["+xadd", "+wait", "+pubsub|shardnumsub", "+eval", "~threerows:*"])
async def test_any_other_missing_permission_is_named(redis, lacking):
    with pytest.raises(SetupError, match=re.escape(lacking)) as refused:
        async with open_store(Settings(**user_without(redis, lacking))) as store:
            await require_permissions(store)
    assert "secret" not in str(refused.value)


def test_every_command_in_the_source_is_checked_at_start_and_documented(redis):
    known = {name.upper() for name in redis.redis.command_list()}
    files = [file for kind in ("py", "lua") for file in (ROOT / "services").rglob(f"*.{kind}")]
    used = {word for file in files for word in re.findall(r"""["']([A-Z]{3,})["']""", file.read_text())} & known
    allowed = {rule[1:].partition("|")[0].upper() for rule in documented_acl() if rule.startswith("+")}
    assert used - allowed <= {"SENTINEL"}  # which goes to the sentinels, as their own user
    optional = {"+select", "+wait", "+cluster|slots", "+cluster|nodes", "+config|get"}
    assert {rule for rule in documented_acl() if rule.startswith("+")} == {*RULES, *optional}


@pytest.fixture(params=[OneRedis, *(pytest.param(setup, marks=pytest.mark.slow) for setup in (Sentinels, Cluster))])
def guarded(request, tmp_path):
    """A set-up with replicas in which our users have exactly the documented rules, and its URL."""
    with request.param(tmp_path, replicas=1) as setup:
        for node in setup.nodes:
            user_with(node, documented_acl())
        for sentinel in setup.sentinels:
            user_with(sentinel, documented_acl("sentinel"))
        rest = {OneRedis: "/2", Sentinels: "?sentinel_username=threerows&sentinel_password=secret", Cluster: ""}
        yield setup, setup.url.replace("//", "//threerows:secret@") + rest[request.param]


async def test_everything_works_under_exactly_the_documented_acl(guarded, start_server, door, tmp_path):
    setup, url = guarded
    store = {"redis_url": url, "prefix": "threerows"}
    archive = {"archive_url": f"sqlite:///{tmp_path / 'archive.db'}"}
    server = start_server(**store, **archive, rate_limits=True, metrics_port=free_port(), archive_after_seconds=0)
    tokens, tables = await furnish(server.url)
    near = door(server)
    player = await near.player()
    socket = await near.socket(tables["playing"], player, chat=True)
    body(await near.post(f"/v1/tables/{tables['playing']}/chat", {"id": "1", "text": "Hello"}, player), 201)
    await socket.until(lambda frame: frame.get("lines"))
    assert (await near.http.delete("/v1/me", headers={"authorization": f"Bearer {player.token}"})).status_code == 204
    for words in (["admin", "ban", next(iter(tokens)), "--void"], ["backup", tmp_path / "backup"]):
        done = await asyncio.to_thread(tool, *words, **store, **archive)
        assert done.returncode == 0, done.stderr
    server.stop()
    for node in setup.primaries():
        node.redis.flushall()
    done = await asyncio.to_thread(tool, "restore", tmp_path / "backup", **store, archive_url=f"sqlite:///{tmp_path}/2")
    assert done.returncode == 0, done.stderr
    refused = {entry["object"] for node in setup.nodes + setup.sentinels for entry in node.redis.acl_log()}
    assert refused <= {"client|setinfo"}  # redis-py offers its name, and does not mind a refusal
    for sentinel in setup.sentinels[:1]:
        sentinel.call("ACL", "SETUSER", "threerows", "-sentinel|master")
        assert "+sentinel|master" in spawned("serve", port=0, **store).stderr


async def test_an_operator_can_ban_end_and_rebuild_in_a_full_redis(redis, start_server, door):
    server = start_server(redis_url=f"redis://127.0.0.1:{redis.port}/3")
    near = door(server)
    (first, (west, _)), (second, _) = await near.started(), await near.started()
    redis.redis.config_set("maxmemory", 1)
    try:
        assert refusal(await near.offer(first, west, command("resign"))) == (503, "unavailable")
        assert (await near.get("/readyz")).is_success
        for words in (["admin", "ban", west.id], ["admin", "end", second], ["rebuild"]):
            done = tool(*words, **store_of(server))
            assert done.returncode == 0, done.stderr
        assert [(await near.view(table))["reason"] for table in (first, second)] == ["resigned", "abandoned"]
        assert refusal(await near.get("/v1/me", west)) == (401, "unauthorized")
    finally:
        redis.redis.config_set("maxmemory", 0)


A_YEAR_AHEAD = """
import time
true_ns = time.time_ns
time.time_ns = lambda: true_ns() + 365 * 86400 * 10**9
time.time = lambda: time.time_ns() / 1e9
from threerows_cli.main import main
main()
"""


async def test_a_node_with_a_wrong_clock_keeps_redis_time_and_says_so(redis, start_server, door):
    url = f"redis://127.0.0.1:{redis.port}/4"
    right = start_server(redis_url=url, grace_seconds=0)
    near = door(right)
    waiting = await near.table(await near.player())
    wrong = start_server(redis_url=url, grace_seconds=0, program=[sys.executable, "-c", A_YEAR_AHEAD])
    far = door(wrong)
    table, _ = await far.started(turn_seconds=600)
    left = (await near.view(table))["deadline"] / 1000 - redis.redis.time()[0]
    assert 540 < left < 602
    assert (await far.view(waiting))["status"] == "waiting"
    assert "ahead of Redis's" in wrong.logs()
    assert "of Redis's" not in right.logs()


async def test_times_that_a_wrong_clock_left_in_the_future_are_brought_back(redis, start_server, door):
    url, ahead = f"redis://127.0.0.1:{redis.port}/5", 1000 * (redis.redis.time()[0] + 7200)
    with Redis.from_url(url) as client:
        client.set("cards:{0}:resumed", ahead)
        client.zadd("cards:{0}:nodes", {"stranger": ahead})
        near = door(start_server(redis_url=url, prefix="cards", grace_seconds=0))
        assert client.zscore("cards:{0}:nodes", "stranger") < ahead - 7_000_000
    table, _ = await near.started(turn_seconds=1)
    await near.view_when(table, lambda view: view["seq"] > 8)
    assert any(event.get("auto") for event in (await near.page(table))["events"])


def test_a_full_disk_is_named_and_outlasted(tmp_path, start_server):
    """The server runs in a mount namespace of its own, on a small tmpfs that we reach through /proc."""
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["unshare", "-rm", "sh", "-c", f'mount -t tmpfs -o size=8m tmpfs "{disk}" && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*mount, "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    server = start_server(redis_url=None, data_dir=disk, program=[*mount, *THREEROWS])
    filler = Path(f"/proc/{server.pid}/root{disk}/filler")
    with httpx.Client(base_url=server.url, timeout=30) as http:
        player = http.post("/v1/players", json={"name": "West"}).json()
        with pytest.raises(OSError, match="No space"):
            filler.write_bytes(bytes(9 << 20))
        wait_until(lambda: http.post("/v1/players", json={"name": "East"}).status_code == 503)
        wait_until(lambda: "is full" in server.logs())
        unready = http.get("/readyz")
        assert (unready.status_code, "disk is full" in unready.text) == (503, True)

        filler.unlink()
        wait_until(lambda: http.get("/readyz").is_success)
        assert http.get(f"/v1/players/{player['id']}").json()["name"] == "West"
        assert http.post("/v1/players", json={"name": "East"}).status_code == 201
