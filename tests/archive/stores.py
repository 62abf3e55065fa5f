"""A store and its archive with no server around them, so that a test decides what moves and when."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec.structs import replace
from redis import Redis

from threerows_domain.games import GAMES, read_options
from threerows_domain.table.commands import SERVER, Abandon, Actor, AddBot, Join, Resign
from threerows_domain.table.events import TableCreated
from threerows_services.archive.mover import Mover
from threerows_services.eventstore.replay import stored_pages
from threerows_services.eventstore.streams import perform
from threerows_services.ids import new_id
from threerows_services.node import Core, open_core, prepare_store
from threerows_services.settings import Settings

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


async def table(core, *players, game="east-west", host=None, end="resign", hands=1, **settings):
    """A table for two. A bot takes a free seat unless `end` is "undealt" or "waiting". With "play" it is played out."""
    options = read_options(GAMES[game], None)
    host = host or players[0]
    live = await core.tables.create(
        TableCreated(
            table=new_id(20), game=game, seats=2, hands=hands, options=options, host=host.id, commitment="", **settings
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


async def move_all(core):
    while await Mover(core, core.archive).move_due():
        pass


async def whole_log(core, id):
    return [tuple(stored) async for page in stored_pages(core.log, core.tables.keys_of(id)) for stored in page]


def redis_of(settings: Settings) -> Redis:
    return Redis.from_url(settings.redis_url, protocol=2, socket_timeout=30)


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
