"""Keeping a function online as a player."""

import asyncio
import traceback
from collections.abc import AsyncIterator, Coroutine, Mapping, Sequence
from dataclasses import replace
from math import inf
from random import uniform
from typing import Any

from threerows_client._backoff import pause
from threerows_client._bot_function import BotFunction, Choose
from threerows_client._bot_options import BotOptions, Objection
from threerows_client._bot_seats import Seat, Seats
from threerows_client._client import Client
from threerows_client._errors import ThreeRowsError
from threerows_client._socket import Socket
from threerows_client._table import Table
from threerows_client._token_file import sign_in_program
from threerows_domain.messages import Command
from threerows_domain.table.view import Summary, View
from threerows_domain.tournament.commands import JoinTournament

_SEAT_PATIENCE = 600
"""How many seconds it keeps a seat at a challenge that does not start."""
_SECONDS_BETWEEN_LOOKS = 2


async def run_bot(client: Client, choose: Choose, *, stop: asyncio.Event | None = None, **options: Any) -> None:
    """Play as a program until `stop` is set: take challenges, seek games, enter tournaments, go on with open tables.

    `choose` takes a view in which you are to move, and returns the move. `options` are those of `BotOptions`.
    """
    chosen = BotOptions(**options)
    for listed in ("games", "seek", "tournaments"):
        if isinstance(options.get(listed), str):
            raise TypeError(f"`{listed}` is a list, as in {listed}=[{options[listed]!r}].")
    served = [game.id for game in await client.games()]
    games = served if chosen.games is None else chosen.games
    for game in (*games, *chosen.seek):
        if game not in served:
            raise ThreeRowsError("bad_request", f"There is no game {game!r}. Choose {' or '.join(served)}.")
    me = await sign_in_program(client, chosen.name, chosen.token_file)
    async with client.socket(available=games, patience=inf) as socket:
        chosen.log(f"{me.name} is online: {client.url}/p/{me.id}")
        await _BotRun(client, socket, choose, replace(chosen, games=games), stop or asyncio.Event()).run(me.tables)


