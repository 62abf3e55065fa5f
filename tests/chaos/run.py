"""One run on one set-up: start it, play while the faults strike, let the games finish, check everything."""

import asyncio
import time
from asyncio import to_thread
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

from tests.chaos.archive_faults import NEED_POSTGRESQL, promote_standby
from tests.chaos.checks import check_table
from tests.chaos.faults import Fault, Rig
from tests.chaos.feed import check_feed, follow_feed
from tests.chaos.games import Group
from tests.chaos.history import History
from tests.chaos.nodes import Nodes, Refused
from tests.chaos.projections import check_projections
from tests.chaos.tournaments import check_tournament
from tests.support.postgresql import PostgreSQL
from tests.support.proxy import Network
from tests.support.servers import THREEROWS, Server
from tests.support.topologies import OneRedis
from tests.support.waiting import eventually, wait_until
from threerows_services.journal.queues import ENDED, JOURNALED

_STUCK_SECONDS = 120
_CHECK_SECONDS = 1200


@dataclass(frozen=True)
class Plan:
    """`commands` is a minimum, spread evenly between the faults. `groups` play at once."""

    setup: type[OneRedis]
    seed: int
    faults: Sequence[Fault]
    commands: int
    groups: int = 40
    nodes: int = 3
    redis: Path | None = None
    program: Sequence[str] = THREEROWS
    settings: dict[str, object] = field(default_factory=dict)


async def run(plan: Plan, folder: Path, say: Callable[[str], None]) -> History:
    """The history of the run. It passed if that has no `violations`."""
    history = History()
    async with AsyncExitStack() as stack:
        rig = await _set_up(plan, folder, stack, history)
        nodes = Nodes([server.url for server in rig.servers], history, Random(plan.seed))
        stack.push_async_callback(nodes.close)
        try:
            await _play_through_faults(plan, rig, nodes, history, say)
        except* TimeoutError as stuck:
            history.violations.append(f"stuck: {stuck.exceptions[0]}")
        except* Refused as refusals:
            history.violations += map(str, refusals.exceptions)
        try:
            async with asyncio.timeout(_CHECK_SECONDS):
                await _check(plan, rig, nodes, history)
        except Refused as refusal:
            history.violations.append(f"something acknowledged is gone: {refusal}")
        history.violations += [traceback for server in rig.servers for traceback in server.new_tracebacks()]
    return history


async def _set_up(plan: Plan, folder: Path, stack: AsyncExitStack, history: History) -> Rig:
    network = Network()
    stack.push_async_callback(network.close)
    replicas = 0 if plan.setup is OneRedis else 1
    store = plan.setup(folder, plan.redis, replicas=replicas, proxy=network.proxy)
    await to_thread(stack.enter_context, store)
    archive_network, postgresql, archive_url = Network(), None, f"sqlite:///{folder / 'archive.sqlite3'}"
    stack.push_async_callback(archive_network.close)
    if any(fault in NEED_POSTGRESQL for fault in plan.faults):
        postgresql = await to_thread(stack.enter_context, await to_thread(PostgreSQL))
        port = await to_thread(archive_network.proxy, postgresql.port)
        archive_url = postgresql.url.replace(f":{postgresql.port}/", f":{port}/")
    settings = {
        "redis_url": store.url,
        "archive_url": archive_url,
        "archive_after_seconds": 20 if promote_standby in plan.faults else 1,  # longer than the standby lags
        "bot_processes": 1,
        "grace_seconds": 2,  # or every outage adds its full grace to the tables with a clock
        "seeker_seconds": 600,
    }
    servers = [Server(folder / f"node-{n}", plan.program, **settings | plan.settings) for n in range(plan.nodes)]
    for server in servers:
        stack.callback(server.close)
    await asyncio.gather(*(to_thread(server.start) for server in servers))
    return Rig(servers, store, network, Random(plan.seed), postgresql, archive_network, history, stack)


