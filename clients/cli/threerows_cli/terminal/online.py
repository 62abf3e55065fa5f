"""Asking a server. Apart from the rest, so that reading a file does not wait for the SDK to load."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from threerows_cli.terminal.identity import remembered
from threerows_cli.terminal.links import Link
from threerows_cli.terminal.text import Failure
from threerows_client import Client, ThreeRowsError

T = TypeVar("T")


@asynccontextmanager
async def open_client(server: str) -> AsyncIterator[Client]:
    """Someone is waiting at a prompt, so it gives up sooner than a program would. Only a private club sees a token."""
    async with Client(server, retries=3) as client:
        if (known := remembered(client.url)) and (await client.server()).members_only:
            client.token = known.token
        yield client


def run(work: Coroutine[Any, Any, T]) -> T:
    try:
        return asyncio.run(work)
    except ThreeRowsError as error:
        advice = " Is `threerows serve` running there?" if error.code == "unreachable" and error.retry else ""
        if error.code == "registration_closed" or error.reason == "missing":
            advice = " With a sign-up link or a sign-in link, run: threerows login LINK"
        raise Failure(error.message + advice) from None
    except UnicodeEncodeError:
        raise Failure("An argument is not valid text: check the terminal's encoding.") from None


def download_log(link: Link) -> bytes:
    async def download() -> bytes:
        async with open_client(link.server) as client:
            return await client.log(link.table)

    return run(download())
