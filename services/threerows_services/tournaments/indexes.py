"""What a tournament's state means for its partition's indexes. Pure: the writes go out with the append."""

from threerows_domain.tournament.state import Tournament
from threerows_services.eventstore.schedule import scheduling
from threerows_services.journal.queues import ENDED, queueing
from threerows_services.redis.connections import Call
from threerows_services.redis.keys import Keys, partition_of
from threerows_services.tables.indexes import OPEN, PUBLIC, listings, relisting

LISTS = "tournament-lobby"
SCHEDULE = "tournament-due"

CHECK_MS = 2000
"""How often some node looks at a tournament in play, in case the node that should have moved it on has died."""


def due(tournament: Tournament) -> int | None:
    """When the server must next look at it. One that was ended early still has tables to close."""
    if (tournament.status == "playing" and not tournament.on_break) or tournament.unfinished:
        return tournament.at + CHECK_MS
    return tournament.deadline


def index_writes(keys: Keys, old: Tournament | None, new: Tournament) -> list[Call]:
    """The writes that take the indexes from one state of a tournament to the next."""
    calls: list[Call] = []
    if old is None or old.status != new.status or len(old.entrants) != len(new.entrants):
        key = keys.shared(partition_of(new.id), LISTS)
        calls += relisting(key, _listings(old) if old else set(), _listings(new))
    # Entries during play leave the time alone, so that a run of them cannot put the check off.
    if old is None or new.status != "playing" or _progress(old) != _progress(new):
        calls.append(scheduling(keys, SCHEDULE, new.id, due(new)))
    if new.status == "ended":
        calls.append(queueing(keys, ENDED, ("tournament", new.id), new.at))
    return calls


def _progress(tournament: Tournament) -> tuple[object, ...]:
    return tournament.status, tournament.paired, tournament.pairings, tournament.on_break


def _listings(tournament: Tournament) -> set[str]:
    people = (entrant.player for entrant in tournament.entrants if not entrant.bot)
    return listings(
        tournament, {OPEN, tournament.settings.host, *people, *([] if tournament.settings.private else [PUBLIC])}
    )