async def _play_through_faults(
    plan: Plan, rig: Rig, nodes: Nodes, history: History, say: Callable[[str], None]
) -> None:
    last_round = asyncio.Event()

    async def play_on(share: int) -> None:
        """To the end of this share of the commands, and at least far enough to show that play has recovered."""
        more = max(plan.commands * share // (len(plan.faults) + 1) - history.counts["commands"], 5 * plan.groups)
        goal = history.counts["commands"] + more

        async def reached() -> bool:
            return history.counts["commands"] >= goal or all(task.done() for task in groups)

        await eventually(reached, f"{more} more commands", _STUCK_SECONDS + more / 10)

    async with asyncio.TaskGroup() as tasks:
        groups = [tasks.create_task(_keep_playing(plan, n, nodes, history, last_round)) for n in range(plan.groups)]
        following = tasks.create_task(follow_feed(nodes, history, for_ever=True))
        await play_on(1)
        for share, fault in enumerate(plan.faults, start=2):
            if all(task.done() for task in groups):
                break
            started = time.monotonic()
            await fault(rig)
            await to_thread(rig.store.settle)
            lasted = time.monotonic() - started
            await play_on(share)
            history.counts["faults"] += 1
            say(f"{fault.__name__:<21} {lasted:4.1f} s  {history.counts['commands']:>7,} commands")
        last_round.set()
        while not all(task.done() for task in groups):
            before = history.counts["commands"]
            _, unfinished = await asyncio.wait(groups, timeout=_STUCK_SECONDS)
            if unfinished and history.counts["commands"] == before:
                raise TimeoutError(f"{len(unfinished)} tables have not moved for {_STUCK_SECONDS} s")
        following.cancel()


async def _keep_playing(plan: Plan, number: int, nodes: Nodes, history: History, last_round: asyncio.Event) -> None:
    group = Group(nodes, history, Random(f"{plan.seed}/{number}"))
    special = {1: group.quick_match, 3: group.against_a_bot, 4: group.against_the_clock}
    special |= dict.fromkeys([9, 16, 27, 36], partial(group.open_face, "open-face"))
    special |= dict.fromkeys([6, 10, 20, 30], partial(group.open_face, "pineapple"))
    special |= dict.fromkeys([5, 15, 25, 35], group.challenges)
    special |= dict.fromkeys([2, 12, 22, 32], group.tournament)
    play = special.get(number, group.chinese_poker if number % 3 == 2 else group.east_west)
    try:
        for tables in count():
            if last_round.is_set():
                break
            if tables % 12 == 0:
                await group.register()
            await play()
    except* Refused as refusals:
        history.violations += map(str, refusals.exceptions)


async def _left_in_redis(rig: Rig) -> list[str]:
    """Every table that ended must move, so the checks that follow read the archive."""

    def waiting() -> list[str]:
        primaries = [node.redis for node in rig.store.primaries()]
        return [
            name
            for redis in primaries
            for queue in (ENDED, JOURNALED)
            for key in redis.scan_iter(f"*}}:{queue}", 1000)
            for name in redis.zrange(key, 0, -1)
        ]

    with suppress(TimeoutError):  # reported just below
        await to_thread(wait_until, lambda: not waiting(), timeout=_STUCK_SECONDS)
    return [f"{name} never moved to the archive" for name in await to_thread(waiting)]


async def _check(plan: Plan, rig: Rig, nodes: Nodes, history: History) -> None:
    history.violations += await _left_in_redis(rig)
    await follow_feed(nodes, history, for_ever=False)
    ended = [*(table.id for table in history.tables), *history.tournaments]
    history.violations += check_feed(history.feed, ended, may_resync=promote_standby in plan.faults)
    public_logs = []
    for table in history.tables:
        viewers = list({None, *(witness.player for witness in table.witnesses)})
        fetched = await asyncio.gather(*(nodes.log(table.id, viewer) for viewer in viewers))
        logs = dict(zip(viewers, fetched, strict=True))
        history.violations += check_table(table, logs)
        history.counts["events"] += len(logs[None])
        public_logs.append(logs[None])
    by_table = {log[0]["table"]: log for log in public_logs}
    for id in history.tournaments:
        view, page = [await nodes.get(f"/v1/tournaments/{id}{part}") for part in ("", "/events")]
        history.violations += check_tournament(view, page["events"], by_table)
        history.counts["tournaments"] += 1
    if not history.violations:  # projections of wrong logs would only add noise
        history.violations += await check_projections(nodes, history, public_logs, rig.servers[0])
