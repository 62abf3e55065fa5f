"""Calling the asyncio client from blocking code, through one event loop in a thread of its own."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from concurrent.futures import Future
from functools import cache, wraps
from threading import Lock, Thread
from typing import Any, Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_starting = Lock()


@cache
def _loop_of(process: int) -> asyncio.AbstractEventLoop:
    """By process, since a fork does not copy the thread."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name="threerows", daemon=True).start()
    return loop


def start(work: Coroutine[Any, Any, T]) -> Future[T]:
    with _starting:
        loop = _loop_of(os.getpid())
    if asyncio._get_running_loop() is loop:
        work.close()
        raise RuntimeError("A blocking call cannot be made from a function that the SDK calls on its event loop.")
    return asyncio.run_coroutine_threadsafe(work, loop)


def wait(work: Coroutine[Any, Any, T]) -> T:
    future = start(work)
    try:
        return future.result()
    finally:
        future.cancel()  # After Ctrl-C, the work must not go on unseen.


def blocking(method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]) -> Callable[Concatenate[Any, P], T]:
    """A method that calls this one on `self._inner`, and waits."""

    @wraps(method)
    def call(self: Any, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        return wait(method(self._inner, *arguments, **keywords))

    return call


def iterating(method: Callable[Concatenate[Any, P], AsyncIterator[T]]) -> Callable[Concatenate[Any, P], Iterator[T]]:
    """As `blocking`, for a method that yields."""

    async def step(items: AsyncIterator[T]) -> list[T]:
        async for item in items:
            return [item]
        return []

    @wraps(method)
    def call(self: Any, /, *arguments: P.args, **keywords: P.kwargs) -> Iterator[T]:
        items = method(self._inner, *arguments, **keywords)
        while found := wait(step(items)):
            yield found[0]

    return call


def entering(
    method: Callable[Concatenate[Any, P], Any], wrapper: Callable[[Any], T]
) -> Callable[Concatenate[Any, P], T]:
    """As `blocking`, for a method that gives something to enter with `async with`. It comes back entered."""

    @wraps(method)
    def call(self: Any, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        return wrapper(wait(method(self._inner, *arguments, **keywords).__aenter__()))

    return call
