"""Verifying a log: every honest one passes, and a changed one is caught where it was changed."""

from collections import Counter
from copy import deepcopy
from hashlib import sha256

import pytest

from tests.domain.playing import Sitting, StackedShoe, random_sitting
from threerows_domain.audit import audit
from threerows_domain.table.commands import Resign

HOSTILE = [None, True, -1, 99, 2**70, 1.5, "", "\x1b[2J", "\ud800", [], [[]], ["Ah"] * 60, {}, {"seat": 99}]


def of_type(log, kind):
    return [event for event in log if event["type"] == kind]


def east_west(hands=1):
    return Sitting(hands=hands).fill().finish().log()


def chinese_poker(seat=None):
    return Sitting("chinese-poker", seats=3, hands=2).fill().finish().log(seat)


def test_every_honest_log_verifies_from_every_seat_and_is_given_back_with_nothing_hidden():
    met = Counter()
    for seed in range(80):
        sitting = random_sitting(seed)
        for seat in [None, *range(len(sitting.table.seats))]:
            found = audit(sitting.log(seat))
            assert (found.fault, found.ended, found.hand_open) == (None, True, False), f"seed {seed}"
            assert list(found.events) == sitting.events, f"seed {seed}"
            assert found.hands_proved == sitting.table.hand
        met.update({event["type"] for event in sitting.log()} | {sitting.table.reason})
        met["bot at a rematch"] += sitting.table.settings.invited is not None
    rare = {"player_left", "clock_extended", "rematch_offered", "bot at a rematch", "timeout", "resigned", "abandoned"}
    assert rare | {"deck_replaced"} <= set(+met)


def test_events_verify_as_well_as_their_json():
    sitting = random_sitting(3, "chinese-poker")
    assert audit(sitting.events) == audit(sitting.log())


@pytest.mark.parametrize("seed", range(10))
def test_a_log_cut_anywhere_verifies_and_says_that_it_stops(seed):
    log = random_sitting(seed, hands=2 - seed % 2).log(seed % 3 or None)
    for length in range(1, of_type(log, "table_ended")[0]["seq"]):
        found = audit(log[:length])
        assert (found.fault, found.ended, len(found.events)) == (None, False, length)


def test_an_open_hand_gives_away_no_presumed_card():
    found = audit(chinese_poker()[:9])
    assert (found.hand_open, found.hands_proved) == (True, 0)
    assert [event.cards for event in found.events[5:8]] == [None] * 3


def test_a_stacked_deck_is_caught_at_its_first_card_though_the_play_is_flawless():
    log = Sitting(shoe=StackedShoe()).fill().finish().log()
    assert audit(log[:-2]).fault is None
    assert audit(log).fault.seq == of_type(log, "dealer_cut")[0]["seq"]


def test_a_stacked_deck_that_spectators_cannot_see_is_caught_when_it_is_shown():
    sitting = Sitting("chinese-poker", shoe=StackedShoe()).fill().finish()
    assert audit(sitting.log()).fault.seq == of_type(sitting.log(), "hand_ended")[0]["seq"]
    assert audit(sitting.log(1)).fault.seq == of_type(sitting.log(), "cards_dealt")[1]["seq"]


@pytest.mark.parametrize(("hand", "before"), [(1, "the commitment"), (2, "hand 1's seed")])
def test_a_seed_from_another_chain_is_wrong_where_it_is_published(hand, before):
    log = east_west(hands=2)
    ending = of_type(log, "hand_ended")[hand - 1]
    ending["seed"] = sha256(b"another").hexdigest()
    assert str(audit(log).fault) == f"seq {ending['seq']}: The seed of hand {hand} does not hash to {before}."


def test_a_foul_that_only_the_showdown_shows_is_wrong_there():
    log = chinese_poker()
    ending = of_type(log, "hand_ended")[0]
    setting = ending["shown"]["settings"][1]
    setting["middle"], setting["back"] = setting["back"], setting["middle"]
    fault = audit(log).fault
    assert fault.seq == ending["seq"]
    assert "must be stronger" in fault.cause


def test_a_foul_made_for_a_resigned_seat_is_wrong_at_that_move_and_not_at_the_resignation():
    sitting = Sitting("chinese-poker", seats=3).fill()
    _, made = sitting.send(2, Resign())
    log = sitting.log(2)
    setting = log[-1]["setting"]
    setting["middle"], setting["back"] = setting["back"], setting["middle"]
    assert audit(log).fault.seq == made.seq


def test_a_wrong_score_is_named_with_the_right_one():
    log = east_west()
    due = log[-1]["scores"][0]
    log[-1]["scores"][0] = 7
    assert audit(log).fault.cause == f"This table_ended has scores[0] 7, but it should be {due}."


def test_a_card_drawn_twice_is_caught_before_the_seed_is_out():
    log = east_west()[:21]
    first, *_, last = of_type(log, "card_drawn")
    last["card"] = first["card"]
    fault = audit(log).fault
    assert fault.seq == last["seq"]
    assert "no shuffle" in fault.cause


