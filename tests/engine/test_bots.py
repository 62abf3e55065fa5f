"""What holds for every way of choosing a move."""

import subprocess
import sys
from itertools import product
from random import Random

import pytest
from msgspec.structs import replace

from benchmarks.arena.rivals import at_random, bot, stand_in
from threerows_domain.cards import FULL_DECK
from threerows_domain.games import GAMES, REGISTRY
from threerows_domain.games.registry import Registration
from threerows_domain.shuffle import SecretShoe
from threerows_domain.table.view import view
from threerows_engine.analysis import analyse
from threerows_engine.bots import choose
from threerows_engine.duel import Duel, Hand, Mean
from threerows_engine.quick import quick_move

PLAYERS = {"stand-in": stand_in, "easy": bot("easy"), "medium": bot("medium"), "strong": bot("strong")}
every_player = pytest.mark.parametrize("player", PLAYERS.values(), ids=PLAYERS)

CHINESE_RULES = {
    "scoring": ["per-row", "2-4", "1-6"],
    "fouls": ["reject", "penalize"],
    "equal_rows": [False, True],
    "wheel": ["lowest", "second"],
    "royalties": ["none", "casino"],
    "home_run": [False, True],
    "surrender": [0, 1, 2, 100],
    "naturals": ["none", "classic"],
}


@every_player
def test_east_west_is_played_legally_under_every_house_rule(player):
    for deal, (low, flush) in enumerate(product([False, True], repeat=2)):
        hand = Hand("east-west", deal, ace_low_straight=low, flush_beats_full_house=flush)
        hand.play([player, player])
        assert hand.table.reason == "completed"


def test_chinese_poker_is_played_legally_and_without_fouls_under_random_house_rules():
    random = Random(1)
    for deal in range(8):
        options = {name: random.choice(values) for name, values in CHINESE_RULES.items()}
        for seats in (2, 3, 4):
            hand = Hand("chinese-poker", 10 * deal + seats, seats, **options)
            hand.play(random.sample(list(PLAYERS.values()), seats))
            assert "fouled" not in [seat.status for seat in hand.table.result.seats], options


@every_player
def test_a_chinese_poker_move_does_not_depend_on_hidden_cards(player):
    for deal in range(5):
        hand = Hand("chinese-poker", deal, 4)
        table, ours = hand.table, hand.table.play.cards[0]
        rest = Random(deal).sample([card for card in FULL_DECK if card not in ours], 39)
        cards = (ours, *(tuple(rest[start : start + 13]) for start in (0, 13, 26)))
        assert cards != table.play.cards
        other = replace(table, play=replace(table.play, cards=cards))
        # Even a view that wrongly showed every card would change nothing.
        views = [view(each, 0, reveal=reveal) for each in (table, other) for reveal in (False, True)]
        assert len({player(each, 7) for each in views}) == 1


@every_player
def test_an_east_west_move_does_not_depend_on_the_pile(player, monkeypatch):
    def play(turns):
        hand = Hand("east-west", 3)
        for _ in range(turns):
            hand.step([at_random] * 2)
        move = player(hand.turn(), 7)
        hand.send(hand.table.to_act[0], move)
        return move, hand.table.play.drawn

    honest = SecretShoe.deck
    for turns in (0, 9, 18):
        move, following = play(turns)
        with monkeypatch.context() as patch:
            seen = 4 + turns
            patch.setattr(SecretShoe, "deck", lambda *asked, seen=seen: _upturned(honest(*asked), seen, asked[-1]))
            other_move, other_following = play(turns)
        assert other_following != following
        assert other_move == move


def _upturned(deck, seen, purpose):
    return deck[:seen] + deck[seen:][::-1] if purpose == "deal" else deck


@pytest.mark.parametrize("game", ["east-west", "chinese-poker"])
def test_the_seed_alone_decides_a_medium_bots_whims(game):
    views = [Hand(game, deal).turn() for deal in range(12)]

    def moves(seed):
        return [choose(each, "medium", seed) for each in views]

    assert moves(1) == moves(1) != moves(2)
    assert {move.hand for move in moves(1)} == {1}


@every_player
@pytest.mark.parametrize("seat", [None, 0])
def test_a_view_with_no_move_is_refused(player, seat):
    hand = Hand("chinese-poker", 1)
    hand.send(0, quick_move(hand.turn()))
    with pytest.raises(ValueError, match="offers no move"):
        player(view(hand.table, seat), 0)


def test_no_stand_in_loads_numpy():
    code = """
import sys
from threerows_engine.duel import Hand
from threerows_domain.games import GAMES
from threerows_engine.quick import quick_move
for game in GAMES:
    Hand(game, 1).play([lambda view, seed: quick_move(view)] * 2)
sys.exit("numpy" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_game_that_registers_only_its_rules_is_played_by_its_first_legal_move(monkeypatch):
    monkeypatch.setitem(REGISTRY, "east-west", Registration(GAMES["east-west"]))
    hand = Hand("east-west", 1)
    while hand.table.to_act:
        assert choose(hand.turn(), "strong", 1) == quick_move(hand.turn()) == hand.turn().legal[0]
        hand.step([at_random] * 2)
    assert analyse(hand.events[0], hand.events[1:]) == ()


@pytest.mark.parametrize(
    ("game", "better", "worse", "deals"),
    [
        ("east-west", stand_in, at_random, 20),
        ("east-west", bot("easy"), at_random, 20),
        ("east-west", bot("medium"), bot("easy"), 80),
        ("chinese-poker", bot("strong"), bot("medium"), 100),
        ("chinese-poker", bot("medium"), bot("easy"), 60),
        ("chinese-poker", stand_in, bot("easy"), 40),
        pytest.param("east-west", bot("strong"), bot("medium"), 300, marks=pytest.mark.slow),
    ],
)
def test_the_better_player_wins_by_more_than_luck(game, better, worse, deals):
    mean = Mean()
    for deal in map(Duel(game, {}, better, worse).play, range(deals)):
        mean.add(deal.scored - deal.luck)
    assert mean.value > mean.margin
