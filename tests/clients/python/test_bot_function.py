"""Calling a bot's function, against the clock."""

import asyncio
import sys
from threading import Event
from types import SimpleNamespace

import pytest

from threerows_client import ThreeRowsError
from threerows_client._bot_function import BotFunction

NO_CLOCK = SimpleNamespace(turn_seconds=None, deadline=None)


@pytest.fixture
def hang():
    over = Event()
    yield lambda view: over.wait()
    over.set()


async def test_a_table_that_waits_behind_a_hung_call_gives_up_before_its_own_deadline(hang):
    function = BotFunction(hang, 60, pytest.fail)
    first = asyncio.create_task(function.ask(NO_CLOCK, 0))
    with pytest.raises(ThreeRowsError, match="before the clock would run out"):
        await asyncio.wait_for(function.ask(SimpleNamespace(turn_seconds=60, deadline=2050), 0), 2)
    assert not first.done()
    first.cancel()


async def test_the_fifth_hung_thread_stops_the_bot(hang):
    failures = []
    function = BotFunction(hang, 0.01, failures.append)
    for _ in range(5):
        assert failures == []
        with pytest.raises(ThreeRowsError, match=r"within 0\.01 s"):
            await function.ask(NO_CLOCK, 0)
    assert [failure.code for failure in failures] == ["too_slow"]


async def test_an_async_function_may_hang_or_exit_too():
    async def hang(view):
        await asyncio.Event().wait()

    async def leave(view):
        sys.exit(3)

    with pytest.raises(ThreeRowsError, match="did not answer"):
        await BotFunction(hang, 0.01, pytest.fail).ask(NO_CLOCK, 0)
    with pytest.raises(SystemExit):
        await BotFunction(leave, 60, pytest.fail).ask(NO_CLOCK, 0)
