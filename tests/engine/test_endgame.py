"""The exact ending, against brute force that knows only the rules."""

from fractions import Fraction
from itertools import chain
from random import Random

import numpy as np
import pytest

from benchmarks.arena.rivals import at_random
from threerows_domain.cards import SHORT_DECK
from threerows_domain.games.east_west.model import CardDrawn, CardPlaced, EastWestOptions, EastWestPlay
from threerows_domain.games.east_west.rules import PLACEMENTS, EastWest
from threerows_domain.hands import rank
from threerows_engine.duel import Hand
from threerows_engine.east_west.endgame import solve
from threerows_engine.east_west.player import PLAYING_BUDGET, choose_row, weigh
from threerows_engine.east_west.positions import choices

GAME = EastWest()
RULES = [EastWestOptions(low, flush) for low in (False, True) for flush in (False, True)]


def brute_force(play, options):
    """The mover's expected points by row, trying every card and row with no shortcut but remembering positions."""
    known, ranking = {}, GAME.ranking(options)

    def after(hands, seat, row, card, pile):
        side = tuple(hand | {card} if each == row else hand for each, hand in enumerate(hands[seat]))
        hands = (side, hands[1]) if seat == 0 else (hands[0], side)
        if hands not in known:
            known[hands] = -before_draw(hands, 1 - seat, pile)
        return known[hands]

    def before_draw(hands, seat, pile):
        rows = [row for row in range(3) if len(hands[seat][row]) < 5]
        if not rows:
            ours, theirs = ([rank(hand, ranking).strength for hand in hands[side]] for side in (seat, 1 - seat))
            return (sum(map(int.__gt__, ours, theirs)) >= 2) - (sum(map(int.__lt__, ours, theirs)) >= 2)
        total = sum(max(after(hands, seat, row, card, pile - {card}) for row in rows) for card in pile)
        return Fraction(total, len(pile))

    (seat,) = GAME.to_act(play)
    hands = tuple(tuple(frozenset((play.board[row], *side[row])) for row in range(3)) for side in play.rows)
    pile = frozenset(SHORT_DECK).difference(*chain(*hands), [play.drawn])
    return {row: float(after(hands, seat, row, play.drawn, pile)) for row in range(3) if len(hands[seat][row]) < 5}


def random_ending(deal, left):
    hand = Hand("east-west", deal)
    for _ in range(PLACEMENTS - left):
        hand.step([at_random] * 2)
    return hand.table.play


def drawing_ending(seed, left):
    """An ending rich in flush and straight draws, which random play hardly ever leaves."""
    random = Random(seed)
    pile = random.sample(SHORT_DECK, len(SHORT_DECK))
    play = EastWestPlay(1, tuple(pile.pop() for _ in range(3)), (((),) * 3,) * 2, None)
    for turn in range(PLACEMENTS - left):
        seat, row = turn % 2, turn // 2 % 3
        held = (play.board[row], *play.rows[seat][row])
        if (seat + row + seed) % 2:
            card = max(pile, key=lambda card: card[1] == held[0][1])
        else:
            card = max(pile, key=lambda card: card[0] in "A789T" and all(card[0] != each[0] for each in held))
        pile.remove(card)
        play = GAME.evolve(play, CardPlaced(seat=seat, card=card, row=row))
    return GAME.evolve(play, CardDrawn(seat=left % 2, card=pile.pop()))


def assert_solved(play, options):
    weighed = weigh(play, *GAME.to_act(play), GAME.ranking(options))
    assert weighed.exact
    assert weighed.values == pytest.approx(brute_force(play, options), abs=1e-12)


@pytest.mark.parametrize("left", [1, 2, 3, 4])
@pytest.mark.parametrize("ending", [random_ending, drawing_ending])
def test_short_endings_match_brute_force(ending, left):
    for seed in range(16):
        assert_solved(ending(seed, left), RULES[seed % 4])


@pytest.mark.parametrize(("seed", "left"), [(0, 5), (1, 5), (2, 5), (3, 5)])
def test_longer_endings_match_brute_force(seed, left):
    assert_solved(drawing_ending(seed, left), RULES[seed % 4])


@pytest.mark.slow
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("left", [6, 7])
def test_the_longest_endings_match_brute_force(left):
    assert_solved(random_ending(3, left), RULES[0])


@pytest.mark.parametrize(
    ("west", "east", "drawn", "rule"),
    [
        ("7c 8d 9h Ts", "Kc Kd Qh", "Jc", "ace_low_straight"),
        ("7s 8s Ts Qs", "Kc Kd Kh", "Ad", "flush_beats_full_house"),
    ],
)
def test_a_house_rule_turns_the_deciding_row(west, east, drawn, rule):
    rows = ((west, "7d 7h 9c 9d", "8c Td Jd Qc"), (east, "8h Th Jh Ks", "Ac Ah Js Qd"))
    play = EastWestPlay(1, ("As", "9s", "Tc"), tuple(tuple(tuple(row.split()) for row in side) for side in rows), drawn)
    for options, east_gets in [(RULES[0], 1), (EastWestOptions(**{rule: True}), -1)]:
        assert weigh(play, 1, GAME.ranking(options)).values == {0: east_gets}


def test_strong_can_afford_the_last_seven_placements_even_when_every_suit_matters():
    for seed in range(12):
        _, positions = choices(drawing_ending(seed, 7), 1)
        values = solve(positions, GAME.ranking(RULES[0]), PLAYING_BUDGET)
        assert values is not None
        assert np.all(np.abs(values) <= 1)


def test_strong_takes_a_row_that_brute_force_finds_best():
    for seed in range(16):
        play, options = drawing_ending(seed, 4), RULES[seed % 4]
        values = brute_force(play, options)
        assert values[choose_row(play, 0, GAME.ranking(options), "strong", Random(0))] == max(values.values())


def test_an_ending_over_budget_is_left_unsolved():
    assert solve(choices(drawing_ending(1, 8), 0)[1], GAME.ranking(RULES[0]), budget=10) is None
