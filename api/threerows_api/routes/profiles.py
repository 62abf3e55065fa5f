"""A player and their records, as the routes show them."""

from threerows_domain.games import GAMES
from threerows_protocol.bodies import Profile, Record
from threerows_services.node import Node
from threerows_services.players.players import Player
from threerows_services.results import totals


async def profile_of(node: Node, player: Player) -> Profile:
    return Profile(player.id, player.name, player.created, await records_of(node, player.id), **flags_of(player))


async def records_of(node: Node, player: str) -> tuple[Record, ...]:
    found = await node.results.records.of(player)
    return tuple(record_of(game, found.get(game, totals.Record())) for game in GAMES)


def record_of(game: str, record: totals.Record) -> Record:
    rating = record.rating
    skill = rating.skill if rating.matches else None
    return Record(
        game=game,
        played=record.won + record.drawn + record.lost,
        won=record.won,
        drawn=record.drawn,
        lost=record.lost,
        rated=rating.matches,
        rating=skill.rating if skill else None,
        deviation=skill.deviation if skill else None,
        provisional=rating.provisional,
        rated_won=rating.won,
        rated_drawn=rating.drawn,
        rated_lost=rating.lost,
    )


def flags_of(player: Player) -> dict[str, bool]:
    return {"program": player.program, "invitations": player.invitations, "deleted": player.deleted}
