"""gzip for the clients that ask. It is Litestar's, fed a slice at a time so that moves are served in between."""

import asyncio
import re

from litestar.config.compression import CompressionConfig
from litestar.datastructures import Headers
from litestar.middleware.compression import CompressionMiddleware
from litestar.types import ASGIApp, Message, Receive, Scope, Send

_SLICE_BYTES = 64 * 1024
# An answer that fits one packet would come no sooner. Higher levels cost much more time than they save bytes.
_CONFIG = CompressionConfig("gzip", minimum_size=1200, gzip_compress_level=1)
_GZIP = re.compile(r"gzip(;q=(?!0\.?0*$).+)?")


def takes_gzip(headers: Headers) -> bool:
    """Litestar only looks for the word, and so would take `gzip;q=0` for a yes."""
    codings = ",".join(headers.getall("accept-encoding", [])).lower().replace(" ", "").split(",")
    return any(map(_GZIP.fullmatch, codings))


class Compressed(CompressionMiddleware):
    """Middleware for one route."""

    def __init__(self, app: ASGIApp) -> None:
        super().__init__(app, _CONFIG)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not takes_gzip(Headers.from_scope(scope)):
            return await self.app(scope, receive, send)
        compress = self.create_compression_send_wrapper(send, "gzip", scope)

        async def send_slices(message: Message) -> None:
            if message["type"] == "http.response.body":
                body = message["body"]
                *first, last = range(0, len(body) or 1, _SLICE_BYTES)
                for start in first:
                    await compress(_more(body[start : start + _SLICE_BYTES]))
                    await asyncio.sleep(0)
                message["body"] = body[last:]
            await compress(message)
            # Litestar holds the head back until a body follows, and a stream's first lines may be slow to come.
            if message["type"] == "http.response.start" and b"content-length" not in dict(message["headers"]):
                await compress(_more(b""))

        return await self.app(scope, receive, send_slices)


def _more(body: bytes) -> Message:
    return {"type": "http.response.body", "body": body, "more_body": True}
