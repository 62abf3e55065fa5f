"""Quick match. For each queue, one pointer names the table that is filling; joining it is an ordinary race.

Two players of whom one blocks the other cannot wait at one table, so a queue has a few spare pointers.
"""

import asyncio
from collections import Counter, defaultdict
from contextlib import suppress

from threerows_domain.game import Game
from threerows_domain.games import read_options
from threerows_domain.messages import Actor
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Join, Leave
from threerows_domain.table.events import Queue, TableCreated
from threerows_domain.table.seating import has_left_too_often, queue_of
from threerows_domain.table.state import Table
from threerows_services.clock import now
from threerows_services.errors import ArchiveUnavailable, Unavailable
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.eventstore.streams import attempt, refresh
from threerows_services.ids import new_id
from threerows_services.limits.quotas import STREAM_BYTES
from threerows_services.limits.rates import Caller
from threerows_services.matchmaking.hosting import Hosting
from threerows_services.matchmaking.seekers import is_slow
from threerows_services.presence.heartbeat import Heartbeat
from threerows_services.redis.keys import HOME
from threerows_services.redis.store import Store
from threerows_services.tables.lobby import lists_of, newest
from threerows_services.tables.tables import LiveTable

TURN_SECONDS = 60
_SWEEP_SECONDS = 2
_SWEEPS_ABSENT = 3
"""A page that reloads, or a socket that reconnects, is back sooner."""

_LANES = 8
_MAX_TRIES = 50
_MAX_WAIT_SECONDS = 10


