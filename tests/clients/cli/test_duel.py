"""`threerows duel`."""

import json
from statistics import fmean, stdev

import pytest

from benchmarks.arena.rivals import at_random, stand_in
from tests.clients.cli.terminals import invoke
from threerows_cli.duel.command import verdict
from threerows_engine.duel import Duel, Mean

BOTS = """
import os, random, time
print("loading")

def dice(view):
    print("thinking")
    return random.choice(view.legal)

async def plain(view):
    from msgspec import to_builtins
    return to_builtins(view.legal[0])

def cheat(view):
    return {"type": "place", "card": "2c", "row": 0}

def broken(view):
    return 1 / 0

def nothing(view):
    pass

def stuck(view):
    time.sleep(60)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, config_dir):
    (tmp_path / "bots.py").write_text(BOTS)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def duel(*arguments, game="east-west"):
    return json.loads(invoke("duel", *arguments, "--game", game, "--json").stdout)


@pytest.mark.parametrize(("player", "game"), [("bots:dice", "pineapple"), ("medium", "east-west")])
def test_a_program_draws_with_itself_exactly_even_if_it_rolls_dice(player, game):
    result = duel(player, player, "--hands", 10, "--jobs", 1, game=game)
    assert (result["hands"], result["mean"], result["margin"]) == (10, 0, 0)


def test_the_result_follows_from_the_seed_alone_and_the_logs_verify(folder):
    first = duel("easy", "bots:plain", "--hands", 11, "--rule", "ace_low_straight", "--logs", "kept")
    assert first == duel("easy", "bots.py:plain", "--hands", 12, "--rule", "ace_low_straight", "--jobs", 1)
    logs = sorted((folder / "kept").iterdir())
    assert invoke("verify", *logs).output.startswith("OK: 12 logs verified")
    scores = [json.loads(log.read_text().splitlines()[-1])["scores"][log.stem.endswith("ba")] for log in logs]
    assert first["scored"] == pytest.approx(fmean(scores))
    assert "already holds logs" in invoke("duel", "easy", "easy", "--game", "east-west", "--logs", "kept").stderr


def test_two_versions_of_one_file_are_two_programs(folder):
    for version, choice in ("old", 0), ("new", -1):
        (folder / version).mkdir()
        (folder / version / "taste.py").write_text(f"CHOICE = {choice}")
        (folder / version / "bot.py").write_text(
            "def play(view):\n    import taste\n    return view.legal[taste.CHOICE]"
        )
    (folder / "both-ways.py").write_text("old = lambda view: view.legal[0]\nnew = lambda view: view.legal[-1]")
    apart = duel("old/bot.py:play", "new/bot.py:play", "--hands", 6, "--jobs", 1)
    assert apart["margin"] > 0
    assert apart == duel("both-ways.py:old", "both-ways.py:new", "--hands", 6, "--jobs", 1)


def test_each_hand_is_at_a_table_of_its_own():
    deals = [Duel("chinese-poker", {}, stand_in, stand_in).play(deal) for deal in range(2)]
    assert len({log[0].table for deal in deals for log in deal.logs}) == 4


@pytest.mark.parametrize(
    ("player", "cause"),
    [
        ("bots:cheat", 'A: bots:cheat played {"type":"place","card":"2c","row":0}, which is refused'),
        ("bots:broken", "bots:broken failed"),
        ("bots:nothing", "returned 'None', which is no move"),
        ("bots:stuck", "took too long"),
        ("hard", "'hard' is no level"),
    ],
)
def test_a_program_that_goes_wrong_stops_the_duel_and_is_named(player, cause):
    result = invoke("duel", player, "easy", "--game", "east-west", "--think-seconds", 3, "--jobs", 1)
    assert (result.exit_code, cause in result.stderr) == (1, True), result.stderr


@pytest.mark.parametrize("game", ["east-west", "open-face"])
def test_taking_the_luck_out_keeps_the_mean_and_narrows_the_margin(game):
    deals = [Duel(game, {}, stand_in, at_random).play(deal) for deal in range(20)]
    luck = [deal.luck for deal in deals]
    assert 0 < abs(fmean(luck)) < 3 * stdev(luck) / len(luck) ** 0.5
    assert stdev(deal.scored - deal.luck for deal in deals) < stdev(deal.scored for deal in deals)


@pytest.mark.parametrize(
    ("samples", "words"),
    [
        ([1, 2] * 20, "A is better than B"),
        ([-1, -2] * 20, "A is worse than B"),
        ([1, 1], "at least 56 more hands"),
        ([0, 0] * 20, "A draw"),
        ([0, 0], "Too few hands"),
        ([1.1, -0.9] * 50, "about 600 more hands"),
        ([1, -1] * 50, "any gap is under 0.197"),
    ],
)
def test_the_verdict(samples, words):
    mean = Mean()
    for sample in samples:
        mean.add(sample)
    assert words in verdict(mean, "A", "B")
