"""Registering games, and keeping their past rules."""

import pytest
from msgspec import Struct
from msgspec.structs import replace

from tests.domain.playing import Sitting
from threerows_domain.audit import audit
from threerows_domain.games import GAMES, REGISTRY, load_part, register
from threerows_domain.games.east_west.model import Place
from threerows_domain.games.east_west.rules import EastWest
from threerows_domain.games.registry import Registration
from threerows_domain.messages import Event, Move


class OtherPlace(Move, frozen=True, kw_only=True, tag="place"):
    pass


class OtherJoin(Move, frozen=True, kw_only=True, tag="join"):
    pass


class OtherEnding(Event, frozen=True, kw_only=True, tag="hand_ended"):
    pass


class Pairing(Struct):
    pass


class OtherResult(Struct):
    pairs: tuple[Pairing | None, ...]


def variant(**changes):
    return type("Variant", (EastWest,), {"id": "variant", "name": "Variant"} | changes)()


@pytest.fixture
def restored_registry():
    games, entries = dict(GAMES), dict(REGISTRY)
    yield
    for registry, kept in ((GAMES, games), (REGISTRY, entries)):
        registry.clear()
        registry.update(kept)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"id": "east-west"}, "same id"),
        ({"moves": (OtherPlace,)}, "command place"),
        ({"moves": (OtherJoin,)}, "command join"),
        ({"events": (OtherEnding,)}, "event hand_ended"),
        ({"result_type": OtherResult}, "schema Pairing"),
    ],
)
def test_a_name_that_is_taken_is_refused(change, cause):
    with pytest.raises(TypeError, match=cause):
        register(Registration(variant(**change)))
    assert "variant" not in GAMES


def test_games_may_share_a_type_and_name_their_parts_by_import(restored_registry):
    register(Registration(variant(), stand_in="threerows_domain.games.east_west.model:Place"))
    assert (load_part("variant", "stand_in"), load_part("variant", "bots")) == (Place, None)


def test_a_game_put_straight_into_games_plays_and_verifies(restored_registry):
    GAMES["variant"] = variant()
    assert audit(Sitting("variant", hands=2).fill().finish().log()).hands_proved == 2
    assert load_part("variant", "stand_in") is None


class Doubled(EastWest):
    version = 2

    def score(self, options, play):
        result = super().score(options, play)
        return replace(result, points=tuple(2 * points for points in result.points))


def test_a_change_of_rules_leaves_old_tables_and_logs_as_they_were(restored_registry):
    old = Sitting().fill()
    GAMES["east-west"] = Doubled()
    REGISTRY["east-west"] = Registration(GAMES["east-west"], earlier=(EastWest(),))
    old, new = old.finish().log(), Sitting().fill().finish().log()
    assert [(log[0]["rules_version"], max(log[-1]["scores"])) for log in (old, new)] == [(1, 1), (2, 2)]
    del old[0]["rules_version"], new[0]["rules_version"]
    assert audit(old).fault is None
    assert "points" in audit(new).fault.cause
    assert audit([new[0] | {"rules_version": 2}, *new[1:]]).fault is None
