"""Redis as the event store relies on it, and the ways in which it fails. The Lua itself is tested on a real one."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from tests.simulation.scheduler import Scheduler, require, wait_for
from threerows_services.errors import Unavailable
from threerows_services.eventstore.entry import Entry, StoredEntry
from threerows_services.eventstore.log import BEHIND, STORED, Append


class Row(NamedTuple):
    entry: Entry
    stored: StoredEntry
    saved: list[str]
    """The fields of the checkpoints' hash that went with it."""


class ModelRedis:
    def __init__(self, scheduler: Scheduler) -> None:
        self.logs: dict[str, list[Row]] = defaultdict(list)
        self.commands: dict[str, int] = {}
        """The `seq` of each command that is in a log now. Clients' ids are unique across tables."""
        self.ever_stored: set[tuple[str, int]] = set()
        """Each mark and each command with its `seq`, even if a rewind has since taken it."""
        self.rewinds: dict[str, int] = defaultdict(int)
        self.subscribers: list[Callable[[Append], None]] = []
        self._hashes: dict[str, dict[str, bytes]] = defaultdict(dict)
        self._checkpoints: dict[str, str] = {}
        self._scheduler = scheduler

    def append(self, append: Append, done: Callable) -> None:
        scheduler = self._scheduler
        if scheduler.strikes("lost request"):
            scheduler.later(lambda: done(Unavailable("lost")))
        elif scheduler.strikes("lost reply", 2):  # the append may even land after the node has given up on it
            scheduler.later(lambda: self.apply(append))
            scheduler.later(lambda: done(Unavailable("lost")))
        else:
            self._round_trip(lambda: self.apply(append), done)

    def apply(self, append: Append) -> int:
        entry, log, saved = append.entry, self.logs[append.keys.id], self._hashes[append.keys.checkpoints]
        if (log[-1].entry.id if log else "") != append.after:
            self._scheduler.faults["lost race"] += 1
            return BEHIND
        require(entry.command not in self.commands, f"command {entry.command} was applied twice")
        fields = {"at": entry.events[0].at, "by": entry.by, "id": entry.command, "sum": entry.fingerprint}
        fields |= {"events": append.events.decode(), "secret": entry.secret}
        log.append(
            Row(entry, (entry.id.encode(), [str(text).encode() for pair in fields.items() for text in pair]), [])
        )
        for command, key, *arguments in append.writes:
            if command == "HSET" and key == append.keys.checkpoints:
                saved |= {name: value.encode() for name, value in zip(arguments[::2], arguments[1::2], strict=True)}
                log[-1].saved.extend(arguments[::2])
        self._checkpoints[append.keys.id] = append.keys.checkpoints
        self.ever_stored |= {(entry.mark, entry.seq), (entry.command, entry.seq)}
        if entry.command:
            self.commands[entry.command] = entry.seq
        for subscriber in self.subscribers:
            subscriber(append)
        return STORED

    def rewind(self, table: str, entries: int) -> None:
        """A failover takes back the last few appends, and tells nobody."""
        log = self.logs[table]
        self.rewinds[table] += 1
        for _ in range(min(entries, len(log) - 1)):
            row = log.pop()
            self.commands.pop(row.entry.command, None)
            for name in row.saved:
                self._hashes[self._checkpoints[table]].pop(name, None)

    def drop_checkpoints(self, table: str) -> None:
        self._hashes[self._checkpoints[table]].clear()

    async def archived_checkpoints(self, keys, number: int):
        return []

    async def stored(self, keys, start: int, known: str, count: int):
        def read():
            log = self.logs[keys.id]
            first = bisect_left(log, start, key=lambda row: row.entry.seq)
            rows = [] if log[-1].entry.id == known else log[first : first + count]
            return log[-1].entry.seq, [row.stored for row in rows]

        return await self._ask(read)

    async def read(self, partition: int, *calls):
        def answer(command, key, *names):
            assert command == "HMGET"
            return [self._hashes[key].get(str(name)) for name in names]

        return await self._ask(lambda: [answer(*call) for call in calls])

    async def _ask(self, read: Callable):
        if self._scheduler.strikes("failed read"):
            return await wait_for(lambda resume: self._round_trip(lambda: Unavailable("lost"), resume))
        return await wait_for(lambda resume: self._round_trip(read, resume))

    def _round_trip(self, run: Callable, done: Callable) -> None:
        def arrive():
            reply = run()
            self._scheduler.later(lambda: done(reply))

        self._scheduler.later(arrive)
