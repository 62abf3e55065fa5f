"""One server process: a node, the app and uvicorn, on a socket that is already listening."""

import asyncio
import gc
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import uvicorn
import uvloop

from threerows_api.app import make_app
from threerows_api.callers import Callers
from threerows_api.serving.http import KEEP_ALIVE_SECONDS, BoundedHttp
from threerows_api.serving.logs import logging_requests
from threerows_api.socket.batches import Batches
from threerows_api.socket.hub import Hub
from threerows_api.socket.upgrade import Upgraded
from threerows_protocol.commands import MAX_MESSAGE_BYTES
from threerows_services.node import open_node
from threerows_services.settings import Settings

_DRAIN_SECONDS = 6
"""Less than the ten after which Docker kills."""


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again as it stops, before the node and our own Redis have closed."""
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, setattr, self, "should_exit", True)
        yield


def run_worker(settings: Settings, listener: socket.socket, ready: Callable[[], object]) -> None:
    """Serve until SIGTERM or Ctrl-C."""
    uvloop.run(_serve(settings, listener, ready))


async def _serve(settings: Settings, listener: socket.socket, ready: Callable[[], object]) -> None:
    callers = Callers(settings)
    async with open_node(settings) as node:
        upgraded: Any = partial(Upgraded, Hub(node, callers), Batches())
        config = uvicorn.Config(
            logging_requests(make_app(node, callers)),
            interface="asgi3",
            http=BoundedHttp,
            h11_max_incomplete_event_size=MAX_MESSAGE_BYTES,
            ws=upgraded,
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            backlog=4096,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_DRAIN_SECONDS,
        )
        # What start-up made lives for good, and reference counting frees per-move objects: collect seldom.
        gc.freeze()
        gc.set_threshold(20_000, 20, 100)
        ready()
        await _Server(config).serve([listener])
