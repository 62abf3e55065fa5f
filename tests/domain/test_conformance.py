"""What holds in every game, shown over random ones."""

import re
from functools import cache
from itertools import accumulate, chain

from msgspec.json import decode, encode

from tests.domain.playing import random_sitting
from threerows_domain.messages import tag_of
from threerows_domain.table.codec import event_types, table_type, union
from threerows_domain.table.events import HandEnded
from threerows_domain.table.state import evolve
from threerows_domain.table.view import summary, view


@cache
def sittings():
    return [random_sitting(seed) for seed in range(1000, 1100)]


def every_state(events):
    return list(accumulate(events[1:], evolve, initial=evolve(None, events[0])))


def cards_in(text):
    return set(re.findall(r"(?<![\w-])[2-9TJQKA][cdhs](?![\w-])", text))


def test_folding_the_stored_events_gives_the_live_state_at_every_seq():
    for sitting in sittings():
        game = sitting.table.settings.game
        stored = decode(encode(sitting.events), type=list[union(event_types(game))])
        folded = every_state(stored)
        assert [table.seq for table in folded] == list(range(1, len(stored) + 1))
        assert folded == every_state(sitting.events)
        assert [folded[live.seq - 1] for live in sitting.states] == sitting.states, sitting.table.id
        assert decode(encode(sitting.states), type=list[table_type(game)]) == sitting.states


def test_no_card_is_doubled_or_lost():
    for sitting in sittings():
        for table in (table for table in sitting.states if table.play):
            play = table.play
            deck = sitting.shoe.deck(table.game.deck, table.hand, ",".join(table.entropies), "deal")
            if table.settings.game == "east-west":
                out = [*play.board, *chain(*play.rows[0], *play.rows[1]), *filter(None, [play.drawn])]
                assert sorted(out) == sorted(deck[: len(out)])
                assert table.reason != "completed" or len(out) == 27
            else:
                assert tuple(chain(*play.cards)) == deck[: 13 * len(table.seats)]
                for cards, setting in zip(play.cards, play.settings, strict=True):
                    if setting and not setting.surrender:
                        assert sorted(chain(setting.declare, *setting.rows)) == sorted(cards)


def test_points_sum_to_zero_scores_are_their_total_and_a_table_ends_once():
    for sitting in sittings():
        hands = [event.result.points for event in sitting.events if isinstance(event, HandEnded) and event.result]
        assert all(sum(points) == 0 for points in hands)
        assert sitting.table.scores == tuple(
            sum(hand[seat] for hand in hands) for seat in range(len(sitting.table.seats))
        )
        tags = [tag_of(event) for event in sitting.events]
        assert tags.count("hand_started") == tags.count("hand_ended")
        assert set(tags[tags.index("table_ended") + 1 :]) <= {"rematch_offered"}


def test_a_table_in_play_always_waits_for_someone_who_has_not_resigned():
    for table in chain(*(sitting.states for sitting in sittings())):
        assert bool(table.to_act) == (table.status == "playing")
        for seat in range(len(table.seats)):
            assert bool(view(table, seat).legal) == (seat in table.to_act)
        assert not any(table.occupant(seat).resigned for seat in table.to_act)


def hidden_from(seat, table, shoe):
    """Worked out from the shoe, not from what the rules say that they hide."""
    if not table.hand or table.hand_over:
        return set()
    deck = shoe.deck(table.game.deck, table.hand, ",".join(table.entropies), "deal")
    if table.settings.game == "chinese-poker":
        return set(deck) - set(() if seat is None else deck[13 * seat : 13 * seat + 13])
    placed = len(list(chain(*table.play.rows[0], *table.play.rows[1])))
    return set(deck[3 + placed + 1 :])


def test_no_view_list_or_event_shows_a_hidden_card_or_an_unpublished_seed():
    for sitting in sittings():
        seeds = [sitting.shoe.seed(hand) for hand in range(sitting.table.settings.hands + 1)]
        results = [None]
        for event, table in zip(sitting.events, every_state(sitting.events), strict=True):
            if isinstance(event, HandEnded):
                results.append(event.result)
            for seat in [None, *range(len(table.seats))]:
                seen = view(table, seat)
                assert seen.result in (None, results[-1])
                shown = encode([seen, summary(table, seat)]).replace(encode(seen.result), b"")
                if tag_of(event) != "dealer_cut":  # the cut has a deck of its own
                    shown += encode(table.game.redact(event, seat))
                assert not cards_in(shown.decode()) & hidden_from(seat, table, sitting.shoe), (table.id, table.seq)
                assert not any(seed.encode() in shown for seed in seeds[len(results) :])


def test_no_refusal_names_a_hidden_card_that_the_player_did_not_send():
    codes = set()
    for sitting in sittings():
        for table, who, command, refusal in sitting.refusals:
            hidden = hidden_from(who if isinstance(who, int) else table.seat_of(who.id), table, sitting.shoe)
            assert not (cards_in(refusal.message) - cards_in(encode(command).decode())) & hidden
            assert not re.search("[0-9a-f]{64}", refusal.message)
            codes.add(refusal.code)
    assert {"foul", "wrong_card", "not_your_turn"} <= codes
