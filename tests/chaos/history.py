"""What the clients were told during a run: the evidence that the checks weigh against the final logs."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Player:
    id: str
    name: str
    token: str


@dataclass(frozen=True)
class Acknowledged:
    player: Player
    command: Json
    seq: int


@dataclass
class Witness:
    """The events that one client holds, over all its connections. A resync empties the list."""

    player: Player | None
    events: list[Json] = field(default_factory=list)


@dataclass
class TableHistory:
    id: str
    acknowledged: list[Acknowledged] = field(default_factory=list)
    witnesses: list[Witness] = field(default_factory=list)


@dataclass(frozen=True)
class FeedPage:
    ids: list[str]
    cursor: str
    resync: bool


@dataclass
class History:
    players: list[Player] = field(default_factory=list)
    tables: list[TableHistory] = field(default_factory=list)
    tournaments: list[str] = field(default_factory=list)
    feed: list[FeedPage] = field(default_factory=list)
    violations: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def add_table(self, table: str) -> TableHistory:
        self.tables.append(TableHistory(table))
        return self.tables[-1]

    def acknowledge(self, table: TableHistory, player: Player, command: Json, seq: int) -> None:
        table.acknowledged.append(Acknowledged(player, command, seq))
        self.counts["commands"] += 1
