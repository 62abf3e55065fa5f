"""The way to a server: one proxy and one set of certificate authorities, for requests and sockets alike.

Left to themselves, httpx and websockets each read the environment in their own way.
"""

import os
from contextlib import suppress
from functools import cached_property
from ipaddress import ip_address, ip_network
from ssl import PROTOCOL_TLS_CLIENT, SSLContext, create_default_context
from typing import Any
from urllib.parse import quote
from urllib.request import getproxies, proxy_bypass

import certifi
import httpx
from websockets.exceptions import InvalidURI
from websockets.uri import parse_uri

from threerows_client._errors import ThreeRowsError

_PROXY_PORTS = {"http": 80, "https": 443, "socks5h": 1080}


class BadAddress(ThreeRowsError, ValueError):
    """What was given as a server's address is none."""


class Network:
    """How to reach the server at `url`."""

    def __init__(self, url: str, ssl: SSLContext | None) -> None:
        self._server = _server_address(url)
        self._ssl = ssl
        self.url = self._server.scheme + url.strip().rstrip("/")[len(self._server.scheme) :]

    def pool(self) -> httpx.AsyncClient:
        proxy = self._proxy and httpx.Proxy(self._proxy, ssl_context=self._context if self._proxy_has_tls else None)
        return httpx.AsyncClient(verify=self._context, proxy=proxy, trust_env=False)

    def socket_options(self) -> dict[str, Any]:
        """Arguments for `websockets.connect`."""
        options: dict[str, Any] = {"proxy": None}
        if proxy := self._proxy:
            # websockets refuses a path, and a user name that has no password.
            user = f"{quote(proxy.username, safe='')}:{quote(proxy.password, safe='')}@" if proxy.userinfo else ""
            options["proxy"] = f"{proxy.scheme}://{user}{proxy.netloc.decode()}"
        if self._server.scheme == "https":
            options["ssl"] = self._context
        if self._proxy_has_tls:
            options["proxy_ssl"] = self._context
        return options

    def unreachable(self, cause: Exception) -> ThreeRowsError:
        through = f" through the proxy {self._proxy.netloc.decode()}" if self._proxy else ""
        # On uvloop, a connection that is reset as it opens raises `AttributeError` from inside anyio.
        why = "" if isinstance(cause, AttributeError) else str(cause).rstrip(".")
        why = why or ("no answer in time" if isinstance(cause, TimeoutError | httpx.TimeoutException) else "it hung up")
        return ThreeRowsError("unreachable", f"Cannot reach {self.url}{through}: {why}.", retry=True)

    @property
    def _proxy_has_tls(self) -> bool:
        return self._proxy is not None and self._proxy.scheme == "https"

    @cached_property
    def _proxy(self) -> httpx.URL | None:
        proxies = getproxies()
        kind = self._server.scheme if self._server.scheme in proxies else "all"
        if kind not in proxies or _is_exempt(self._server, proxies.get("no", "")):
            return None
        return _proxy_address(proxies[kind].strip(), f"{kind}_proxy")

    @cached_property
    def _context(self) -> SSLContext:
        if self._server.scheme == "http" and not self._proxy_has_tls:
            return SSLContext(PROTOCOL_TLS_CLIENT)  # The authorities take longer to load than most requests.
        if self._ssl:
            return self._ssl
        context = create_default_context()
        if not (os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")):
            context.load_verify_locations(certifi.where())  # Some Pythons cannot find the system's.
        return context


def _server_address(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, InvalidURI, ValueError):
        server = httpx.URL(url.strip())
        if server.scheme in ("http", "https") and server.host and server.port != 0 and not {"?", "#"} & set(url):
            parse_uri("ws" + str(server).removeprefix("http"))
            return server
    raise BadAddress("bad_request", f"A server's address is like http://127.0.0.1:8000, not {url!r}.")


def _is_exempt(server: httpx.URL, no_proxy: str) -> bool:
    """This machine always is: a proxy would take `127.0.0.1` for itself."""
    try:
        address = ip_address(server.host)
    except ValueError:
        if f".{server.host}".endswith(".localhost"):
            return True
    else:
        if address.is_loopback or address.is_unspecified:
            return True
        for entry in no_proxy.split(","):
            with suppress(ValueError):
                if address in ip_network(entry.strip(), strict=False):
                    return True
    return bool(proxy_bypass(server.netloc.decode()))


def _proxy_address(text: str, variable: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        proxy = httpx.URL(text if "://" in text else f"http://{text}")
        # With `socks5h` both libraries leave the server's name for the proxy to look up.
        scheme = "socks5h" if proxy.scheme in ("socks", "socks5") else proxy.scheme
        if scheme in _PROXY_PORTS and proxy.host and "%" not in proxy.host and 0 <= (proxy.port or 0) < 2**16:
            return proxy.copy_with(scheme=scheme, port=proxy.port or _PROXY_PORTS[scheme])
    # The value is not quoted, since it may hold a password.
    advice = "Give one like http://HOST:PORT or socks5://HOST:PORT, or list the server in no_proxy."
    raise ThreeRowsError("unreachable", f"The variable {variable} does not name a proxy that can be used. {advice}")
