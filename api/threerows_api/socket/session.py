"""The I/O behind one connection: its limits, its token, its backlogs and its commands."""

import asyncio
import logging
from contextlib import nullcontext
from functools import partial

from threerows_api.socket.audience import Audience
from threerows_api.socket.backlog import backlog
from threerows_api.socket.connection import HELLO_SECONDS, Connection, TableConnection
from threerows_api.socket.hub import Hub
from threerows_api.socket.multiplex import MultiplexConnection
from threerows_api.socket.subscription import Subscription
from threerows_api.socket.transport import Transport
from threerows_domain.messages import Actor, Command, Move
from threerows_domain.refusal import Refusal
from threerows_services.clock import now
from threerows_services.errors import Unauthorized
from threerows_services.eventstore.errors import Rewound
from threerows_services.eventstore.pending import PendingCommand, Reply
from threerows_services.eventstore.streams import refresh
from threerows_services.limits.rates import Caller

logger = logging.getLogger("threerows")

_BACKLOGS_AT_ONCE = 16


class Session:
    """A connection's `Services`. With no `table`, the connection is that of `/v1/socket`."""

    def __init__(self, hub: Hub, transport: Transport, address: str, table: str | None) -> None:
        self.connection: Connection = (
            MultiplexConnection(transport, self, now) if table is None else TableConnection(transport, self, now, table)
        )
        self._hub = hub
        self._node = node = hub.node
        self._caller = Caller(address)
        self._counted: list[Caller] = []
        self._audiences: dict[Subscription, Audience] = {}
        self._backlogs: dict[Subscription, asyncio.Task[None]] = {}
        self._backlog_slots = asyncio.Semaphore(_BACKLOGS_AT_ONCE) if table is None else None
        overdue = asyncio.get_running_loop().call_later(HELLO_SECONDS, self.connection.on_hello_overdue)
        self._greeting: asyncio.TimerHandle | asyncio.Task[None] | None = overdue
        # An address is counted at once, so that sockets that never say hello are limited too.
        self._admission = node.background.spawn(self._count(self._caller)) if node.limits.on else None

    def authenticate(self, token: str | None) -> None:
        if self._greeting:
            self._greeting.cancel()
        self._greeting = self._node.background.spawn(self._authenticate(token))

    def start(self, subscription: Subscription, *, resync: bool = False) -> None:
        if earlier := self._backlogs.get(subscription):
            earlier.cancel()
        self._backlogs[subscription] = self._node.background.spawn(self._follow(subscription, resync))

    def stop(self, subscription: Subscription) -> None:
        if task := self._backlogs.pop(subscription, None):
            task.cancel()
        if audience := self._audiences.pop(subscription, None):
            self._hub.leave(subscription, audience)

    def submit(self, subscription: Subscription, actor: Actor, command: Command) -> None:
        live, node = self._audiences[subscription].live, self._node
        reply: Reply = partial(self._count_outcome, subscription) if node.metrics else subscription.on_outcome
        node.limits.require("storage", self._caller)
        pending = PendingCommand(actor, command, reply, subscription, self._caller)
        if not isinstance(command, Move) and node.hosting.needed(command):
            node.background.spawn(self._prepare(self._audiences[subscription], pending))
        else:
            live.submit(pending)

    def set_available(self, games: tuple[str, ...]) -> None:
        self._hub.set_available(self.connection, games)

    def record_error(self, subscription: Subscription | None, code: str) -> None:
        if self._node.metrics:
            self._node.metrics.commands.labels(code).inc()
        fields = {"table": subscription.id if subscription else "", "player": self._caller.player, "code": code}
        logger.info("Refused a frame", extra={"fields": fields})

    def end(self) -> None:
        """The socket is closing. Safe to call twice."""
        connection = self.connection
        for pending in (self._greeting, self._admission):
            if pending:
                pending.cancel()
        self._greeting = self._admission = None
        connection.on_closed()
        self._hub.remove(connection)
        if isinstance(connection, MultiplexConnection) and self._caller.player:
            self._hub.memberships.remove(self._caller.player, connection)
        while self._counted:
            self._node.open_sockets.leave(self._counted.pop())

    async def _count(self, caller: Caller) -> bool:
        """Count this socket against a caller's limits, and close it if it is one too many."""
        self._counted.append(caller)
        try:
            await self._node.open_sockets.enter(caller)
        except Refusal as refusal:
            self.connection.refuse(refusal)
        return not self.connection.transport.closing

    async def _authenticate(self, token: str | None) -> None:
        node, connection, actor = self._node, self.connection, None
        try:
            if self._admission and not await self._admission:
                return
            if token is None and node.settings.members_only:
                raise Unauthorized("missing", "This server is for its members. Say hello with a token.")
            if token is not None:
                player = await node.tokens.authenticate(token)
                actor, self._caller = player.actor, self._caller._replace(player=player.id)
                if not await self._count(Caller("", player.id)):
                    return
                if isinstance(connection, MultiplexConnection):
                    await self._hub.memberships.add(player.id, connection)
            count_frame = partial(node.limits.count, "commands", self._caller) if node.limits.on else None
            connection.on_authenticated(actor, count_frame)
            self._hub.add(connection)
        except Exception as error:
            connection.refuse(error)
        self._greeting = self._admission = None

    async def _follow(self, subscription: Subscription, resync: bool) -> None:
        node, streams = self._node, self._node.streams[subscription.topic.kind]
        try:
            if not resync and isinstance(self.connection, MultiplexConnection):
                await node.limits.take("reads", self._caller)
            async with self._backlog_slots or nullcontext():
                if not resync:
                    self._audiences[subscription] = self._hub.join(subscription, await streams.open(subscription.id))
                await self._send_backlog(subscription, resync)
        except Exception as error:
            del self._backlogs[subscription]
            self.connection.on_failed(subscription, error)
        else:
            del self._backlogs[subscription]
            self._hub.admit(subscription, self._audiences[subscription])

    async def _send_backlog(self, subscription: Subscription, resync: bool) -> None:
        audience, reader = self._audiences[subscription], self._node.streams[subscription.topic.kind].reader
        try:
            frames = backlog(reader, audience, subscription, resync)
            async for frame in self._hub.callers.pacer.paced(self._caller, frames):
                await self.connection.transport.drain()
                subscription.send(frame)
        except Rewound:
            await refresh(audience.live)  # which finds the rewind too, and starts every subscription over
            raise

    async def _prepare(self, audience: Audience, pending: PendingCommand) -> None:
        try:
            pending.actor = await self._node.hosting.prepare(
                audience.live, pending.actor, pending.command, self._caller
            )
            audience.live.submit(pending)
        except Exception as error:
            pending.reply(error)

    def _count_outcome(self, subscription: Subscription, outcome: int | Exception) -> None:
        if self._node.metrics and not isinstance(outcome, Exception):
            self._node.metrics.commands.labels("accepted").inc()
        subscription.on_outcome(outcome)
