"""A replaced deck: the match goes on with new cards, and its log verifies and says so."""

from hashlib import sha256

import pytest

from tests.domain.playing import PLAYERS, Sitting, StackedShoe
from tests.domain.test_audit import of_type
from tests.domain.test_open_face import LOW, QUEENS, play_hand, stacked
from threerows_domain.audit import audit
from threerows_domain.games import GAMES
from threerows_domain.messages import SERVER, tag_of
from threerows_domain.shuffle import SecretShoe, previous_seed
from threerows_domain.table.commands import Join, ReplaceDeck
from threerows_domain.table.view import view


def play_until_hand(sitting, hand):
    while sitting.table.hand < hand:
        sitting.move()
    return sitting


def replaced_in_hand_two(game="east-west"):
    sitting = play_until_hand(Sitting(game, hands=3).fill(), 2)
    sitting.replace_deck()
    return sitting.finish()


@pytest.mark.parametrize("game", GAMES)
def test_the_hand_in_play_is_dealt_again_and_no_deal_to_come_is_kept(game):
    options = {"fantasyland": "none"} if game in ("pineapple", "open-face") else None
    sitting = play_until_hand(Sitting(game, hands=3, options=options, turn_seconds=30).fill(), 2)
    sitting.move()
    before, old = sitting.table, sitting.shoe
    sitting.now += 20_000
    ended, replaced, started, *_ = sitting.replace_deck()
    table = sitting.table
    assert (tag_of(ended), ended.hand, ended.result, ended.seed) == ("hand_ended", 2, None, old.seed(2))
    assert (tag_of(started), started.hand, started.extra) == ("hand_started", 3, True)
    assert (table.scores, table.hands_left, table.deadline) == (before.scores, 1, sitting.now + 30_000)
    for field in ("dealer", "button"):
        assert getattr(table.play, field, None) == getattr(before.play, field, None)

    *_, third, fourth = endings = of_type(sitting.finish().log(), "hand_ended")
    assert [bool(ending["result"]) for ending in endings] == [True, False, True, True]
    assert (previous_seed(third["seed"]), previous_seed(fourth["seed"])) == (replaced.commitment, third["seed"])
    assert not {third["seed"], fourth["seed"]} & {old.seed(hand) for hand in range(4)}
    found = audit(sitting.log())
    assert (found.fault, found.replaced_from, sitting.table.reason) == (None, 3, "completed")


def test_the_only_hand_can_be_dealt_again_and_again():
    sitting = Sitting().fill()
    for _ in range(3):
        sitting.replace_deck()
    found = audit(sitting.finish().log())
    assert (found.fault, found.replaced_from, sitting.table.hand, sitting.table.reason) == (None, 2, 4, "completed")


def test_a_waiting_table_keeps_its_seats_and_deals_its_first_hand_from_the_new_deck():
    sitting = Sitting()
    sitting.send(PLAYERS[0], Join(entropy="first"))
    (replaced,) = sitting.replace_deck()
    log = sitting.fill().finish().log()
    (ending,) = of_type(log, "hand_ended")
    assert (ending["hand"], previous_seed(ending["seed"])) == (1, replaced.commitment)
    assert (audit(log).fault, audit(log).replaced_from) == (None, 1)


def test_an_ended_table_keeps_its_deck():
    sitting = Sitting().fill().finish()
    assert sitting.refusal(SERVER, ReplaceDeck(secret="ab" * 32)) == "wrong_status"
    assert audit(sitting.log()).replaced_from is None


def test_fantasyland_that_was_earned_for_the_hand_is_kept():
    sitting = stacked(QUEENS, LOW)
    before = play_hand(sitting, QUEENS, LOW)
    sitting.move(0)
    sitting.replace_deck()
    table = sitting.table
    assert (table.play.fantasyland, table.play.button, table.to_act) == ((13, 0), before.play.button, (0,))
    assert (len(table.play.cards[0]), table.hands_left) == (13, 0)
    assert table.play.cards[0] != before.play.cards[0]


def test_a_move_for_the_hand_that_was_cut_short_is_refused():
    sitting = Sitting().fill()
    seat = sitting.table.to_act[0]
    late = view(sitting.table, seat).legal[0]
    sitting.replace_deck()
    assert sitting.refusal(seat, late) == "wrong_status"


def test_a_rated_table_is_no_stricter_about_timeouts_afterwards():
    sitting = Sitting(rated=True, turn_seconds=30).fill()
    sitting.move(), sitting.move()
    sitting.replace_deck()
    sitting.time_out()
    assert sitting.table.status == "playing"


def test_a_seed_that_does_not_lead_to_the_new_commitment_is_wrong():
    log = replaced_in_hand_two().log()
    (replaced,) = of_type(log, "deck_replaced")
    replaced["commitment"] = sha256(b"another").hexdigest()
    seq = of_type(log, "hand_ended")[2]["seq"]
    cause = f"The seed of hand 3 does not hash to the commitment of seq {replaced['seq']}."
    assert str(audit(log).fault) == f"seq {seq}: {cause}"


@pytest.mark.parametrize("game", GAMES)
def test_a_new_deck_does_not_cover_up_a_stacked_one(game):
    sitting = Sitting(game, shoe=StackedShoe(200)).fill()
    cut_short = sitting.replace_deck()[0]
    assert audit(sitting.finish().log()).fault.seq <= cut_short.seq


class OldChain(SecretShoe):
    """Offers its own chain as the new one, `back` hands earlier."""

    back = 0

    def replaced(self, secret, hand, last):
        self.following = SecretShoe(self.secret, 5 + self.back)
        return self.following, self.following.seed(hand)


@pytest.mark.parametrize(("back", "cause"), [(0, "not new"), (2, "not new"), (3, "already public")])
def test_the_old_chain_does_not_pass_for_a_new_one(back, cause):
    shoe = OldChain("ab" * 32, 5)
    shoe.back = back
    sitting = play_until_hand(Sitting(hands=3, shoe=shoe).fill(), 2)
    sitting.send(SERVER, ReplaceDeck(secret=""))
    sitting.shoe = shoe.following
    assert cause in audit(play_until_hand(sitting, 4).log()).fault.cause


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("deck_replaced", {"commitment": "ABC"}),
        ("hand_started", {"extra": False}),
        ("board_dealt", {"dealer": None}),
    ],
)
def test_what_follows_a_hand_cut_short_cannot_be_chosen(kind, change):
    log = replaced_in_hand_two().log()
    event = of_type(log[of_type(log, "deck_replaced")[0]["seq"] - 1 :], kind)[0]
    event |= {field: 1 - event[field] if value is None else value for field, value in change.items()}
    assert audit(log).fault.seq == event["seq"]


def test_the_hand_in_play_must_end_first_and_cannot_be_dropped_without_a_new_deck():
    log = replaced_in_hand_two().log()
    seq = of_type(log, "deck_replaced")[0]["seq"]
    for left_out in (seq - 1, seq):
        rest = [event | {"seq": place} for place, event in enumerate(log[: left_out - 1] + log[left_out:], start=1)]
        assert audit(rest).fault.seq == left_out
