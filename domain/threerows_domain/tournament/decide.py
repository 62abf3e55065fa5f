"""`decide`: the events that a command causes in a tournament, or a refusal."""

from hashlib import sha256
from itertools import count

from msgspec import to_builtins
from msgspec.structs import asdict, replace

from threerows_domain.games import game_named, read_options
from threerows_domain.messages import Actor, Command, Event
from threerows_domain.refusal import Refusal, quoted
from threerows_domain.table.commands import Abandon, Level
from threerows_domain.table.decide import require_seats
from threerows_domain.table.seating import bot_name
from threerows_domain.tournament.commands import (
    AddBotEntrant,
    CancelTournament,
    Disqualify,
    JoinTournament,
    NextRound,
    PairRound,
    ReachDeadline,
    RecordResults,
    RemoveEntrant,
    StartRound,
    StartTournament,
    TableResult,
    WithdrawFromTournament,
)
from threerows_domain.tournament.events import (
    EntrantJoined,
    EntrantWithdrew,
    Meeting,
    ResultRecorded,
    RoundCalled,
    RoundPaired,
    RoundStarted,
    TournamentCreated,
    TournamentEnded,
    TournamentStarted,
)
from threerows_domain.tournament.standings import STANDINGS_VERSION
from threerows_domain.tournament.state import Tournament, evolve

MAX_ENTRANTS = {"swiss": 1024, "round-robin": 64}
MAX_ROUNDS = 30
"""Of a Swiss."""
MAX_DAYS_AHEAD = 366
ABSENCES_TO_WITHDRAW = 2

# Coming and going is the one way to grow a log without playing, so both are counted.
MAX_DEPARTURES_EACH = 10
MAX_DEPARTURES = 4096


class Decision:
    """The events that one command causes. `tournament` is always those folded into the state that it started from."""

    __slots__ = ("events", "now", "tournament")

    def __init__(self, tournament: Tournament, now: int) -> None:
        self.tournament = tournament
        self.events: list[Event] = []
        self.now = max(now, tournament.at)  # clocks differ between nodes; a log's time never runs back

    def record(self, event: Event) -> None:
        event = replace(event, seq=self.tournament.seq + 1, at=self.now)
        self.events.append(event)
        self.tournament = evolve(self.tournament, event)


def create(settings: TournamentCreated, now: int) -> Decision:
    """A tournament's first event, with the game's default options filled in. Raises `Refusal`."""
    game = game_named(settings.game)
    require_seats(game, settings.seats)
    options = read_options(game, settings.options)
    if settings.format == "round-robin" and settings.seats != 2:
        raise Refusal("bad_request", "A round robin is played at tables of two seats.")
    if settings.format == "round-robin" and settings.rounds is not None:
        raise Refusal("bad_request", "A round robin's rounds follow from its entrants: leave out `rounds`.")
    if settings.rounds is not None and not 1 <= settings.rounds <= MAX_ROUNDS:
        raise Refusal("bad_request", f"A Swiss has 1 to {MAX_ROUNDS} rounds.")
    if settings.rated:
        game.require_ratable(options)
    if settings.starts is not None and not now < settings.starts <= now + MAX_DAYS_AHEAD * 24 * 3600 * 1000:
        cause = "has already passed" if settings.starts <= now else "is too far off"
        hint = " It is given in milliseconds since 1970." if settings.starts < now // 100 else ""
        raise Refusal("bad_request", f"That start time {cause}: it must be in the next {MAX_DAYS_AHEAD} days.{hint}")
    created = replace(settings, seq=1, at=now, options=to_builtins(options), standings_version=STANDINGS_VERSION)
    decision = Decision(evolve(None, created), now)
    decision.events.append(created)
    return decision


def decide(tournament: Tournament, actor: Actor, command: Command, now: int) -> Decision:
    """What `command` causes: at least one event. Raises `Refusal`. The same arguments give the same answer."""
    hosts_only = isinstance(command, (StartTournament, NextRound, CancelTournament, AddBotEntrant, RemoveEntrant))
    if hosts_only and actor.id != tournament.settings.host:
        raise Refusal("not_host", "Only the tournament's host can do that.")
    amends = isinstance(command, Disqualify) and tournament.settings.standings_version > 1
    if tournament.status == "ended" and not amends:
        raise Refusal("wrong_status", "This tournament has ended.")
    decision = Decision(tournament, now)
    match command:
        case JoinTournament():
            if tournament.settings.invited is not None and actor.id not in tournament.settings.invited:
                raise Refusal("table_full", "This tournament is for the players who were invited.")
            _enter(decision, EntrantJoined(player=actor.id, name=actor.name, program=actor.program))
        case AddBotEntrant(level=level):
            _enter(decision, _next_bot(tournament, level))
        case WithdrawFromTournament():
            if not _is_active(tournament, actor.id):
                raise Refusal("not_seated", "You are not playing in this tournament.")
            decision.record(EntrantWithdrew(player=actor.id, reason="withdrew"))
        case RemoveEntrant(player=player) | Disqualify(player=player):
            if tournament.entrant(player) is None or player in tournament.removed:
                raise Refusal("not_found", f"Nobody with the id {quoted(player)} is playing in this tournament.")
            decision.record(EntrantWithdrew(player=player, reason="removed"))
        case StartTournament():
            _start(decision)
        case NextRound():
            if not tournament.on_break:
                raise Refusal("wrong_status", "The tournament is not at a break between rounds.")
            decision.record(RoundCalled(round=tournament.round + 1))
        case CancelTournament() | Abandon():
            decision.record(TournamentEnded(reason="abandoned", winners=()))
        case ReachDeadline():
            _reach_deadline(decision)
        case PairRound():
            _pair(decision, command)
        case StartRound(round=number):
            if tournament.paired is None or tournament.paired.round != number:
                raise Refusal("wrong_status", f"Round {number} is not waiting to start.")
            decision.record(RoundStarted(round=number))
        case RecordResults(results=results):
            _count(decision, results)
        case _:
            raise TypeError(f"No rule for {type(command).__name__}")
    _end_if_over(decision)
    return decision


