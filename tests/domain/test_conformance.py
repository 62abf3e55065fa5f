"""What must hold in every registered game, shown over random matches. A new game adds its entry to `habits.py`."""

import re
import subprocess
import sys
from functools import cache
from itertools import accumulate, chain
from random import Random
from typing import get_args

import pytest
from msgspec.json import decode, encode

from tests.domain.habits import HABITS
from tests.domain.playing import random_sitting
from threerows_domain.audit import audit
from threerows_domain.games import GAMES, load_part
from threerows_domain.games.registry import Part
from threerows_domain.messages import Actor, Moved, tag_of
from threerows_domain.refusal import Code
from threerows_domain.table.codec import event_types, table_type, union
from threerows_domain.table.dealing import most_hands
from threerows_domain.table.decide import decide
from threerows_domain.table.events import HandEnded
from threerows_domain.table.state import evolve
from threerows_domain.table.view import summary, view
from threerows_engine.quick import quick_move


@cache
def played(game, count):
    return [random_sitting(seed, game) for seed in range(1000, 1000 + count)]


@pytest.fixture(
    params=[
        *(pytest.param((game, 15), id=game) for game in GAMES),
        *(pytest.param((game, 400), id=f"{game}-long", marks=pytest.mark.slow) for game in GAMES),
    ]
)
def sittings(request):
    return played(*request.param)


def every_state(events):
    return list(accumulate(events[1:], evolve, initial=evolve(None, events[0])))


def cards_in(text):
    return set(re.findall(r"(?<![\w-])[2-9TJQKA][cdhs](?![\w-])", text))


def hidden_from(seat, table, sitting):
    if not table.hand or table.hand_over:
        return set()
    return HABITS[table.settings.game].hidden(table.play, sitting.deck(table), seat)


@pytest.mark.parametrize("game", GAMES)
def test_every_part_is_there(game):
    one_deal = game == "chinese-poker"  # which mirroring cancels, so there is no luck of the draw
    assert [part for part in get_args(Part) if load_part(game, part) is None] == ["luck"] * one_deal


def test_no_stand_in_loads_numpy():
    program = """
import sys
from threerows_domain.games import GAMES, load_part
for game in GAMES:
    load_part(game, "stand_in")
print(*sys.modules)
"""
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "threerows_engine" in loaded
    assert "numpy" not in loaded


def test_folding_the_stored_events_gives_the_live_state_at_every_seq(sittings):
    for sitting in sittings:
        game = sitting.table.settings.game
        stored = decode(encode(sitting.events), type=list[union(event_types(game))])
        folded = every_state(stored)
        assert [table.seq for table in folded] == list(range(1, len(stored) + 1))
        assert folded == every_state(sitting.events)
        assert [folded[live.seq - 1] for live in sitting.states] == sitting.states, sitting.table.id
        assert decode(encode(sitting.states), type=list[table_type(game)]) == sitting.states


def test_no_card_is_doubled_or_lost(sittings):
    for sitting in sittings:
        habits = HABITS[sitting.table.settings.game]
        for table in (table for table in sitting.states if table.play):
            habits.require_every_card(table.play, sitting.deck(table), table.reason == "completed")


def test_points_sum_to_zero_scores_are_their_total_and_a_table_ends_once(sittings):
    for sitting in sittings:
        hands = [event.result.points for event in sitting.events if isinstance(event, HandEnded) and event.result]
        assert all(sum(points) == 0 for points in hands)
        assert sitting.table.scores == tuple(
            sum(hand[seat] for hand in hands) for seat in range(len(sitting.table.seats))
        )
        tags = [tag_of(event) for event in sitting.events]
        assert tags.count("hand_started") == tags.count("hand_ended")
        assert set(tags[tags.index("table_ended") + 1 :]) <= {"rematch_offered"}
        assert sitting.table.reason != "completed" or sitting.table.hands_left == 0


def test_a_table_in_play_always_waits_for_someone_who_has_not_resigned(sittings):
    for table in chain(*(sitting.states for sitting in sittings)):
        assert bool(table.to_act) == (table.status == "playing")
        for seat in range(len(table.seats)):
            assert bool(view(table, seat).legal) == (seat in table.to_act)
        assert not any(table.occupant(seat).resigned for seat in table.to_act)


def test_legal_moves_and_the_stand_ins_are_accepted(sittings):
    random = Random(0)
    for sitting in sittings:
        for table in (table for table in sitting.states[::5] if table.to_act):
            seen, shoe = view(table, random.choice(table.to_act)), sitting.shoe_of(table.hand)
            assert len(set(seen.legal)) == len(seen.legal)
            for move in (*random.sample(seen.legal, min(len(seen.legal), 8)), quick_move(seen)):
                made = decide(table, Actor(table.occupant(seen.seat).player), move, table.at, shoe).events[0]
                assert isinstance(made, Moved)
                assert made.seat == seen.seat


def test_no_view_list_or_event_shows_a_hidden_card_or_an_unpublished_seed(sittings):
    for sitting in sittings:
        hands = range(1, most_hands(sitting.table.settings) + sitting.table.redeals + 1)
        seeds = [None, *(sitting.shoe_of(hand).seed(hand).encode() for hand in hands)]
        results = [None]
        for event, table in zip(sitting.events, every_state(sitting.events), strict=True):
            if isinstance(event, HandEnded):
                results.append(event.result)
            for seat in [None, *range(len(table.seats))]:
                seen = view(table, seat)
                assert seen.result in (None, results[-1])
                shown = encode([seen, summary(table, seat)]).replace(encode(seen.result), b"")
                if not table.game.seen([event], "cut"):  # the cut has a deck of its own
                    shown += encode(table.game.redact(event, seat))
                assert not cards_in(shown.decode()) & hidden_from(seat, table, sitting), (table.id, table.seq)
                assert not set(re.findall(b"[0-9a-f]{64}", shown)).intersection(seeds[len(results) :])


def test_a_refusal_has_a_code_that_all_games_share_and_names_no_hidden_card_that_was_not_sent(sittings):
    refusals = [(sitting, *refused) for sitting in sittings for refused in sitting.refusals]
    assert any(isinstance(command, table.game.moves) for _, table, _, command, _ in refusals)
    for sitting, table, who, command, refusal in refusals:
        hidden = hidden_from(who if isinstance(who, int) else table.seat_of(who.id), table, sitting)
        assert not (cards_in(refusal.message) - cards_in(encode(command).decode())) & hidden
        assert not re.search("[0-9a-f]{64}", refusal.message)
        assert refusal.code in get_args(Code)


def test_a_log_verifies_from_any_seat_wherever_it_stops(sittings):
    random = Random(0)
    for sitting in sittings:
        log = sitting.log(random.choice([None, *range(len(sitting.table.seats))]))
        assert list(audit(log).events) == sitting.events, sitting.table.id
        assert audit(log[: random.randint(1, len(log))]).fault is None, sitting.table.id
