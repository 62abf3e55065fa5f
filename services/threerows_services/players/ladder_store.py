"""One game's ladder in Redis: standings, their order, and the latest results with the standings before each.

Results can arrive out of order, and twice. A late one is slotted in by undoing those after it and counting them again,
so the standings depend only on which results there are. Every change is a compare-and-set on the ladder's version.
"""

import asyncio
import random
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec import json

from threerows_domain.table.events import Queue
from threerows_services.errors import Unavailable
from threerows_services.ids import new_id
from threerows_services.players.ratings import RatedMatch, Standing, rate
from threerows_services.redis import index
from threerows_services.redis.batched import BatchedCalls
from threerows_services.redis.connections import Call
from threerows_services.redis.keys import partition_of
from threerows_services.redis.script import Script
from threerows_services.redis.store import Store

_LADDER = Script(__name__, "ladder")

# How late a result may arrive. Only a rebuild counts one that is older than both.
_KEPT_MS = 24 * 3600 * 1000
_KEPT_RESULTS = 1000

_AT_ONCE = 200
_MAX_TRIES = 30
_DRAFT_MS = 3600 * 1000
_RANK_STEP = 10**9
"""Keeps the index's numbers positive, and the established above the provisional."""

Counted = tuple[RatedMatch, tuple[Standing, ...]]
"""A result, and by seat the standings before it."""

_read_counted = json.Decoder(Counted).decode
_read_standing = json.Decoder(Standing).decode


class Account(NamedTuple):
    """What a ladder needs to know of a player. `board` is `None` for one who is not to be listed."""

    board: Queue | None
    voided: bool


FindAccounts = Callable[[Collection[str]], Awaitable[Mapping[str, Account]]]


