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
    RoundCalled,
    RoundPaired,
    RoundStarted,
    TournamentCreated,
    TournamentEnded,
    TournamentStarted,
)
from threerows_domain.tournament.standings import POINT, Counted, Entrant, Standing, standings
from threerows_domain.tuples import with_item

IDLE_MS = 14 * 24 * 3600 * 1000
"""How long a tournament waits for its host to start it or a round, after the last thing that happened in it."""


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
    ended: int | None = None
    break_began: int | None = None
    """When the last round ended, until the next is called."""

    @property
    def id(self) -> str:
        return self.settings.tournament

    @property
    def ended_at(self) -> int | None:
        return (self.ended or self.at) if self.status == "ended" else None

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
        """Whether the next thing is to pair a round, once any break is over."""
        return self.status == "playing" and self.paired is None and not self.unfinished

    @property
    def deadline(self) -> int | None:
        """When a tournament that is waiting, or at a break, goes on by itself or is given up."""
        if self.on_break:
            return self.resumes or self.at + IDLE_MS
        return (self.settings.starts or self.at + IDLE_MS) if self.status == "waiting" else None

    @property
    def on_break(self) -> bool:
        return self.status == "playing" and self.break_began is not None

    @property
    def resumes(self) -> int | None:
        """When a break ends, unless it waits for the host."""
        seconds = self.settings.break_seconds
        return self.break_began + 1000 * seconds if self.on_break and self.break_began and seconds else None

    def standings(self, *, ended: bool = False) -> tuple[Standing, ...]:
        return standings(self.entrants, self.settings, self.rounds or 0, ended or self.reason == "completed")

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
            removed = event.reason == "removed"
            entrants = _withdrawn(tournament, player, removed and tournament.settings.standings_version > 1)
            return {
                "entrants": entrants,
                "departed": (*tournament.departed, player),
                "removed": (*tournament.removed, player) if removed else tournament.removed,
                "podium": _podium(replace(tournament, entrants=entrants)) if tournament.podium else (),
            }
        case RoundCalled():
            return {"break_began": None}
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
                    _rested(tournament, number) if each.player in paired.byes else each
                    for number, each in enumerate(tournament.entrants)
                ),
                "break_began": None if paired.tables else _break_from(tournament, event),
            }
        case ResultRecorded():
            return _counted(tournament, event)
        case TournamentEnded(reason=reason):
            podium = _podium(tournament) if event.winners else ()
            return {"status": "ended", "ended": event.at, "reason": reason, "paired": None, "podium": podium}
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


def _withdrawn(tournament: Tournament, player: str, disqualified: bool) -> tuple[Entrant, ...]:
    entrants, number = tournament.entrants, _number(tournament, player)
    if tournament.status == "waiting":
        return entrants[:number] + entrants[number + 1 :]
    return with_item(entrants, number, replace(entrants[number], withdrawn=True, disqualified=disqualified))


def _podium(tournament: Tournament) -> tuple[Standing, ...]:
    return tuple(line for line in tournament.standings(ended=True)[:3] if line.placed)


def _break_from(tournament: Tournament, event: Event) -> int | None:
    return None if tournament.settings.break_seconds == 0 else event.at


def _rested(tournament: Tournament, number: int) -> Entrant:
    entrant = tournament.entrants[number]
    if tournament.settings.standings_version == 1:
        return replace(entrant, points=entrant.points + POINT, byes=entrant.byes + 1)
    return replace(_given(tournament, number, POINT), byes=entrant.byes + 1)


def _given(tournament: Tournament, number: int, points: int) -> Entrant:
    """Points for no game. One who missed their last round gets none, except in a round robin, where all have a bye."""
    entrant = tournament.entrants[number]
    if entrant.absences and tournament.settings.format == "swiss":
        return entrant
    return replace(entrant, points=entrant.points + points, counted=(*entrant.counted, Counted((number,), points)))


def _counted(tournament: Tournament, event: ResultRecorded) -> dict[str, Any]:
    place = tournament.tables[-1].index(event.table)
    pairing = replace(tournament.pairings[place], points=event.points, scores=event.scores, absent=event.absent)
    entrants, came = list(tournament.entrants), len(pairing.players) - len(event.absent)
    numbers = tuple(_number(tournament, player) for player in pairing.players)
    for number, share, score in zip(numbers, event.points, event.scores, strict=True):
        entrant, points = entrants[number], round(share * POINT)
        others, absent = tuple(other for other in numbers if other != number), entrant.player in event.absent
        entrant = replace(
            entrant,
            points=entrant.points + points,
            score=entrant.score + score,
            opponents=entrant.opponents + others,
            absences=entrant.absences + 1 if absent else 0,
        )
        if tournament.settings.standings_version > 1:
            # Where tables differ in size, only an average over the whole table is the same for each winner.
            faced = (number,) if came == 1 else others if tournament.settings.seats == 2 else numbers
            if absent:
                entrant = _missing(entrant, tournament.settings.format == "swiss")
            elif entrant.player in event.excused:
                entrant = replace(_given(tournament, number, points), opponents=entrant.opponents)
            else:
                entrant = _coming(entrant, Counted(faced, points, score, max(1, came - 1)))
        entrants[number] = entrant
    pairings = with_item(tournament.pairings, place, pairing)
    was_last = len(tournament.unfinished) == 1
    began = _break_from(tournament, event) if was_last else None
    return {"entrants": tuple(entrants), "pairings": pairings, "break_began": began}


def _coming(entrant: Entrant, counted: Counted) -> Entrant:
    return replace(entrant, came=entrant.came + 1, counted=(*entrant.counted, counted))


def _missing(entrant: Entrant, swiss: bool) -> Entrant:
    """One who has never come was not there for their bye either."""
    entrant = replace(entrant, missed=entrant.missed + 1)
    return entrant if entrant.came or not swiss else replace(entrant, points=0, counted=())
