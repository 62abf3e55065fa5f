"""What a table's state means for its partition's indexes. Pure: the writes go out with the append."""

from threerows_domain.messages import Seat
from threerows_domain.table.state import Table
from threerows_services.eventstore.schedule import scheduling
from threerows_services.journal.queues import ENDED, queueing
from threerows_services.redis.connections import Call
from threerows_services.redis.index import member
from threerows_services.redis.keys import Keys, partition_of
from threerows_services.settings import Settings

# Whose lobby a table shows in. Every other audience is a player's id, and no id is as short as these.
PUBLIC = "*"
OPEN = "open"

_BOT_PAUSE_MS = 700


def lobby_list(audience: str, game: str, status: str) -> str:
    return f"{audience}|{game}|{status}"


def bots_to_act(table: Table) -> list[Seat]:
    return [seat for seat in table.to_act if table.occupant(seat).bot]


def people_in_play(table: Table) -> bool:
    """Whether anyone but a built-in bot still plays."""
    return any(occupant and not (occupant.bot or occupant.resigned) for occupant in table.seats)


def bots_due(table: Table) -> int | None:
    """When a bot should next move."""
    if not bots_to_act(table):
        return None
    if table.settings.bot_pace == "instant":
        return table.asked_at
    return table.asked_at + min(_BOT_PAUSE_MS, 200 * (table.settings.turn_seconds or _BOT_PAUSE_MS))


def members_channel(keys: Keys, partition: int) -> str:
    """A message is a table's id, then the ids of the players who have just become part of it."""
    return keys.channel(partition, "members")


class TableIndexes:
    """The lobby and the schedules, as writes."""

    def __init__(self, keys: Keys, settings: Settings) -> None:
        self._keys = keys
        self._idle_waiting = 1000 * settings.idle_waiting_seconds
        self._idle_playing = 1000 * settings.idle_playing_seconds

    def clock_due(self, table: Table) -> int | None:
        """When the server must step in, if nobody else has acted by then."""
        if table.status == "ended":
            return None
        if table.status == "waiting":
            return table.expires or table.at + self._idle_waiting
        return table.deadline or table.at + self._idle_playing

    def between(self, old: Table | None, new: Table) -> list[Call]:
        """The writes that take the indexes from one state of a table to the next."""
        calls: list[Call] = []
        reseated = old is None or old.seats is not new.seats or old.status != new.status or old.declined != new.declined
        if reseated:
            lobby = self._keys.shared(partition_of(new.id), "lobby")
            before, after = _listings(old) if old else set(), _listings(new)
            calls += [("ZREM", lobby, listing) for listing in before - after]
            calls += [("ZADD", lobby, "0", listing) for listing in after - before]
            if joined := {*new.members} - {*(old.members if old else ())}:
                calls.append(
                    ("SPUBLISH", members_channel(self._keys, partition_of(new.id)), " ".join([new.id, *joined]))
                )
        if new.status == "ended":
            calls.append(queueing(self._keys, ENDED, ("table", new.id), new.at))
        # A move only puts off the idle time, so it writes nothing: the old time comes, and the table is looked at.
        if reseated or new.settings.turn_seconds:
            calls.append(self.schedule("clocks", new, self.clock_due(new)))
        if new.has_bots and (old is None or _bots_turn(old) != _bots_turn(new)):
            calls.append(self.schedule("bots", new, bots_due(new)))
        return calls

    def schedule(self, name: str, table: Table, due: int | None) -> Call:
        return scheduling(self._keys, name, table.id, due)


def _bots_turn(table: Table) -> tuple[int, list[Seat]]:
    return table.hand, bots_to_act(table)


def audiences_of(table: Table) -> set[str]:
    """Whose lobby a table is in. An ended one is listed from the journal."""
    if table.status == "ended":
        return set()
    # Until it starts, an invited table is nobody else's business; nor is a quick match that nobody waits at.
    settings = table.settings
    unoffered = settings.invited is not None or (settings.queue is not None and not table.people)
    hidden = settings.private or (unoffered and not table.hand)
    return {OPEN, *table.members, *([] if hidden else [PUBLIC])}


def _listings(table: Table) -> set[str]:
    game, created = table.settings.game, table.settings.at
    return {member(lobby_list(audience, game, table.status), created, table.id) for audience in audiences_of(table)}
