"""A server to put under load: how its tables are opened, and how its moves are counted afterwards."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Self, TypeVar

from threerows_cli.bench.requests import Answer, Requests
from threerows_cli.bench.table import LoadError, Table
from threerows_domain.table.events import MAX_HANDS

AT_ONCE = 8
"""Set-up requests in flight. Set-up is not what is measured, so it is gentle."""

T = TypeVar("T")


class Target(ABC):
    """Use it with `async with`, which hangs up every socket at the end."""

    def __init__(self, url: str) -> None:
        self.url = url.rstrip("/")
        self.tables: list[Table] = []
        self._requests = Requests(self.url)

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

    async def request(self, method: str, path: str, body: Any = None, token: str | None = None) -> Answer:
        """Any answer but a success raises `LoadError`."""
        answer = await self._requests.send(method, path, body, token)
        if not 200 <= answer.status < 300:
            raise LoadError(self.explain(answer))
        return answer

    def explain(self, answer: Answer) -> str:
        return f"{answer.request} was answered with status {answer.status}."

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for table in self.tables:
            table.hang_up()
        self._requests.close()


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
