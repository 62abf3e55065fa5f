"""A table's state, and `evolve`, the only thing that changes it."""

from collections.abc import Iterable
from typing import Any, Generic, Literal

from msgspec import Struct
from msgspec.structs import replace

from threerows_domain.game import Game
from threerows_domain.games import GAMES, rules_for
from threerows_domain.messages import Event, Moved, Options, Play, Result, Seat, Skill
from threerows_domain.table.commands import Level
from threerows_domain.table.declines import DeclineNote, in_words
from threerows_domain.table.events import (
    ClockExtended,
    DeckReplaced,
    HandEnded,
    HandStarted,
    InvitationDeclined,
    PlayerJoined,
    PlayerLeft,
    PlayerResigned,
    Reason,
    RematchOffered,
    SeatsClosed,
    TableCreated,
    TableEnded,
)
from threerows_domain.tuples import with_item

Status = Literal["waiting", "playing", "ended"]

TIMEOUTS_TO_RESIGN = 3


class Occupant(Struct, frozen=True, gc=False):
    """Who sits in a seat."""

    player: str
    name: str
    bot: Level | None
    resigned: bool
    skill: Skill | None
    program: bool = False


class Table(Struct, Generic[Options, Play, Result], frozen=True, gc=False):
    """All that the events so far add up to, hidden cards included. Show it only through `view`."""

    settings: TableCreated[Options]
    seq: int
    at: int
    seats: tuple[Occupant | None, ...]
    entropies: tuple[str, ...]
    scores: tuple[int, ...]
    timeouts: tuple[int, ...]
    """By seat: how many moves in a row the server has made for it. At a rated table it starts one short."""
    status: Status = "waiting"
    has_bots: bool = False
    departed: tuple[str, ...] = ()
    """One player id for each time that someone left."""
    hand: int = 0
    hand_over: bool = False
    play: Play | None = None
    to_act: tuple[Seat, ...] = ()
    asked_at: int = 0
    """When the seats in `to_act` were put on the clock."""
    extended_to: int = 0
    result: Result | None = None
    reason: Reason | None = None
    winners: tuple[Seat, ...] | None = None
    rematch: str | None = None
    rematch_seats: tuple[Seat, ...] = ()
    extra_hands: int = 0
    """How many of the hands dealt did not count toward the match's length."""
    declined: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    """The players whom the host has sent away."""
    ended_at: int | None = None
    redeals: int = 0
    """How many hands were cut short by a new deck, and dealt again."""
    decline_notes: tuple[DeclineNote, ...] = ()

    @property
    def id(self) -> str:
        return self.settings.table

    @property
    def game(self) -> Game:
        """The rules, at the version that this table was created under."""
        settings = self.settings
        game = GAMES[settings.game]
        return game if game.version == settings.rules_version else rules_for(settings.game, settings.rules_version)

    @property
    def hands_left(self) -> int:
        """The counted hands that are yet to be dealt."""
        return self.settings.hands - self.hand + self.extra_hands

    @property
    def time_allowed(self) -> int:
        """Milliseconds on the clock for the decision at hand; 0 without a clock or anyone to act."""
        seconds = self.settings.turn_seconds
        return 1000 * seconds * self.game.clock_multiple(self.play) if seconds and self.to_act else 0

    @property
    def deadline(self) -> int | None:
        if not (self.settings.turn_seconds and self.to_act):
            return None
        return max(self.asked_at + self.time_allowed, self.extended_to)

    @property
    def expires(self) -> int | None:
        """When a waiting table will be given up. Older logs do not say."""
        settings = self.settings
        if self.status != "waiting":
            return None
        if settings.show_seconds:
            return max(settings.at + 1000 * settings.show_seconds, self.extended_to)
        if settings.wait_seconds:
            return max(self.at + 1000 * settings.wait_seconds, self.extended_to)
        return None

    @property
    def starts_short(self) -> bool:
        """Whether it is played even if some of those drawn to it stay away."""
        return bool(self.settings.tournament) and self.settings.tournament_version > 1

    @property
    def rated(self) -> bool:
        return (self.settings.rated or self.settings.quick_match) and not self.has_bots

    @property
    def owner(self) -> str | None:
        """The host, unless that is only a quick match's first seeker or a tournament's organiser."""
        settings = self.settings
        return None if settings.quick_match or settings.tournament else settings.host

    @property
    def members(self) -> set[str]:
        """The players whose table this is: its owner, those seated, and those invited who may still come."""
        bots = [occupant.player for occupant in self.seats if occupant and occupant.bot]
        asked = {*(self.settings.invited or ()), *([self.owner] if self.owner else [])}
        return asked.difference(bots, self.declined, self.removed).union(self.people)

    @property
    def people(self) -> list[str]:
        """The ids of the seated players who are not bots."""
        return [occupant.player for occupant in self.seats if occupant and not occupant.bot]

    @property
    def people_in_play(self) -> bool:
        """Whether anyone but a built-in bot still plays."""
        return any(occupant and not (occupant.bot or occupant.resigned) for occupant in self.seats)

    @property
    def bots_to_act(self) -> list[Seat]:
        return [seat for seat in self.to_act if self.occupant(seat).bot] if self.has_bots else []

    @property
    def listed(self) -> bool:
        """Whether anyone may find it. An invited table is not listed until it starts, nor is an empty quick match."""
        settings = self.settings
        unoffered = settings.invited is not None or (settings.queue is not None and not self.people)
        return not settings.private and bool(self.hand or not unoffered)

    def occupant(self, seat: Seat) -> Occupant:
        """Who sits in a seat that is known to be taken."""
        occupant = self.seats[seat]
        assert occupant is not None
        return occupant

    def seat_of(self, player: str | None) -> Seat | None:
        for seat, occupant in enumerate(self.seats):
            if occupant is not None and occupant.player == player:
                return seat
        return None


