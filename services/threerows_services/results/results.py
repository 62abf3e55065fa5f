"""The read side, wired together."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from threerows_domain.stats import Sums
from threerows_domain.table.state import Table
from threerows_domain.tournament.state import Tournament
from threerows_services.archive.archive import Archive
from threerows_services.errors import Unavailable
from threerows_services.eventstore.streams import Streams
from threerows_services.journal.journal import Journal
from threerows_services.journal.logs import read_logs
from threerows_services.journal.order import Name
from threerows_services.journal.queues import settle
from threerows_services.metrics import Metrics
from threerows_services.players.player import flag
from threerows_services.players.players import Players
from threerows_services.process_pool import ProcessPool
from threerows_services.redis.store import Store
from threerows_services.results import careers, feed, standings
from threerows_services.results.lists import Filter
from threerows_services.results.recorder import Recorder
from threerows_services.results.records import Records
from threerows_services.settings import Settings

_JUST_NOW_MS = 2000


class Results:
    """`replace_decks` gives every open table a new deck, unless that has been done since the time given."""

    def __init__(
        self,
        store: Store,
        archive: Archive,
        streams: Mapping[str, Streams[Any]],
        players: Players,
        replace_decks: Callable[[int], Awaitable[object]],
        metrics: Metrics | None,
    ) -> None:
        self.aggregates = {kind: each.aggregate for kind, each in streams.items()}
        self.records = Records(store, archive)
        self.recorder = Recorder(archive, self.aggregates, players, self.records, store, metrics)
        self.journal = Journal(store, archive, streams, self.recorder.record, self)
        self._store = store
        self._archive = archive
        self._streams = streams
        self._players = players
        self._replace_decks = replace_decks

    def start(self, settings: Settings) -> None:
        """With no archive named, the SQLite file is only a copy, so no log leaves Redis."""
        self.recorder.pool = ProcessPool(1, niceness=0)
        self.journal.start(settings.archive_after_seconds if settings.archive_url else None)

    async def stop(self) -> None:
        pool, self.recorder.pool = self.recorder.pool, None
        with suppress(Unavailable, TimeoutError):  # so that any earlier copy of Redis is known to be older
            await asyncio.wait_for(self.journal.pulse(), 1)
        if pool:
            pool.close()

    async def feed(
        self, wanted: Filter, after: str | None, limit: int
    ) -> tuple[list[tuple[Table | Tournament, str]], feed.Page]:
        """A page of the feed, and the state and the cursor of each item whose log can be read."""
        page = await self._archive.query(feed.page, wanted, after, limit)

        async def states() -> list[list[Any]]:
            return await asyncio.gather(*(self._streams[kind].states([id]) for (kind, id), _ in page.items))

        if not all(found := await states()):  # a Redis that has gone back knows a game only once it has followed
            await self.journal.follower.follow()
            found = await states()
        items = [(each[0], cursor) for each, (_, cursor) in zip(found, page.items, strict=True) if each]
        if any(state.status != "ended" for state, _ in items):
            raise Unavailable("Redis has gone back, and has yet to follow the journal")
        return items, page

    async def standings(self, league: standings.League, skip: int, limit: int) -> list[Any]:
        return await self._archive.query(standings.page, league, skip, limit)

    async def career(self, span: careers.Span) -> tuple[Sums, list[tuple[int, int]]]:
        if not (self._archive.away or self._archive.incomplete):
            await settle(self._store)  # so that a match which has just ended is in it
        return await self._archive.query(careers.read, span)

    # What the journal needs done when a store has gone back

    async def redis_went_back(self, noticed_at: int) -> None:
        await self._replace_decks(noticed_at - _JUST_NOW_MS)  # another node may have noticed too

    async def redis_lacks(self, names: list[Name]) -> None:
        """Their players may have registered since, and results need an account to belong to."""
        for log in await self._archive.read(read_logs, self.aggregates, names, []):
            for each in log.state.seats if isinstance(log.state, Table) else log.state.entrants:
                if each and not each.bot:
                    await self._players.create(
                        each.player, each.name, log.state.settings.at, {"program": flag(each.program)}
                    )

    async def sql_went_back(self) -> None:
        await self.recorder.relist_all(await self._store.ids("player"))
        await self.recorder.recount()
