"""A player and their records, as the routes show them."""

from msgspec.structs import asdict

from threerows_domain.games import GAMES
from threerows_domain.table.view import summary
from threerows_protocol.accounts import Token
from threerows_protocol.bodies import MAX_OWN_TABLES, Me, Profile, Record
from threerows_services.node import Node
from threerows_services.players.devices import Fields, devices_in, passkeys_in
from threerows_services.players.player import Player
from threerows_services.results import totals
from threerows_services.tables.lobby import open_ids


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
        moderator=player.moderator,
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


async def me_of(node: Node, player: Player) -> Me:
    ids, stored = await open_ids(node.store, player.id), await node.players.fields(player.id)
    found = await node.tables.states(ids[:MAX_OWN_TABLES])
    return Me(
        **asdict(await profile_of(node, player)),
        tables=tuple(summary(table, table.seat_of(player.id)) for table in found if table.status != "ended"),
        more=len(ids) > MAX_OWN_TABLES,
        blocks=tuple(stored.get("blocks", "").split()),
        passkeys=len(passkeys_in(stored)),
        sso="sso" in stored,
        link_made=player.link_made or None,
    )


def tokens_in(stored: Fields, current: str = "") -> tuple[Token, ...]:
    return tuple(
        Token(each.id, each.label, each.created, each.last_used, each.id == current) for each in devices_in(stored)
    )
