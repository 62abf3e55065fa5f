"""A player and their records, as the routes show them."""

import asyncio

from threerows_domain.games import GAMES
from threerows_protocol.bodies import Profile, Record
from threerows_services.node import Node
from threerows_services.players.players import Player
from threerows_services.players.ratings import Standing
from threerows_services.players.records import Tally


async def profile_of(node: Node, player: Player) -> Profile:
    return Profile(player.id, player.name, player.created, await records_of(node, player.id), **flags_of(player))


async def records_of(node: Node, player: str) -> tuple[Record, ...]:
    async def record(game: str) -> Record:
        # A rating is written first and read last, so it never lags the tally.
        return record_of(game, await node.records.tally(player, game), await node.ladder.standing(player, game))

    return tuple(await asyncio.gather(*map(record, GAMES)))


def record_of(game: str, tally: Tally, standing: Standing) -> Record:
    skill = standing.skill if standing.matches else None
    return Record(
        game=game,
        played=tally.won + tally.drawn + tally.lost,
        won=tally.won,
        drawn=tally.drawn,
        lost=tally.lost,
        rated=standing.matches,
        rating=skill.rating if skill else None,
        deviation=skill.deviation if skill else None,
        provisional=standing.provisional,
        rated_won=standing.won,
        rated_drawn=standing.drawn,
        rated_lost=standing.lost,
    )


def flags_of(player: Player) -> dict[str, bool]:
    return {"program": player.program, "invitations": player.invitations, "deleted": player.deleted}
