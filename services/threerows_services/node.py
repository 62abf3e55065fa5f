"""The one place where the services are wired together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from threerows_services.archive.archive import Archive
from threerows_services.bots import turns as bots
from threerows_services.chat.lines import EXPIRY_POLL_SECONDS, Chat
from threerows_services.errors import SetupError, Unavailable
from threerows_services.eventstore.aggregate import Aggregate
from threerows_services.eventstore.archived import ArchivedLogs
from threerows_services.eventstore.log import Log
from threerows_services.eventstore.streams import Streams
from threerows_services.eventstore.watching import Watching
from threerows_services.gauges import start_gauges
from threerows_services.ids import new_id
from threerows_services.journal.attaching import archive_url
from threerows_services.limits.hosts import Hosts
from threerows_services.limits.quotas import OpenSockets, OpenStreams
from threerows_services.limits.rates import Limits
from threerows_services.matchmaking.hosting import Hosting
from threerows_services.matchmaking.invitations import Invitations
from threerows_services.matchmaking.quick_match import QuickMatcher
from threerows_services.matchmaking.seekers import Seekers
from threerows_services.metrics import Metrics
from threerows_services.moderation.disqualifying import disqualify
from threerows_services.moderation.moderation import Moderation
from threerows_services.players import accounts
from threerows_services.players.accounts import Accounts
from threerows_services.players.blocks import Blocks
from threerows_services.players.identities import Identities
from threerows_services.players.players import Players
from threerows_services.players.tokens import Tokens
from threerows_services.players.withdrawn import WithdrawnNames
from threerows_services.presence import heartbeat
from threerows_services.presence.node_counts import NodeCounts
from threerows_services.presence.online import Online
from threerows_services.presence.presence import Presence
from threerows_services.process_pool import ProcessPool
from threerows_services.push.pushes import Pushes
from threerows_services.push.subscriptions import Subscriptions
from threerows_services.redis.keys import Keys
from threerows_services.redis.notifications import Notifications
from threerows_services.redis.opening import open_store, read_meta
from threerows_services.redis.store import Store
from threerows_services.redis.watchdog import Watchdog
from threerows_services.results.finder import Finder
from threerows_services.results.results import Results
from threerows_services.settings import Settings
from threerows_services.study.analyses import Analyses
from threerows_services.study.positions import Positions
from threerows_services.tables import new_decks
from threerows_services.tables.aggregate import table_aggregate
from threerows_services.tables.clocks import Clocks
from threerows_services.tables.tables import Tables
from threerows_services.tournaments.aggregate import tournament_aggregate
from threerows_services.tournaments.director import Director
from threerows_services.tournaments.tournaments import Tournaments

if TYPE_CHECKING:
    from threerows_services.players.sso import SingleSignOn

C = TypeVar("C", bound="Core")


def aggregates_for(keys: Keys, settings: Settings) -> dict[str, Aggregate[Any]]:
    return {"table": table_aggregate(keys, settings), "tournament": tournament_aggregate(keys)}


class Core:
    """Tables, players and their projections, with nothing running by itself: all that an operator's tool needs."""

    def __init__(self, settings: Settings, store: Store, archive: Archive, metrics: Metrics | None = None) -> None:
        self.id = new_id(8)
        self.archive = archive
        self.has_archive = True
        """False for a tool that is not on the machine of the store's own SQLite file."""
        self.settings = settings
        self.store = store
        self.background = store.background
        self.metrics = metrics
        self.log = Log(store, self.id, ArchivedLogs(archive, store))
        shared = (store, self.log, metrics, settings.cached_tables)
        aggregates = aggregates_for(store.keys, settings)
        self.tables = tables = Tables(aggregates["table"], *shared)
        self.tournaments = Tournaments(aggregates["tournament"], *shared)
        self.streams: dict[str, Streams[Any]] = {"table": tables, "tournament": self.tournaments}
        """Every kind of stream, by its aggregate's `kind`."""
        self.new_decks = new_decks.NewDecks(store, tables)
        for streams in self.streams.values():
            streams.on_rewind.append(self.new_decks.on_rewind)
        self.withdrawn = WithdrawnNames(store, self.streams.values())
        self.players = Players(store, self.withdrawn)
        self.finder = Finder(store, archive, tables, self.tournaments)
        self.results = Results(store, archive, self.streams, self.players, self.new_decks.replace_all, metrics)
        self.chat = Chat(store, self.streams, self.players, self.withdrawn)
        recorder = self.results.recorder
        follow_ups = partial(disqualify, self.finder), self.chat.remove_lines_of, recorder.relist, recorder.recount
        self.accounts = Accounts(store, self.players, self.withdrawn, tables, self.tournaments, *follow_ups)
        self.tokens = Tokens(store, self.players)
        self.identities = Identities(store, self.players)
        self.accounts.on_deleted.append(self.identities.unlink)
        self.blocks = Blocks(self.players)
        self.moderation = Moderation(self.accounts, self.tokens, self.chat, self.streams)

    def require_archive(self) -> None:
        if not self.has_archive:
            raise SetupError("This needs the store's archive. Run it on the server's machine, once that has started.")


