"""Metrics on a port of their own, which the proxy does not forward."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from threerows_services.errors import SetupError
from threerows_services.settings import Settings


@contextmanager
def exporting(settings: Settings) -> Iterator[Callable[[int], None]]:
    """Offer the sum of all workers' metrics. Yields what to call with the pid of a worker that has died."""
    if not settings.metrics_port:
        yield lambda pid: None
        return
    with TemporaryDirectory(prefix="threerows-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder  # read as the library loads, here and in each worker
        from prometheus_client import CollectorRegistry, multiprocess, start_http_server

        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        try:
            server, _ = start_http_server(settings.metrics_port, settings.metrics_host, registry)
        except OSError as error:
            where = f"{settings.metrics_host}:{settings.metrics_port}"
            raise SetupError(
                f"Cannot offer metrics on {where}: {error.strerror}. Choose another --metrics-port."
            ) from None
        try:
            yield multiprocess.mark_process_dead
        finally:
            server.server_close()
