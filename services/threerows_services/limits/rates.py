"""Limits per address and per player, counted in Redis so that they hold across nodes."""

import asyncio
from contextlib import suppress
from functools import lru_cache
from math import ceil, inf
from typing import NamedTuple

from threerows_services.clock import now
from threerows_services.errors import RateLimited, SetupError, Unavailable
from threerows_services.redis.batcher import Batcher
from threerows_services.redis.keys import partition_of
from threerows_services.redis.script import Script
from threerows_services.redis.store import Store
from threerows_services.settings import Settings, listed

_COUNT_RATE = Script(__name__, "count_rate")
_DAY = 24 * 3600
_LOTS = 200
"""What `add` counts is reported to Redis in lots, of which this many make up the limit."""
_FOR_NEW_THINGS = 0.8
"""The share of `storage` that anything may use. The rest is kept for the moves of games in play."""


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
    "open_tables": Limit("open tables", 0, 5000, 600),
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
    "bots": Limit("bots, hints and positions", 60, 1200, 240),
    "changes": Limit("changes to accounts", 60, 600, 30),
    "sign_ins": Limit("attempts to sign in", 60, 600, 60),
    "reports": Limit("reports for one day", _DAY, 200, 20),
    "chat": Limit("lines of chat", 30, 600, 20),
    "chat_bytes": Limit("lines of chat for one day", _DAY, 16_000_000, 2_000_000),
    "bot_moves": Limit("moves at tables of bots alone", 3600, 40_000, 0),
    "storage": Limit("bytes stored for one day", _DAY, 256_000_000, 200_000_000),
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

    def __init__(self, settings: Settings, store: Store) -> None:
        self.on = settings.rate_limits
        self._limits = read_limits(settings.limits)
        self._keys = store.keys
        self._background = store.background
        self._counts = Batcher(store, _COUNT_RATE, durable=False)
        self._unreported: dict[str, int] = {}
        self._nearly_spent: dict[str, tuple[int, int]] = {}
        """By subject, as last heard from Redis: the count, and when its window ends."""
        self.caps = lru_cache(2**16)(self._caps)
        store.background.every(60, self._tidy)

    def _caps(self, name: str, caller: Caller) -> list[tuple[str, int]]:
        """Each subject that a limit counts for this caller, and the most that it allows. A limit of 0 is none."""
        limit = self._limits[name]
        subjects = [(caller.address, limit.address), (caller.player, limit.player)]
        return [(f"{name}:{subject}", most) for subject, most in subjects if self.on and subject and most]

    def exceeded(self, name: str, seconds: int = 30) -> RateLimited:
        limit, wait = self._limits[name], f"{seconds} s" if seconds <= 600 else f"{ceil(seconds / 360) / 10:g} h"
        advice = f"Try again in {wait}." if limit.seconds else "Finish with some first."
        return RateLimited(f"Too many {limit.what}. {advice}", seconds)

    async def take(self, name: str, caller: Caller, amount: int = 1, share: float = 1) -> None:
        """Count something against a rate. Raises `RateLimited` if that `share` of the limit was already spent.

        So whatever comes first in a window is let in, however much it costs.
        """
        self.require(name, caller, share)
        caps = self.caps(name, caller)
        counts = await asyncio.gather(*(self._report(subject, most, amount) for subject, most in caps))
        if any(count - amount >= most * share for count, (_, most) in zip(counts, caps, strict=True)):
            self.require(name, caller, share)

    async def store(self, caller: Caller, size: int) -> None:
        """Before making something new of about `size` bytes."""
        await self.take("storage", caller, size, _FOR_NEW_THINGS)

    def require_storage(self, caller: Caller) -> None:
        self.require("storage", caller, _FOR_NEW_THINGS)

    def require(self, name: str, caller: Caller, share: float = 1) -> None:
        """Raises `RateLimited` if this node has heard that the limit is spent. It never waits for Redis."""
        for subject, most in self.caps(name, caller) if self._nearly_spent else ():
            count, ends = self._nearly_spent.get(subject, (0, 0))
            if count >= most * share and (left_ms := ends - now()) > 0:
                raise self.exceeded(name, ceil(left_ms / 1000))

    def add(self, name: str, caller: Caller, amount: int = 1) -> None:
        """Count something that has been done. With `require`, this is `take` for what must not wait, such as a move."""
        for subject, most in self.caps(name, caller):
            unreported = self._unreported[subject] = self._unreported.get(subject, 0) + amount
            if unreported > most // _LOTS:
                self._background.spawn(self._report(subject, most, self._unreported.pop(subject)))

    def count(self, name: str, caller: Caller) -> None:
        self.require(name, caller)
        self.add(name, caller)

    async def _report(self, subject: str, most: float, amount: int) -> int:
        window_ms = 1000 * self._limits[subject.partition(":")[0]].seconds
        job = partition_of(subject), [self._keys.of("rate", subject)], (amount, window_ms)
        with suppress(Unavailable):  # without Redis nothing is counted; what needs Redis fails by itself
            count, left_ms = await self._counts.run(job)
            if count >= most * _FOR_NEW_THINGS:
                self._nearly_spent[subject] = count, now() + left_ms
            return int(count)
        return 0

    async def _tidy(self) -> None:
        """Report the lots that have not filled, and forget the windows that have ended."""
        self._nearly_spent = {subject: heard for subject, heard in self._nearly_spent.items() if heard[1] > now()}
        for subject in list(self._unreported):
            if amount := self._unreported.pop(subject, 0):
                await self._report(subject, inf, amount)