class QuickMatcher:
    """Seats each seeker at the table that is filling for their game, size and kind of player."""

    def __init__(self, store: Store, hosting: Hosting, heartbeat: Heartbeat) -> None:
        self._pointers = store.keys.shared(HOME, "quick")
        self._store = store
        self._tables = hosting.tables
        self._hosting = hosting
        self._seekers = hosting.seekers
        self._heartbeat = heartbeat
        # Only to keep a node's seekers from racing each other; it is the append that makes a seat safe.
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._absences: dict[tuple[str, str], int] = {}
        store.background.every(_SWEEP_SECONDS, self._sweep)
        self._tables.on_change.append(self._on_change)

    async def seat(self, actor: Actor, caller: Caller, game: Game, seats: int, join: Join | None) -> Table:
        """The table at which the seeker now sits; or, with no `join`, the one at which they would."""
        self._hosting.limits.require_storage(caller)
        await self._seekers.note(actor.id)
        field = f"{game.id}|{seats}|{queue_of(actor)}".removesuffix("|people")
        with suppress(TimeoutError):
            async with asyncio.timeout(_MAX_WAIT_SECONDS), self._turns[field]:
                for _ in range(_MAX_TRIES):
                    lane, pointer = await self._lane(field, actor.id)
                    # Looked for after the pointer is read: a seat taken through another node cannot slip between.
                    if table := await self._own_table(actor.id, game, seats):
                        return table
                    live = await self._filling(lane, pointer, actor, caller, game, seats)
                    if live is None:
                        continue
                    if join is None or live.state.seat_of(actor.id) is not None:
                        return live.state
                    if await attempt(live, await self._hosting.prepare(live, actor, join, caller), join):
                        return live.state
        raise Unavailable("too many seekers at once")

    async def waiting(self) -> dict[tuple[str, int, Queue], int]:
        """How many are waiting, by game, size and queue."""
        counts = Counter[tuple[str, int, Queue]]()
        for live in await self._occupied():
            table, absent = live.state, await self._seekers.absent(live)
            counts[table.settings.game, len(table.seats), table.settings.queue or "people"] += len(
                set(table.people).difference(absent)
            )
        return counts

    def _on_change(self, before: Table | None, table: Table) -> None:
        if before and not before.hand and table.hand and not is_slow(table) and len(table.people) > 1:
            people = [each.player for each in table.seats if each and not each.program]
            self._store.background.spawn(self._end_searches(people))

    async def _end_searches(self, players: list[str]) -> None:
        """A person can play one timed game at a time."""
        for live in await self._occupied():
            for player in set(players).intersection(live.state.people):
                await attempt(live, Actor(player), Leave())

    async def _lane(self, field: str, player: str) -> tuple[str, str]:
        """A pointer's field and value: where someone waits whom the player may meet, or else where nobody does."""
        lanes = [field, *(f"{field}|{number}" for number in range(1, _LANES))]
        (found,) = await self._store.read(HOME, ("HMGET", self._pointers, *lanes))
        empty = []
        for lane, stored in zip(lanes, found, strict=True):
            pointer = (stored or b"").decode()
            live = await self._if_waiting(pointer) if pointer else None
            if not (live and live.state.people):
                empty.append((lane, pointer))
            elif not await self._hosting.blocks.between(player, live.state.people):
                return lane, pointer
        if not empty:
            raise Unavailable("a seeker can meet none of those who wait")
        return empty[0]

    async def _sweep(self) -> None:
        """Free the seats of those who have gone, without waiting for the next seeker to do it.

        Those who sat down before an outage get the grace period to come back.
        """
        resumed = self._heartbeat.resumed
        outage_ended = resumed if now() < resumed + 1000 * self._hosting.settings.grace_seconds else 0
        absences = {}
        for live in await self._occupied():
            for player in await self._seekers.absent(live) if live.state.at >= outage_ended else ():
                absence = live.state.id, player
                absences[absence] = self._absences.get(absence, 0) + 1
                if absences[absence] >= _SWEEPS_ABSENT:
                    await attempt(live, Actor(player), Leave())
        self._absences = absences

    async def _occupied(self) -> list[LiveTable]:
        """The tables that are filling, and at which someone sits."""
        (pointers,) = await self._store.read(HOME, ("HVALS", self._pointers))
        found = await asyncio.gather(*(self._if_waiting(pointer.decode()) for pointer in pointers))
        return [live for live in found if live and live.state.people]

    async def _if_waiting(self, id: str) -> LiveTable | None:
        with suppress(Refusal):  # not made yet, or unreadable: either way, nobody can be waiting there
            live = await self._tables.open(id, fresh=False)
            if live.state.status == "waiting":
                await refresh(live)
                return live if live.state.status == "waiting" else None
        return None

    async def _own_table(self, player: str, game: Game, seats: int) -> Table | None:
        for table in await newest(self._store, self._tables, lists_of([player], [game.id])):
            seat = table.seat_of(player)
            alike = table.settings.quick_match and table.status != "ended" and len(table.seats) == seats
            if alike and seat is not None and not table.occupant(seat).resigned:
                return table
        return None

    async def _filling(
        self, field: str, pointer: str, actor: Actor, caller: Caller, game: Game, seats: int
    ) -> LiveTable | None:
        """The table to join; or `None` once the pointer has been moved on, by this seeker or another."""
        if pointer:
            with suppress(ArchiveUnavailable, DamagedLog):  # it has ended, or nobody can sit there
                live = await self._find_or_create(pointer, actor, caller, game, seats)
                if live.state.status == "waiting" and not has_left_too_often(live.state, actor.id):
                    return live
        await self._store.write_if(HOME, self._pointers, field, pointer, ("HSET", self._pointers, field, new_id(20)))
        return None

    async def _find_or_create(self, pointer: str, actor: Actor, caller: Caller, game: Game, seats: int) -> LiveTable:
        live = await self._tables.find(pointer)
        if live is None:
            settings = TableCreated(
                table=pointer,
                game=game.id,
                seats=seats,
                hands=1,
                options=read_options(game, None),
                host=actor.id,
                commitment="",
                turn_seconds=TURN_SECONDS,
                quick_match=True,
                rated=True,
                queue=queue_of(actor),
            )
            self._hosting.limits.add("storage", caller, STREAM_BYTES)
            live = await self._hosting.create(settings)
        return live