def evolve(table: Table | None, event: Event) -> Table:
    """The state after an event. Events are facts: nothing here shuffles, scores or refuses."""
    if table is None:
        assert isinstance(event, TableCreated)
        seats = event.seats
        return Table(event, event.seq, event.at, (None,) * seats, ("",) * seats, (0,) * seats, (0,) * seats)
    game = table.game
    if type(event) not in game.events:  # `isinstance` is slow on structs
        return replace(table, seq=event.seq, at=event.at, **_changes(table, event))
    play = game.evolve(table.play, event)
    to_act = game.to_act(play)
    if not isinstance(event, Moved):
        return replace(table, seq=event.seq, at=event.at, play=play, to_act=to_act, asked_at=event.at, extended_to=0)
    timeouts = table.timeouts
    if event.auto or timeouts[event.seat]:
        timeouts = with_item(timeouts, event.seat, timeouts[event.seat] + 1 if event.auto else 0)
    return replace(table, seq=event.seq, at=event.at, play=play, to_act=to_act, timeouts=timeouts, result=None)


def fold(table: Table | None, events: Iterable[Event]) -> Table:
    for event in events:
        table = evolve(table, event)
    assert table is not None
    return table


def _changes(table: Table, event: Event) -> dict[str, Any]:
    match event:
        case PlayerJoined(seat=seat):
            occupant = Occupant(event.player, event.name, event.bot, False, event.skill, event.program)
            return {
                "seats": with_item(table.seats, seat, occupant),
                "entropies": with_item(table.entropies, seat, event.entropy),
                "has_bots": table.has_bots or event.bot is not None,
            }
        case PlayerLeft(seat=seat):
            gone, seats = table.occupant(seat), with_item(table.seats, seat, None)
            return {
                "seats": seats,
                "departed": (*table.departed, gone.player),
                "removed": (*table.removed, gone.player) if event.removed and not gone.bot else table.removed,
                "has_bots": any(occupant and occupant.bot for occupant in seats),
            }
        case InvitationDeclined(player=player, reason=reason):
            notes = (DeclineNote(player, reason, in_words(reason, event.limit)),) if reason else ()
            return {"declined": (*table.declined, player), "decline_notes": table.decline_notes + notes}
        case SeatsClosed(kept=kept):
            by_seat = "seats", "entropies", "scores", "timeouts"
            closed_up = {field: tuple(getattr(table, field)[seat] for seat in kept) for field in by_seat}
            return closed_up | {"settings": replace(table.settings, seats=len(kept))}
        case PlayerResigned(seat=seat):
            return {"seats": with_item(table.seats, seat, replace(table.occupant(seat), resigned=True))}
        case HandStarted(hand=hand):
            # Nobody wins a rated match on the server's moves alone: until its first own move, one timeout ends a seat.
            strict = hand == 1 and table.settings.rated and not table.has_bots
            return {
                "timeouts": (TIMEOUTS_TO_RESIGN - 1,) * len(table.seats) if strict else table.timeouts,
                "status": "playing",
                "hand": hand,
                "hand_over": False,
                "play": table.game.undealt(len(table.seats)),
                "extra_hands": table.extra_hands + event.extra,
            }
        case HandEnded(result=result):
            points = result.points if result else (0,) * len(table.seats)
            scores = tuple(map(sum, zip(table.scores, points, strict=True)))
            return {"hand_over": True, "to_act": (), "result": result, "scores": scores}
        case DeckReplaced():
            return {"redeals": table.redeals + (table.status == "playing")}
        case ClockExtended(deadline=deadline):
            return {"extended_to": deadline}
        case TableEnded():
            outcome = {"reason": event.reason, "scores": event.scores, "winners": event.winners}
            return {"status": "ended", "ended_at": event.at, **outcome}
        case RematchOffered(seat=seat):
            return {"rematch": event.table, "rematch_seats": (*table.rematch_seats, seat)}
    raise TypeError(f"{type(event).__name__} cannot follow event {table.seq}")
