"""Checking a saved log, from this server or any other. Nothing is stored."""

from asyncio import Semaphore
from typing import Any

from litestar import Response

from threerows_api.routes.context import AnyRequest
from threerows_api.routes.routing import Context, RouteGroup
from threerows_domain.refusal import Refusal
from threerows_protocol.log_files import UnreadableLog
from threerows_protocol.verification import MAX_LOG_BYTES, Verification, encoded_verification
from threerows_services.errors import Unavailable

route = RouteGroup("Tables")

_TOO_LARGE = f"A log can hold at most {MAX_LOG_BYTES >> 20} MiB here. The command threerows verify takes larger ones."
_BYTES_PER_COUNT = 2**18

_uploads = Semaphore(4)
"""Bounds the memory that logs take while they arrive and wait their turn."""


@route("POST", "/v1/verify", "verifyLog", limit="analysis", upload=True)
async def verify_log(request: AnyRequest, context: Context) -> Response[Verification]:
    """Verify a saved log.

    The body is the file as it was saved, in any form that `threerows verify` reads, up to 16 MiB. A log that breaks
    the rules is answered with its `fault`; a file that is no log is refused.
    """
    if _uploads.locked():
        raise Unavailable("too many logs are being verified")
    async with _uploads:
        saved = bytearray()
        async for chunk in request.stream():
            saved += chunk
            if len(saved) > MAX_LOG_BYTES:
                raise Refusal("too_large", _TOO_LARGE)
        if extra := len(saved) // _BYTES_PER_COUNT:
            await context.node.limits.take("analysis", context.caller, extra)
        try:
            answer: Any = await context.node.analysis_pool.run(encoded_verification, bytes(saved))
        except UnreadableLog as error:
            raise Refusal("bad_request", str(error)) from None
    return Response(answer)
