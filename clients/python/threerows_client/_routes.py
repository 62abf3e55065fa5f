"""What every group of routes needs: an address, a token, and reading the answer."""

from collections.abc import Mapping
from ssl import SSLContext
from typing import Any, TypeVar

from msgspec import Struct, to_builtins

from threerows_client._http import Http
from threerows_client._network import Network
from threerows_client._reading import parse, read

T = TypeVar("T")
Fields = Mapping[str, Any] | Struct


class Routes:
    """The base of each part of `Client`."""

    def __init__(self, url: str, token: str | None, timeout: float, retries: int, ssl: SSLContext | None) -> None:
        self._network = Network(url, ssl)
        self.url = self._network.url
        self.token = token
        self._http = Http(self._network, timeout, retries)

    async def _get(self, kind: type[T], path: str, /, **query: Any) -> T:
        return read(kind, parse((await self._http.request("GET", path, self.token, query=query)).content))

    async def _post(self, kind: type[T], path: str, body: Any, headers: Mapping[str, str] | None = None) -> T:
        response = await self._http.request("POST", path, self.token, body=body, headers=headers)
        return read(kind, parse(response.content))

    async def _send(self, kind: type[T], method: str, path: str, body: Any = None, *, signed: bool = True) -> T:
        """A stale token would be refused, so a request that needs none is not `signed`."""
        response = await self._http.request(method, path, self.token if signed else None, body=body)
        return read(kind, parse(response.content))

    async def _do(self, method: str, path: str, body: Any = None, **query: Any) -> None:
        await self._http.request(method, path, self.token, body=body, query=query)


def plain(fields: Fields | None) -> dict[str, Any] | None:
    if fields is None:
        return None
    return dict(to_builtins(fields) if isinstance(fields, Struct) else fields)
