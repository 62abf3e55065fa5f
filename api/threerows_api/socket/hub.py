"""All of this node's sockets."""

import asyncio
from typing import TYPE_CHECKING

from threerows_api.callers import Callers
from threerows_api.socket.audience import Audience
from threerows_services.node import Node
from threerows_services.people.players import changes_channel
from threerows_services.presence.node_counts import RENEW_SECONDS
from threerows_services.store.keys import HOME
from threerows_services.tables.live import LiveTable

if TYPE_CHECKING:
    from threerows_api.socket.session import Session

_PING_SECONDS = 20
_SLICES = 200


class Hub:
    def __init__(self, node: Node, callers: Callers) -> None:
        self.node = node
        self.callers = callers
        self._audiences: dict[str, Audience] = {}
        self._by_player: dict[str | None, set[Session]] = {}
        node.notifications.subscribe(HOME, changes_channel(node.store.keys), self._check_tokens)
        node.heartbeat.on_change.append(self._recount)
        node.background.every(0, self._ping_round)
        node.background.every(RENEW_SECONDS, self._renew)

    def enter(self, session: "Session", live: LiveTable) -> Audience:
        audience = self._audiences.get(live.table.id)
        if audience is None:
            audience = self._audiences[live.table.id] = Audience(self.node, live)
        audience.enter(session)
        self._by_player.setdefault(session.player, set()).add(session)
        if self.node.metrics:
            self.node.metrics.sockets.inc()
        return audience

    def leave(self, session: "Session", audience: Audience) -> None:
        audience.leave(session)
        if not audience.sessions:
            del self._audiences[audience.live.table.id]
            audience.disband()
        self._by_player[session.player].discard(session)
        if not self._by_player[session.player]:
            del self._by_player[session.player]
        if self.node.metrics:
            self.node.metrics.sockets.dec()

    def _check_tokens(self, player: bytes | None) -> None:
        """A player was banned or changed their token; or, with `None`, such news may have been missed."""
        for id in filter(None, self._by_player) if player is None else [player.decode()]:
            for session in self._by_player.get(id, ()):
                self.node.background.spawn(session.check_token())

    def _recount(self) -> None:
        for audience in self._audiences.values():
            audience.recount()

    async def _renew(self) -> None:
        for audience in list(self._audiences.values()):
            audience.recount(announce=True)
            await asyncio.sleep(0.001)

    async def _ping_round(self) -> None:
        """A slice at a time, so that ten thousand pings never go out at once."""
        slices: list[list[Session]] = [[] for _ in range(_SLICES)]
        for sessions in self._by_player.values():
            for session in sessions:
                slices[hash(session) % _SLICES].append(session)  # the same slice each round: a full round to answer
        for sessions_due in slices:
            await asyncio.sleep(_PING_SECONDS / _SLICES)
            for session in sessions_due:
                session.line.check()
