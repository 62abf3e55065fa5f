"""A server does not start on a Redis that can lose what it acknowledges."""

import re
import shlex
import subprocess

import pytest

from tests.maintenance.room import spawned
from tests.support.topologies import DURABLE, Cluster, OneRedis, Sentinels
from tests.support.waiting import wait_until
from threerows_services.errors import SetupError
from threerows_services.redis.durability import find_risks, require_durability
from threerows_services.redis.opening import open_store
from threerows_services.settings import Settings

NO_DISK = ['save ""']


async def refusal(url, **settings):
    async with open_store(Settings(redis_url=url, **settings)) as store:
        try:
            await require_durability(store)
        except SetupError as error:
            return str(error)
    return ""


async def doubts(url):
    async with open_store(Settings(redis_url=url)) as store:
        return " ".join((await find_risks(store)).doubts)


def mend(redis, message):
    """Run the commands just as they are printed."""
    for line in re.findall(r"^  redis-cli .*", message, re.MULTILINE):
        cli = redis.program.with_name(redis.program.name.replace("server", "cli"))
        assert subprocess.check_output([cli, *shlex.split(line)[1:]], text=True) == "OK\n"


async def test_the_commands_that_it_prints_mend_redis_for_good(tmp_path):
    with OneRedis(tmp_path, config=[*NO_DISK, "maxmemory-policy allkeys-lru"]) as redis:
        (node,), refused = redis.nodes, spawned("serve", port=0, redis_url=redis.url)
        assert (refused.returncode, node.redis.dbsize()) == (1, 0)
        assert all(words in refused.stderr for words in ("allkeys-lru", "appendonly no", "--accept-data-loss"))
        mend(redis, refused.stderr)
        wait_until(lambda: node.redis.info()["aof_rewrites"] and not node.redis.info()["aof_rewrite_in_progress"])
        node.kill()
        node.start()
        assert (await refusal(redis.url), await doubts(redis.url)) == ("", "")


@pytest.mark.slow
def test_with_the_flag_it_starts_and_warns_and_warns_again_of_a_change(tmp_path, start_server):
    with OneRedis(tmp_path, config=NO_DISK) as redis:
        server = start_server(redis_url=redis.url, accept_data_loss=True)
        wait_until(lambda: "neither on disk" in server.logs())
        redis.nodes[0].redis.config_set("maxmemory-policy", "allkeys-random")
        wait_until(lambda: "allkeys-random" in server.logs())
        assert server.logs().count("neither on disk") == 1


async def test_each_setting_that_loses_moves_is_refused(tmp_path):
    with OneRedis(tmp_path) as redis:
        config = redis.nodes[0].redis
        for name, value in [
            ("maxmemory-policy", "allkeys-lfu"),
            ("maxmemory-policy", "volatile-lru"),
            ("appendfsync", "everysec"),
            ("no-appendfsync-on-rewrite", "yes"),
            ("appendonly", "no"),
        ]:
            config.config_set(name, value)
            message = await refusal(redis.url)
            assert f"({name} {value})" in message
            mend(redis, message)
            assert await refusal(redis.url) == ""


async def test_a_replica_stands_in_for_the_disk_only_if_it_is_waited_for(tmp_path):
    with OneRedis(tmp_path, replicas=1, config=NO_DISK) as redis:
        assert [await refusal(redis.url), await refusal(redis.url, wait_replicas=1)] == ["", ""]
        assert "no append-only file" in await doubts(redis.url)
        assert "nor on a replica" in await refusal(redis.url, wait_replicas=0)


async def test_a_managed_redis_that_hides_config_is_judged_by_its_info(tmp_path):
    hidden = 'rename-command CONFIG ""'
    with OneRedis(tmp_path, config=[*DURABLE, hidden]) as redis:
        assert await refusal(redis.url) == ""
        assert "hides its appendfsync" in await doubts(redis.url)
    with OneRedis(tmp_path, config=[*NO_DISK, "maxmemory-policy volatile-lru", hidden]) as redis:
        message = await refusal(redis.url)
        assert all(words in message for words in ("volatile-lru", "appendonly no", "console"))


@pytest.mark.slow
@pytest.mark.parametrize("setup", [Sentinels, Cluster])
async def test_every_shard_and_every_replica_is_checked(setup, tmp_path):
    with setup(tmp_path, replicas=1) as redis:
        for node in redis.nodes:
            node.redis.config_set("maxmemory-policy", "allkeys-lru")
            message = await refusal(redis.url)
            assert set(re.findall(r"Redis at 127.0.0.1:(\d+)", message)) == {str(node.port)}
            mend(redis, message)
        assert await refusal(redis.url) == ""
