"""Once a node knows that Redis has gone back, no open table there takes a move until it has a new deck."""

import asyncio
from contextlib import contextmanager

import pytest
from redis import Redis

from tests.archive.stores import ANN, BOB, new_store, quiet, started, table
from tests.support.waiting import eventually
from threerows_domain.audit import audit
from threerows_domain.messages import SERVER
from threerows_domain.table.commands import Abandon, Join, Resign
from threerows_domain.table.events import DeckReplaced
from threerows_domain.table.view import view
from threerows_services.errors import Unavailable
from threerows_services.eventstore.errors import NoSuchStream
from threerows_services.eventstore.streams import perform
from threerows_services.ops.rebuild import rebuild
from threerows_services.ops.set_aside import set_aside
from threerows_services.redis.notifications import all_nodes_channel
from threerows_services.tables.new_decks import NewDecks, hold


@pytest.fixture
def store(redis_url):
    return new_store(redis_url)


@pytest.fixture
def redis(redis_url):
    with Redis.from_url(redis_url) as client:
        yield client


@contextmanager
def lost(redis, store):
    """Whatever the block stores is gone afterwards, and no node is told: a failover."""
    keys = f"{store.prefix}:*"
    before = {key: redis.dump(key) for key in redis.keys(keys)}
    yield
    with redis.pipeline() as together:
        together.delete(*redis.keys(keys))
        for key, dumped in before.items():
            together.restore(key, 0, dumped)
        together.execute()


async def playing(core, hands=1):
    return (await table(core, ANN, BOB, end="playing", hands=hands)).keys.id


async def move(core, id):
    live = await core.tables.open(id, fresh=False)
    seat = live.state.to_act[0]
    await perform(live, (ANN, BOB)[seat], view(live.state, seat).legal[0])


async def log_of(core, id):
    head = (await core.tables.open(id)).head
    return [event async for events, _ in core.tables.reader.events(head, 0, None, head.state.seq) for event in events]


async def new_decks(core, *ids):
    return [sum(isinstance(event, DeckReplaced) for event in await log_of(core, id)) for id in ids]


async def test_a_rewind_at_one_table_stops_every_open_one_even_if_the_node_that_noticed_dies(store, redis, monkeypatch):
    async with started(store) as first:
        async with started(store) as gone:
            uncached, waiting, ended = (
                await playing(gone),
                (await table(gone, ANN, end="waiting")).keys.id,
                await playing(gone),
            )
            await perform(await gone.tables.open(ended), ANN, Resign())
            cached = await playing(first)
            with lost(redis, store):
                await move(first, cached)
                await move(gone, uncached)
        with monkeypatch.context() as patch:
            patch.setattr(NewDecks, "replace_held", lambda self: asyncio.Event().wait())
            await first.tables.open(cached)

    async with started(store) as second, started(store) as third:
        for id, actor, command in (uncached, SERVER, Abandon()), (uncached, ANN, Resign()), (waiting, BOB, Join()):
            with pytest.raises(Unavailable):
                await perform(await second.tables.open(id), actor, command)
        with pytest.raises(Unavailable):
            await move(second, uncached)
        await move(second, await playing(second))  # a table made since has nothing to replace

        await asyncio.gather(second.new_decks.replace_held(), third.new_decks.replace_held())
        assert await new_decks(second, cached, uncached, waiting, ended) == [1, 1, 1, 0]
        await move(second, uncached)
    assert redis.keys(f"{store.prefix}:*:held") == []


async def test_one_loss_replaces_a_deck_once_however_many_nodes_notice_and_a_later_loss_again(store, redis):
    async def has(count):
        return await new_decks(first, *ids) == [count, count]

    async with started(store) as first, started(store) as second:
        ids = await playing(first), await playing(second)
        for count in (1, 2):
            with lost(redis, store):
                await move(first, ids[0])
                await move(second, ids[1])
            await first.tables.open(ids[0])
            await eventually(lambda count=count: has(count))
            await second.tables.open(ids[1])
            await second.new_decks.replace_held()
            assert await has(count)


async def test_two_nodes_that_have_both_claimed_a_table_replace_its_deck_once(store):
    async with started(store) as first, started(store) as second:
        id = await playing(first)
        await hold(first.store)
        await asyncio.gather(first.new_decks._replace(id), second.new_decks._replace(id))
        await second.new_decks._replace(id)
        assert await new_decks(first, id) == [1]


async def test_a_table_that_has_vanished_shows_a_rewind_too(store, redis):
    async with started(store) as core:
        older = await playing(core)
        with lost(redis, store):
            newer = await playing(core)
        with pytest.raises(NoSuchStream):
            await core.tables.open(newer)

        async def replaced():
            return await new_decks(core, older) == [1]

        await eventually(replaced)


async def test_a_lost_move_that_was_never_acknowledged_or_shown_changes_no_deck(store, redis, monkeypatch):
    async with started(store) as core:
        id, append = await playing(core), core.log.append
        with lost(redis, store), monkeypatch.context() as patch:
            live = await core.tables.open(id)
            patch.setattr(core.log, "append", lambda job, done: append(job, lambda _: done(Unavailable("no reply"))))
            patch.setattr(core.log, "stored", lambda *_: core.store.call(0, "NO-SUCH-COMMAND"))
            with pytest.raises(Unavailable):
                await move(core, id)
            assert redis.xlen(live.keys.stream) == 4, "the move was stored"
        await move(core, id)
        assert await new_decks(core, id) == [0]


async def test_setting_a_damaged_log_aside_is_no_rewind(store, redis):
    async with started(store) as node, started(store) as tool:
        damaged, sound = await playing(node), await playing(node)
        stream = node.tables.keys_of(damaged).stream
        redis.xdel(stream, redis.xrange(stream)[1][0])
        await set_aside(tool, damaged)
        assert await node.tables.find(damaged) is None
        await move(node, sound)
        assert await new_decks(node, sound) == [0]


@pytest.mark.parametrize("rebuilt", [False, True])
async def test_a_node_that_opens_a_long_table_later_deals_from_the_new_deck(store, redis, rebuilt):
    async with started(store) as core:
        id = await playing(core, hands=7)
        assert await core.new_decks.replace_all() == 1
        while (await core.tables.open(id, fresh=False)).state.seq < 300:
            await move(core, id)
        if rebuilt:
            redis.delete(core.tables.keys_of(id).checkpoints)
            await rebuild(core, quiet)
    async with started(store) as core:
        live = await core.tables.open(id)
        assert live.head.receipts.skipped // 256 == 1
        while live.state.status == "playing":
            await move(core, id)
        found = audit(await log_of(core, id))
        assert (found.fault, found.replaced_from, found.hands_proved) == (None, 2, 8)


async def test_other_nodes_are_told_of_a_new_deck_but_not_its_secret(store, redis):
    async with started(store) as core:
        live = await core.tables.open(await playing(core))
        with redis.pubsub() as listening:
            listening.ssubscribe(live.keys.channel, all_nodes_channel(core.store.keys))
            assert all(listening.get_message(timeout=30) for _ in range(2))
            await core.new_decks.replace_all()
            assert live.head.secret.encode() not in listening.get_message(timeout=30)["data"]
