"""Pineapple's two options for staying in Fantasyland, and which options may be rated."""

import pytest

from tests.engine.open_face_tables import board
from threerows_domain.games import GAMES
from threerows_domain.games.open_face.boards import fantasyland_earned
from threerows_domain.games.open_face.model import FinishedBoard, OpenFaceOptions, PineappleOptions, PineapplePosition
from threerows_domain.refusal import Refusal

TRIPS = board("2c 2d 2h / 5c 6d 7h 8s 9c / Ac Kc Qc Jc 3c")
FULL_HOUSE = board("2s 3d 4h / 5d 5h 5s 6c 6h / Ad Ah As Kd Kh")


@pytest.mark.parametrize(
    ("options", "dealt", "earned"),
    [
        (PineappleOptions("progressive"), 16, (14, 0)),
        (PineappleOptions("progressive", stay_keeps_cards=True), 16, (16, 0)),
        (PineappleOptions("progressive", middle_stays=True), 15, (14, 14)),
        (PineappleOptions("progressive", True, True), 15, (15, 15)),
        (PineappleOptions("progressive", True, True), 0, (17, 0)),
        (PineappleOptions("standard", True, True), 14, (14, 14)),
        (PineappleOptions("none", True, True), 0, (0, 0)),
        (OpenFaceOptions(), 13, (13, 13)),
    ],
)
def test_what_a_board_earns(options, dealt, earned):
    assert tuple(fantasyland_earned(options, each, dealt=dealt) for each in (TRIPS, FULL_HOUSE)) == earned


def test_the_scorer_is_told_how_many_cards_a_stay_keeps():
    game, options = GAMES["pineapple"], PineappleOptions("progressive", True, True)
    position = PineapplePosition((FinishedBoard(*TRIPS.rows, True, 16), FinishedBoard(*FULL_HOUSE.rows, True)))
    assert [seat.fantasyland for seat in game.score(options, game.read_position(options, position)).seats] == [16, 14]
    with pytest.raises(Refusal, match="no Fantasyland of 16 cards"):
        game.read_position(PineappleOptions(), position)


def test_pineapple_is_rated_by_the_default_rules_or_progressive():
    for options in PineappleOptions(), PineappleOptions("progressive"), PineappleOptions("progressive", True, True):
        GAMES["pineapple"].require_ratable(options)
    for options in PineappleOptions("none"), PineappleOptions(middle_stays=True):
        with pytest.raises(Refusal, match="or is progressive"):
            GAMES["pineapple"].require_ratable(options)
