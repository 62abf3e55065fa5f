"""What a tournament's state means for its partition's indexes. Pure: the writes go out with the append."""

from threerows_domain.tournament.state import Tournament
from threerows_services.archive.queue import queueing
from threerows_services.eventstore.decider import Listing
from threerows_services.eventstore.schedule import scheduling
from threerows_services.redis.connections import Call
from threerows_services.redis.index import member
from threerows_services.redis.keys import Keys, partition_of
from threerows_services.settings import Settings
from threerows_services.tables.indexes import PUBLIC, lobby_list

LISTS = "tournament-lobby"
SCHEDULE = "tournament-due"

CHECK_MS = 2000
"""How often some node looks at a tournament in play, in case the node that should have moved it on has died."""


def due(tournament: Tournament) -> int | None:
    """When the server must next look at it."""
    return tournament.at + CHECK_MS if tournament.status == "playing" else tournament.deadline


def ended_at(tournament: Tournament) -> int | None:
    return tournament.at if tournament.status == "ended" else None


def archived_list(game: str) -> str:
    return f"tournaments|{game}"


def listings_of(tournament: Tournament) -> list[Listing]:
    """Its entries in the lists of ended tournaments, as the archive holds them."""
    settings = tournament.settings
    return [Listing(audience, archived_list(settings.game), settings.at) for audience in _audiences(tournament)]


class TournamentIndexes:
    """Keeps the lists of tournaments, and their schedule."""

    def __init__(self, keys: Keys, settings: Settings) -> None:
        self._keys = keys
        self._archiving = bool(settings.archive_url)

    def between(self, old: Tournament | None, new: Tournament) -> list[Call]:
        """The writes that take the indexes from one state of a tournament to the next."""
        calls: list[Call] = []
        if old is None or old.status != new.status or len(old.entrants) != len(new.entrants):
            lists = self._keys.shared(partition_of(new.id), LISTS)
            before, after = _audiences(old) if old else set(), _audiences(new)
            staying = before & after if old and old.status == new.status else set()
            calls += [("ZREM", lists, _listing(old, audience)) for audience in before - staying if old]
            calls += [("ZADD", lists, "0", _listing(new, audience)) for audience in after - staying]
        # Entries during play leave the time alone, so that a run of them cannot put the check off.
        if old is None or new.status != "playing" or _progress(old) != _progress(new):
            calls.append(scheduling(self._keys, SCHEDULE, new.id, due(new)))
        if self._archiving and new.status == "ended":
            calls.append(queueing(self._keys, "tournament", new.id, ended_at(new)))
        return calls


def _progress(tournament: Tournament) -> tuple[object, ...]:
    return tournament.status, tournament.paired, tournament.pairings


def _audiences(tournament: Tournament) -> set[str]:
    """Its host and entrants keep it after the end. One that never had a round is then of no interest to others."""
    settings = tournament.settings
    hidden = settings.private or (tournament.status == "ended" and not tournament.round)
    people = (entrant.player for entrant in tournament.entrants if not entrant.bot)
    return {settings.host, *people, *([] if hidden else [PUBLIC])}


def _listing(tournament: Tournament, audience: str) -> str:
    settings = tournament.settings
    return member(lobby_list(audience, settings.game, tournament.status), settings.at, tournament.id)
