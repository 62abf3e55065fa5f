"""Requests, repeated while they may still work."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, suppress
from itertools import count
from typing import Any
from urllib.parse import quote

import httpx
from msgspec import json

from threerows_client._backoff import pause
from threerows_client._errors import ThreeRowsError, not_text
from threerows_client._network import Network
from threerows_client._reading import parse

_LONGEST_RETRY_AFTER = 10


class Http:
    """Repeats do no harm, as commands and new tables carry ids. At worst one spends another use of a sign-up code."""

    def __init__(self, network: Network, timeout: float, retries: int) -> None:
        self._network = network
        self._retries = retries
        self.timeout = timeout
        self._closed = False
        self._pools: dict[asyncio.AbstractEventLoop, httpx.AsyncClient] = {}

    async def close(self) -> None:
        self._closed = True
        pool = self._pools.get(asyncio.get_running_loop())
        self._pools = {}
        if pool:
            await pool.aclose()

    async def request(
        self,
        method: str,
        path: str,
        token: str | None,
        *,
        query: Mapping[str, Any] | None = None,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
        long: bool = False,
        stream: bool = False,
    ) -> httpx.Response:
        """A successful answer. Raises `ThreeRowsError`. What is `None` in `query` is left out.

        `body` is sent as JSON, unless it is bytes. `long` allows for an answer that is slow to come.
        """
        timeout = 6 * self.timeout if long else self.timeout
        try:
            request = self._pool().build_request(
                method,
                self._network.url + path,
                params={name: value for name, value in (query or {}).items() if value is not None},
                content=body if body is None or isinstance(body, bytes) else json.encode(body),
                timeout=timeout,
                headers={**_headers(token, body), **(headers or {})},
            )
        except UnicodeError:
            raise not_text() from None
        except httpx.InvalidURL as cause:
            raise ThreeRowsError("bad_request", f"That cannot be asked for: {cause}.") from None
        for attempt in count():
            pool = self._pool()
            try:
                response = await _send(pool, request, timeout, stream)
            except Exception as cause:  # httpx lets some errors of anyio, ssl and socksio through as they are.
                error = self._network.unreachable(cause)
            else:
                if response.is_success:
                    return response
                error = _problem(response)
            if not error.retry or attempt >= self._retries or error.retry_after > _LONGEST_RETRY_AFTER:
                break
            await asyncio.sleep(error.retry_after + pause(attempt))
        raise error

    async def lines(self, path: str, token: str | None, query: Mapping[str, Any]) -> AsyncIterator[bytes]:
        """The lines of a long answer, as they arrive. One that breaks off is not asked for again."""
        rest = b""
        async with aclosing(await self.request("GET", path, token, query=query, long=True, stream=True)) as response:
            try:
                async for chunk in response.aiter_bytes():
                    *lines, rest = (rest + chunk).split(b"\n")
                    for line in lines:
                        yield line
            except Exception as cause:
                raise self._network.unreachable(cause) from cause

    def _pool(self) -> httpx.AsyncClient:
        """Connections belong to the event loop that opened them, so each `asyncio.run` gets its own."""
        if self._closed:
            raise ThreeRowsError("closed", "The client is closed.")
        loop = asyncio.get_running_loop()
        if loop not in self._pools:
            self._pools = {other: pool for other, pool in self._pools.items() if not other.is_closed()}
            self._pools[loop] = self._network.pool()
        return self._pools[loop]


async def _send(pool: httpx.AsyncClient, request: httpx.Request, timeout: float, stream: bool) -> httpx.Response:
    # httpx times connecting, writing and reading, but would wait for ever for a SOCKS proxy's greeting.
    async with asyncio.timeout(3 * timeout):
        response = await pool.send(request, stream=True)
    if not (stream and response.is_success):
        async with aclosing(response):
            await response.aread()
    return response


def segment(text: str) -> str:
    """Text as one part of a path, whatever it holds."""
    return quote(text, safe="", errors="replace").replace(".", "%2E")


def retry_after(response: httpx.Response) -> float:
    seconds = response.headers.get("Retry-After", "")
    return float(seconds) if seconds.isdecimal() else 0.0


def _headers(token: str | None, body: Any) -> dict[str, str]:
    headers = {} if body is None else {"Content-Type": "application/json"}
    if isinstance(body, bytes):
        headers["Content-Type"] = "application/octet-stream"
    if token:
        # The HTTP library's own complaint would quote the token.
        if not (token.isascii() and token.isprintable()) or token != token.strip():
            raise ThreeRowsError("unauthorized", "The token holds characters that no token has.", reason="unknown")
        headers["Authorization"] = f"Bearer {token}"
    return headers


def _problem(response: httpx.Response) -> ThreeRowsError:
    status = response.status_code
    with suppress(ThreeRowsError):
        match parse(response.content):
            case {"code": str(code), "detail": str(detail), "retry": bool(retry), **rest}:
                wait, reason, until = retry_after(response), rest.get("reason"), rest.get("until")
                return ThreeRowsError(
                    code, detail, retry=retry, retry_after=wait, status=status, reason=reason, until=until
                )
    # Not the server's own answer: a proxy's, perhaps, while the server restarts.
    passing = 502 <= status <= 504
    message = f"The server answered with HTTP status {status}."
    return ThreeRowsError("unreachable" if passing else "bad_response", message, retry=passing, status=status)
