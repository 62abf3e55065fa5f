"""The one place where the services are wired together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from msgspec.structs import replace

from threerows_services.archive.archive import Archive, open_archive
from threerows_services.archive.attaching import forget_archive, require_archive
from threerows_services.archive.listings import Listings
from threerows_services.archive.logs import ArchivedLogs
from threerows_services.background import Background
from threerows_services.bots import turns as bots
from threerows_services.bots.analyses import Analyses
from threerows_services.chat.lines import EXPIRY_POLL_SECONDS, Chat
from threerows_services.clock import now
from threerows_services.errors import SetupError, Unavailable
from threerows_services.eventstore.log import Log
from threerows_services.eventstore.schedule import Schedule
from threerows_services.eventstore.streams import Streams
from threerows_services.eventstore.watching import Watching
from threerows_services.limits.quotas import OpenSockets, OpenTables
from threerows_services.limits.rates import Limits
from threerows_services.matchmaking.hosting import Hosting
from threerows_services.matchmaking.invitations import Invitations
from threerows_services.matchmaking.quick_match import SWEEP_SECONDS, QuickMatcher
from threerows_services.matchmaking.seekers import Seekers
from threerows_services.metrics import Metrics
from threerows_services.players import older_ratings, withdrawn
from threerows_services.players.accounts import Accounts
from threerows_services.players.ladder import Ladder
from threerows_services.players.players import Players
from threerows_services.players.records import Records
from threerows_services.presence import heartbeat
from threerows_services.presence.node_counts import NodeCounts
from threerows_services.presence.online import Online
from threerows_services.presence.presence import Presence
from threerows_services.process_pool import ProcessPool
from threerows_services.redis.batched import BatchedCalls
from threerows_services.redis.keys import HOME
from threerows_services.redis.notifications import Notifications
from threerows_services.redis.opening import open_store, require_format
from threerows_services.redis.store import Store
from threerows_services.redis.watchdog import Watchdog
from threerows_services.settings import Settings
from threerows_services.tables import clocks, new_decks
from threerows_services.tables.decider import TableDecider
from threerows_services.tables.finder import Finder
from threerows_services.tables.indexes import TableIndexes
from threerows_services.tables.lobby import Lobby
from threerows_services.tables.tables import Tables
from threerows_services.tournaments import director
from threerows_services.tournaments.decider import TournamentDecider
from threerows_services.tournaments.indexes import CHECK_MS, SCHEDULE, TournamentIndexes
from threerows_services.tournaments.rounds import Rounds
from threerows_services.tournaments.tournaments import TournamentLists, Tournaments
from threerows_services.workers import gauges, housekeeping
from threerows_services.workers.projector import Projector

_TOOL_PATIENCE_SECONDS = 30


class Core:
    """Tables, players and their projections, with nothing running by itself: all that an operator's tool needs."""

    def __init__(
        self, settings: Settings, store: Store, metrics: Metrics | None = None, archive: Archive | None = None
    ) -> None:
        self.id = housekeeping.new_node_id(settings)
        self.archive = archive
        self.settings = settings
        self.store = store
        self.metrics = metrics
        self.background = Background()
        self.redis = BatchedCalls(store, self.background)
        self.log = Log(store, self.background, self.id, ArchivedLogs(archive, self.redis))
        self.table_indexes = TableIndexes(store.keys, settings)
        shared = (store.keys, self.log, self.redis, self.background, metrics, settings.cached_tables)
        self.tables = Tables(TableDecider(self.table_indexes), *shared)
        self.tournaments = Tournaments(TournamentDecider(TournamentIndexes(store.keys, settings)), *shared)
        self.streams: dict[str, Streams[Any]] = {"table": self.tables, "tournament": self.tournaments}
        """Every kind of stream, by its decider's `kind`."""
        self.new_decks = new_decks.NewDecks(store, self.tables, self.background)
        for streams in self.streams.values():
            streams.on_rewind.append(self.new_decks.on_rewind)
        self.withdrawn = withdrawn.WithdrawnNames(store, self.redis, self.background, self.streams.values())
        self.players = Players(store, self.redis, self.withdrawn)
        listings = Listings(store, archive)
        self.records = Records(store, self.redis, listings)
        self.ladder = Ladder(store, self.redis)
        self.lobby = Lobby(store, self.tables)
        self.finder = Finder(self.tables, self.lobby, listings)
        self.tournament_lists = TournamentLists(store, self.tournaments, listings)
        self.chat = Chat(store, self.redis, self.streams, self.players, self.withdrawn)
        removals = [self.ladder.relist, self.chat.remove_lines_of]
        self.accounts = Accounts(
            self.players, self.tables, self.lobby, self.tournaments, self.tournament_lists, removals
        )


