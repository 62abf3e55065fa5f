"""One socket's conversation: hello, the backlog, then commands in the order sent."""

import asyncio
from typing import Any

from msgspec import Struct
from msgspec.json import Decoder, encode

from threerows_api.problems import outcome_of, problem
from threerows_api.serving.logs import log_command
from threerows_api.socket.audience import Audience
from threerows_api.socket.backlog import backlog
from threerows_api.socket.hub import Hub
from threerows_api.socket.line import Line
from threerows_domain.messages import Command, CommandId
from threerows_domain.refusal import Refusal
from threerows_domain.table.codec import union
from threerows_domain.table.commands import Actor
from threerows_protocol.commands import COMMANDS, MAX_MESSAGE_BYTES, read, require_id
from threerows_protocol.frames import Ack, Close, Error, Hello, Ping, Pong
from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.eventstore.log import Rewound
from threerows_services.limits.quotas import CommandMeter
from threerows_services.limits.rates import Caller
from threerows_services.tables.order import Order


class _Named(Struct):
    id: CommandId | None = None


_HELLO: "Decoder[Any]" = Decoder(Hello | Ping)  # in a union, `type` is required
_FRAME: "Decoder[Any]" = Decoder(union((*COMMANDS, Ping)))
_NAMED = Decoder(_Named)
_CLOSES = {"bad_request": Close.BAD_HELLO, "unauthorized": Close.WRONG_TOKEN, "not_found": Close.NO_TABLE}

_HELLO_SECONDS = 10
_MAX_WAITING = 64


