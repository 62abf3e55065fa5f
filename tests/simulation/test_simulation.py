"""No move is lost, doubled or shown before it is stored, in whatever order things happen."""

from collections import Counter
from itertools import count

import pytest

from tests.simulation.planted import BUGS
from tests.simulation.scheduler import Violation
from tests.simulation.world import simulate
from threerows_services.eventstore import receipts

NAMED = ("lost reply", "lost race", "rewind", "dropped notification", "reconnect", "checkpoints dropped")


@pytest.mark.parametrize(("commands", "each"), [(8000, 5), pytest.param(1_000_000, 2000, marks=pytest.mark.slow)])
def test_every_promise_holds_through_faults(commands, each):
    sent, faults, seeds = 0, Counter(), count()
    while sent < commands:
        outcome = simulate(next(seeds))
        sent, faults = sent + outcome.commands, faults + outcome.faults
    assert min(faults[fault] for fault in NAMED) >= each, faults


def test_commands_that_share_a_digest_are_told_apart(monkeypatch):
    monkeypatch.setattr(receipts, "_DIGEST_BYTES", 1)
    assert simulate(1).commands > 256  # more than there are digests


def test_a_seed_replays_exactly():
    first, second = [], []
    assert simulate(7, trace=first.append) == simulate(7, trace=second.append)
    assert first == second


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_caught(bug):
    with pytest.raises(Violation, match="Replay it with") as caught:
        for seed in range(30):
            simulate(seed, BUGS[bug])
    assert isinstance(caught.value.__cause__, Violation), "a check should catch it, not a crash"
