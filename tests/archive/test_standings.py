"""Leaderboards and league tables, against a plain count of the matches."""

from collections import Counter, defaultdict
from random import Random

from sqlalchemy import select

from tests.archive.stores import new_store, people, record_all, started, table
from threerows_domain.ratings import outcome
from threerows_services.archive.schema import months
from threerows_services.players.player import Ban
from threerows_services.results.standings import LATEST, League
from threerows_services.results.totals import month_of

GAME = "east-west"
DAY = 24 * 3600 * 1000


def expected(tables, league, hidden):
    sums = defaultdict(Counter)
    for each in tables:
        counts = not (each.settings.private or each.has_bots) and each.reason != "abandoned" and each.hand
        if counts and league.since <= each.ended_at < league.until and league.rated in (None, each.rated):
            for seat, occupant in enumerate(each.seats):
                sums[occupant.player].update({outcome(each, seat): 1, "score": each.scores[seat]})
    merit = {id: (2 * line["won"] + line["drawn"], line["score"]) for id, line in sums.items() if id not in hidden}
    return [
        (
            id,
            *(sums[id][name] for name in ("won", "drawn", "lost", "score")),
            1 + sum(other > merit[id] for other in merit.values()),
        )
        for id in sorted(merit, key=lambda id: (-merit[id][0], -merit[id][1], id))
    ]


async def test_a_league_table_counts_exactly_the_matches_of_any_span(redis_url, archive_url, monkeypatch):
    random, tables = Random(3), []
    async with started(new_store(redis_url, archive_url)) as core:
        players = await people(core, *"ABCDEF")
        start = month_of(1_700_000_000_000)
        for _ in range(60):
            time = random.choice([start + random.randrange(130 * DAY), month_of(start + random.randrange(130 * DAY))])
            monkeypatch.setattr("threerows_services.eventstore.handler.now", lambda time=time: time)
            monkeypatch.setattr("threerows_services.tables.tables.now", lambda time=time: time)
            kind = random.choice([{}, {}, {"quick_match": True}, {"private": True}, {"end": "play"}])
            seated = random.sample(players, 1 if not kind and random.random() < 0.3 else 2)
            tables.append((await table(core, *seated, **kind)).state)
        await record_all(core)
        await core.accounts.ban(players[0].id, Ban())
        assert len(set(await core.archive.read(lambda sql: sql.scalars(select(months.c.month)).all()))) == 5

        times = [0, LATEST, *(each.ended_at + step for each in tables for step in (0, 1))]
        for _ in range(60):
            league = League(GAME, "people", random.choice([None, None, True, False]), *sorted(random.sample(times, 2)))
            pages = [await core.results.standings(league, skip, 3) for skip in (0, 3)]
            assert [tuple(row) for page in pages for row in page] == expected(tables, league, {players[0].id}), league
        assert await core.results.standings(League(GAME, "people", None, LATEST, 0), 0, 10) == []


async def test_equals_share_a_place_the_provisional_come_last_and_programs_and_the_banned_are_apart(
    redis_url, archive_url
):
    async def board(name="people"):
        await record_all(core)
        found, cursor = [], None
        while cursor or not found:
            page, cursor = await core.results.records.leaders(GAME, name, cursor, 3)
            found += [(each.place, names[each.player]) for each in page]
        return found

    async with started(new_store(redis_url, archive_url)) as core:
        a, b, c, d, *others = players = await people(core, *"abcdxyz")
        names = {player.id: player.name for player in players}
        for pair in (a, b), (c, d):
            await table(core, *pair, quick_match=True)
        assert sorted(await board()) == [(1, "a"), (1, "c"), (3, "b"), (3, "d")]
        for number in range(9):
            await table(core, others[number % 3], b, quick_match=True)
        assert (await board())[0] == (1, "b")
        await core.players.update(a.id, None, True, None)
        await core.accounts.finish(a.id)
        await core.accounts.ban(b.id, Ban())
        listed = await board()
        assert (listed[0][0], {name for _, name in listed}) == (1, set("cdxyz"))
        assert await board("programs") == [(1, "a")]
