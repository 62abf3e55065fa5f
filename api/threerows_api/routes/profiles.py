"""A player and their records, as the routes show them."""

from threerows_domain.games import GAMES
from threerows_protocol.bodies import Profile, Record
from threerows_services.node import Node
from threerows_services.players.players import Player
from threerows_services.results import totals


async def profile_of(node: Node, player: Player) -> Profile:
    found = await node.results.records.of(player.id)
    return Profile(
        id=player.id,
        name=player.name,
        created=player.created,
        records=tuple(record_of(game, found.get(game, totals.Record())) for game in GAMES),
        program=player.program,
        invitations=player.invitations,
        deleted=player.deleted,
    )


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