class Node(Core):
    """A server process: the core, the card room, and its share of the follow-up work."""

    def __init__(self, settings: Settings, store: Store, metrics: Metrics | None, archive: Archive | None) -> None:
        super().__init__(settings, store, metrics, archive)
        keys, background, redis, tables = store.keys, self.background, self.redis, self.tables
        self.heartbeat = heartbeat.Heartbeat(store, self.id)
        self.housekeeping = housekeeping.Housekeeping(settings, store, self.heartbeat, background, metrics)
        self.notifications = Notifications(store, background)
        self.watching = Watching(self.notifications, background, self.id)
        node_counts = NodeCounts(store, background, self.heartbeat)
        self.presence = Presence(keys, redis, node_counts)
        self.limits = Limits(settings, store, background)
        self.open_tables = OpenTables(keys, redis, self.limits, tables)
        self.open_tournaments = OpenTables(keys, redis, self.limits, self.tournaments)
        self.open_sockets = OpenSockets(self.limits, node_counts, background)
        self.online = Online(store, redis, self.heartbeat, background)
        self.seekers = Seekers(settings, keys, redis, self.presence, self.online, background)
        self.invitations = Invitations(self.players, self.lobby, self.limits)
        self.hosting = Hosting(settings, tables, self.players, self.ladder, self.seekers, self.limits, self.open_tables)
        self.quick_match = QuickMatcher(keys, redis, tables, self.lobby, self.hosting, self.seekers)
        # Analyses take seconds, so they have a process of their own and never keep a bot waiting.
        self.bot_pool = ProcessPool(settings.bot_processes, most_waiting=100)
        self.analysis_pool = ProcessPool(1, most_waiting=10)
        self.pairing_pool = ProcessPool(1, most_waiting=100)
        self.analyses = Analyses(keys, tables, redis, background, self.analysis_pool, self.limits)

    def start_work(self) -> None:
        store, tables, background, every = self.store, self.tables, self.background, self.background.every
        every(heartbeat.BEAT_SECONDS, self.heartbeat.beat)
        store.follow(background)
        watchdog = Watchdog(store, background)
        self.notifications.subscribe(HOME, self.withdrawn.channel, self.withdrawn.on_message)
        every(withdrawn.POLL_SECONDS, self.withdrawn.catch_up)
        every(EXPIRY_POLL_SECONDS, self.chat.set_expiries)
        every(housekeeping.POLL_SECONDS, self.housekeeping.poll)
        every(new_decks.POLL_SECONDS, self.new_decks.replace_held)
        deadlines = Schedule("clocks", clocks.LEASE_MS, store, tables)
        every(
            clocks.POLL_SECONDS,
            clocks.Clocks(
                self.settings,
                deadlines,
                self.table_indexes,
                self.heartbeat,
                watchdog,
                self.presence,
                background,
                self.metrics,
            ).poll,
        )
        turns = Schedule("bots", bots.LEASE_MS, store, tables)
        tables.after_append.append(bots.Bots(turns, self.bot_pool, background).on_append)
        tables.after_append.append(
            Projector(store, tables, self.records, self.ladder, background, self.metrics).on_append
        )
        due = Schedule(SCHEDULE, CHECK_MS, store, self.tournaments)
        directing = director.Director(due, Rounds(tables), self.pairing_pool, background)
        every(director.POLL_SECONDS, directing.poll)
        tables.after_append.append(directing.on_table_append)
        self.tournaments.after_append.append(directing.on_tournament_append)
        every(SWEEP_SECONDS, self._sweep_seekers)
        every(older_ratings.POLL_SECONDS, self.adopt_older_ratings)
        if metrics := self.metrics:
            every(0.1, lambda: gauges.measure_loop(metrics))
            every(2, lambda: gauges.measure_store(metrics, store, tables, self.lobby))

    async def adopt_older_ratings(self) -> None:
        await older_ratings.adopt(self.store, self.records, self.ladder, self.tables.states)

    async def _sweep_seekers(self) -> None:
        resumed = self.heartbeat.resumed
        await self.quick_match.sweep(resumed if now() < resumed + 1000 * self.settings.grace_seconds else 0)


async def prepare_store(settings: Settings) -> None:
    """Once, before a server's workers start: create the store, give it its archive, and refuse any other."""
    async with open_store(settings) as store, open_archive(settings.archive_url) as archive:
        store.past_maxmemory = True  # an archive is what frees a full Redis
        await require_format(store, indexed=housekeeping.node_kind(settings))
        await require_archive(store, archive, attach=True, patient=True)


async def give_up_archive(settings: Settings) -> None:
    """For the one tool that runs without the store's archive, and so without a core."""
    async with open_store(settings) as store, open_archive(settings.archive_url) as archive:
        store.past_maxmemory = True
        await require_format(store, create=False)
        await forget_archive(store, archive)


@asynccontextmanager
async def open_core(settings: Settings, *, new: bool = False) -> AsyncIterator[Core]:
    """For a tool. Only a `new` store may not exist yet. A store that has no archive is not given one here."""
    async with open_store(settings) as store, open_archive(settings.archive_url) as archive:
        if not new:
            await require_format(store, create=False)
        if new or await require_archive(store, archive, attach=False, patient=True):
            core = Core(settings, store, archive=archive)
        else:
            core = Core(replace(settings, archive_url=""), store)
        store.patience = _TOOL_PATIENCE_SECONDS
        store.past_maxmemory = not new  # a tool must be able to free a full Redis, and a restore must not overfill one
        if archive:
            archive.patience = 2 * _TOOL_PATIENCE_SECONDS
        try:
            store.follow(core.background)
            await core.withdrawn.catch_up()
            yield core
        finally:
            await core.background.close()


@asynccontextmanager
async def open_node(settings: Settings) -> AsyncIterator[Node]:
    """After `prepare_store`."""
    async with open_store(settings) as store, open_archive(settings.archive_url) as archive:
        await require_format(store)
        node = Node(settings, store, Metrics() if settings.metrics_port else None, archive)
        try:
            await _first_beat(node)
            # So that no rating is missing at first. If this fails, the node serves all the same and tries again.
            await asyncio.wait([node.background.spawn(node.adopt_older_ratings())])
            node.start_work()
            yield node
        finally:
            await node.background.close()
            node.bot_pool.close()
            node.analysis_pool.close()
            node.pairing_pool.close()


async def _first_beat(node: Node) -> None:
    try:
        await node.housekeeping.look_back()
        await node.heartbeat.beat()
        await node.withdrawn.catch_up()
    except Unavailable as error:
        raise SetupError(f"Redis at {node.store.url} cannot be used: {error.cause}") from None
