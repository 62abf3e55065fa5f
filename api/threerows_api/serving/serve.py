"""Starting up: everything that can be wrong is found here, once, before any worker starts."""

import asyncio
import errno
import logging
import resource
import socket
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from threerows_api.callers import Callers
from threerows_api.serving.exporter import exporting
from threerows_api.serving.logs import start_logging
from threerows_api.serving.supervisor import supervise
from threerows_api.serving.worker import run_worker
from threerows_services.errors import SetupError
from threerows_services.limits.rates import read_limits
from threerows_services.ops.opening import prepare_store
from threerows_services.ops.progress import Progress
from threerows_services.redis.durability import require_durability
from threerows_services.redis.opening import open_store
from threerows_services.redis.permissions import require_permissions
from threerows_services.settings import Settings

logger = logging.getLogger("threerows")

Showing = Callable[[], AbstractContextManager[Progress]]
"""Shows the progress of a migration."""

_UNREAD_BYTES = 64 * 1024
"""What the kernel holds for each connection, and so about the most that one turn of the event loop reads from it.

It also bounds picows's buffer, which doubles whenever one read fills it and never shrinks.
"""


def bind(settings: Settings) -> socket.socket:
    """Take the port."""
    where = f"{settings.host}:{settings.port}"
    try:
        family, _, _, _, address = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=4096)
    except (OSError, UnicodeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise SetupError(f"Port {settings.port} is in use. Stop what uses it, or choose another --port.") from None
        raise SetupError(f"Cannot listen on {where}: {error}") from None
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _UNREAD_BYTES)
    return listener


def serve(settings: Settings, listener: socket.socket, ready: Callable[[], object], showing: Showing) -> None:
    """Serve until SIGTERM or Ctrl-C. Raises `SetupError`."""
    start_logging(settings.log_level)
    Callers(settings)
    read_limits(settings.limits)
    with showing() as progress:
        asyncio.run(_check_store(settings, progress))
    _allow_many_sockets()
    with exporting(settings) as died:
        if settings.workers == 1:
            run_worker(settings, listener, ready)
        else:
            supervise(settings, listener, ready, died)


async def _check_store(settings: Settings, progress: Progress) -> None:
    async with open_store(settings) as store:
        await require_permissions(store)
        if not settings.accept_data_loss:
            await require_durability(store)
    await prepare_store(settings, progress)
    if not settings.archive_url:
        logger.warning("With no --archive-url, every game stays in Redis's memory for good.")


def _allow_many_sockets() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (hard, 10240):  # macOS reports no hard limit, and then refuses more than this
        with suppress(ValueError, OSError):
            return resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    return None
