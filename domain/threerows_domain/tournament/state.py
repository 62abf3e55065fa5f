"""A tournament's state, and `evolve`, the only thing that changes it."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from threerows_domain.messages import Event
from threerows_domain.table.state import Status
from threerows_domain.tournament.events import (
    Ending,
    EntrantJoined,
    EntrantWithdrew,
    ResultRecorded,
    RoundPaired,
    RoundStarted,
    TournamentCreated,
    TournamentEnded,
    TournamentStarted,
)
from threerows_domain.tournament.standings import POINT, Entrant, Standing, standings
from threerows_domain.tuples import with_item

IDLE_MS = 14 * 24 * 3600 * 1000
"""How long a tournament waits for its host to start it, after the last thing that happened in it."""


class RoundTable(Struct, frozen=True, gc=False):
    """A table of the current round. `points` and `scores` go with `players`, and are `null` until it has ended."""

    table: str
    players: tuple[str, ...]
    points: tuple[float, ...] | None = None
    scores: tuple[int, ...] | None = None
    absent: tuple[str, ...] = ()


class Tournament(Struct, frozen=True, gc=False):
    """All that a tournament's events so far add up to."""

    settings: TournamentCreated
    seq: int
    at: int
    rounds: int | None
    status: Status = "waiting"
    entrants: tuple[Entrant, ...] = ()
    """In the order of entry. From the start on, nobody is taken out, so a place in this list names an entrant."""
    departed: tuple[str, ...] = ()
    """One player id for each withdrawal."""
    removed: tuple[str, ...] = ()
    tables: tuple[tuple[str, ...], ...] = ()
    pairings: tuple[RoundTable, ...] = ()
    byes: tuple[str, ...] = ()
    paired: RoundPaired | None = None
    """The next round, while its tables are being made."""
    reason: Ending | None = None
    podium: tuple[Standing, ...] = ()

    @property
    def id(self) -> str:
        return self.settings.tournament

    @property
    def ended_at(self) -> int | None:
        return self.at if self.status == "ended" else None

    @property
    def round(self) -> int:
        return len(self.tables)

    @property
    def active(self) -> list[Entrant]:
        """The entrants who have not withdrawn."""
        return [entrant for entrant in self.entrants if not entrant.withdrawn]

    @property
    def unfinished(self) -> list[RoundTable]:
        """The tables that the round is waiting for."""
        return [pairing for pairing in self.pairings if pairing.points is None]

    @property
    def between_rounds(self) -> bool:
        """Whether the next thing is to pair a round."""
        return self.status == "playing" and self.paired is None and not self.unfinished

    @property
    def deadline(self) -> int | None:
        """When a waiting tournament starts by itself, or is given up."""
        return (self.settings.starts or self.at + IDLE_MS) if self.status == "waiting" else None

    def number_of(self, player: str | None) -> int | None:
        """A player's place in `entrants`."""
        for number, entrant in enumerate(self.entrants):
            if entrant.player == player:
                return number
        return None

    def entrant(self, player: str | None) -> Entrant | None:
        number = self.number_of(player)
        return None if number is None else self.entrants[number]


def evolve(tournament: Tournament | None, event: Event) -> Tournament:
    """The state after an event. Events are facts: nothing here pairs, scores or refuses."""
    if tournament is None:
        assert isinstance(event, TournamentCreated)
        return Tournament(event, event.seq, event.at, event.rounds)
    return replace(tournament, seq=event.seq, at=event.at, **_changes(tournament, event))


def fold(tournament: Tournament | None, events: Iterable[Event]) -> Tournament:
    for event in events:
        tournament = evolve(tournament, event)
    assert tournament is not None
    return tournament


def _changes(tournament: Tournament, event: Event) -> dict[str, Any]:
    match event:
        case EntrantJoined():
            return {"entrants": _entered(tournament, event)}
        case EntrantWithdrew(player=player):
            return {
                "entrants": _withdrawn(tournament, player),
                "departed": (*tournament.departed, player),
                "removed": (*tournament.removed, player) if event.reason == "removed" else tournament.removed,
            }
        case TournamentStarted(rounds=rounds):
            return {"status": "playing", "rounds": rounds}
        case RoundPaired():
            return {"paired": event}
        case RoundStarted() if paired := tournament.paired:
            return {
                "paired": None,
                "tables": (*tournament.tables, tuple(meeting.table for meeting in paired.tables)),
                "pairings": tuple(RoundTable(meeting.table, meeting.players) for meeting in paired.tables),
                "byes": paired.byes,
                "entrants": tuple(
                    replace(each, points=each.points + POINT, byes=each.byes + 1)
                    if each.player in paired.byes
                    else each
                    for each in tournament.entrants
                ),
            }
        case ResultRecorded():
            return _counted(tournament, event)
        case TournamentEnded(reason=reason):
            podium = standings(tournament.entrants)[:3] if event.winners else ()
            return {"status": "ended", "reason": reason, "paired": None, "podium": podium}
    raise TypeError(f"{type(event).__name__} cannot follow event {tournament.seq}")


def _number(tournament: Tournament, player: str) -> int:
    number = tournament.number_of(player)
    assert number is not None
    return number


def _entered(tournament: Tournament, event: EntrantJoined) -> tuple[Entrant, ...]:
    entrants, number = tournament.entrants, tournament.number_of(event.player)
    if number is None:
        return (*entrants, Entrant(event.player, event.name, event.seq, event.bot, event.program))
    back = replace(entrants[number], name=event.name, since=event.seq, withdrawn=False, absences=0)
    return with_item(entrants, number, back)


def _withdrawn(tournament: Tournament, player: str) -> tuple[Entrant, ...]:
    entrants, number = tournament.entrants, _number(tournament, player)
    if tournament.status == "waiting":
        return entrants[:number] + entrants[number + 1 :]
    return with_item(entrants, number, replace(entrants[number], withdrawn=True))


def _counted(tournament: Tournament, event: ResultRecorded) -> dict[str, Any]:
    place = tournament.tables[-1].index(event.table)
    pairing = replace(tournament.pairings[place], points=event.points, scores=event.scores, absent=event.absent)
    entrants = list(tournament.entrants)
    numbers = [_number(tournament, player) for player in pairing.players]
    for number, points, score in zip(numbers, event.points, event.scores, strict=True):
        entrant = entrants[number]
        entrants[number] = replace(
            entrant,
            points=entrant.points + round(points * POINT),
            score=entrant.score + score,
            opponents=(*entrant.opponents, *(other for other in numbers if other != number)),
            absences=entrant.absences + 1 if entrant.player in event.absent else 0,
        )
    return {"entrants": tuple(entrants), "pairings": with_item(tournament.pairings, place, pairing)}
