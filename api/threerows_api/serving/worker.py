"""One server process: a node and the app, under uvicorn."""

import gc
import logging
import os
import socket
from collections.abc import Callable
from typing import Any

import uvicorn

from threerows_api.app import make_app
from threerows_api.callers import Callers
from threerows_api.serving.http import KEEP_ALIVE_SECONDS, BoundedHttp
from threerows_api.serving.logs import logging_requests, start_logging
from threerows_api.socket.batches import Batches
from threerows_api.socket.hub import Hub
from threerows_api.socket.upgrade import Upgraded
from threerows_protocol.commands import MAX_MESSAGE_BYTES
from threerows_services.errors import SetupError
from threerows_services.node import open_node
from threerows_services.process_pool import follow_parent
from threerows_services.settings import Settings

logger = logging.getLogger("threerows")

_DRAIN_SECONDS = 6
"""Less than the ten after which Docker kills."""


class Worker:
    """The ASGI app, whose lifespan is that of its node. With `--workers`, each process gets a pickled copy."""

    _app: Any

    def __init__(self, settings: Settings, ready: Callable[[], object] | None = None) -> None:
        self._settings = settings
        self._ready = ready
        self.is_replacement = False

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        await (self._lifespan if scope["type"] == "lifespan" else self._app)(scope, receive, send)

    async def _lifespan(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        start_logging(self._settings.log_level)
        follow_parent(lambda: os._exit(1))
        await receive()
        try:
            async with open_node(self._settings) as node:
                callers = Callers(self._settings)
                self._app = logging_requests(make_app(node, callers))
                scope["state"].update(hub=Hub(node, callers), batches=Batches())
                # What start-up made lives for good, and reference counting frees per-move objects: collect seldom.
                gc.freeze()
                gc.set_threshold(20_000, 20, 100)
                if self._ready:
                    self._ready()
                await send({"type": "lifespan.startup.complete"})
                await receive()
        except SetupError as error:
            logger.error("%s", error)
            if self.is_replacement:
                os._exit(1)  # to be tried again: told that a start has failed, uvicorn would stop the healthy workers
            await send({"type": "lifespan.startup.failed"})
        else:
            await send({"type": "lifespan.shutdown.complete"})

    def config(self) -> uvicorn.Config:
        return uvicorn.Config(
            self,
            interface="asgi3",
            lifespan="on",
            loop="uvloop",
            workers=self._settings.workers,
            http=BoundedHttp,
            h11_max_incomplete_event_size=MAX_MESSAGE_BYTES,
            ws=Upgraded,
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            backlog=4096,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_DRAIN_SECONDS,
            timeout_worker_healthcheck=30,  # it includes a new process's imports, which are slow on a busy machine
        )


def run_worker(settings: Settings, listener: socket.socket, ready: Callable[[], object]) -> None:
    """Serve in this process until SIGTERM or Ctrl-C."""
    uvicorn.Server(Worker(settings, ready).config()).run([listener])
