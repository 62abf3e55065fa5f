"""HTTP for setting up a load. It takes thousands of requests, and `http.client` makes them far cheaper than httpx."""

import asyncio
from collections import deque
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from time import monotonic
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from msgspec import json

from threerows_cli.bench.table import PATIENCE_SECONDS, LoadError, tls

_FRESH_SECONDS = 2
"""A connection that has been idle for longer is not used again, since the server may be about to close it."""


class Answer(NamedTuple):
    """An HTTP response, with the request that it answers."""

    request: str
    status: int
    content: bytes

    def json(self) -> Any:
        return json.decode(self.content)


class Requests:
    """Direct connections to one server, as the sockets are: no proxy, and no redirect is followed."""

    def __init__(self, url: str) -> None:
        self._url = urlsplit(url)
        self._idle: deque[tuple[HTTPConnection, float]] = deque()

    async def send(self, method: str, path: str, body: Any, token: str | None) -> Answer:
        headers = {"content-type": "application/json"} | ({"authorization": f"Bearer {token}"} if token else {})
        connection = self._connection()

        def exchange() -> Answer:
            connection.request(method, self._url.path + path, None if body is None else json.encode(body), headers)
            answer = connection.getresponse()
            return Answer(f"{method} {path}", answer.status, answer.read())

        try:
            answer = await asyncio.to_thread(exchange)
        except (OSError, HTTPException, ValueError) as error:
            connection.close()
            raise LoadError(f"Could not reach {self._url.geturl()}: {error}") from None
        self._idle.append((connection, monotonic()))
        return answer

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[0].close()

    def _connection(self) -> HTTPConnection:
        while self._idle:
            connection, since = self._idle.popleft()
            if monotonic() - since < _FRESH_SECONDS:
                return connection
            connection.close()
        if self._url.scheme == "https":
            return HTTPSConnection(self._url.netloc, timeout=PATIENCE_SECONDS, context=tls())
        return HTTPConnection(self._url.netloc, timeout=PATIENCE_SECONDS)
