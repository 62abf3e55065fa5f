"""A store and its archive with no server around them, so that a test decides what moves and when."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec.structs import replace
from redis import Redis

from threerows_domain.games import GAMES, read_options
from threerows_domain.messages import SERVER, Actor
from threerows_domain.table.commands import Abandon, AddBot, Join, Resign
from threerows_domain.table.events import TableCreated
from threerows_services.archive.database import Database, put
from threerows_services.archive.schema import metadata
from threerows_services.eventstore.replay import stored_pages
from threerows_services.eventstore.streams import perform
from threerows_services.ids import new_id
from threerows_services.journal.release import release_due
from threerows_services.node import Core
from threerows_services.ops.opening import open_core, prepare_store
from threerows_services.results.lists import Filter
from threerows_services.results.totals import Record
from threerows_services.settings import Settings

TABLES = metadata.sorted_tables
ANN, BOB, CHO = (Actor(name.lower() * 4, name) for name in ("Ann", "Bob", "Cho"))


def quiet(*_):
    """In place of a progress bar."""


def new_store(redis_url: str, archive_url: str = "") -> Settings:
    prefix = f"test{secrets.token_hex(4)}"
    return Settings(redis_url=redis_url, prefix=prefix, archive_url=archive_url, archive_after_seconds=0)


@asynccontextmanager
async def started(settings: Settings) -> AsyncIterator[Core]:
    await prepare_store(settings)
    async with open_core(settings) as core:
        yield core


async def table(core, *players, game="east-west", host=None, end="resign", hands=1, id=None, **settings):
    """A table for two. A bot takes a free seat unless `end` is "undealt" or "waiting". With "play" it is played out."""
    options = read_options(GAMES[game], None)
    host = host or players[0]
    live = await core.tables.create(
        TableCreated(
            table=id or new_id(20),
            game=game,
            seats=2,
            hands=hands,
            options=options,
            host=host.id,
            commitment="",
            **settings,
        )
    )
    for player in players:
        await perform(live, player, Join(id="join"))
    if len(players) == 1 and end not in ("undealt", "waiting"):
        await perform(live, host, AddBot(level="easy"))
    if end == "resign":
        await perform(live, players[-1], Resign(id="resign"))
    elif end == "undealt":
        await perform(live, SERVER, Abandon())
    while end == "play" and live.state.status != "ended":
        await move(live, players)
    return live


async def move(live, players):
    state = live.state
    seat = state.to_act[0]
    legal = state.game.legal(state.settings.options, state.play, seat, state.hand)
    await perform(live, players[seat], replace(legal[0], id=f"move{state.seq}"))


async def record_all(core):
    """Write every ended stream to the journal."""
    await core.results.journal.reconcile()
    while await core.results.journal.writer.write_due():
        pass


async def move_all(core):
    """And let Redis go of it."""
    await record_all(core)
    while await release_due(core.store, core.archive, -1):
        await record_all(core)


async def record(core, player, game="east-west"):
    return (await core.results.records.of(player.id)).get(game, Record())


async def feed(core, after=None, **wanted):
    """The ids of all that follows a cursor, the last cursor, and whether the journal had gone back past the first."""
    ids, resync = [], False
    while True:
        items, page = await core.results.feed(Filter(**{"games": tuple(GAMES)} | wanted), after, 7)
        ids, resync = ids + [state.id for state, _ in items], resync or page.resync
        if after == (after := page.cursor):
            return ids, after, resync


async def people(core, *names):
    return [(await core.players.register(name))[0].actor for name in names]


async def whole_log(core, id):
    return [tuple(stored) async for page in stored_pages(core.log, core.tables.keys_of(id)) for stored in page]


def redis_of(settings: Settings) -> Redis:
    return Redis.from_url(settings.redis_url, protocol=2, socket_timeout=30)


def copy_of_redis(settings: Settings):
    """Returns a function that puts the store's keys back as they are now."""
    with redis_of(settings) as redis:
        kept = {key: redis.dump(key) for key in redis.scan_iter(f"{settings.prefix}:*", 10_000)}

    def put_back():
        with redis_of(settings) as redis, redis.pipeline() as atomic:
            atomic.delete(*redis.scan_iter(f"{settings.prefix}:*", 10_000))
            for key, value in kept.items():
                atomic.restore(key, 0, value) if value else None
            atomic.execute()

    return put_back


def copy_of_sql(settings: Settings):
    """The same for the archive's rows."""
    database = Database(settings.archive_url)
    kept = database.read(lambda sql: {table: sql.execute(table.select()).mappings().all() for table in TABLES})
    database.close()

    def put_back():
        with database.transaction() as sql:
            for table, rows in kept.items():
                sql.execute(table.delete())
                put(sql, table, [dict(row) for row in rows])
        database.close()

    return put_back


def kinds_of_key(settings: Settings) -> set[str]:
    with redis_of(settings) as redis:
        return {key.decode().split(":")[2] for key in redis.scan_iter(f"{settings.prefix}:*", 10_000)}


def rewrite(redis: Redis, stream: str, old: bytes, new: bytes) -> None:
    """Change the first entry that holds `old`, as a bad disk or a careless hand would."""
    entries, changed = redis.xrange(stream), False
    redis.delete(stream)
    for id, fields in entries:
        if not changed and old in fields[b"events"]:
            fields[b"events"], changed = fields[b"events"].replace(old, new, 1), True
        redis.xadd(stream, fields, id)
    assert changed
