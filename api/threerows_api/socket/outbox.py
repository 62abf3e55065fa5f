"""The last stage of a move: frames wait here until their whole batch is encoded, and then go to the kernel."""

import asyncio
from contextvars import Context

from picows import WSMsgType, WSTransport

_TEXT = WSMsgType.TEXT


class Outbox:
    """One queue for all sockets, so frames leave in the order in which they were sent.

    System calls evict Python's working set from the processor's caches, so it pays to make them in a run.
    """

    def __init__(self) -> None:
        self.frames: list[tuple[WSTransport, bytes]] = []
        self._loop = asyncio.get_running_loop()
        self._context = Context()

    def flush_soon(self) -> None:
        self._loop.call_soon(self.flush, context=self._context)

    def flush(self) -> None:
        frames, self.frames = self.frames, []
        for transport, frame in frames:
            transport.send(_TEXT, frame)