class Session:
    def __init__(self, hub: Hub, line: Line, table: str, address: str) -> None:
        self.line = line
        self.player: str | None = None
        self._hub = hub
        self._node = hub.node
        self._table = table
        self._address = address
        self._token = ""
        self._actor: Actor | None = None
        self._counted: list[Caller] = []
        self._meter: CommandMeter | None = None
        self._audience: Audience | None = None
        self._timer: asyncio.TimerHandle | None = asyncio.get_running_loop().call_later(
            _HELLO_SECONDS, line.close, Close.BAD_HELLO, f"Send hello within {_HELLO_SECONDS} seconds."
        )
        self._catching_up: asyncio.Task[None] | None = None
        # An address is counted at once, so that sockets that never say hello are limited too.
        self._door = self._node.background.spawn(self._count(Caller(address))) if self._node.limits.on else None
        self._in_step = False
        self._waiting: list[bytes | None] = []
        """Frames behind the command under way, or behind the backlog."""
        self._command: Command | None = None
        self._outcome: int | Exception | None = None
        self._acked = self._held = self._working = self._finishing = False

    def receive(self, frame: bytes | None) -> None:
        """`None` stands for a binary frame."""
        if self.line.closing or self._finishing:
            return
        if self._timer:
            self._timer.cancel()
            self._timer = None
            self._catching_up = self._node.background.spawn(self._greet(frame))
            return
        self._waiting.append(frame)
        self._work()
        if self._waiting and not self._held and _is_much(self._waiting):
            self._held = True
            self.line.hold(True)

    def acknowledge(self, update: bytes) -> None:
        """Send the update that carries the ack of the command under way."""
        self._acked = True
        self.line.send(update)

    def start_over(self) -> None:
        """The log was rewound: welcome the client again, from event 1."""
        self._in_step = False
        if self._catching_up:
            self._catching_up.cancel()
        self._catching_up = self._node.background.spawn(self._greet_again())

    async def check_token(self) -> None:
        try:
            await self._node.players.authenticate(self._token)
        except Refusal as refusal:
            if not isinstance(refusal, Unavailable):
                self._refuse(refusal)

    def finish(self) -> None:
        """The server is stopping: answer the command under way, then close. The client resends the rest."""
        self._finishing = True
        self._waiting.clear()
        if self._command is None or not self._in_step:
            self.line.close(Close.RESTARTING, "The server is restarting. Reconnect.", 2)

    def end(self) -> None:
        self._in_step = False
        self._waiting.clear()
        for pending in (self._timer, self._catching_up, self._door):
            if pending:
                pending.cancel()
        if self._audience:
            self._hub.leave(self, self._audience)
        while self._counted:
            self._node.open_sockets.leave(self._counted.pop())
        if self._meter:
            self._meter.report()
        self._audience = self._door = self._timer = self._catching_up = None

    async def _count(self, caller: Caller) -> bool:
        """Count this socket against a caller's limits, and close it if it is one too many."""
        self._counted.append(caller)
        try:
            await self._node.open_sockets.enter(caller)
        except Refusal as refusal:
            self._refuse(refusal)
        return not self.line.closing

    async def _greet(self, frame: bytes | None) -> None:
        node = self._node
        try:
            if self._door and not await self._door:
                return
            hello = read(_HELLO, frame or b"")
            if not isinstance(hello, Hello):
                raise Refusal("bad_request", "The first frame must be hello.")
            if hello.token is not None:
                player = await node.players.authenticate(hello.token)
                self.player, self._actor, self._token = player.id, Actor(player.id, player.name), hello.token
                if not await self._count(Caller("", player.id)):
                    return
            self._meter = CommandMeter(node.limits, node.background, Caller(self._address, self.player))
            self._audience = self._hub.enter(self, await node.tables.open(self._table))
            await self._catch_up(hello.after, hello.mark, resync=False)
        except Exception as error:
            self._refuse(error)

    async def _greet_again(self) -> None:
        try:
            await self._catch_up(0, None, resync=True)
        except Exception as error:
            self._refuse(error)

    async def _catch_up(self, after: int | None, mark: str | None, *, resync: bool) -> None:
        assert self._audience
        try:
            async for frame in backlog(self._node.reader, self._audience.live, self.player, after, mark, resync):
                self.line.send(frame)
                await self.line.room()
        except Rewound:
            await self._audience.live.refresh()  # which finds the rewind too, and starts every session over
            raise
        self._audience.admit(self)
        self._in_step, self._catching_up = True, None
        self._work()

    def _refuse(self, error: Exception) -> None:
        document = problem(error)
        self.line.close(_CLOSES.get(document.code, Close.OVERLOADED), document.detail)

    def _work(self) -> None:
        """Answer the command under way, if it is done, and take up the frames behind it."""
        if self._working:
            return
        self._working = True
        try:
            while self._in_step:
                if self._command is None and self._waiting:
                    self._take(self._waiting.pop(0))
                elif self._command is not None and self._outcome is not None:
                    self._conclude(self._command, self._outcome)
                else:
                    break
        finally:
            self._working = False
        if self._held and not self._waiting:
            self._held = False
            self.line.hold(False)
        if self._finishing:
            self.finish()

    def _take(self, frame: bytes | None) -> None:
        assert self._audience and self._meter
        try:
            self._meter.count()
            if frame is None:
                raise Refusal("bad_request", "Send JSON in text frames, not binary ones.")
            command = read(_FRAME, frame)
            if isinstance(command, Ping):
                self.line.send(encode(Pong(now())))
                return
            require_id(command)
            if self._actor is None:
                raise Refusal("unauthorized", "A spectator cannot send commands. Say hello with a token.")
        except Refusal as refusal:
            self._fail(_id_of(frame), refusal)
            return
        self._command, live = command, self._audience.live
        if self._node.hosting.needed(live.head.table, command):
            self._node.background.spawn(self._prepare(self._audience, self._actor, command))
        else:
            live.submit(Order(self._actor, command, self._done, self))

    async def _prepare(self, audience: Audience, actor: Actor, command: Command) -> None:
        try:
            actor = await self._node.hosting.prepare(audience.live, actor, command, Caller(self._address, actor.id))
        except Exception as error:
            self._done(error)
        else:
            audience.live.submit(Order(actor, command, self._done, self))

    def _done(self, outcome: int | Exception) -> None:
        self._outcome = outcome
        self._work()

    def _conclude(self, command: Command, outcome: int | Exception) -> None:
        acked, self._acked, self._command, self._outcome = self._acked, False, None, None
        if isinstance(outcome, Exception):
            self._fail(command.id, outcome)
            return
        if not acked:
            self.line.send(encode(Ack(command.id, outcome)))
        if self._node.metrics:
            self._node.metrics.commands.labels("accepted").inc()

    def _fail(self, id: str | None, error: Exception) -> None:
        document = problem(error)
        ids = [id]
        if document.retry:
            # The client will send this command again, so those behind it fail too: none may overtake it.
            ids += filter(None, map(_id_of, self._waiting))
            self._waiting = [frame for frame in self._waiting if _id_of(frame) is None]
        for failed in ids:
            self.line.send(encode(Error(failed, document.code, document.detail, document.retry)))
            if self._node.metrics:
                self._node.metrics.commands.labels(outcome_of(error)).inc()
        log_command(self._table, self.player, document.code)


def _is_much(frames: list[bytes | None]) -> bool:
    return len(frames) >= _MAX_WAITING or sum(len(frame or b"") for frame in frames) >= MAX_MESSAGE_BYTES


def _id_of(frame: bytes | None) -> str | None:
    """The `id` of a frame that may be wrong in every other way."""
    try:
        return read(_NAMED, frame or b"").id
    except Refusal:
        return None
