"""What a table's state means for its partition's indexes. Pure: the writes go out with the append."""

from collections.abc import Iterable

from threerows_domain.table.state import Table
from threerows_domain.tournament.state import Tournament
from threerows_services.eventstore.schedule import scheduling
from threerows_services.journal.queues import ENDED, queueing
from threerows_services.redis.connections import Call
from threerows_services.redis.index import member
from threerows_services.redis.keys import Keys, partition_of
from threerows_services.settings import Settings

LOBBY = "lobby"

# Whose lobby a table shows in. Every other lobby is a player's id, and no id is as short as these.
PUBLIC = "*"
OPEN = "open"

_BOT_PAUSE_MS = 700


def lobby_list(lobby: str, game: str, status: str) -> str:
    return f"{lobby}|{game}|{status}"


def bots_due(table: Table) -> int | None:
    """When a bot should next move."""
    if not table.bots_to_act:
        return None
    if table.settings.bot_pace == "instant":
        return table.asked_at
    return table.asked_at + min(_BOT_PAUSE_MS, 200 * (table.settings.turn_seconds or _BOT_PAUSE_MS))


def clock_due(table: Table, settings: Settings) -> int | None:
    """When the server must step in, if nobody else has acted by then."""
    if table.status == "waiting":
        return table.expires or table.at + 1000 * settings.idle_waiting_seconds
    idle = table.at + 1000 * settings.idle_playing_seconds
    return None if table.status == "ended" else binding_deadline(table) or idle


def binding_deadline(table: Table) -> int | None:
    """No clock runs out while a built-in bot has yet to move, since only our own queue can make it late."""
    return None if table.bots_to_act else table.deadline


def members_channel(keys: Keys, partition: int) -> str:
    """A message is a table's id, then the ids of the players who have just become part of it."""
    return keys.channel(partition, "members")


def index_writes(keys: Keys, settings: Settings, old: Table | None, new: Table) -> list[Call]:
    """The writes that take the indexes from one state of a table to the next."""
    calls: list[Call] = []
    reseated = old is None or old.seats is not new.seats or old.status != new.status or old.declined != new.declined
    if reseated:
        partition, before = partition_of(new.id), listings(old, lobbies_of(old)) if old else set()
        calls += relisting(keys.shared(partition, LOBBY), before, listings(new, lobbies_of(new)))
        if joined := {*new.members} - {*(old.members if old else ())}:
            calls.append(("SPUBLISH", members_channel(keys, partition), " ".join([new.id, *joined])))
    if new.status == "ended":
        calls.append(queueing(keys, ENDED, ("table", new.id), new.at))
    # A move only puts off the idle time, so it writes nothing: the worker recomputes the time when it fires.
    if reseated or new.settings.turn_seconds:
        calls.append(scheduling(keys, "clocks", new.id, clock_due(new, settings)))
    if new.has_bots and (old is None or (old.hand, old.bots_to_act) != (new.hand, new.bots_to_act)):
        calls.append(scheduling(keys, "bots", new.id, bots_due(new)))
    return calls


def lobbies_of(table: Table) -> set[str]:
    """Whose lobby a table is in while it is open."""
    return {OPEN, *table.members, *([PUBLIC] if table.listed else [])}


def listings(state: Table | Tournament, lobbies: Iterable[str]) -> set[str]:
    """Its members of the lobby's index. One that has ended is listed from the journal."""
    game, created, lobbies = state.settings.game, state.settings.at, () if state.status == "ended" else lobbies
    return {member(lobby_list(lobby, game, state.status), created, state.id) for lobby in lobbies}


def relisting(key: str, before: set[str], after: set[str]) -> list[Call]:
    return [*(("ZREM", key, gone) for gone in before - after), *(("ZADD", key, "0", new) for new in after - before)]
