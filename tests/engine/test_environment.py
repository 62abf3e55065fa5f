"""The PettingZoo environment, and the way from it to a real table."""

import re
import runpy
from pathlib import Path
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace
from pettingzoo.test import api_test, seed_test

from benchmarks.arena.rivals import at_random
from tests.engine.open_face_tables import in_fantasyland
from threerows_domain.cards import FULL_DECK
from threerows_domain.games import GAMES, REGISTRY
from threerows_domain.games.chinese_poker.model import Surrender
from threerows_domain.games.registry import Registration
from threerows_engine.duel import Hand
from threerows_engine.encoding import Draft, move_by
from threerows_engine.environment import env

PAGE = (Path(__file__).parents[2] / "docs/training.md").read_text("utf-8")

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")  # it has advice on every masked game
every_game = pytest.mark.parametrize("game", GAMES)


def masked(random):
    return lambda seen: random.choice(np.flatnonzero(seen["action_mask"]))


def episode(table, seed, policy):
    """Every observation made, and each agent's total reward."""
    table.reset(seed=seed)
    seen, totals = [], dict.fromkeys(table.agents, 0)
    for agent in table.agent_iter():
        observed, reward, over, _, _ = table.last()
        seen.append(observed["observation"].tobytes())
        totals[agent] += reward
        table.step(None if over else policy(observed))
    return seen, totals


@every_game
def test_pettingzoos_own_checks_pass(game):
    for seats in {min(GAMES[game].seats), max(GAMES[game].seats)}:
        api_test(env(game, seats=seats), num_cycles=50)
    api_test(env(game, hands=2, bots={0: "easy"}, render_mode="ansi"), num_cycles=50)
    seed_test(lambda: env(game), num_cycles=20)


def test_a_game_with_no_encoding_is_played_by_its_legal_moves(monkeypatch):
    monkeypatch.setitem(REGISTRY, "pineapple", Registration(GAMES["pineapple"]))
    table = env("pineapple")
    api_test(table, num_cycles=20)
    table.reset(seed=1)
    seen = table.last()[0]
    assert (seen["observation"].sum(), seen["action_mask"].sum()) == (5, 232)


@every_game
def test_the_seed_fixes_an_episode_and_the_rewards_are_the_scores(game):
    table = env(game, hands=2, bots={1: "medium"}, render_mode="ansi")
    first, other, again = (episode(table, seed, masked(Random(0))) for seed in (1, 2, 1))
    assert first == again
    assert first[0] != other[0]
    assert f'"scores":[{again[1]["seat_0"]},' in table.render()


@every_game
def test_the_page_gives_the_size_of_an_observation_at_every_table(game):
    sizes = {env(game, seats=seats).observation_space("seat_0")["observation"].shape[0] for seats in GAMES[game].seats}
    assert sizes == {int(re.search(rf"^\| `{game}` \|.* (\d+) \|$", PAGE, re.MULTILINE)[1])}


@pytest.mark.parametrize("game", ["east-west", "open-face", "pineapple"])
def test_the_masks_lead_to_every_legal_move_and_no_other(game):
    def moves(view, taken=()):
        draft = Draft(view)
        made = [draft.take(action) for action in taken]
        if made and made[-1]:
            return [made[-1]]
        return [
            move for action in np.flatnonzero(draft.observe()["action_mask"]) for move in moves(view, (*taken, action))
        ]

    def plain(move):
        return replace(
            move,
            **{row: tuple(sorted(getattr(move, row))) for row in ("front", "middle", "back") if hasattr(move, row)},
        )

    hand = Hand(game, 1)
    while hand.table.to_act:
        found = moves(hand.turn())
        assert len(found) == len(hand.turn().legal)
        assert set(map(plain, found)) == set(map(plain, hand.turn().legal))
        hand.step([at_random] * 2)


def test_chinese_poker_can_foul_only_where_the_table_takes_fouls():
    def statuses(**options):
        for deal in range(5):
            hand = Hand("chinese-poker", deal, **options)
            hand.play([lambda view, seed: move_by(masked(Random(seed)), view)] * 2)
            yield from (seat.status for seat in hand.table.result.seats)

    assert set(statuses()) == {"arranged"}
    assert "fouled" in statuses(fouls="penalize")
    assert move_by(lambda seen: 3, Hand("chinese-poker", 1, surrender=2).turn()) == Surrender(hand=1)


def test_a_policy_sets_thirteen_of_seventeen_cards_in_fantasyland():
    move = move_by(masked(Random(1)), in_fantasyland("pineapple", FULL_DECK[:17]))
    assert [len(move.front), len(move.middle), len(move.back)] == [3, 5, 5]


def test_a_forbidden_action_is_refused_and_changes_nothing():
    table = env("pineapple")
    table.reset(seed=1)
    before = table.last()[0]["observation"]
    for action in (3, -1, 99, None):
        with pytest.raises(ValueError, match="action"):
            table.step(action)
    assert (table.last()[0]["observation"] == before).all()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"game": "snap"}, "no game"),
        ({"seats": 4}, "seats|players"),
        ({"hands": 0}, "hands"),
        ({"options": {"fantasyland": "sometimes"}}, "Bad options"),
        ({"bots": {0: "easy", 1: "easy"}}, "leave one"),
        ({"bots": {2: "easy"}}, "from 0 to 1"),
        ({"bots": {1: "hard"}}, "level"),
        ({"render_mode": "human"}, "render mode"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(settings, cause):
    with pytest.raises(ValueError, match=cause):
        env(**{"game": "pineapple"} | settings)


def test_the_pages_policy_trains_and_then_plays_a_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mybot.py").write_text(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1])
    mybot = runpy.run_path("mybot.py")
    mybot["train"](5)
    assert np.load("weights.npy").any()
    hand = Hand("east-west", 1)
    hand.play([lambda view, seed: mybot["play"](view), at_random])
    assert hand.table.reason == "completed"
