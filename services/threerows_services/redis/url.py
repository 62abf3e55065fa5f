"""Reading a Redis URL, which also chooses between one Redis, Sentinel and Cluster."""

from typing import Any, Literal
from urllib.parse import parse_qsl, unquote, urlsplit

from msgspec import Struct

from threerows_services.errors import SetupError
from threerows_services.urls import split_login

Address = tuple[str, int]
"""A host and a port, or a Unix socket's path and 0."""

Kind = Literal["single", "sentinel", "cluster"]

_KINDS: dict[str, Kind] = {"": "single", "sentinel": "sentinel", "cluster": "cluster"}
_TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_cert_reqs")
_OPTIONS = (*_TLS_OPTIONS, "db", "password", "sentinel_username", "sentinel_password")
_FORMS = "redis://HOST:PORT, unix://PATH, redis+sentinel://HOST:PORT,…/NAME or redis+cluster://HOST:PORT,…"


class RedisUrl(Struct, frozen=True):
    """Where a store's Redis is, and how to log in."""

    kind: Kind
    addresses: list[Address]
    service: str
    """The name by which the sentinels know the primary."""
    tls: dict[str, Any] | None
    login: dict[str, Any]
    sentinel_login: dict[str, Any]

    def __str__(self) -> str:
        """Where Redis is, without the password."""
        return ",".join(map(show, self.addresses))


def show(address: Address) -> str:
    host, port = address
    return f"{host}:{port}" if port else host


def read_url(url: str) -> RedisUrl:
    try:
        return _read(url)
    except ValueError as error:
        raise SetupError(f"The Redis URL is wrong: {error}. Write {_FORMS} (rediss for TLS).") from None


def _read(url: str) -> RedisUrl:
    # The errors quote no part of the URL, since a misplaced password could be any of them.
    scheme, separator, rest = url.strip().partition("://")
    protocol, _, topology = scheme.partition("+")
    if not separator or topology not in _KINDS or (protocol not in ("redis", "rediss") and scheme != "unix"):
        raise ValueError("it does not start with a known scheme")
    kind = _KINDS[topology]
    username, password, rest = split_login(rest, _OPTIONS, "/" if scheme == "unix" else "")
    rest, _, query = rest.partition("?")
    hosts, _, path = rest.partition("/")
    options = dict(parse_qsl(query))
    if not options.keys() <= set(_OPTIONS):
        raise ValueError(f"its options can be only {', '.join(_OPTIONS)}")

    service, db = "", options.get("db", "0")
    if scheme == "unix":
        addresses = [(unquote(f"{hosts}/{path}"), 0)]
    else:
        addresses = [_address(host, 26379 if kind == "sentinel" else 6379) for host in hosts.split(",")]
        if kind == "sentinel":
            service, _, path = path.partition("/")
        db = path or db
    if kind == "sentinel" and not service:
        raise ValueError("it does not name the primary that the sentinels watch")
    if kind == "single" and len(addresses) > 1:
        raise ValueError("it lists several hosts")
    if not db.isdecimal():
        raise ValueError("its database is not a number")
    return RedisUrl(
        kind,
        addresses,
        unquote(service),
        {name: options[name] for name in _TLS_OPTIONS if name in options} if protocol == "rediss" else None,
        {"username": username or None, "password": password or options.get("password"), "db": int(db)},
        {"username": options.get("sentinel_username"), "password": options.get("sentinel_password")},
    )


def _address(text: str, default_port: int) -> Address:
    try:
        parts = urlsplit(f"//{text}")
        host, port = parts.hostname, parts.port
    except ValueError:
        raise ValueError("a port is not a number up to 65535") from None
    if not host or "@" in text:
        raise ValueError("a host is missing")
    return host, port or default_port
