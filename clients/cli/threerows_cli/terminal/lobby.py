"""Finding a table: lists to choose from, and one with the settings asked for."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any, NamedTuple, TypeVar

import click
from rich.console import Console
from rich.text import Text

from threerows_cli.terminal.drawing import heading
from threerows_cli.terminal.keyboard import ask, has_keyboard
from threerows_cli.terminal.presenter import can_present
from threerows_cli.terminal.seats import name
from threerows_cli.terminal.text import Failure
from threerows_client import Client, ThreeRowsError
from threerows_domain.messages import Seat
from threerows_domain.table.commands import Join
from threerows_domain.table.view import Summary

T = TypeVar("T")

_TRIES = 5


class TableSpec(NamedTuple):
    """The table that a player would like."""

    game: str
    seats: int
    hands: int
    options: Any
    turn_seconds: int | None

    def matches(self, table: Summary) -> bool:
        return self == (table.game, len(table.seats), table.hands, table.options, table.turn_seconds)


async def join_waiting(client: Client, spec: TableSpec, seat: Seat | None) -> str | None:
    """Sit at a public table with those settings at which someone waits, unless you already do. Gives its id."""
    tables = (await client.tables(status="waiting", game=spec.game, limit=100)).tables
    fitting = [table for table in tables if spec.matches(table) and not (table.private or table.rated or table.invited)]
    attended = [table for table in fitting if any(occupant and not occupant.bot for occupant in table.seats)]
    for table in sorted(attended, key=lambda table: table.seat is None)[:_TRIES]:
        try:
            if table.seat is None:
                await client.send(table.table, Join(seat=seat))
        except ThreeRowsError as error:
            if error.status != HTTPStatus.CONFLICT:  # someone was quicker, or the host has removed this player
                raise
        else:
            return table.table
    return None


def listed(tables: Sequence[Summary]) -> dict[str, Text]:
    """A line for each table that can be drawn, by id."""
    return {table.table: _line(table) for table in tables if can_present(table.game)}


def choose(console: Console, choices: Mapping[T, Text], otherwise: str) -> T:
    """Without a keyboard, the list is still printed, and then `otherwise` says what to do."""
    for number, line in enumerate(choices.values(), start=1):
        console.print(Text.assemble((f"{number:>3}  ", "bold"), line), soft_wrap=True)
    if not has_keyboard():
        raise Failure(otherwise)
    chosen: int = ask("Which one", type=click.IntRange(1, len(choices)), default=1)
    return list(choices)[chosen - 1]


def _line(table: Summary) -> Text:
    players = Text(", ").join(name(table, seat) for seat, occupant in enumerate(table.seats) if occupant)
    free = f" ({table.seats.count(None)} free)" if table.status == "waiting" else ""
    return Text.assemble(heading(table), ": ", players, free)
