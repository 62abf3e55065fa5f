"""The filters of `GET /v1/tables` and the feed against a plain reading of what they mean."""

import asyncio
from random import Random

import pytest
from msgspec.structs import asdict, replace

from tests.archive.stores import ANN, BOB, CHO, feed, move_all, new_store, record_all, started, table
from threerows_services.results import finder
from threerows_services.results.lists import Filter

GAMES = ("east-west", "chinese-poker")
PEOPLE = (ANN, BOB, CHO)


async def some_tables(core, random, count):
    def one():
        end = random.choice(["resign", "resign", "resign", "undealt", "waiting", "playing"])
        players = random.sample(PEOPLE, 1 if end in ("undealt", "waiting") else random.choice([1, 2, 2]))
        rated = len(players) == 2 and random.random() < 0.4
        settings = {"quick_match": True} if rated else {"private": random.random() < 0.3}
        return table(core, *players, game=random.choice(GAMES), host=random.choice(PEOPLE), end=end, **settings)

    return [live.state for _ in range(count // 4) for live in await asyncio.gather(*(one() for _ in range(4)))]


def expected(tables, wanted):
    def time(table):
        return table.settings.at if wanted.order == "created" else table.ended_at

    def passes(table):
        ended, own = table.status == "ended", wanted.viewer in table.members
        public = not table.settings.private and not (ended and not table.hand)
        return (
            (own if wanted.mine else public or wanted.everything or (own and table.settings.private))
            and time(table) is not None
            and (wanted.since or 0) <= time(table) < (wanted.until or 10**13)
            and table.settings.game in wanted.games
            and wanted.status in (None, table.status)
            and wanted.rated in (None, table.rated)
            and wanted.bots in (None, table.has_bots)
            and (wanted.player is None or wanted.player in table.people)
        )

    found = sorted(filter(passes, tables), key=lambda table: (time(table), table.id), reverse=not wanted.oldest_first)
    return [table.id for table in found]


def any_filter(random, tables):
    def maybe(*values):
        return random.choice(values) if random.random() < 0.3 else None

    ids, times = [person.id for person in PEOPLE], [table.at for table in tables]
    viewer, order = random.choice([None, *ids]), random.choice(["created", "ended"])
    return Filter(
        games=maybe(GAMES[:1], GAMES[1:]) or GAMES,
        viewer=viewer,
        everything=viewer is None and random.random() < 0.4,
        status=maybe("waiting", "playing", "ended"),
        mine=bool(viewer and maybe(True)),
        player=maybe(*ids),
        rated=maybe(True, False),
        bots=maybe(True, False),
        since=maybe(*times),
        until=maybe(*times),
        order=order,
        oldest_first=order == "ended" and random.random() < 0.5,
    )


async def listed(core, wanted, limit):
    ids, cursor = [], None
    while True:
        page, cursor = await core.finder.tables(wanted, cursor, limit)
        ids += [table.id for table in page]
        if cursor is None:
            return ids


async def agree(core, tables, random):
    await record_all(core)
    found = 0
    for _ in range(40):
        wanted = any_filter(random, tables)
        assert await listed(core, wanted, random.choice([3, 7, 100])) == expected(tables, wanted), wanted
        ended = replace(wanted, order="ended", status=None, since=None, until=None)
        assert sorted((await feed(core, **asdict(ended)))[0]) == sorted(expected(tables, ended)), wanted
        found += len(expected(tables, wanted))
    assert found > 60


async def test_every_filter_with_some_tables_archived(redis_url, archive_url):
    random = Random(2)
    async with started(new_store(redis_url, archive_url)) as core:
        tables = await some_tables(core, random, 32)
        await move_all(core)
        await agree(core, tables + await some_tables(core, random, 16), random)


@pytest.mark.parametrize("player", [None, ANN.id])
async def test_a_page_that_stops_early_goes_on_and_names_no_private_table(redis_url, monkeypatch, player):
    monkeypatch.setattr(finder, "_MOST_EXAMINED", 2)
    async with started(new_store(redis_url)) as core:
        wanted_table = await table(core, ANN, BOB, end="playing")
        hidden = [(await table(core, ANN, end="playing", private=bool(player))).keys.id for _ in range(3)]
        wanted = Filter(games=GAMES, bots=False, player=player)
        page, cursor = await core.finder.tables(wanted, None, 2)
        assert page == []
        assert not (player and any(id in (cursor or "") for id in hidden))
        assert await listed(core, wanted, 2) == [wanted_table.keys.id]