class LadderStore:
    """A game's ladder, or with `draft` a copy that is being built to replace it."""

    def __init__(self, store: Store, redis: BatchedCalls, game: str, accounts: FindAccounts, draft: str = "") -> None:
        self._store = store
        self._redis = redis
        self._accounts = accounts
        self._draft = draft
        self._partition = partition_of(game)
        kinds = ("ladder", "results", "standings", "ranking")
        self._keys = [store.keys.of(f"draft:{draft}:{kind}" if draft else kind, game) for kind in kinds]
        self._head, self._results, self._standings, self._ranking = self._keys
        self._lock = asyncio.Lock()

    async def standing(self, player: str) -> Standing:
        (stored,) = await self._redis.read(self._partition, ("HGET", self._standings, player))
        return _read_standing(stored) if stored else Standing()

    async def page(self, board: Queue, cursor: str | None, limit: int) -> tuple[list[str], str | None]:
        return await index.page(self._store, [(self._partition, self._ranking)], [board], cursor, limit)

    async def place(self, board: Queue, standing: Standing) -> int:
        """One more than the number of those who stand higher."""
        higher = "[" + index.member(board, _rank(standing) + 1, "")
        (count,) = await self._redis.read(self._partition, ("ZLEXCOUNT", self._ranking, higher, f"({board}|~"))
        return int(count) + 1

    async def record(self, matches: Iterable[RatedMatch]) -> None:
        ordered = sorted(matches, key=_position)
        for start in range(0, len(ordered), _AT_ONCE):
            await self._retrying(self._try_recording, ordered[start : start + _AT_ONCE])

    async def relist(self, players: Sequence[str]) -> None:
        await self._retrying(self._try_relisting, players)

    async def replace_with(self, draft: "LadderStore", since: int) -> None:
        """Bring `draft` up to date with the results that ended `since`, and put it in this ladder's place."""
        seen: set[str] = set()

        async def attempt(_: object) -> bool:
            version, _, recent = await self._read_from(f"{since:013d}")
            await draft.record(match for match, _ in recent.values() if match.table not in seen)
            seen.update(match.table for match, _ in recent.values())
            built = await self._redis.read(self._partition, *(("EXISTS", key) for key in draft._keys))
            writes: list[Call] = [("UNLINK", *self._keys)]
            for source, key, exists in zip(draft._keys, self._keys, built, strict=True):
                writes += [("RENAME", source, key), ("PERSIST", key)] if exists else []
            return await self._commit(version, writes, also=draft._keys)

        await self._retrying(attempt, ())

    async def _retrying(self, attempt: Callable[..., Awaitable[bool]], subject: object) -> None:
        async with self._lock:
            for tries in range(_MAX_TRIES):
                if await attempt(subject):
                    return
                await asyncio.sleep(random.uniform(0, 0.005 * (tries + 1)))
        raise Unavailable("the ladder kept changing")

    async def _try_recording(self, matches: Sequence[RatedMatch]) -> bool:
        version, settled, later = await self._read_from(_position(matches[0]))
        known = {match.table for match, _ in later.values()}
        arrived = {match.table: match for match in matches if match.table not in known and _position(match) > settled}
        players = {player for match in arrived.values() for player in match.players}
        players.update(player for match, _ in later.values() for player in match.players)
        stored, accounts = await asyncio.gather(self._read_standings(players), self._accounts(players))
        new = [match for match in arrived.values() if not any(accounts[player].voided for player in match.players)]
        if not new:
            return await self._commit(version, [])  # writes all the same, so that the replicas are waited for

        standings, writes = dict(stored), list[Call]()
        for member, (match, before) in reversed(later.items()):
            standings.update(zip(match.players, before, strict=True))
            writes.append(("ZREM", self._results, member))
        recounted = sorted([*new, *(match for match, _ in later.values())], key=_position)
        for match in recounted:
            before = tuple(standings[player] for player in match.players)
            standings.update(zip(match.players, rate(match, before), strict=True))
            writes.append(("ZADD", self._results, "0", _position(match) + json.encode((match, before)).decode()))
        for player, standing in standings.items():
            if standing != stored[player]:
                writes.append(("HSET", self._standings, player, json.encode(standing).decode()))
                writes += self._listing(player, stored[player], standing, accounts[player])
        return await self._commit(version, writes, horizon=recounted[-1].ended - _KEPT_MS)

    async def _try_relisting(self, players: Sequence[str]) -> bool:
        (version,) = await self._redis.read(self._partition, ("HGET", self._head, "version"))
        stored, accounts = await asyncio.gather(self._read_standings(players), self._accounts(players))
        writes = [
            write
            for player, standing in stored.items()
            for write in self._listing(player, standing, standing, accounts[player])
        ]
        return await self._commit((version or b"").decode(), writes)

    def _listing(self, player: str, old: Standing, new: Standing, account: Account) -> list[Call]:
        stale = [index.member(board, _rank(old), player) for board in ("people", "programs")]
        writes: list[Call] = [("ZREM", self._ranking, *stale)]
        if account.board and new.matches:
            writes.append(("ZADD", self._ranking, "0", index.member(account.board, _rank(new), player)))
        return writes

    async def _read_from(self, position: str) -> tuple[str, str, dict[str, Counted]]:
        """The version, the position of the last result dropped, and the results from `position` on."""
        (version, settled), members = await self._redis.read(
            self._partition,
            ("HMGET", self._head, "version", "settled"),
            ("ZRANGE", self._results, f"[{position}", "+", "BYLEX"),
        )
        counted = {member.decode(): _read_counted(member.split(b"|", 2)[2]) for member in members}
        return (version or b"").decode(), (settled or b"").decode(), counted

    async def _read_standings(self, players: Collection[str]) -> dict[str, Standing]:
        return dict(zip(players, await asyncio.gather(*map(self.standing, players)), strict=True))

    async def _commit(self, version: str, writes: list[Call], *, horizon: int = 0, also: Sequence[str] = ()) -> bool:
        if self._draft:  # so that an interrupted rebuild leaves nothing behind
            writes = [("HSET", self._head, "version", ""), *writes]
            writes += [("PEXPIRE", key, str(_DRAFT_MS)) for key in self._keys]
        arguments = (version, new_id(12), writes, f"{max(0, horizon):013d}", _KEPT_RESULTS)
        (done,) = await self._store.run_all(_LADDER, [(self._partition, [*self._keys, *also], arguments)], durable=True)
        return bool(done)


def _position(match: RatedMatch) -> str:
    return f"{match.ended:013d}|{match.table}|"


def _rank(standing: Standing) -> int:
    return (1 if standing.provisional else 3) * _RANK_STEP + standing.gained