class _BotRun:
    """One run of a bot: a task for each of its tables, and those that find it tables."""

    def __init__(
        self, client: Client, socket: Socket, choose: Choose, options: BotOptions, stop: asyncio.Event
    ) -> None:
        self._client = client
        self._socket = socket
        self._function = BotFunction(choose, options.think_seconds, self._fail)
        self._options = options
        self._log = options.log
        self._stop = stop
        self._tasks: dict[str, asyncio.Task[None]] = {}
        """The task of each table that it follows."""
        self._seats = Seats(options)
        self._played = 0
        self._failure: BaseException | None = None

    async def run(self, open_tables: Sequence[Summary]) -> None:
        # An earlier run's seats are counted before anything else can ask for one.
        for table in open_tables:
            if table.seat is not None:
                self._seats.take(table)
                self._attend(table.table)
        services = [self._start(job) for job in (self._listen(), self._advertise(), self._compete())]
        seekers = [self._start(self._seek(game)) for game in dict.fromkeys(self._options.seek)]
        try:
            await self._stop.wait()
            self._seats.wake()
            if busy := [*seekers, *self._tasks.values()]:
                await asyncio.wait(busy, timeout=self._options.grace)
        finally:
            tasks = [*services, *seekers, *self._tasks.values()]
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        if self._failure:
            raise self._failure

    def _start(self, job: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """A task whose failure stops the bot. So does `sys.exit`, which would otherwise stop only the event loop."""

        async def run() -> None:
            try:
                await job
            except (Exception, SystemExit, KeyboardInterrupt) as error:
                self._fail(error)

        task = asyncio.create_task(run())
        task.add_done_callback(lambda _: job.close())  # It may be cancelled before it starts.
        return task

    def _fail(self, error: BaseException) -> None:
        self._failure = self._failure or error
        self._stop.set()

    async def _listen(self) -> None:
        async for id in self._socket.tables():
            self._attend(id)

    async def _advertise(self) -> None:
        """Be listed as available only while a challenge could be taken."""

        def is_open() -> bool:
            return not (self._stop.is_set() or self._seats.are_all_in_play)

        while True:
            await self._seats.until(lambda: not is_open())
            await self._socket.set_available(())
            await self._seats.until(is_open)
            await self._socket.set_available(self._options.games or ())

    async def _seek(self, game: str) -> None:
        seats, stopped, failures = self._seats, self._stop.is_set, 0
        while True:
            await seats.until(lambda: stopped() or not (seats.seek(game) or seats.are_all_in_play))
            if stopped():
                return
            try:
                if not seats.have_room and await self._would_start(game):
                    await seats.make_room(lambda: not stopped())
                if seats.have_room and not stopped():
                    await self._quick_match(game)
                    failures, wait = 0, 0.0
                else:
                    # At random, so that two bots do not keep moving to each other's queue.
                    wait = uniform(0, 2 * _SECONDS_BETWEEN_LOOKS)
            except ThreeRowsError as error:
                if error.code in ("bad_request", "unauthorized", "closed"):
                    raise
                self._log(f"Could not seek a game of {game}: {error}")
                failures, wait = failures + 1, error.retry_after
            await _first_of(self._stop.wait(), timeout=wait + pause(failures))

    async def _would_start(self, game: str) -> bool:
        """Whether a quick match lacks only this bot."""
        size = self._options.seats
        return any((q.game, q.seats) == (game, size) and q.programs >= size - 1 for q in await self._client.queues())

    async def _quick_match(self, game: str) -> None:
        self._seats.reserve(game)
        try:
            table = (await self._client.quick_match(game, seats=self._options.seats)).table
            await asyncio.wait([self._attend(table)])
            if game in self._seats:  # That task looked at the table before the join, and saw no seat.
                await asyncio.wait([self._attend(table)])
        finally:
            self._seats.free(game)

    async def _compete(self) -> None:
        for id in self._options.tournaments:
            view = await self._client.tournament(id)
            entered = any(each.player == self._socket.player and not each.withdrawn for each in view.standings)
            if view.status != "ended" and not entered:
                await self._client.send_to_tournament(id, JoinTournament())
            self._log(f"Entered {self._client.url}/tournaments/{id}")
        for id in self._options.tournaments:
            async with self._socket.follow_tournament(id) as tournament:
                await tournament.wait_for(lambda view: view.status == "ended")
            self._log(f"The tournament {id} has ended.")
        if self._options.tournaments and not self._options.seek:
            self._stop.set()

    def _attend(self, id: str) -> asyncio.Task[None]:
        if id not in self._tasks:
            self._tasks[id] = self._start(self._follow(id))
        return self._tasks[id]

    async def _follow(self, id: str) -> None:
        """One table's trouble ends only that table's task."""
        try:
            async with self._socket.follow(id) as table:
                if (seat := await self._sit(table)) and await self._starts(table, seat):
                    await self._play(table, seat)
        except Exception as error:
            self._log(f"Table {id}: {_describe(error)}")
        except SystemExit:
            self._log(f"Table {id}: the function called sys.exit, so the bot stops.")
            raise
        finally:
            del self._tasks[id]
            self._seats.free(id)

    async def _sit(self, table: Table) -> Seat | None:
        view = table.view
        if view.seat is not None:
            return self._seats.take(view)
        if view.status != "waiting" or self._socket.player not in (view.invited or ()):
            return None
        if not view.tournament and (objection := await self._objection(table)):
            await self._decline(table, objection)
            return None
        seat = self._seats.take(view)
        await table.join()
        return seat

    async def _objection(self, table: Table) -> Objection | None:
        view = table.view
        try:
            if objection := self._options.objection(view):
                return objection
        except Exception as error:
            self._log(f"Table {table.id}: `accept` failed. {_describe(error)}")
            return Objection("settings")

        def lacks_only_room() -> bool:
            return not self._stop.is_set() and self._seats.objection(view) == Objection("busy")

        await self._seats.make_room(lacks_only_room)
        return Objection("stopping") if self._stop.is_set() else self._seats.objection(view)

    async def _decline(self, table: Table, objection: Objection) -> None:
        await table.decline(objection.reason, int(objection.limit) or None)
        why = "".join(note.message for note in table.view.decline_notes if note.player == self._socket.player)
        self._log(f'Declined {self._link(table)}. The challenger is told: "{why}"')

    async def _starts(self, table: Table, seat: Seat) -> bool:
        """Wait for play. The seat is given up if the bot stops or needs the room, or if a challenge is slow to fill."""
        if not (table.view.tournament or _is_settled(table.view)):
            self._seats.set(seat, "waiting")
            patience = None if table.view.queue else _SEAT_PATIENCE
            await _first_of(table.wait_for(_is_settled), self._stop.wait(), seat.given_up.wait(), timeout=patience)
            if not _is_settled(table.view):
                await self._leave(table, seat)
        view = await table.wait_for(_is_settled)
        return view.seat is not None and view.hand > 0

    async def _leave(self, table: Table, seat: Seat) -> None:
        self._seats.set(seat, "leaving")
        try:
            if self._socket.player not in (table.view.invited or ()):
                await table.leave()
            elif self._stop.is_set():
                await self._decline(table, Objection("stopping"))
            else:
                await self._decline(table, Objection("busy" if seat.given_up.is_set() else "not_started"))
        except ThreeRowsError as error:
            if error.code != "wrong_status":  # Play started first.
                raise

    async def _play(self, table: Table, seat: Seat) -> None:
        self._log(f"Playing {table.view.game} at {self._link(table)}")
        turns = table.turns()
        while view := await self._next_turn(turns, table, seat):
            await self._move(table, view)
        scores = ", ".join(map(str, table.view.scores))
        self._log(f"Ended {self._link(table)}: scores {scores}, from seat {table.view.seat}.")
        self._played += 1
        if self._played == self._options.matches:
            self._stop.set()

    async def _next_turn(self, turns: AsyncIterator[View], table: Table, seat: Seat) -> View | None:
        """Meanwhile the seat may go idle, so that opponents who never move cannot fill the bot."""
        self._seats.set(seat, "playing")
        if not self._options.can_go_idle(table.view):
            return await anext(turns, None)
        timer = asyncio.get_running_loop().call_later(self._options.idle_seconds, self._seats.set, seat, "idle")
        try:
            return await anext(turns, None)
        finally:
            timer.cancel()
            self._seats.set(seat, "playing")

    async def _move(self, table: Table, view: View) -> None:
        """A function that fails or hangs costs a poor move, and not the game on time."""
        try:
            move = await self._function.ask(view, table.now())
            if not isinstance(move, Command | Mapping):
                raise TypeError(f"The function returned {move!r}, which is no move.")
            await table.move(move)
        except Exception as error:
            if table.state == "closed":
                raise
            self._log(f"Table {table.id}: playing the first legal move instead. {_describe(error)}")
            if table.view.legal:
                await table.move(table.view.legal[0])

    def _link(self, table: Table) -> str:
        return f"{self._client.url}/t/{table.id}"


def _is_settled(view: View) -> bool:
    return view.status != "waiting" or view.seat is None


def _describe(error: Exception) -> str:
    return str(error) if isinstance(error, ThreeRowsError) else "".join(traceback.format_exception(error)).rstrip()


async def _first_of(*waits: Coroutine[Any, Any, object], timeout: float | None) -> None:
    tasks = [asyncio.create_task(wait) for wait in waits]
    try:
        await asyncio.wait(tasks, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        # A connection's error is not lost: the caller meets it again at its next step.
        await asyncio.gather(*tasks, return_exceptions=True)
