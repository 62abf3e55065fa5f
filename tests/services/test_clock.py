"""Setting the clock from readings that take a while to arrive."""

import time

import pytest

from threerows_services import clock

SECOND = 10**9


@pytest.fixture(autouse=True)
def own_offset(monkeypatch):
    monkeypatch.setattr(clock, "_offset_ns", 0)
    monkeypatch.setattr(time, "monotonic_ns", lambda: 100 * SECOND)


@pytest.mark.parametrize(("true", "then"), [(7200, 7200), (10, 12), (99, 100)])
def test_the_clock_moves_only_as_far_as_a_reading_proves_it_wrong(true, then):
    clock.correct(true * SECOND, 98 * SECOND, 100 * SECOND)
    assert clock.now() == then * 1000
