"""How long the engine's answers take."""

from time import perf_counter

from benchmarks.figures import Figure, Goal
from benchmarks.rig import Rig
from tests.support.waiting import eventually
from threerows_client import Client
from threerows_client.messages import AddBot
from threerows_domain.games import GAMES
from threerows_engine.bots import choose
from threerows_engine.duel import Hand

_HANDS = 50


async def study(rig: Rig) -> list[Figure]:
    """Analysing a position, and reviewing a match

    The positions are all those of a hand between `medium` bots at the game's largest table, and of any Fantasyland
    that it earns. The very first request also starts the engine's process. A match is 50 hands of Pineapple between
    those bots, and the extra hands that they earn.
    """
    figures = []
    with rig.serve() as server:
        async with Client(server.url) as client:
            await client.register("Student")
            for id, game in GAMES.items():
                slowest = [await _slowest_position(client, id, deal) for deal in range(rig.rounds)]
                figures.append(Figure(f"The slowest position of a hand of {game.name}", "s", slowest, Goal("under", 2)))
            for seats in GAMES["pineapple"].seats:
                hands, first, again = await _review(client, seats)
                title = f"Reviewing a match at {seats} seats, {hands} hands in all"
                figures += [Figure(title, "s", [first], Goal("under", 60)), Figure(f"{title}, again", "s", [again])]
    return figures


async def _slowest_position(client: Client, game: str, deal: int) -> float:
    hand, slowest = Hand(game, deal, max(GAMES[game].seats)), 0.0
    while hand.table.to_act:
        seen, started = hand.turn(), perf_counter()
        await client.analyse(game, seen.seat, seen.play)
        slowest = max(slowest, perf_counter() - started)
        hand.send(seen.seat, choose(seen, "medium", hand.seed))
    return slowest


async def _review(client: Client, seats: int) -> tuple[int, float, float]:
    table = (await client.create_table("pineapple", seats=seats, hands=_HANDS, bot_pace="instant")).table
    for _ in range(seats):
        await client.send(table, AddBot(level="medium"))

    async def ended() -> bool:
        return (await client.view(table)).status == "ended"

    await eventually(ended, "the match to end", 300)
    times = [perf_counter()]
    for _ in range(2):
        review = await client.review(table)
        times.append(perf_counter())
    return len(review.by_hand), times[1] - times[0], times[2] - times[1]
