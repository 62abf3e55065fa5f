"""Short chaos runs. `make chaos` is the long one."""

import subprocess
import sys
from random import Random

import pytest

from tests.chaos import faults
from tests.chaos.planted import program_with
from tests.chaos.run import Plan, run
from tests.support.redis_node import redis_programs
from tests.support.shared_redis import ROOT
from tests.support.topologies import Cluster, OneRedis, Sentinels

pytestmark = pytest.mark.timeout(600)

SEED = 1
QUICK = {
    OneRedis: [
        faults.kill_node,
        faults.kill_redis,
        faults.lose_replies,
        faults.flush_scripts,
        faults.out_of_memory,
        faults.drop_connections,
    ],
    Cluster: [faults.migrate_slots, faults.failover_after_crash],
}


@pytest.mark.slow
@pytest.mark.parametrize("setup", [OneRedis, Cluster])
async def test_a_short_run_loses_nothing(setup, tmp_path):
    plan = Plan(setup, SEED, QUICK[setup], commands=700, groups=7, nodes=2)
    history = await run(plan, tmp_path, print)
    assert history.violations == []
    assert history.counts["commands"] >= plan.commands
    assert history.counts["faults"] == len(plan.faults)
    assert history.counts["resends"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("setup", [OneRedis, Sentinels, Cluster])
async def test_every_fault_once_loses_nothing(setup, tmp_path):
    every = faults.schedule(faults.FAULTS[setup], len(faults.FAULTS[setup]), Random(SEED))
    history = await run(Plan(setup, SEED, every, commands=5000), tmp_path, print)
    assert history.violations == []


async def test_a_server_that_acknowledges_lost_moves_is_caught(tmp_path):
    program = program_with("trust_lost_appends")
    plan = Plan(OneRedis, SEED, [faults.out_of_memory], commands=100, groups=1, nodes=1, program=program)
    history = await run(plan, tmp_path, print)
    assert any("was acknowledged, and is in the log 0 times" in violation for violation in history.violations)


@pytest.mark.slow
async def test_a_server_that_applies_a_command_twice_is_caught(tmp_path):
    plan = Plan(OneRedis, SEED, [], commands=1, groups=1, nodes=1, program=program_with("forget_command_ids"))
    history = await run(plan, tmp_path, print)
    assert any("is in the log 2 times" in violation for violation in history.violations)


@pytest.mark.slow
def test_the_command_runs_a_linked_redis_under_the_name_of_the_link(tmp_path):
    program = tmp_path / "many-tools"
    program.write_text(f'#!/bin/sh\n[ "${{0##*/}}" = redis-server ] && exec "{redis_programs()[0]}" "$@"\n')
    program.chmod(0o700)
    (link := tmp_path / "redis-server").symlink_to(program)
    options = ["--setup", "one", "--faults", "0", "--commands", "1", "--redis", link]
    done = subprocess.run(
        [sys.executable, "-m", "tests.chaos", *options], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.endswith("one: 0 violations\n")
