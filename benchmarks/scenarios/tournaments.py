"""How long a large tournament takes to pair, and whether other tables notice."""

import asyncio
from time import perf_counter

from httpx import AsyncClient

from benchmarks.figures import Figure, Goal
from benchmarks.rig import Rig, measure
from tests.tournaments.contest import Contest
from threerows_cli.bench.pace import OpenLoop
from threerows_cli.bench.threerows import ThreeRows
from threerows_domain.tournament.pairing import next_draw

ENTRANTS = 1000
_SWISS_ROUNDS = 10
_NO_SHOW_SECONDS = 1


async def tournaments(rig: Rig) -> list[Figure]:
    """A Swiss of 1,000 entrants, beside people at 200 tables moving once a second

    Pairing is timed by itself, on random results. On the server nobody sits down, so rounds follow each other while the
    moves are timed.
    """
    with rig.on_server_core():
        slowest = [_slowest_pairing(seed) for seed in range(rig.rounds)]
    quiet, busy, starts = [], [], []
    with rig.serve() as server:
        async with ThreeRows(server.url) as target, AsyncClient(base_url=server.url, timeout=60) as http:
            people = await target.open(200)
            await rig.warm_up(target, people)
            tokens = [(await target.new_player(f"Entrant {number}")).token for number in range(ENTRANTS)]
            for _ in range(rig.rounds):
                commands = await _entered(http, tokens)
                quiet.append((await measure(target, OpenLoop(people, rig.seconds, 1))).tally)
                sample, seconds = await asyncio.gather(
                    measure(target, OpenLoop(people, rig.seconds, 1)), _start(http, commands, tokens[0])
                )
                busy.append(sample.tally)
                starts.append(seconds)
    return [
        Figure("To pair the slowest of ten rounds", "s", slowest, Goal("under", 2)),
        Figure("From `start` to 500 tables", "s", starts),
        Figure("To the opponent, p99, with no tournament", "ms", [tally.p99_ms for tally in quiet]),
        Figure("To the opponent, p99, while its rounds are set up", "ms", [tally.p99_ms for tally in busy]),
    ]


def _slowest_pairing(seed: int) -> float:
    contest, seconds = Contest(ENTRANTS, seed=seed, rounds=_SWISS_ROUNDS).start(), []
    while contest.tournament.status == "playing":
        started = perf_counter()
        draw = next_draw(contest.tournament)
        seconds.append(perf_counter() - started)
        contest.pair(draw)
        contest.finish_round()
    return max(seconds)


async def _entered(http: AsyncClient, tokens: list[str]) -> str:
    """Nobody will sit down, so the first round is forfeited and the second is set up while the moves are timed."""
    settings = {"name": "Open", "game": "east-west", "show_seconds": _NO_SHOW_SECONDS}
    created = await _post(http, "/v1/tournaments", tokens[0], **settings)
    commands = f"/v1/tournaments/{created['tournament']}/commands"
    for token in tokens:
        await _post(http, commands, token, type="join", id="join")
    return commands


async def _start(http: AsyncClient, commands: str, host: str) -> float:
    started = perf_counter()
    view = (await _post(http, commands, host, type="start", id="start"))["view"]
    assert len(view["tables"][0]) == ENTRANTS // 2
    return perf_counter() - started


async def _post(http: AsyncClient, path: str, token: str, **body: object) -> dict:
    return (await http.post(path, json=body, headers={"authorization": f"Bearer {token}"})).raise_for_status().json()
