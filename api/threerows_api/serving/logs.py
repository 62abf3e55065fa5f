"""JSON logs, one object a line. They name requests, tables and players by id, and never hold a body or a header."""

import logging
import re
import sys
import time
from asyncio import CancelledError
from contextvars import ContextVar
from datetime import UTC, datetime
from json import dumps
from typing import Any

from threerows_services.errors import Unavailable
from threerows_services.ids import new_id

logger = logging.getLogger("threerows")

_TABLE = re.compile(r"/(?:v1/tables|t)/([a-z0-9]{1,40})(?:/|$)")
_about: ContextVar[dict[str, object] | None] = ContextVar("about", default=None)


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage().strip(),
            "pid": record.process,
            **(_about.get() or {}),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["error"] = self.formatException(record.exc_info)
        return dumps(line)


def _not_an_outage(record: logging.LogRecord) -> bool:
    """A log download that an outage or a shutdown cuts short is broken off; uvicorn would report that as a bug."""
    error = record.exc_info[1] if record.exc_info else None
    while error is not None:
        if isinstance(error, (Unavailable, CancelledError)):
            return False
        error = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__
    return True


def _not_a_bad_frame(record: logging.LogRecord) -> bool:
    """picows reports a client's bad frames as errors; the close code answers them, and the operator need not know."""
    return record.exc_info is not None or not record.name.startswith("threerows.wire")


def start_logging(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonLines())
    handler.addFilter(_not_a_bad_frame)
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logger.setLevel(level.upper())
    logging.getLogger("threerows.wire").setLevel(logging.ERROR)
    logging.getLogger("uvicorn.error").setLevel(logging.ERROR)  # its warnings are about clients' bad requests
    logging.getLogger("uvicorn.error").addFilter(_not_an_outage)


def logging_requests(app: Any) -> Any:
    """ASGI middleware: gives each request an id, for its log lines and its `X-Request-Id` header."""

    async def logged(scope: dict[str, Any], receive: Any, send: Any) -> None:
        id, status, started = new_id(12), 0, time.perf_counter()
        table = _TABLE.match(scope["path"])
        _about.set({"request": id, "table": table[1] if table else None})

        async def send_with_id(message: dict[str, Any]) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", id.encode())]
            await send(message)

        await app(scope, receive, send_with_id)
        # The route's pattern, not the path: a path can hold whatever a client put in it, a token too.
        route = scope.get("path_template") or None
        milliseconds = round(1000 * (time.perf_counter() - started), 1)
        fields = {"method": scope["method"], "route": route, "status": status, "ms": milliseconds}
        logger.log(
            logging.DEBUG if route in ("/healthz", "/readyz") else logging.INFO, "Request", extra={"fields": fields}
        )

    return logged