class Node(Core):
    """A server process: the core, the card room, and its share of the follow-up work."""

    def __init__(self, settings: Settings, store: Store, archive: Archive) -> None:
        super().__init__(settings, store, archive, Metrics() if settings.metrics_port else None)
        background, tables = store.background, self.tables
        self.heartbeat = heartbeat.Heartbeat(store, self.id)
        self.notifications = Notifications(store)
        self.watching = Watching(self.notifications, background, self.id)
        node_counts = NodeCounts(store, self.heartbeat)
        self.presence = Presence(store, node_counts)
        self.limits = Limits(settings, store)
        self.hosts = Hosts(store, self.limits)
        self.open_tables = OpenStreams(store, self.limits, self.hosts, tables)
        self.open_tournaments = OpenStreams(store, self.limits, self.hosts, self.tournaments)
        self.open_sockets = OpenSockets(self.limits, node_counts, background)
        self.online = Online(store, self.heartbeat)
        self.seekers = Seekers(settings, store, self.presence, self.online)
        self.invitations = Invitations(store, tables, self.players, self.blocks, self.limits)
        self.hosting = Hosting(
            settings,
            tables,
            self.players,
            self.blocks,
            self.results.records,
            self.seekers,
            self.limits,
            self.open_tables,
        )
        self.quick_match = QuickMatcher(store, self.hosting, self.heartbeat)
        self.pushes = Pushes(
            store, tables, Subscriptions(self.players, settings.push_service), self.online, self.presence
        )
        # Analyses take seconds, so they never share a process with bots, and one address gets only one of their two.
        self.bot_pool = ProcessPool(settings.bot_processes, bots.MOST_WAITING // 2)
        self.analysis_pool = ProcessPool(2, most_waiting=120, each=1, niceness=5)  # ahead of the bots
        self.pairing_pool = ProcessPool(1)
        self.analyses = Analyses(store, tables, self.analysis_pool, self.limits)
        self.positions = Positions(store, tables, self.analysis_pool)
        self.sso: SingleSignOn | None = None
        if settings.oidc_issuer:
            from threerows_services.players import sso  # only now, since Authlib is slow to load

            self.sso = sso.SingleSignOn(settings, self.tokens, self.identities)

    def start_work(self) -> None:
        store, tables, every = self.store, self.tables, self.store.background.every
        every(heartbeat.BEAT_SECONDS, self.heartbeat.beat)
        every(EXPIRY_POLL_SECONDS, self.chat.set_expiries)
        every(accounts.POLL_SECONDS, self.accounts.poll)
        every(new_decks.POLL_SECONDS, self.new_decks.replace_held)
        self.withdrawn.follow(self.notifications)
        self.results.start(self.settings)
        watchdog = Watchdog(store, self.new_decks.on_loss)
        Clocks(self.settings, store, tables, self.heartbeat, watchdog, self.presence, self.metrics)
        bots.Bots(store, tables, self.bot_pool, self.limits, self.hosts, self.presence)
        Director(store, self.tournaments, tables, self.open_tables, self.pairing_pool)
        if self.metrics:
            start_gauges(self.metrics, store, tables)


@asynccontextmanager
async def connect(
    kind: type[C], settings: Settings, *, create: bool = False, restoring: bool = False
) -> AsyncIterator[C]:
    """A `Core` or a `Node` on both its stores. `ops/opening.py` makes them fit for use."""
    async with open_store(settings) as store:
        archive = Archive(archive_url(settings, await read_meta(store, create=create, restoring=restoring)))
        core = kind(settings, store, archive)
        try:
            store.follow()
            yield core
        finally:
            await store.background.close()
            await archive.close()


@asynccontextmanager
async def open_node(settings: Settings) -> AsyncIterator[Node]:
    """After `prepare_store`."""
    async with connect(Node, settings) as node:
        try:
            await node.heartbeat.beat()
            await node.withdrawn.catch_up()
        except Unavailable as error:
            raise SetupError(f"Redis at {node.store.url} cannot be used: {error.cause}") from None
        node.start_work()
        try:
            yield node
        finally:
            await node.results.stop()
            await node.background.close()
            for pool in (node.bot_pool, node.analysis_pool, node.pairing_pool):
                pool.close()
