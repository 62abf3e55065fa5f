"""The housekeeper's process. A node starts it when there is work: see `workers/housekeeping.py`."""

import asyncio
import logging
import os
import sys
import threading
import time

from msgspec.json import decode, encode

from threerows_services.archive.mover import Mover
from threerows_services.errors import SetupError, Unavailable
from threerows_services.node import Core, open_core
from threerows_services.ops.reindex import index_ended
from threerows_services.redis.keys import HOME
from threerows_services.settings import Settings
from threerows_services.workers.housekeeping import node_kind

logger = logging.getLogger("threerows")

_NICENESS = 10
_IDLE_SECONDS = 120
_POLL_SECONDS = 0.25
_RETRY_SECONDS = 1
_LONGEST_MESSAGE = 8000


async def keep_house(core: Core) -> None:
    """Returns once there has been nothing to do for a while."""
    mover = Mover(core, core.archive) if core.archive else None
    meta, kind = core.store.keys.shared(HOME, "meta"), node_kind(core.settings)
    idle_at = time.monotonic() + _IDLE_SECONDS
    while time.monotonic() < idle_at:
        try:
            if await core.store.call(HOME, "HGET", meta, "indexed") != kind.encode():
                await index_ended(core)
                await core.redis.write(HOME, ("HSET", meta, "indexed", kind))
            if mover is None:
                return
            if not await mover.move_due():
                await asyncio.sleep(_POLL_SECONDS)
                continue
        except Unavailable:  # the store or the archive has logged it
            await asyncio.sleep(_RETRY_SECONDS)
        idle_at = time.monotonic() + _IDLE_SECONDS


async def _run(settings: Settings) -> None:
    async with open_core(settings) as core:
        await keep_house(core)


class _ToNode(logging.Formatter):
    """The node logs these lines as its own, in its own format."""

    def format(self, record: logging.LogRecord) -> str:
        return encode((record.levelno, super().format(record)[-_LONGEST_MESSAGE:])).decode()


def _end_with_node() -> None:
    os.read(0, 1)
    os._exit(0)


def main() -> None:
    os.nice(_NICENESS)
    settings = decode(sys.stdin.buffer.readline() or sys.exit(), type=Settings)
    threading.Thread(target=_end_with_node, daemon=True).start()
    handler = logging.StreamHandler(sys.stdout)
    handler.setFormatter(_ToNode())
    logger.addHandler(handler)
    try:
        asyncio.run(_run(settings))
    except (SetupError, Unavailable) as error:
        logger.warning("The housekeeper cannot start: %s", error.cause if isinstance(error, Unavailable) else error)
        sys.exit(1)


if __name__ == "__main__":
    main()
