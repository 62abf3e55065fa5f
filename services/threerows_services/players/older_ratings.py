"""Brings ratings that an earlier release counted into the ladder.

That release kept a `leaders` index in each partition, and its nodes go on writing there during a rolling upgrade. Each
entry names a player who has rated tables, so the index serves as a list of work to do.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from threerows_domain.table.state import Table
from threerows_services.players.ladder import Ladder, Results
from threerows_services.players.records import Records
from threerows_services.redis.batched import COMMANDS, LOOKUP
from threerows_services.redis.keys import PARTITIONS
from threerows_services.redis.store import Store

POLL_SECONDS = 10

_PLAYERS_AT_ONCE = 50
_PAGE = 100

ReadTables = Callable[[Iterable[str]], Awaitable[list[Table]]]


async def adopt(store: Store, records: Records, ladder: Ladder, read_tables: ReadTables) -> None:
    """Safe to interrupt, and to run on several nodes at once."""
    keys = [store.keys.shared(partition, "leaders") for partition in range(PARTITIONS)]
    jobs = [(partition, [key], [[("ZRANGE", key, "0", "-1")]]) for partition, key in enumerate(keys)]
    listed = [[member.decode() for member in members] for (members,) in await store.run_all(LOOKUP, jobs)]
    entries = [member.split("|") for members in listed for member in members]
    if not entries:
        return
    results, seen = Results(), set[str]()

    async def collect(game: str, player: str) -> None:
        cursor = None
        while True:
            ids, cursor = await records.history(player, [game], cursor, _PAGE, private=True)
            unread = set(ids) - seen
            seen.update(unread)
            for table in await read_tables(unread):
                results.add(table)
            if cursor is None:
                return

    for start in range(0, len(entries), _PLAYERS_AT_ONCE):
        await asyncio.gather(*(collect(game, player) for game, _, player in entries[start : start + _PLAYERS_AT_ONCE]))
    await ladder.record_results(results)
    done = [
        (partition, [key], [[("ZREM", key, member) for member in listed[partition]]])
        for partition, key in enumerate(keys)
        if listed[partition]
    ]
    await store.run_all(COMMANDS, done)
