"""When tables move: as fast as the server answers, or on a timetable that ignores it."""

import asyncio
import math
import random
from abc import ABC, abstractmethod
from array import array
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from time import perf_counter

from threerows_cli.bench.table import PATIENCE_SECONDS, Table

_TIMER_SECONDS = 0.001  # uvloop's resolution; it would spin on a shorter sleep


class Loop(ABC):
    """One stretch of play, for `seconds` or until each table has made `moves`. `delays` has one entry a move."""

    def __init__(self, tables: Sequence[Table], seconds: float, moves: int | None = None) -> None:
        self.tables = tables
        self.delays = array("d")
        self.arrived = self.delays.append
        self._seconds = seconds
        self._last = {table: min(table.length, table.played + (moves or table.length)) for table in tables}
        self._end = math.inf
        self._busy = 0
        self._quiet = asyncio.Event()

    @abstractmethod
    async def _drive(self, start: float) -> None:
        """Return when no more moves will fall due."""

    @abstractmethod
    def settled(self, table: Table) -> None: ...

    def stop(self) -> None:
        """End the stretch now, as if its time were up."""
        self._end = 0

    async def play(self) -> None:
        """Play, then wait for the moves still owed. A table that stays silent fails."""
        start = perf_counter()
        self._end = start + self._seconds
        for table in self.tables:
            table.pace = self
        try:
            await self._drive(start)
            await self._wait(PATIENCE_SECONDS)
            for table in self.tables:
                if table.unseen:
                    table.fail(f"a move was still unanswered {PATIENCE_SECONDS} s after the end")
        finally:
            for table in self.tables:
                table.pace = None
                table.backlog.clear()

    def _can_move(self, table: Table) -> bool:
        return table.played < self._last[table] and not table.failure

    def _wake(self, table: Table, due: float) -> None:
        if self._can_move(table):
            self._busy += 1
            self._quiet.clear()
            table.move(due)

    def _rest(self) -> None:
        self._busy -= 1
        if not self._busy:
            self._quiet.set()

    async def _wait(self, seconds: float) -> None:
        if self._busy:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._quiet.wait(), seconds)


class ClosedLoop(Loop):
    """Each table moves as soon as its last move has been shown: this finds the most that a server can do."""

    async def _drive(self, start: float) -> None:
        for table in self.tables:
            self._wake(table, perf_counter())
        await self._wait(self._seconds)

    def settled(self, table: Table) -> None:
        now = perf_counter()
        if now < self._end and self._can_move(table):
            table.move(now)
        else:
            self._rest()


class OpenLoop(Loop):
    """Each table moves `rate` times a second, from a random start.

    A move is timed from when it fell due, not from when it could be sent, so a stall counts against every move that
    it held up.
    """

    def __init__(self, tables: Sequence[Table], seconds: float, rate: float) -> None:
        super().__init__(tables, seconds)
        self._rate = rate

    async def _drive(self, start: float) -> None:
        chance = random.Random(0)
        offsets = sorted(chance.random() for _ in self.tables)
        for beat in count():
            for offset, table in zip(offsets, self.tables, strict=True):
                due = start + (beat + offset) / self._rate
                while (early := min(due, self._end) - perf_counter()) > 0:
                    await asyncio.sleep(max(early, _TIMER_SECONDS))
                if due >= self._end:
                    return
                if not table.unseen:
                    self._wake(table, due)
                elif len(table.backlog) < table.length:
                    table.backlog.append(due)
            await asyncio.sleep(0)  # even when behind the timetable, the answers must be read

    def settled(self, table: Table) -> None:
        if table.backlog and self._can_move(table):
            table.move(table.backlog.popleft())
        else:
            self._rest()
