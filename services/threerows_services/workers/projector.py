"""Feeds ended tables from the outboxes to the histories and ratings, through a consumer group."""

from threerows_domain.table.state import Table
from threerows_services.archive.archive import ArchiveUnavailable
from threerows_services.background import Background
from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.metrics import Metrics
from threerows_services.players.ladder import Ladder
from threerows_services.players.records import Records
from threerows_services.redis.batched import COMMANDS
from threerows_services.redis.keys import PARTITIONS
from threerows_services.redis.script import Script
from threerows_services.redis.store import Store
from threerows_services.tables.tables import Tables

_OUTBOX = Script(__name__, "outbox")

GROUP = "records"
_ABANDONED_MS = 3000
_EACH_PARTITION = 8
_POLL_SECONDS = 0.5
_REST_SECONDS = 0.05


class Projector:
    """An entry is acknowledged only after it is counted, and counting twice changes nothing: so, exactly once."""

    def __init__(
        self,
        store: Store,
        tables: Tables,
        records: Records,
        ladder: Ladder,
        background: Background,
        metrics: Metrics | None = None,
    ) -> None:
        self._store = store
        self._metrics = metrics
        self._tables = tables
        self._records = records
        self._ladder = ladder
        self._outboxes = [store.keys.shared(partition, "outbox") for partition in range(PARTITIONS)]
        self._wake = background.every(_POLL_SECONDS, self._poll, _REST_SECONDS)

    def on_append(self, table: Table) -> None:
        if table.status == "ended":
            self._wake()

    async def _poll(self) -> None:
        arguments = (GROUP, _ABANDONED_MS, _EACH_PARTITION)
        jobs = [(partition, [outbox], arguments) for partition, outbox in enumerate(self._outboxes)]
        taken = {
            partition: {id.decode(): fields[1].decode() for id, fields in entries}
            for partition, entries in enumerate(await self._store.run(_OUTBOX, jobs))
            if entries and not isinstance(entries, Unavailable)
        }
        if not taken:
            return
        wanted = [table for entries in taken.values() for table in entries.values()]
        try:
            tables = await self._tables.states(wanted)
        except ArchiveUnavailable:
            # The others are counted now. The entries stay in their outboxes, and are taken again.
            tables, taken = await self._tables.states(wanted, need_archive=False), {}
        # Ratings go first, so that a record that shows a rated match also shows what it was worth.
        await self._ladder.record(tables)
        await self._records.record_results(tables)
        done = []
        for partition, entries in taken.items():
            outbox = self._outboxes[partition]
            done.append((partition, [outbox], [[("XACK", outbox, GROUP, *entries), ("XDEL", outbox, *entries)]]))
        await self._store.run_all(COMMANDS, done)
        if self._metrics:
            for table in tables:
                self._metrics.outbox_lag.observe((now() - table.at) / 1000)
        self._wake()
