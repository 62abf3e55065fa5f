"""Every failure as a problem document, and as a socket's error frame."""

import logging
from http import HTTPStatus
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException, InternalServerException
from msgspec import UNSET
from msgspec.json import encode
from msgspec.structs import replace

from threerows_domain.refusal import Refusal
from threerows_protocol.bodies import Problem
from threerows_protocol.codes import RETRYABLE, STATUSES
from threerows_protocol.commands import MAX_MESSAGE_BYTES
from threerows_services.errors import Banned, RateLimited, Unauthorized

logger = logging.getLogger("threerows")

TOO_LARGE = Refusal("too_large", f"A request can hold at most {MAX_MESSAGE_BYTES // 1024} KiB.")


def problem(error: BaseException) -> Problem:
    """What to tell the client. A bug is logged here, and the client learns nothing of it."""
    if isinstance(error, HTTPException) and error.status_code == 413:
        error = TOO_LARGE
    if isinstance(error, Unauthorized):
        until = error.until if isinstance(error, Banned) else UNSET
        return replace(_problem(401, error.code, error.message), reason=error.reason, until=until)
    if isinstance(error, Refusal):
        return _problem(STATUSES[error.code], error.code, error.message, error.code in RETRYABLE)
    if isinstance(error, HTTPException) and error.status_code == 404:
        return _problem(404, "not_found", "There is nothing at this address. The routes are listed at /docs.")
    if isinstance(error, HTTPException) and error.status_code < 500:
        return _problem(error.status_code, "bad_request", f"{error.detail}.")
    if isinstance(error, InternalServerException) and "disconnected" in error.detail:
        return _problem(400, "bad_request", "The request broke off.")
    logger.error("Unexpected error", exc_info=error)
    return _problem(500, "internal", "The server met an error of its own.")


def outcome_of(error: BaseException | None) -> str:
    """How a command ended, as a metric's label."""
    if error is None:
        return "accepted"
    return (
        error.code if isinstance(error, Refusal) else "bad_request" if isinstance(error, HTTPException) else "internal"
    )


def _problem(status: int, code: str, detail: str, retry: bool = False) -> Problem:
    return Problem("about:blank", HTTPStatus(status).phrase, status, detail, code, retry)


def respond(_: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    document = problem(error)
    headers = dict(error.headers or {}) if isinstance(error, HTTPException) else {}
    if document.retry:
        headers["Retry-After"] = str(error.seconds if isinstance(error, RateLimited) else 1)
    if document.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(
        encode(document), status_code=document.status, media_type="application/problem+json", headers=headers
    )
