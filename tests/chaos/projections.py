"""Lists, histories, profiles and leaderboards must agree with the logs, and with a rebuild from the logs."""

import subprocess
from asyncio import to_thread
from collections import Counter
from contextlib import suppress

from tests.chaos.history import History, Json
from tests.chaos.nodes import Nodes
from tests.support.servers import THREEROWS, Server, environment
from tests.support.waiting import eventually
from threerows_domain.games import GAMES

CATCH_UP_SECONDS = 90


async def check_projections(nodes: Nodes, history: History, logs: list[list[Json]], server: Server) -> list[str]:
    played = Counter(player for log in logs for player in _players_at_the_end(log))

    async def miscounted() -> list[str]:
        found = []
        for player in history.players:
            counted = sum(record["played"] for record in (await nodes.get("/v1/me", player))["records"])
            if counted != played[player.id]:
                found.append(f"{player.id} finished {played[player.id]} tables, and the profile says {counted}")
        return found

    async def caught_up() -> bool:
        return not await miscounted()

    with suppress(TimeoutError):  # reported just below
        await eventually(caught_up, timeout=CATCH_UP_SECONDS)
    found = await miscounted()

    before = await _public_answers(nodes, history)
    listed, created = Counter(table["table"] for table in before["tables"]), Counter(log[0]["table"] for log in logs)
    found += [f"table {table} is listed, but no client was given it" for table in listed - created]
    found += [f"table {table} is not listed" for table in created - listed]
    if sorted(each["tournament"] for each in before["tournaments"]) != sorted(history.tournaments):
        found.append("the tournaments that are listed are not those that clients were given")

    store = environment({name: server.settings.get(name) for name in ("redis_url", "archive_url", "prefix")})
    rebuilt = await to_thread(subprocess.run, [*THREEROWS, "rebuild"], env=store, capture_output=True, timeout=600)
    if rebuilt.returncode:
        return [*found, f"rebuild failed: {rebuilt.stderr.decode()}"]
    after = await _public_answers(nodes, history)
    history.counts["projections"] = len(before)
    return found + [_difference(name, before[name], after[name]) for name in before if before[name] != after[name]]


def _players_at_the_end(log: list[Json]) -> list[str]:
    return list({event["seat"]: event["player"] for event in log if event["type"] == "player_joined"}.values())


async def _public_answers(nodes: Nodes, history: History) -> dict[str, list[Json]]:
    answers = {"tables": await nodes.listed("/v1/tables", "tables")}
    answers["tournaments"] = await nodes.listed("/v1/tournaments", "tournaments")
    for status in ("waiting", "playing", "ended"):
        answers[f"{status} tables"] = await nodes.listed("/v1/tables", "tables", status=status)
    for game in GAMES:
        answers[f"{game} tables"] = await nodes.listed("/v1/tables", "tables", game=game)
        answers[f"{game} leaderboard"] = await nodes.listed("/v1/leaderboard", "players", game=game)
    for player in history.players:
        answers[f"{player.id}'s profile"] = [await nodes.get("/v1/me", player)]
        answers[f"{player.id}'s history"] = await nodes.listed(f"/v1/players/{player.id}/tables", "tables")
    return answers


def _difference(name: str, before: list[Json], after: list[Json]) -> str:
    first = next((pair for pair in zip(before, after, strict=False) if pair[0] != pair[1]), (len(before), len(after)))
    return f"a rebuild changed {name}: {first[0]} became {first[1]}"
