"""The ladder depends only on which matches were played, and is hard to climb with an accomplice."""

import asyncio
from random import Random

import pytest

from tests.domain.playing import START, Sitting
from tests.services.cores import GAME, new_store, running
from threerows_domain.table.commands import Actor, Join, Resign, Skill
from threerows_services.clock import now
from threerows_services.players import ladder_store, older_ratings
from threerows_services.players.ladder import Ladder
from threerows_services.players.ratings import NEWCOMER, Finish, RatedMatch, Standing, rate, rated_match
from threerows_services.redis.keys import partition_of

HOUR = 3_600_000


def match(number, *players, game=GAME, at=None, skill=NEWCOMER, rated=True):
    """A table that all but the first player resign, each having sat down with `skill`."""
    sitting = Sitting(game, seats=len(players), seed=number, quick_match=True, rated=rated, turn_seconds=60)
    for player in players:
        sitting.send(Actor(player, player, skill), Join())
    sitting.now = at or START + number
    for seat in range(1, len(players)):
        sitting.send(seat, Resign())
    return sitting.table


def in_turn(tables):
    standings = {}
    for result in map(rated_match, tables):
        after = rate(result, [standings.get(player, Standing()) for player in result.players])
        standings.update(zip(result.players, after, strict=True))
    return standings


def season(count, step=1):
    random = Random(count)
    return [match(n, *random.sample("abcdefgh", 2), at=START + n * step) for n in range(count)]


@pytest.fixture
async def core(redis_url):
    async with running(new_store(redis_url)) as core:
        yield core


async def standings(ladder, players="abcdefgh"):
    return {player: found for player in players if (found := await ladder.standing(player, GAME)).matches}


async def flag(core, player, field):
    await core.redis.write(partition_of(player), ("HSET", core.store.keys.of("player", player), field, "1"))


async def board(core, name="people"):
    return [(rung.place, rung.player) for rung in (await core.ladder.page(GAME, name, None, 100))[0]]


def test_a_win_between_newcomers_is_worth_what_it_always_was():
    found = in_turn([match(0, "a", "b")])
    assert (found["a"].skill, found["b"].skill) == (Skill(1611, 339), Skill(1389, 339))


def test_a_draw_is_worth_what_it_always_was():
    """openskill 6.1.3 gives +9 and +170, so a rebuild with it would change everyone's rating."""
    finishes = tuple(Finish(player, "drawn", 0, False) for player in "ab")
    drawn = RatedMatch(START, "table", finishes, (Skill(1700, 100), Skill(1500, 350)))
    assert [standing.gained for standing in rate(drawn, [Standing(), Standing()])] == [-3, 31]


def test_no_single_opponent_takes_a_newcomer_past_1900_or_out_of_provisional():
    found = in_turn([match(n, "a", "b") for n in range(100)])
    assert (found["a"].skill.rating, found["b"].skill.rating, found["a"].provisional) == (1900, 1100, True)


def test_meeting_many_others_does_not_free_an_accomplice_to_give_again():
    farmed = [match(n, "a", "b") for n in range(20)] + [match(20 + n, "a", f"x{n}") for n in range(40)]
    before, after = in_turn(farmed)["a"], in_turn([*farmed, match(99, "a", "b")])["a"]
    assert (after.gained, len(after.gained_from), after.provisional) == (before.gained, 16, False)


def test_a_seat_that_resigned_never_gains_even_beside_a_stronger_one_that_did_too():
    result = rated_match(match(0, "a", "b", "c", "d", game="chinese-poker"))
    weak, strong = Standing(gained=-900), Standing(gained=900)
    assert rate(result, [strong, weak, strong, strong])[1].gained <= weak.gained


def test_tables_from_older_logs_keep_the_worth_that_they_had():
    assert in_turn([match(n, "a", "b", rated=False) for n in range(100)])["a"].skill.rating == 12_600


async def test_results_in_any_order_twice_and_from_two_nodes_give_the_standings_of_playing_in_turn(core):
    tables, random = season(60), Random(1)

    async def feed(ladder):
        shuffled = random.sample(tables, len(tables))
        for start in range(0, len(tables), 7):
            await ladder.record(shuffled[start : start + 7])

    await asyncio.gather(feed(core.ladder), feed(Ladder(core.store, core.redis)))
    assert await standings(core.ladder) == in_turn(tables)
    assert sorted(player for _, player in await board(core)) == list("abcdefgh")


async def test_old_results_are_dropped_and_still_count_once(core, monkeypatch):
    monkeypatch.setattr(ladder_store, "_KEPT_RESULTS", 5)
    tables = season(60, step=HOUR)
    await core.ladder.record(tables)
    await core.ladder.record(tables)
    assert await standings(core.ladder) == in_turn(tables)
    assert await core.store.call(partition_of(GAME), "ZCARD", core.store.keys.of("results", GAME)) == 25


async def test_equals_share_a_place_the_provisional_come_last_and_programs_and_the_banned_are_apart(core):
    await core.ladder.record([match(0, "a", "b"), match(1, "c", "d")])
    assert await board(core) == [(1, "c"), (1, "a"), (3, "d"), (3, "b")]
    await core.ladder.record([match(2 + n, "xyz"[n % 3], "b") for n in range(9)])
    assert (await board(core))[0] == (1, "b")
    await flag(core, "a", "program")
    await core.ladder.relist("a")
    await flag(core, "b", "banned")
    listed = await board(core)
    assert (listed[0][0], {player for _, player in listed}) == (1, set("cdxyz"))
    assert await board(core, "programs") == [(1, "a")]


async def test_a_rebuild_changes_nothing_until_it_ends_keeps_what_ended_meanwhile_and_leaves_out_the_void(core):
    tables, meanwhile = season(40), match(99, "a", "b", at=now())
    await core.ladder.record([*tables, match(77, "a", "c")])  # a failover has since lost the last
    live = await standings(core.ladder)
    await flag(core, "h", "voided")
    rebuild = core.ladder.rebuild()
    for table in reversed(tables):
        rebuild.add(table)
    assert await standings(core.ladder) == live
    await core.ladder.record([meanwhile, match(100, "h", "a", at=now())])
    await rebuild.finish()
    assert await standings(core.ladder) == in_turn([*(table for table in tables if "h" not in table.people), meanwhile])
    keys = [key async for found in core.store.scan(core.store.keys.pattern()) for key in found if GAME in key]
    assert [await core.store.call(partition_of(GAME), "TTL", key) for key in keys] == [-1] * 4


async def test_ratings_that_the_last_release_counted_are_adopted_once(core):
    tables = {table.id: table for table in (match(n, "a", "b", rated=False) for n in range(3))}
    await core.records.record_results(tables.values())

    async def read(ids):
        return [tables[id] for id in ids]

    for _ in range(2):
        leaders = core.store.keys.shared(partition_of("a"), "leaders")
        await core.redis.write(partition_of("a"), ("ZADD", leaders, 0, f"{GAME}|0001000000333|a"))
        await older_ratings.adopt(core.store, core.records, core.ladder, read)
        assert (await core.ladder.standing("a", GAME)).skill.rating == 1833
        assert await core.store.call(partition_of("a"), "EXISTS", leaders) == 0
