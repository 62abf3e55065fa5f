"""Weighing a finished tournament against its tables' logs."""

from collections import Counter
from collections.abc import Iterator, Mapping

from tests.chaos.history import Json
from tests.support.tournaments import byes_in, standings_from_logs, standings_in


def check_tournament(view: Json, events: list[Json], logs: Mapping[str, list[Json]]) -> list[str]:
    """Every violation. `logs` has every table of the run. A table that was made twice shows in the lists' check."""
    return [f"tournament {view['tournament']}: {violation}" for violation in _violations(view, events, logs)]


def _violations(view: Json, events: list[Json], logs: Mapping[str, list[Json]]) -> Iterator[str]:
    rounds = list(range(1, view["rounds"] + 1))
    for kind in ("round_paired", "round_started"):
        if (found := [event["round"] for event in events if event["type"] == kind]) != rounds:
            yield f"it has {kind} for rounds {found}, of {view['rounds']}"
    tables = [table for tables in view["tables"] for table in tables]
    counted = Counter(event["table"] for event in events if event["type"] == "result_recorded")
    yield from (f"table {table} was counted {counted[table]} times" for table in tables if counted[table] != 1)
    entered = Counter(event["player"] for event in events if event["type"] == "entrant_joined")
    yield from (f"{player} entered {times} times" for player, times in entered.items() if times != 1)
    if unplayed := [table for table in tables if table not in logs]:
        yield f"no client played its tables {unplayed}"
        return
    if unfinished := [table for table in tables if all(event["type"] != "table_ended" for event in logs[table])]:
        yield f"its tables {unfinished} never ended"
        return
    expected = standings_from_logs([logs[table] for table in tables], byes_in(events), view["seats"])
    if standings_in(view) != expected:
        yield f"its standings are {standings_in(view)}, and its tables' logs give {expected}"
