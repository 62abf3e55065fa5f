"""The seats that a bot holds, and whether it has room for another."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from threerows_client._bot_options import BotOptions, Objection
from threerows_client._changes import Changes
from threerows_domain.table.view import Summary

SeatState = Literal["joining", "waiting", "leaving", "playing", "idle"]

_MAX_IDLE = 500
"""A socket follows 1,000 tables, and must keep room for those that are played."""
_SECONDS_TO_MAKE_ROOM = 10


@dataclass
class Seat:
    """A seat at a challenge has a `challenger`, and one at a quick match the game that was `sought`."""

    state: SeatState = "joining"
    challenger: str | None = None
    sought: str | None = None
    given_up: asyncio.Event = field(default_factory=asyncio.Event)
    """Tells the table's task to leave, if play has not started."""


class Seats(Changes):
    """At most `max_tables` seats that are not idle. One that only waits gives way to a game that could start."""

    def __init__(self, options: BotOptions) -> None:
        super().__init__()
        self._options = options
        self._seats: dict[str, Seat] = {}
        """By table id, oldest first. A quick match that has no table yet is under its game."""

    def __contains__(self, key: str) -> bool:
        return key in self._seats

    @property
    def are_all_in_play(self) -> bool:
        return self._count("playing") >= self._options.max_tables

    @property
    def have_room(self) -> bool:
        return len(self._seats) - self._count("idle") < self._options.max_tables

    def seek(self, game: str) -> bool:
        return any(seat.sought == game for seat in self._seats.values())

    def reserve(self, game: str) -> None:
        self._seats[game] = Seat(sought=game)

    def take(self, table: Summary) -> Seat:
        """A tournament's table is played whatever else the bot does, so it counts as in play from the start."""
        if table.queue:
            self._seats.pop(table.game, None)
        challenger = None if table.queue or table.tournament else table.host
        seat = self._seats[table.table] = Seat("joining", challenger, table.game if table.queue else None)
        self.set(seat, "playing" if table.hand or table.tournament else "joining")
        return seat

    def set(self, seat: Seat, state: SeatState) -> None:
        seat.state = state
        while self._count("joining", "waiting", "playing") > self._options.max_tables and self._give_up_one():
            pass
        self.wake()

    def free(self, key: str) -> None:
        self._seats.pop(key, None)
        self.wake()

    def objection(self, challenge: Summary) -> Objection | None:
        options = self._options
        if sum(seat.challenger == challenge.host for seat in self._seats.values()) >= options.max_per_challenger:
            return Objection("too_many_tables", options.max_per_challenger)
        if options.can_go_idle(challenge) and self._count("idle") >= _MAX_IDLE:
            return Objection("too_slow", options.idle_seconds)
        return None if self.have_room else Objection("busy")

    async def make_room(self, is_wanted: Callable[[], bool]) -> None:
        """If need be, leave a table that has not started. Its play may start first, so look at `have_room` after."""

        def is_settled() -> bool:
            if self.have_room or self.are_all_in_play or not is_wanted():
                return True
            if not self._count("leaving"):
                self._give_up_one()
            return False

        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_MAKE_ROOM):
                await self.until(is_settled)

    def _give_up_one(self) -> bool:
        """A quick match first, since it can be sought again."""
        waiting = [seat for seat in self._seats.values() if seat.state == "waiting"]
        if seat := min(waiting, key=lambda seat: seat.sought is None, default=None):
            seat.state = "leaving"
            seat.given_up.set()
        return bool(waiting)

    def _count(self, *states: SeatState) -> int:
        return sum(seat.state in states for seat in self._seats.values())
