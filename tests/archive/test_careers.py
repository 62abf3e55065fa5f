"""A player's sums over any span of time, against a plain count of the matches."""

from random import Random

from tests.archive.stores import new_store, people, record_all, started, table
from threerows_services.results import careers
from threerows_services.results.careers import Span
from threerows_services.results.standings import LATEST

GAME = "chinese-poker"
START = 1_700_000_000_000


async def test_any_span_is_exact_though_matches_reach_the_journal_out_of_order(redis_url, archive_url, monkeypatch):
    random, tables = Random(5), []
    async with started(new_store(redis_url, archive_url)) as core:
        ann, bob = await people(core, "Ann", "Bob")
        for number in range(30):
            time = START + 1000 * (number + random.choice([0, 0, -7]))
            monkeypatch.setattr("threerows_services.eventstore.handler.now", lambda time=time: time)
            monkeypatch.setattr("threerows_services.tables.tables.now", lambda time=time: time)
            tables.append((await table(core, ann, bob, game=GAME, end="play", private=number % 4 == 0)).state)
            await record_all(core)

        times = [0, LATEST, *(each.ended_at + step for each in tables for step in (0, 1))]
        for rebuilt in (False, True):
            for _ in range(40):
                span = Span(ann.id, GAME, *sorted(random.sample(times, 2)), own=random.random() < 0.5)
                within = (each for each in tables if span.since <= each.ended_at < span.until)
                points = [each.scores[0] for each in within if span.own or not each.settings.private]
                sums, _ = await core.results.career(span)
                assert (sums or (0, 0, 0))[:3] == (len(points), sum(points), sum(p * p for p in points)), (
                    span,
                    rebuilt,
                )
            await core.results.recorder.rebuild()


async def test_ratings_are_evenly_spaced_among_the_matches_that_may_be_shown(redis_url, archive_url, monkeypatch):
    monkeypatch.setattr(careers, "MOST_RATINGS", 4)
    async with started(new_store(redis_url, archive_url)) as core:
        players, ratings = await people(core, "Ann", "Bob"), []
        for number in range(10):
            await table(core, *players[:: 1 if number % 3 else -1], quick_match=True)
            await record_all(core)
            ratings.append((await core.results.records.of(players[0].id))["east-west"].rating.skill.rating)
            await table(core, *players)
            await table(core, *players, quick_match=True, private=True)
            await record_all(core)
        _, rows = await core.results.career(Span(players[0].id, "east-west", 0, LATEST, False))
        assert [rating for _, rating in rows] == ratings[::3]
