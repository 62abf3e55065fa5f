"""Keeping the clock in step with Redis's."""

import logging
import time

from threerows_services import clock
from threerows_services.redis.keys import HOME
from threerows_services.redis.store import Store

logger = logging.getLogger("threerows")

_TOLERANCE_SECONDS = 2


async def synchronize(store: Store) -> None:
    """Set the clock from the primary of the home partition."""
    asked = time.monotonic_ns()
    seconds, microseconds = await store.call(HOME, "TIME")
    clock.correct(1000 * (1_000_000 * int(seconds) + int(microseconds)), asked, time.monotonic_ns())


class TimeSource:
    """Keeps the clock set, and says when this machine's disagrees with it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._warned = False

    async def follow(self) -> None:
        await synchronize(self._store)
        ahead = time.time() - clock.now() / 1000
        wrong = abs(ahead) > _TOLERANCE_SECONDS
        if wrong and not self._warned:
            logger.warning(
                "This machine's clock is %.0f s %s Redis's. The server keeps Redis's time: check NTP on both.",
                abs(ahead),
                "ahead of" if ahead > 0 else "behind",
            )
        self._warned = wrong
