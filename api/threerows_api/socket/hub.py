"""All of this node's connections, and the audience of each stream that they follow."""

import asyncio
from functools import partial
from typing import Any

from msgspec.structs import replace

from threerows_api.callers import Callers
from threerows_api.socket.audience import Audience
from threerows_api.socket.chat import ChatSender
from threerows_api.socket.connection import Connection
from threerows_api.socket.memberships import Memberships
from threerows_api.socket.multiplex import MultiplexConnection
from threerows_api.socket.presence import PresenceSender
from threerows_api.socket.subscription import Subscription
from threerows_api.socket.topic import TABLES
from threerows_domain.refusal import Refusal
from threerows_domain.table.state import Table
from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.eventstore.entry import Entry
from threerows_services.eventstore.live import LiveStream
from threerows_services.eventstore.watching import RESUBSCRIBED
from threerows_services.node import Node
from threerows_services.presence.node_counts import RENEW_SECONDS
from threerows_services.redis.keys import HOME
from threerows_services.redis.notifications import COUNTS_NEWS, all_nodes_channel

_PING_SECONDS = 20
_SLICES = 200


class Hub:
    """Connects audiences to the event store and to the other nodes, and looks after idle connections."""

    def __init__(self, node: Node, callers: Callers) -> None:
        self.node = node
        self.callers = callers
        self.memberships = Memberships(node)
        self._audiences: dict[str, Audience] = {}
        self._presence: dict[Audience, PresenceSender] = {}
        self._chats: dict[Audience, ChatSender] = {}
        self._connections: dict[str | None, set[Connection]] = {}
        node.notifications.subscribe(HOME, all_nodes_channel(node.store.keys), self._check_tokens)
        node.withdrawn.on_change.append(self._on_names_withdrawn)
        node.heartbeat.on_change.append(self._recount)
        node.background.every(0, self._ping_round)
        node.background.every(RENEW_SECONDS, self._renew)

    def add(self, connection: Connection) -> None:
        """A connection has said who it is."""
        self._connections.setdefault(connection.player, set()).add(connection)
        if connection.player and isinstance(connection, MultiplexConnection):
            self.node.online.enter(connection.player, connection.hello.available)
        if self.node.metrics:
            self.node.metrics.sockets.inc()

    def set_available(self, connection: Connection, games: tuple[str, ...]) -> None:
        """The frame may come before `add`, right behind the hello."""
        if connection.player and connection in self._connections.get(connection.player, ()):
            self.node.online.enter(connection.player, games)
            self.node.online.leave(connection.player, connection.hello.available)
        connection.hello = replace(connection.hello, available=games)

    def remove(self, connection: Connection) -> None:
        connections = self._connections.get(connection.player, set())
        if connection in connections:
            connections.remove(connection)
            if connection.player and isinstance(connection, MultiplexConnection):
                self.node.online.leave(connection.player, connection.hello.available)
                self.node.seekers.socket_closed(connection.player)
            if not connections:
                del self._connections[connection.player]
            if self.node.metrics:
                self.node.metrics.sockets.dec()

    def join(self, subscription: Subscription, live: LiveStream[Any]) -> Audience:
        node, audience = self.node, self._audiences.get(live.keys.stream)
        if audience is None:
            audience = self._audiences[live.keys.stream] = Audience(subscription.topic, live)
            node.watching.start(node.streams[live.keys.kind], live, audience, partial(self._on_news, audience))
            if subscription.topic is TABLES:
                self._presence[audience] = PresenceSender(audience, node.presence, node.background)
            if node.metrics:
                audience.on_delivered = self._measure_delivery
        audience.add(subscription)
        if presence := self._presence.get(audience):
            presence.recount(report=True)
        return audience

    def admit(self, subscription: Subscription, audience: Audience) -> None:
        """A subscription has been sent its backlog."""
        audience.admit(subscription)
        if presence := self._presence.get(audience):
            presence.greet(subscription)
        if subscription.request.chat and self.node.settings.chat:
            if audience not in self._chats:
                self._chats[audience] = ChatSender(self.node, audience.live)
            self._chats[audience].add(subscription)
        subscription.on_caught_up()

    def leave(self, subscription: Subscription, audience: Audience) -> None:
        audience.remove(subscription)
        if chat := self._chats.get(audience):
            chat.readers.pop(subscription, None)
            if not chat.readers:
                self._chats.pop(audience).close()
        if subscription.topic is TABLES:
            self.node.seekers.left_table(audience.live.state, subscription.owner.player)
        if not audience.subscriptions:
            live = audience.live
            del self._audiences[live.keys.stream]
            self.node.watching.stop(self.node.streams[live.keys.kind], live)
            if presence := self._presence.pop(audience, None):
                presence.close()
        elif presence := self._presence.get(audience):
            presence.recount(report=True)

    def _on_news(self, audience: Audience, kind: str, news: bytes) -> None:
        presence = self._presence.get(audience)
        if presence and kind == RESUBSCRIBED:
            presence.recount(report=True)
        if presence and kind == COUNTS_NEWS:
            presence.on_shares(news)
        else:  # a kind that only a newer release knows
            audience.live.mark_stale()

    def _measure_delivery(self, entry: Entry) -> None:
        if self.node.metrics:
            self.node.metrics.delivery.observe(max(0, now() - entry.events[0].at) / 1000)

    def _on_names_withdrawn(self, players: set[str]) -> None:
        for chat in self._chats.values():
            chat.on_names_withdrawn(players)
        for player in players:
            self._check_tokens(player.encode())
        for audience in list(self._audiences.values()):
            if _shows_for_good(audience.live.state, players):
                audience.on_rewound()

    def _check_tokens(self, player: bytes | None) -> None:
        """A player was banned or changed their account; or, with `None`, such news may have been missed."""
        for id in filter(None, self._connections) if player is None else [player.decode()]:
            for connection in self._connections.get(id, ()):
                self.node.background.spawn(self._check_token(connection))

    async def _check_token(self, connection: Connection) -> None:
        try:
            connection.on_player_changed(await self.node.tokens.authenticate(connection.hello.token))
        except Refusal as refusal:
            if not isinstance(refusal, Unavailable):
                connection.refuse(refusal)

    def _recount(self) -> None:
        for presence in self._presence.values():
            presence.recount()

    async def _renew(self) -> None:
        for audience in list(self._presence):
            if presence := self._presence.get(audience):
                presence.recount(report=True)
                await asyncio.sleep(0.001)

    async def _ping_round(self) -> None:
        """A slice at a time, so that ten thousand pings never go out at once."""
        slices: list[list[Connection]] = [[] for _ in range(_SLICES)]
        for connections in self._connections.values():
            for connection in connections:
                slices[hash(connection) % _SLICES].append(connection)  # the same slice each round: a round to answer
        for due in slices:
            await asyncio.sleep(_PING_SECONDS / _SLICES)
            for connection in due:
                connection.transport.ping()


def _shows_for_good(state: Any, withdrawn: set[str]) -> bool:
    """Whether no update will take a withdrawn title off a client's screen, or a name off that of an ended table."""
    ended_with = state.people if isinstance(state, Table) and state.status == "ended" else ()
    return not withdrawn.isdisjoint((state.id, state.settings.tournament, *ended_with))
