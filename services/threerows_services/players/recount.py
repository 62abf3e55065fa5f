"""Counting every player's matches again, beside the live counts, and replacing those one player at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from threerows_domain.table.state import Table
from threerows_services.errors import Unavailable
from threerows_services.players.records import Records, tallies
from threerows_services.tables.tables import Tables

_APPEND_MS = 60_000
"""The longest that can pass between the time that an event carries and its being stored."""

_MAX_TRIES = 100


class Recount:
    """Give it every table that existed at `began`, each once and after it has been counted. Then `replace`."""

    def __init__(self, records: Records, tables: Tables, began: int) -> None:
        self._records = records
        self._tables = tables
        self._since = began - _APPEND_MS
        self._totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._added: set[str] = set()

    @property
    def players(self) -> Iterable[str]:
        return self._totals.keys()

    def add(self, table: Table) -> None:
        if table.status == "ended":
            self._added.add(table.id)
            for player, tally in tallies(table).items():
                self._totals[player].update(tally)

    async def replace(self, player: str) -> None:
        """Tables that the nodes have counted meanwhile are added, until none comes between reading and writing."""
        totals, late = self._totals.pop(player, Counter()), set[str]()
        for _ in range(_MAX_TRIES):
            seen, counted = await self._records.counted(player, self._since)
            new = counted - self._added - late
            late |= new
            for table in await self._tables.states(new, keep=False):
                totals.update(tallies(table).get(player, {}))
            if await self._records.replace_counts(player, seen, totals):
                return
        raise Unavailable(f"the record of player {player} never stood still")

    def leave_out(self, tables: Iterable[str]) -> None:
        self._added.update(tables)
