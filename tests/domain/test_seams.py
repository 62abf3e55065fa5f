"""What a game may ask of the table: more hands, more time, and a deal that knows how the last hand went."""

import pytest

from tests.domain.playing import START, Sitting
from threerows_domain.audit import audit
from threerows_domain.games import GAMES
from threerows_domain.games.east_west.rules import EastWest, placed
from threerows_domain.table.dealing import most_hands
from threerows_domain.table.view import summary


class Endless(EastWest):
    """Wants an extra hand after every hand, and twice the clock for a hand's first move."""

    id = "endless"

    def __init__(self):
        self.opened, self.eligible = [], []

    def open_hand(self, options, seats, last, shuffled):
        self.opened.append((options, last))
        return super().open_hand(options, seats, last, shuffled)

    def clock_multiple(self, play):
        return 1 if placed(play) else 2

    def most_extra_hands(self, options, hands):
        return 2

    def limit_extra_hand(self, result, eligible):
        self.eligible.append(eligible)
        return result

    def earns_extra_hand(self, result):
        return True


@pytest.fixture
def game(monkeypatch):
    monkeypatch.setitem(GAMES, "endless", Endless())
    return GAMES["endless"]


def test_extra_hands_stop_where_the_counted_ones_still_have_their_seeds(game):
    sitting = Sitting("endless", hands=2).fill().finish()
    log = sitting.log()
    assert [event["extra"] for event in log if event["type"] == "hand_started"] == [False, True, True, False]
    assert game.eligible == [(0, 1), (0, 1), (), ()]
    assert {table.hand: summary(table, None).hands_left for table in sitting.states} == {0: 2, 1: 1, 2: 1, 3: 1, 4: 0}
    assert audit(log).hands_proved == most_hands(sitting.table.settings) == 4


def test_the_deal_sees_the_options_and_the_last_hand(game):
    sitting = Sitting("endless", options={"ace_low_straight": True}).fill().finish()
    ending = next(event for event in sitting.events if hasattr(event, "shown"))
    (options, before_first), (_, last) = game.opened[:2]
    assert (options.ace_low_straight, before_first) == (True, None)
    assert (last.play, last.result) == (ending.shown, ending.result)


def test_a_decision_can_be_allowed_more_time(game):
    sitting = Sitting("endless", turn_seconds=30).fill()
    assert sitting.table.deadline == START + 60_000
    sitting.time_out()
    assert sitting.table.deadline == START + 90_000
