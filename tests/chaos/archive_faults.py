"""Faults of the archive, and of the processes that work for it."""

import os
import signal
from asyncio import to_thread
from contextlib import suppress
from typing import TYPE_CHECKING

from tests.support.postgresql import PostgreSQL
from tests.support.waiting import eventually

if TYPE_CHECKING:
    from tests.chaos.faults import Rig


async def crash_archive(rig: "Rig") -> None:
    await to_thread(rig.postgresql.crash)
    await rig.hold(6)
    await to_thread(rig.postgresql.start)


async def stall_archive(rig: "Rig") -> None:
    """Often past the nodes' patience, with every connection left open."""
    rig.archive_network.flowing.clear()
    await rig.hold(8)
    rig.archive_network.flowing.set()


async def lose_commit(rig: "Rig") -> None:
    """The archive commits a batch, and the connection is cut in place of its answer."""
    network, lost = rig.archive_network, rig.archive_network.replies_lost
    network.lose_reply_to = b"COMMIT"

    async def struck() -> bool:
        return network.replies_lost > lost

    await eventually(struck, "a commit whose answer could be lost", 120)


async def promote_standby(rig: "Rig") -> None:
    """The primary dies, and its address moves to a standby that lacks the last games."""
    old, targets = rig.postgresql, rig.archive_network.targets

    async def journaled(server: PostgreSQL) -> int:
        return await to_thread(server.ask, "SELECT count(*) FROM journal")

    async def lacks_games() -> bool:
        return await journaled(new) < await journaled(old)

    new = await to_thread(rig.stack.enter_context, await to_thread(PostgreSQL, standby_of=old))
    await to_thread(new.lag)
    await eventually(lacks_games, "a game that the standby lacks", 120)
    await rig.hold(3)
    await to_thread(old.crash)
    await to_thread(new.promote)
    rig.postgresql = new
    targets.update(dict.fromkeys(targets, new.port))


async def kill_worker(rig: "Rig") -> None:
    """A process that a node has started to think for bots, or to read the results out of long logs."""
    for server in rig.servers:
        for process in server.children_running("spawn_main"):
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)


NEED_POSTGRESQL = [crash_archive, stall_archive, lose_commit, promote_standby]
