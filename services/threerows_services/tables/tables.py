"""This node's tables: a bounded cache in front of the streams."""

import asyncio
import secrets
from collections import OrderedDict
from collections.abc import Iterable, Mapping

from threerows_domain.messages import Command, Seat
from threerows_domain.refusal import Refusal
from threerows_domain.shuffle import SecretShoe
from threerows_domain.table.commands import Actor, Level
from threerows_domain.table.decide import create
from threerows_domain.table.events import TableCreated
from threerows_domain.table.state import Table
from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.eventstore.entry import Entry, new_mark
from threerows_services.eventstore.log import Rewound, place_of
from threerows_services.eventstore.reader import Head, no_such_table
from threerows_services.store.batcher import settle
from threerows_services.store.keys import Keys, is_id
from threerows_services.tables.live import LiveTable, Shell
from threerows_services.tables.order import Order


class Tables:
    """Dropping a table from here loses nothing, and two copies of one table are as safe as two nodes."""

    def __init__(self, keys: Keys, shell: Shell, most: int) -> None:
        self.watched = shell.watched
        self._keys = keys
        self._shell = shell
        self._most = most
        self._recent: OrderedDict[str, LiveTable] = OrderedDict()

    def __len__(self) -> int:
        return len(self._recent.keys() | self.watched.keys())

    async def open(self, id: str, *, fresh: bool = True) -> LiveTable:
        """A table, up to date unless `fresh` is off: a command needs no more, since its append checks."""
        if live := self._cached(id):
            if fresh:
                await live.refresh()
            return live
        if not is_id(id):
            raise no_such_table()
        place = place_of(self._keys, id)
        try:
            head = await self._shell.reader.head(place)
        except Rewound:
            raise Unavailable("the log changed while it was read") from None
        # Someone else may have loaded it meanwhile, from an earlier moment.
        return await self.open(id, fresh=fresh) if self._cached(id) else self._keep(LiveTable(place, head, self._shell))

    async def states(self, ids: Iterable[str]) -> list[Table]:
        """The present state of those of these tables that exist."""
        found = await asyncio.gather(*map(self.find, ids))
        return [live.table for live in found if live]

    async def find(self, id: str) -> LiveTable | None:
        try:
            return await self.open(id)
        except Refusal as refusal:
            if refusal.code != "not_found":
                raise
            return None

    async def create(
        self, settings: TableCreated, fingerprint: int = 0, bots: Mapping[Seat, Level] | None = None
    ) -> LiveTable:
        """Create a table, or find the one with that id if the same request has already made it."""
        secret = secrets.token_hex(32)
        decision = create(settings, now(), SecretShoe(secret, settings.hands), bots)
        table, place, shell = decision.table, place_of(self._keys, settings.table), self._shell
        entry = Entry(table.seq, new_mark(), decision.events, settings.host, "", fingerprint, secret)
        stored: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        shell.log.append(place, "", entry, shell.effects.between(None, table), lambda reply: settle(stored, reply))
        if await stored and not self._cached(table.id):
            return self._keep(LiveTable(place, Head(table, entry.mark, secret), shell))
        _, entries = await shell.log.page(place, None, 1)
        if entries and entries[0].fingerprint != fingerprint:
            raise Refusal("id_reused", "You have already used that Idempotency-Key for another table.")
        return await self.open(table.id)

    def _cached(self, id: str) -> LiveTable | None:
        if id in self._recent:
            self._recent.move_to_end(id)
        return self.watched.get(id) or self._recent.get(id)

    def _keep(self, live: LiveTable) -> LiveTable:
        self._recent[live.table.id] = live
        if len(self._recent) > self._most:
            self._recent.popitem(last=False)
        return live


async def perform(live: LiveTable, actor: Actor, command: Command, only_at: int | None = None) -> int:
    """Send a command and wait for the `seq` that it reaches."""
    future: asyncio.Future[int] = asyncio.get_running_loop().create_future()
    live.submit(Order(actor, command, lambda outcome: settle(future, outcome), only_at=only_at))
    return await future


async def attempt(live: LiveTable, actor: Actor, command: Command, only_at: int | None = None) -> bool:
    """As `perform`, for the server's own commands, which often lose a race: says whether it applied."""
    try:
        await perform(live, actor, command, only_at)
    except Refusal as refusal:
        if isinstance(refusal, Unavailable):
            raise
        return False
    return True
