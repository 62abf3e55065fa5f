"""The check of a tournament finds what it is there to find."""

import pytest

from tests.chaos.tournaments import check_tournament

LOG = [
    {"type": "table_created", "invited": ["ann", "bo"]},
    {"type": "player_joined", "player": "bo", "seat": 0},
    {"type": "player_joined", "player": "ann", "seat": 1},
    {"type": "table_ended", "scores": [-3, 3], "winners": [1]},
]
EVENTS = [
    {"type": "entrant_joined", "player": "ann"},
    {"type": "round_paired", "round": 1, "byes": []},
    {"type": "round_started", "round": 1},
    {"type": "result_recorded", "table": "t"},
]


def view(points=1):
    standings = [
        {"player": "ann", "points": points, "tiebreak": 0, "score": 3},
        {"player": "bo", "points": 0, "tiebreak": 1, "score": -3},
    ]
    return {"tournament": "cup", "rounds": 1, "seats": 2, "tables": [["t"]], "standings": standings}


def test_standings_must_follow_from_the_logs():
    assert check_tournament(view(), EVENTS, {"t": LOG}) == []
    assert "its tables' logs give" in check_tournament(view(points=2), EVENTS, {"t": LOG})[0]
    assert "no client played" in check_tournament(view(), EVENTS, {})[0]


@pytest.mark.parametrize("event", EVENTS, ids=lambda event: event["type"])
def test_nothing_may_happen_twice(event):
    assert len(check_tournament(view(), [*EVENTS, event], {"t": LOG})) == 1