def test_a_move_made_for_a_seat_before_its_time_is_up_is_wrong():
    sitting = Sitting(turn_seconds=30).fill()
    made, _ = sitting.time_out()
    log = sitting.log()
    log[-2]["at"] = log[-1]["at"] = made.at - 1
    assert audit(log).fault.seq == made.seq


@pytest.mark.parametrize("log", [east_west(), chinese_poker()], ids=["east-west", "chinese-poker"])
def test_an_event_left_out_repeated_or_moved_is_caught_in_its_place(log):
    for place in range(len(log) - 1):
        assert audit(log[:place] + log[place + 1 :]).fault.seq == place + 1
        assert audit(log[: place + 1] + log[place:]).fault.seq == place + 2
        assert audit([*log[:place], log[place + 1], log[place], *log[place + 2 :]]).fault.seq == place + 1


@pytest.mark.parametrize("log", [east_west(), chinese_poker()], ids=["east-west", "chinese-poker"])
def test_renumbering_does_not_hide_an_event_left_out_or_added(log):
    def renumbered(events):
        return [event | {"seq": seq} for seq, event in enumerate(events, start=1)]

    for place in range(len(log) - 1):
        assert audit(renumbered(log[:place] + log[place + 1 :])).fault
        assert audit(renumbered([*log, log[place] | {"at": log[-1]["at"]}])).fault.seq == len(log) + 1


def fields(value):
    """Every (container, key) inside a JSON value."""
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from fields(value[key])


def nudged(value):
    """Another value of the same type, as a forger would choose."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value ^ 1
    return ("As" if value != "As" else "Ks") if len(value) == 2 else value[:-1] + ("0" if value[-1:] != "0" else "1")


# Nothing in a log vouches for these, or they show only in what follows from them.
FREE = {"program", "at", "name", "player", "entropy", "row", "auto", "deadline"}


@pytest.mark.parametrize("log", [east_west(), chinese_poker(), chinese_poker(1)], ids=["east-west", "rail", "seat"])
def test_every_field_that_the_rules_fix_is_caught_at_its_own_event(log):
    tried = 0
    for event in log[1:]:
        seq = event["seq"]
        for holder, key in fields(event):
            honest = holder[key]
            if isinstance(honest, int | str) and key not in FREE:
                # Which seat sits down or sets first is free, so a lie about it shows when that seat does so again.
                late = key == "seat" and event["type"] in ("player_joined", "hand_set")
                holder[key] = nudged(honest)
                fault = audit(log).fault
                holder[key] = honest
                assert fault, (seq, key)
                assert fault.seq >= seq if late else fault.seq == seq, (seq, key, fault)
                tried += 1
    assert tried > 5 * len(log)


def test_changed_entropy_or_a_changed_row_is_caught_by_what_follows():
    log = east_west()
    log[1]["entropy"] += "x"
    assert audit(log).fault.seq == of_type(log, "dealer_cut")[0]["seq"]
    log = east_west()
    of_type(log, "card_placed")[0]["row"] = 1
    assert audit(log).fault.cause.endswith("already has four cards.")


def hostile_copies(log, every):
    log, count = deepcopy(log), 0
    for holder, key in fields(log):
        honest = holder[key]
        for hostile in HOSTILE:
            count += 1
            if count % every == 0:
                holder[key] = hostile
                yield log
        holder[key] = honest


@pytest.mark.parametrize(
    ("seed", "every"),
    [*((seed, 23) for seed in range(4)), *(pytest.param(s, 1, marks=pytest.mark.slow) for s in range(12))],
)
def test_no_value_in_any_field_raises_or_reaches_the_message_unescaped(seed, every):
    faults = [audit(log).fault for log in hostile_copies(random_sitting(seed, hands=1).log(seed % 3 or None), every)]
    assert all(fault.cause.isprintable() and len(fault.cause) < 400 for fault in faults if fault)
    assert faults.count(None) < len(faults) / 5


def test_fields_from_a_later_version_are_ignored_wherever_they_are():
    log = chinese_poker(0)
    for holder, _ in list(fields(log)):
        if isinstance(holder, dict):
            holder["added_later"] = {"by": "a newer server"}
    assert audit(log).fault is None


@pytest.mark.parametrize(
    ("place", "change"),
    [(0, {"format": 2}), (0, {"game": "mahjong"}), (0, {"rules_version": 2}), (9, {"type": "chat"})],
)
def test_what_only_a_later_version_could_check_is_said_to_be_unknown(place, change):
    log = east_west()
    log[place] |= change
    fault = audit(log).fault
    assert (fault.seq, fault.unknown) == (place + 1, True)
    assert "upgrade" in fault.cause


@pytest.mark.parametrize("log", [[], [7], [{}], east_west()[3:]])
def test_what_does_not_start_like_a_log_is_wrong_at_its_first_event(log):
    assert audit(log).fault.seq == 1
