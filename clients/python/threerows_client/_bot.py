"""Keeping a function online as a player."""

import asyncio
import inspect
import traceback
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from concurrent.futures import Future
from dataclasses import replace
from math import inf
from threading import Thread
from typing import Any

from threerows_client._backoff import pause
from threerows_client._bot_options import BotOptions
from threerows_client._client import Client
from threerows_client._commands import AnyCommand, lacks_hand, to_wire
from threerows_client._errors import ThreeRowsError
from threerows_client._socket import Socket
from threerows_client._table import Table
from threerows_client._token_file import sign_in_program
from threerows_domain.messages import Command
from threerows_domain.table.view import View
from threerows_domain.tournament.commands import JoinTournament

Choose = Callable[[View], AnyCommand | Awaitable[AnyCommand]]

_SEAT_PATIENCE = 600
"""How many seconds it keeps a seat at a challenge that does not start."""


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
        await _BotRun(client, socket, choose, replace(chosen, games=games), stop or asyncio.Event()).run()


class _BotRun:
    """One run of a bot: a task for each of its tables, and those that find it tables."""

    def __init__(
        self, client: Client, socket: Socket, choose: Choose, options: BotOptions, stop: asyncio.Event
    ) -> None:
        self._client = client
        self._socket = socket
        self._choose = choose
        self._options = options
        self._log = options.log
        self._stop = stop
        self._thinking = asyncio.Lock()
        self._tasks: dict[str, asyncio.Task[None]] = {}
        """The task of each table that it follows."""
        self._hosts: dict[str, str] = {}
        """The tables at which it has or is taking a seat, and their hosts."""
        self._played = 0
        self._failure: Exception | None = None

    async def run(self) -> None:
        jobs = [self._listen(), self._compete(), *map(self._seek, self._options.seek)]
        listener, competitor, *seekers = (asyncio.create_task(self._essential(job)) for job in jobs)
        try:
            await self._stop.wait()
            if busy := [*seekers, *self._tasks.values()]:
                await asyncio.wait(busy, timeout=self._options.grace)
        finally:
            tasks = [listener, competitor, *seekers, *self._tasks.values()]
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        if self._failure:
            raise self._failure

    async def _essential(self, job: Coroutine[Any, Any, None]) -> None:
        try:
            await job
        except Exception as error:
            self._failure = self._failure or error
            self._stop.set()

    async def _listen(self) -> None:
        async for id in self._socket.tables():
            self._attend(id)

    async def _seek(self, game: str) -> None:
        failures = 0
        while not self._stop.is_set():
            try:
                table = (await self._client.quick_match(game, seats=self._options.seats)).table
                await asyncio.wait([self._attend(table)])
                failures, wait = 0, 0.0
            except ThreeRowsError as error:
                if error.code in ("bad_request", "unauthorized", "closed"):
                    raise
                self._log(f"Could not seek a game of {game}: {error}")
                failures, wait = failures + 1, error.retry_after
            await _first_of(self._stop.wait(), timeout=wait + pause(failures))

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
            self._tasks[id] = asyncio.create_task(self._follow(id))
        return self._tasks[id]

    async def _follow(self, id: str) -> None:
        """One table's trouble ends only that table's task."""
        try:
            async with self._socket.follow(id) as table:
                if await self._sits(table) and await self._starts(table):
                    await self._play(table)
        except Exception as error:
            self._log(f"Table {id}: {_describe(error)}")
        finally:
            del self._tasks[id]
            self._hosts.pop(id, None)

    async def _sits(self, table: Table) -> bool:
        view = table.view
        if view.seat is None:
            if view.status != "waiting" or self._socket.player not in (view.invited or ()):
                return False
            if not view.tournament and (objection := self._objection(view)):
                self._log(f"Declined {self._link(table)}: {objection}.")
                await table.decline()
                return False
        self._hosts[table.id] = view.host
        if view.seat is None:
            await table.join()
        return True

    def _objection(self, view: View) -> str | None:
        return "the bot is stopping" if self._stop.is_set() else self._options.objection(view, self._hosts.values())

    async def _starts(self, table: Table) -> bool:
        """Wait for play. The seat is given up if the bot stops, or if a challenge is slow to fill."""
        if not table.view.tournament:
            patience = None if table.view.queue else _SEAT_PATIENCE
            await _first_of(table.wait_for(_is_settled), self._stop.wait(), timeout=patience)
            try:
                if not _is_settled(table.view):
                    await table.leave()
                    if self._socket.player in (table.view.invited or ()):
                        await table.decline()
            except ThreeRowsError as error:
                if error.code != "wrong_status":  # Play started first.
                    raise
        view = await table.wait_for(_is_settled)
        return view.seat is not None and view.hand > 0

    async def _play(self, table: Table) -> None:
        self._log(f"Playing {table.view.game} at {self._link(table)}")
        async for view in table.turns():
            await self._move(table, view)
        scores = ", ".join(map(str, table.view.scores))
        self._log(f"Ended {self._link(table)}: scores {scores}, from seat {table.view.seat}.")
        self._played += 1
        if self._played == self._options.matches:
            self._stop.set()

    async def _move(self, table: Table, view: View) -> None:
        """A function that fails costs a poor move, and not the game on time."""
        try:
            move = await self._think(view)
            if not isinstance(move, Command | Mapping):
                raise TypeError(f"The function returned {move!r}, which is no move.")
            wire = to_wire(move)
            await table.send({**wire, "hand": view.hand} if lacks_hand(wire) else wire)
        except Exception as error:
            if table.state == "closed":
                raise
            self._log(f"Table {table.id}: playing the first legal move instead. {_describe(error)}")
            try:
                await table.send(view.legal[0])
            except ThreeRowsError:
                if table.view.seq == view.seq:  # Otherwise the clock has made the move.
                    raise

    async def _think(self, view: View) -> object:
        """A plain function runs off the event loop, so that sockets stay alive, and one call at a time."""
        if inspect.iscoroutinefunction(self._choose):
            return await self._choose(view)
        result: Future[object] = Future()

        def call() -> None:
            if result.set_running_or_notify_cancel():
                try:
                    result.set_result(self._choose(view))
                except Exception as error:
                    result.set_exception(error)

        async with self._thinking:
            # Not an executor's thread, which would keep the process alive while a function hangs.
            Thread(target=call, daemon=True).start()
            move = await asyncio.wrap_future(result)
        return await move if inspect.isawaitable(move) else move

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
