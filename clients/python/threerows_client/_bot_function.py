"""Calling a bot's function, which may be slow, hang, raise or exit."""

import asyncio
import inspect
import sys
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from math import inf
from threading import Thread
from typing import Any

from threerows_client._commands import AnyCommand
from threerows_client._errors import ThreeRowsError
from threerows_domain.table.view import View

Choose = Callable[[View], AnyCommand | Awaitable[AnyCommand]]
Outcome = tuple[Any, BaseException | None]
"""What a call returned, or what it raised. A future could not carry `SystemExit` or `StopIteration` itself."""

_MAX_HUNG = 5
_SECONDS_TO_SEND = 2


class BotFunction:
    """A plain function runs off the event loop, so that sockets stay alive, and one call at a time."""

    def __init__(self, choose: Choose, think_seconds: float, fail: Callable[[BaseException], None]) -> None:
        self._choose = choose
        self._think_seconds = think_seconds
        self._fail = fail
        self._calling = asyncio.Lock()
        self._thread: Thread | None = None
        self._hung: list[Thread] = []

    async def ask(self, view: View, now: int) -> object:
        """Returns or raises while there is still time to send a move. `now` is the server's time."""
        turn = view.turn_seconds or inf
        limit = min(self._think_seconds, turn)
        left = view.deadline and (view.deadline - now) / 1000 - min(_SECONDS_TO_SEND, turn / 4)
        try:
            async with asyncio.timeout(left):
                if inspect.iscoroutinefunction(self._choose):
                    move, error = await _in_task(lambda: self._choose(view), limit)
                else:
                    move, error = await self._in_thread(view, limit)
                    if inspect.isawaitable(move):
                        move, error = await _in_task(lambda: move, limit)
        except TimeoutError:
            error = _too_slow("before the clock would run out", self._thread)
        if error is None:
            return move
        if isinstance(error, Exception | SystemExit | KeyboardInterrupt):
            raise error
        raise RuntimeError("The function was interrupted.") from error

    async def _in_thread(self, view: View, limit: float) -> Outcome:
        """The next call waits until this one ends or has taken `limit`, even if its move is no longer wanted."""
        loop = asyncio.get_running_loop()
        outcome: asyncio.Future[Outcome] = loop.create_future()

        def call() -> None:
            try:
                result: Outcome = self._choose(view), None
            except BaseException as error:
                result = None, error
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(finish, result)

        def finish(result: Outcome) -> None:
            if not outcome.done():
                outcome.set_result(result)
                timer.cancel()
                self._calling.release()

        def give_up() -> None:
            finish((None, _too_slow(f"within {limit:g} s", thread)))
            # A thread cannot be ended, so past a few of them only a new process helps.
            self._hung = [each for each in (*self._hung, thread) if each.is_alive()]
            if len(self._hung) >= _MAX_HUNG:
                self._fail(ThreeRowsError("too_slow", f"{_MAX_HUNG} calls of the function hang, so the bot stops."))

        await self._calling.acquire()
        # Not an executor's thread, which would keep the process alive while a function hangs.
        thread = self._thread = Thread(target=call, daemon=True)
        timer = loop.call_later(limit, give_up)
        thread.start()
        return await asyncio.shield(outcome)


async def _in_task(start: Callable[[], Any], limit: float) -> Outcome:
    """In a task of its own, so that a function which ignores being cancelled holds nothing up."""

    async def call() -> Outcome:
        try:
            return await start(), None
        except BaseException as error:
            return None, error

    task = asyncio.create_task(call())
    try:
        await asyncio.wait([task], timeout=limit)
    finally:
        task.cancel()
    return task.result() if task.done() else (None, _too_slow(f"within {limit:g} s", None))


def _too_slow(when: str, thread: Thread | None) -> ThreeRowsError:
    frame = sys._current_frames().get(thread.ident or 0) if thread and thread.is_alive() else None
    where = f" It is at:\n{''.join(traceback.format_stack(frame, 3)).rstrip()}" if frame else ""
    return ThreeRowsError("too_slow", f"The function did not answer {when}.{where}")
