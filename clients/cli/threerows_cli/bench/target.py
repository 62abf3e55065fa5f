"""A server to put under load: how its tables are opened, and how its moves are counted afterwards."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Self, TypeVar

import httpx

from threerows_cli.bench.table import PATIENCE_SECONDS, LoadError, Table, tls
from threerows_domain.table.events import MAX_HANDS

AT_ONCE = 8
"""Set-up requests in flight. Set-up is not what is measured, so it is gentle."""

T = TypeVar("T")


class Target(ABC):
    """Use it with `async with`, which hangs up every socket at the end."""

    def __init__(self, url: str) -> None:
        self.url = url.rstrip("/")
        self.tables: list[Table] = []
        # The sockets go direct, so the requests must not take a proxy from the environment either.
        self.http = httpx.AsyncClient(verify=tls(), timeout=PATIENCE_SECONDS, trust_env=False)

    @abstractmethod
    async def create(self, hands: int) -> str:
        """Create an East-West table, and give its id."""

    @abstractmethod
    async def sit(self, table: Table) -> None:
        """Seat both players and connect them, West first."""

    @abstractmethod
    async def watch(self, table: Table) -> None:
        """Connect one more spectator."""

    @abstractmethod
    async def moves_stored(self, table: Table) -> int:
        """How many moves the server's own record of the table holds."""

    async def open(self, count: int, hands: int = MAX_HANDS) -> list[Table]:
        """That many new tables, ready for their first move."""

        async def open_one(_: int) -> None:
            table = Table(await self.create(hands), hands)
            self.tables.append(table)
            await self.sit(table)

        first = len(self.tables)
        await for_each(range(count), open_one)
        return self.tables[first:]

    async def request(self, method: str, path: str, body: Any = None, token: str | None = None) -> httpx.Response:
        """Any answer but a success raises `LoadError`."""
        headers = {"authorization": f"Bearer {token}"} if token else None
        try:
            answer = await self.http.request(method, self.url + path, json=body, headers=headers)
        except httpx.HTTPError as error:
            raise LoadError(f"Could not reach {self.url}: {str(error) or 'no answer in time'}") from None
        if not answer.is_success:
            raise LoadError(self.explain(answer))
        return answer

    def explain(self, answer: httpx.Response) -> str:
        return f"{answer.request.method} {answer.request.url.path} was answered with status {answer.status_code}."

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for table in self.tables:
            table.hang_up()
        await self.http.aclose()


async def for_each(items: Iterable[T], work: Callable[[T], Awaitable[object]]) -> None:
    """Do `work` for a few items at a time. The first failure stops the rest, and is raised."""
    waiting = iter(items)

    async def worker() -> None:
        for item in waiting:
            await work(item)

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(AT_ONCE):
                group.create_task(worker())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
