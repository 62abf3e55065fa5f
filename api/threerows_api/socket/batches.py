"""The first and the last stage of a move: frames are read in a run, and written in a run.

A system call evicts Python's working set from the processor's caches, so it pays not to alternate the two.
"""

import asyncio
import logging
from collections.abc import Callable
from contextvars import Context

from picows import WSMsgType, WSTransport

logger = logging.getLogger("threerows")
_TEXT = WSMsgType.TEXT


class Batches:
    """One queue each way for all sockets, so frames keep their order."""

    def __init__(self) -> None:
        self.received: list[tuple[Callable[[bytes | None], None], bytes | None]] = []
        self.unsent: list[tuple[WSTransport, bytes]] = []
        self._call_soon = asyncio.get_running_loop().call_soon
        self._context = Context()

    def deliver_soon(self) -> None:
        self._call_soon(self.deliver, context=self._context)

    def deliver(self) -> None:
        received, self.received = self.received, []
        for receive, message in received:
            try:
                receive(message)
            except Exception:  # a bug that one frame meets must not strand the others
                logger.exception("Handling a frame failed")

    def flush_soon(self) -> None:
        self._call_soon(self.flush, context=self._context)

    def flush(self) -> None:
        unsent, self.unsent = self.unsent, []
        for transport, frame in unsent:
            transport.send(_TEXT, frame)