def planned_rounds(tournament: Tournament) -> int:
    """How many rounds there are, or would be if it started now. A Swiss gets enough to leave one player unbeaten."""
    entrants = max(2, len(tournament.entrants))
    if tournament.settings.format == "round-robin":
        return tournament.rounds or entrants - 1 + entrants % 2
    return tournament.rounds or (entrants - 1).bit_length()


def table_id(tournament: str, round: int, players: tuple[str, ...]) -> str:
    """Follows from the pairing, so every node makes the same table, and a different pairing gets a different id."""
    return sha256(f"tournament|{tournament}|{round}|{'|'.join(players)}".encode()).hexdigest()[:20]


def _is_active(tournament: Tournament, player: str) -> bool:
    entrant = tournament.entrant(player)
    return entrant is not None and not entrant.withdrawn


def _enter(decision: Decision, joined: EntrantJoined) -> None:
    tournament, player = decision.tournament, joined.player
    format = tournament.settings.format
    if _is_active(tournament, player):
        raise Refusal("already_seated", "You have already entered this tournament.")
    if player in tournament.removed:
        raise Refusal("wrong_status", "The host has removed you from this tournament.")
    if tournament.status == "playing" and format == "round-robin":
        raise Refusal("wrong_status", "A round robin takes no entries once it has started.")
    if tournament.round + (tournament.paired is not None) == tournament.rounds:
        raise Refusal("wrong_status", "The last round has started.")
    if len(tournament.entrants) >= MAX_ENTRANTS[format] and tournament.number_of(player) is None:
        raise Refusal("table_full", f"This tournament is full: it takes {MAX_ENTRANTS[format]} entrants.")
    if tournament.departed.count(player) >= MAX_DEPARTURES_EACH:
        raise Refusal("wrong_status", "You have withdrawn from this tournament too often to enter again.")
    if len(tournament.departed) >= MAX_DEPARTURES:
        raise Refusal("table_full", "So many have withdrawn from this tournament that it takes no more entries.")
    decision.record(joined)


def _next_bot(tournament: Tournament, level: Level) -> EntrantJoined:
    if tournament.settings.rated:
        raise Refusal("not_offered", "A rated tournament takes no built-in bot.")
    taken = {*tournament.removed, *(entrant.player for entrant in tournament.entrants)}
    number = next(number for number in count(1) if f"bot-{level}-{number}" not in taken)
    return EntrantJoined(player=f"bot-{level}-{number}", name=bot_name(level, str(number)), bot=level)


def _start(decision: Decision) -> None:
    tournament = decision.tournament
    if tournament.status != "waiting":
        raise Refusal("wrong_status", "This tournament has already started.")
    if len(tournament.entrants) < 2:
        raise Refusal("wrong_status", "A tournament needs two entrants to start.")
    decision.record(TournamentStarted(rounds=planned_rounds(tournament)))


def _reach_deadline(decision: Decision) -> None:
    tournament = decision.tournament
    if tournament.deadline is None or decision.now < tournament.deadline:
        raise Refusal("wrong_status", "No deadline has passed.")
    if tournament.resumes:
        decision.record(RoundCalled(round=tournament.round + 1))
    elif tournament.status == "waiting" and tournament.settings.starts and len(tournament.entrants) >= 2:
        _start(decision)
    else:
        decision.record(TournamentEnded(reason="abandoned", winners=()))


def _pair(decision: Decision, command: PairRound) -> None:
    tournament, draw, number = decision.tournament, command.draw, command.round
    if not tournament.between_rounds or tournament.on_break or number != tournament.round + 1:
        raise Refusal("wrong_status", f"Round {number} is not waiting to be paired.")
    # Whoever entered while the draw was being made waits for the next, so a queue at the door cannot delay a round.
    expected = [entrant.player for entrant in tournament.active if entrant.since <= command.as_of]
    if sorted(player for players in (*draw.tables, draw.byes) for player in players) != sorted(expected):
        raise Refusal("wrong_status", "The draw does not have every entrant exactly once.")
    meetings = tuple(Meeting(table_id(tournament.id, number, players), players) for players in draw.tables)
    decision.record(RoundPaired(round=number, tables=meetings, byes=draw.byes))


def _count(decision: Decision, results: tuple[TableResult, ...]) -> None:
    awaited = {pairing.table for pairing in decision.tournament.unfinished}
    for result in results:
        if result.table not in awaited:
            continue
        awaited.remove(result.table)
        decision.record(ResultRecorded(**asdict(result)))
        for entrant in map(decision.tournament.entrant, result.absent):
            if entrant and not entrant.withdrawn and entrant.absences >= ABSENCES_TO_WITHDRAW:
                decision.record(EntrantWithdrew(player=entrant.player, reason="absent"))
    if not decision.events:
        raise Refusal("wrong_status", "The round is not waiting for any of those tables.")


def _end_if_over(decision: Decision) -> None:
    tournament = decision.tournament
    if not tournament.between_rounds or (tournament.round != tournament.rounds and len(tournament.active) >= 2):
        return
    if tournament.round:
        lines = tournament.standings(ended=True)
        winners = tuple(line.player for line in lines if line.place == 1 and line.placed and line.points)
        decision.record(TournamentEnded(reason="completed", winners=winners))
    else:
        decision.record(TournamentEnded(reason="abandoned", winners=()))
