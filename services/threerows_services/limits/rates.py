"""Limits per address and per player, counted in Redis so that they hold across nodes."""

import asyncio
from contextlib import suppress
from math import ceil
from typing import NamedTuple

from threerows_services.background import Background
from threerows_services.errors import RateLimited, SetupError, Unavailable
from threerows_services.redis.batcher import Batcher
from threerows_services.redis.keys import partition_of
from threerows_services.redis.script import Script
from threerows_services.redis.store import Store
from threerows_services.settings import Settings, listed

_COUNT_RATE = Script(__name__, "count_rate")


class Limit(NamedTuple):
    """The most that an address and a player may do of one thing."""

    what: str
    seconds: int
    """The window; 0 for a limit on how many there are at once."""
    address: int
    player: int


# An address may be a whole classroom, and a player a program that moves with no delay.
DEFAULTS = {
    "players": Limit("new players", 600, 600, 0),
    "tables": Limit("new tables", 60, 3000, 600),
    "open_tables": Limit("open tables", 0, 5000, 500),
    "open_tournaments": Limit("open tournaments", 0, 500, 50),
    "invitations": Limit("invitations", 60, 1500, 300),
    "unanswered": Limit("unanswered invitations to one player", 0, 0, 20),
    "commands": Limit("commands", 10, 100_000, 30_000),
    "connections": Limit("new sockets", 60, 12_000, 2400),
    "sockets": Limit("open sockets", 0, 2000, 200),
    "reads": Limit("reads of a table", 10, 30_000, 10_000),
    "lists": Limit("lists", 60, 12_000, 1200),
    "scoring": Limit("requests to rank or score", 60, 30_000, 6000),
    "analysis": Limit("new analyses", 60, 120, 30),
    "bots": Limit("bots and hints", 60, 1200, 240),
    "changes": Limit("changes to accounts", 60, 600, 30),
    "chat": Limit("lines of chat", 30, 600, 20),
    "logs": Limit("log downloads", 60, 1200, 240),
    "exports": Limit("exports", 60, 120, 60),
}


class Caller(NamedTuple):
    """Whom a request is counted against."""

    address: str
    player: str | None = None


def read_limits(setting: str) -> dict[str, Limit]:
    limits = dict(DEFAULTS)
    for change in listed(setting):
        target, _, number = change.partition("=")
        name, _, scope = target.partition(".")
        if name not in limits or scope not in ("address", "player") or not number.isdecimal():
            raise SetupError(
                f"The limit {change!r} is wrong. Write NAME.address=NUMBER or NAME.player=NUMBER, "
                f"where NAME is one of {', '.join(DEFAULTS)}."
            )
        limit = limits[name]
        limits[name] = limit._replace(address=int(number)) if scope == "address" else limit._replace(player=int(number))
    return limits


class Limits:
    """The operator's limits, and the counting of rates."""

    def __init__(self, settings: Settings, store: Store, background: Background) -> None:
        self.on = settings.rate_limits
        self._limits = read_limits(settings.limits)
        self._keys = store.keys
        self._counts = Batcher(store, background, _COUNT_RATE, 256, durable=False)

    def caps(self, name: str, caller: Caller) -> list[tuple[str, int]]:
        """Each subject that a limit counts for this caller, and the most that it allows. A limit of 0 is none."""
        limit = self._limits[name]
        subjects = [(caller.address, limit.address), (caller.player, limit.player)]
        return [(f"{name}:{subject}", most) for subject, most in subjects if self.on and subject and most]

    def exceeded(self, name: str, seconds: int = 30) -> RateLimited:
        limit = self._limits[name]
        advice = f"Try again in {seconds} s." if limit.seconds else "Finish with some first."
        return RateLimited(f"Too many {limit.what}. {advice}", seconds)

    async def take(self, name: str, caller: Caller, amount: int = 1) -> None:
        """Count something against a rate, and raise `RateLimited` if that is too many."""
        if caps := self.caps(name, caller):
            waits = await asyncio.gather(*(self._wait(name, subject, most, amount) for subject, most in caps))
            if max(waits):
                raise self.exceeded(name, max(waits))

    async def _wait(self, name: str, subject: str, most: int, amount: int) -> int:
        job = partition_of(subject), [self._keys.of("rate", subject)], (amount, 1000 * self._limits[name].seconds)
        # Without Redis nothing is counted; what needs Redis fails by itself.
        with suppress(Unavailable):
            count, left_ms = await self._counts.run(job)
            if count > most:
                return max(1, ceil(int(left_ms) / 1000))
        return 0
