"""Servers and tables as people name them."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

import click

from threerows_cli.terminal.text import Failure
from threerows_domain.refusal import quoted

DEFAULT_SERVER = "http://127.0.0.1:8000"

server_option = click.option(
    "--server",
    default=DEFAULT_SERVER,
    envvar="THREEROWS_SERVER",
    show_default=True,
    show_envvar=True,
    metavar="URL",
    callback=lambda context, option, text: server_address(text),
    help="The server to ask. A table's link names its own.",
)

_TABLE_PATH = re.compile(r"(?P<root>.*?)/(?:t|v1/tables)/(?P<table>[\w-]+)(?:/(?:log|events|socket))?/?", re.ASCII)
_TOURNAMENT_PATH = re.compile(r"(?P<root>.*?)(?:/v1)?/tournaments/(?P<id>[\w-]+)(?:/projector)?/?", re.ASCII)


class Link(NamedTuple):
    """A table at a server, and perhaps a `seq` in it."""

    server: str
    table: str
    at: int | None = None

    def __str__(self) -> str:
        return f"{self.server}/t/{self.table}"


def server_address(text: str) -> str:
    """`text` as an HTTP address with no final slash. The scheme may be left out."""
    try:
        parts = urlsplit(text.strip() if "://" in text else f"http://{text.strip()}")
        scheme = parts.scheme.replace("ws", "http")
        fit = scheme in ("http", "https") and parts.hostname and parts.hostname.encode("idna") and parts.port != 0
    except ValueError:
        fit = False
    if not fit or "@" in parts.netloc or not re.fullmatch(r"[\w.:\[\]/~%-]+", parts.netloc + parts.path):
        raise Failure(f"{quoted(text)} is not a server's address. One looks like {DEFAULT_SERVER}.")
    return f"{scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


def table_link(text: str, server: str = DEFAULT_SERVER) -> Link:
    """A table's page, any of its routes, or its bare id at `server`."""
    text = text.strip()
    if re.fullmatch(r"[\w-]+", text, re.ASCII):
        return Link(server, text)
    address, _, query = text.partition("#")[0].partition("?")
    found = _TABLE_PATH.fullmatch(address)
    if found is None:
        raise Failure(f"{quoted(text)} is not a table's link. One looks like {DEFAULT_SERVER}/t/ID.")
    at = parse_qs(query).get("at", [""])[0]
    return Link(server_address(found["root"]), found["table"], int(at) if re.fullmatch("[0-9]{1,9}", at) else None)


def tournament_link(text: str, server: str = DEFAULT_SERVER) -> tuple[str, str]:
    """The server and id in a tournament's link, or its bare id at `server`."""
    text = text.strip()
    if re.fullmatch(r"[\w-]+", text, re.ASCII):
        return server, text
    found = _TOURNAMENT_PATH.fullmatch(text.partition("#")[0].partition("?")[0])
    if found is None:
        raise Failure(f"{quoted(text)} is not a tournament's link. One looks like {DEFAULT_SERVER}/tournaments/ID.")
    return server_address(found["root"]), found["id"]
