"""Waiting for state that a connection changes."""

import asyncio
from collections.abc import Callable
from typing import Literal

from threerows_client._errors import ThreeRowsError

ConnectionState = Literal["connecting", "open", "reconnecting", "closed"]


class Changes:
    """A connection's state, and the tasks that wait for a condition on it."""

    def __init__(self) -> None:
        self.state: ConnectionState = "connecting"
        self.ending: ThreeRowsError | None = None
        self._changed = asyncio.Event()

    def end(self, why: ThreeRowsError) -> None:
        self.state, self.ending = "closed", self.ending or why
        self.wake()

    async def until(self, condition: Callable[[], object]) -> None:
        """Raises why the connection ended, if that comes first."""
        while not condition():
            if self.ending:
                raise self.ending
            await self._changed.wait()

    def wake(self) -> None:
        self._changed.set()
        self._changed.clear()
