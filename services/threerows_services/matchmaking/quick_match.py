"""Quick match. For each game and size, one pointer names the table that is filling; joining it is an ordinary race."""

import asyncio
from collections import defaultdict

from threerows_domain.game import Game
from threerows_domain.games import read_options
from threerows_domain.table.commands import Actor, Join
from threerows_domain.table.events import TableCreated
from threerows_domain.table.seating import has_left_too_often
from threerows_domain.table.state import Table
from threerows_services.errors import Unavailable
from threerows_services.eventstore.streams import attempt
from threerows_services.ids import new_id
from threerows_services.limits.rates import Caller
from threerows_services.matchmaking.hosting import Hosting, Seekers
from threerows_services.store.batched import BatchedCalls
from threerows_services.store.keys import HOME, Keys
from threerows_services.tables.lobby import Lobby
from threerows_services.tables.tables import LiveTable, Tables

TURN_SECONDS = 60
_MAX_TRIES = 50
_MAX_WAIT_SECONDS = 10


class QuickMatcher:
    """Seats each seeker at the table that is filling."""

    def __init__(
        self, keys: Keys, redis: BatchedCalls, tables: Tables, lobby: Lobby, hosting: Hosting, seekers: Seekers
    ) -> None:
        self._pointers = keys.shared(HOME, "quick")
        self._redis = redis
        self._tables = tables
        self._lobby = lobby
        self._hosting = hosting
        self._seekers = seekers
        # Only to keep a node's seekers from racing each other; it is the append that makes a seat safe.
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def seat(self, actor: Actor, caller: Caller, game: Game, seats: int, entropy: str | None) -> Table:
        await self._seekers.note(actor.id)
        queue = f"{game.id}|{seats}"
        try:
            async with asyncio.timeout(_MAX_WAIT_SECONDS), self._turns[queue]:
                for _ in range(_MAX_TRIES):
                    (pointer,) = await self._redis.read(HOME, ("HGET", self._pointers, queue))
                    # Looked for after the pointer is read: a seat taken through another node cannot slip between.
                    if table := await self._own_table(actor.id, game, seats):
                        return table
                    live = await self._filling(queue, (pointer or b"").decode(), actor, game, seats)
                    if live and live.state.seat_of(actor.id) is not None:
                        return live.state
                    join = Join(entropy=entropy)
                    if live and await attempt(live, await self._hosting.prepare(live, actor, join, caller), join):
                        return live.state
        except TimeoutError:
            pass
        raise Unavailable("too many seekers at once")

    async def _own_table(self, player: str, game: Game, seats: int) -> Table | None:
        for table in await self._lobby.open_tables(player, [game.id]):
            seat = table.seat_of(player)
            alike = table.settings.quick_match and len(table.seats) == seats
            if alike and seat is not None and not table.occupant(seat).resigned:
                return table
        return None

    async def _filling(self, queue: str, pointer: str, actor: Actor, game: Game, seats: int) -> LiveTable | None:
        """The table to join; or `None` once the pointer has been moved on, by this seeker or another."""
        live = await self._tables.find(pointer) if pointer else None
        if pointer and live is None:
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
            )
            live = await self._tables.create(settings)
        if live and live.state.status == "waiting" and not has_left_too_often(live.state, actor.id):
            return live
        await self._redis.swap(HOME, self._pointers, queue, pointer, {queue: new_id(20)})
        return None
