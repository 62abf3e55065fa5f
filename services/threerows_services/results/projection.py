"""The fold from the journal to the read models. All of it blocks.

It stores its position in the transaction that writes its rows, and that alone is why each result counts exactly once.
"""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from threerows_services.archive import schema
from threerows_services.archive.database import Database, lock, put
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.journal import logs
from threerows_services.journal.logs import Aggregates, RawLogs
from threerows_services.journal.order import Name, rows_after
from threerows_services.results.rows import Result, result_of
from threerows_services.results.totals import Account, Records, Totals

_NAME = "results"
_RECOUNT = "recount"
"""A row of this name says that only a rebuild can take in a change to whose results are void."""
_ROWS_AT_ONCE = 200
_POSITION = select(schema.projections.c.position).filter_by(name=_NAME)


class Recorded(NamedTuple):
    changed: Records
    damaged: dict[Name, str]
    """Why each log that was left out is damaged."""
    times: list[int]
    """That of each sound log's last event."""


def record(database: Database, aggregates: Aggregates, raw: RawLogs, in_order: bool) -> Recorded:
    """Append logs to the journal and fold them."""
    damaged: list[DamagedLog] = []
    whole = logs.fold_raw(aggregates, raw, damaged)
    if not in_order:
        whole.sort(key=lambda log: (log.ended, log.name[1]))
    at_hand = {log.name: result_of(log.state, log.summary) for log in whole}
    with database.transaction() as sql:
        logs.append(sql, whole)
        records = catch_up(sql, aggregates, at_hand)
    causes = {(damage.keys.kind, damage.keys.id): damage.cause for damage in damaged}
    return Recorded(records, causes, [log.state.at for log in whole])


def position(sql: Connection) -> int:
    """How much of the journal the read models show."""
    return sql.scalar(_POSITION) or 0


def catch_up(sql: Connection, aggregates: Aggregates, at_hand: Mapping[Name, Result]) -> Records:
    """Fold the next rows. A result that is not `at_hand` is worked out from its log."""
    lock(sql)
    batch = _read(sql, aggregates, position(sql), _ROWS_AT_ONCE + len(at_hand), at_hand)
    totals = Totals.stored(sql, batch.results.values())
    _fold(sql, batch, totals)
    _save(sql, totals, batch.last)
    return totals.records


class Rebuild:
    """The same fold from the start, beside live nodes. It replaces rows as it goes, and the totals at the end."""

    def __init__(self, sql: Connection, aggregates: Aggregates) -> None:
        self.position = 0
        self.damaged: list[DamagedLog] = []
        self.totals = Totals({}, accounts(sql))
        self._aggregates = aggregates

    def step(self, database: Database) -> bool:
        """Says whether there is more. It stays behind the live fold, which would meet its rows."""
        most = min(_ROWS_AT_ONCE, database.read(position) - self.position)
        batch = database.read(lambda sql: _read(sql, self._aggregates, self.position, max(0, most), {}))
        database.write(lambda sql: self._replace(sql, batch))
        return most == _ROWS_AT_ONCE

    def finish(self, sql: Connection) -> bool:
        """Fails if someone's results have been voided meanwhile, or count again."""
        lock(sql)
        before, self.totals.accounts = self.totals.accounts, accounts(sql)
        if voided(before) != voided(self.totals.accounts):
            return False
        while (batch := _read(sql, self._aggregates, self.position, _ROWS_AT_ONCE, {})).last > self.position:
            self._replace(sql, batch)
        sql.execute(delete(schema.projections).filter_by(name=_RECOUNT))
        sql.execute(delete(schema.records))
        sql.execute(delete(schema.months))
        _save(sql, self.totals, self.position)
        return True

    def _replace(self, sql: Connection, batch: "_Batch") -> None:
        for table in (schema.results, schema.seats, schema.careers):
            sql.execute(delete(table).where(table.c.position.between(self.position + 1, batch.last)))
        logs.store(sql, batch.folded)  # their checkpoints
        _fold(sql, batch, self.totals)
        self.position, self.damaged = batch.last, self.damaged + batch.damaged


def accounts(sql: Connection) -> dict[str, Account]:
    return {row.player: Account(row.board, row.voided) for row in sql.execute(select(schema.accounts))}


def voided(of: Mapping[str, Account]) -> set[str]:
    return {player for player, account in of.items() if account.voided}


def owes_recount(sql: Connection) -> bool:
    return sql.scalar(select(schema.projections.c.name).filter_by(name=_RECOUNT)) is not None


def set_accounts(sql: Connection, changed: Mapping[str, Account]) -> None:
    lock(sql)
    for player, account in changed.items():
        was_voided = sql.scalar(select(schema.accounts.c.voided).filter_by(player=player))
        if bool(was_voided) != account.voided and position(sql):
            put(sql, schema.projections, [{"name": _RECOUNT, "position": 0}], existing="replace")
        put(sql, schema.accounts, [{"player": player, **account._asdict()}], existing="replace")
        sql.execute(update(schema.records).filter_by(player=player).values(board=account.board))


class _Batch(NamedTuple):
    last: int
    results: dict[int, Result]
    """By position. A damaged log has none."""
    folded: list[logs.WholeLog]
    damaged: list[DamagedLog]


def _read(sql: Connection, aggregates: Aggregates, after: int, most: int, at_hand: Mapping[Name, Result]) -> _Batch:
    names = {row.position: (row.kind, row.id) for row in rows_after(sql, after, most)}
    damaged: list[DamagedLog] = []
    folded = logs.read_logs(sql, aggregates, [name for name in names.values() if name not in at_hand], damaged)
    found = {log.name: result_of(log.state, log.summary) for log in folded} | dict(at_hand)
    results = {at: found[name] for at, name in names.items() if name in found}
    return _Batch(max(names, default=after), results, folded, damaged)


def _fold(sql: Connection, batch: _Batch, totals: Totals) -> None:
    rows, seats, careers = [], [], []
    for at, result in batch.results.items():
        careers += [row | {"position": at} for row in totals.add(result)]
        rows.append(result.row | {"position": at, "voided": totals.is_void(result)})
        seats += [seat | {"position": at} for seat in result.seats]
    put(sql, schema.results, rows)
    put(sql, schema.seats, seats)
    put(sql, schema.careers, careers)


def _save(sql: Connection, totals: Totals, position: int) -> None:
    totals.save(sql)
    put(sql, schema.projections, [{"name": _NAME, "position": position}], existing="replace")
