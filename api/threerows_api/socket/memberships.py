"""Telling players on `/v1/socket` of each table that they become part of, whichever node made them so."""

from msgspec.json import encode

from threerows_api.socket.multiplex import MultiplexConnection
from threerows_domain.refusal import Refusal
from threerows_domain.table.view import summary
from threerows_protocol.multiplex import TableNotice
from threerows_services.errors import Unavailable
from threerows_services.node import Node
from threerows_services.redis.keys import PARTITIONS
from threerows_services.tables.indexes import members_channel
from threerows_services.tables.lobby import MAX_OPEN_IDS, open_ids

_RETRY_SECONDS = 1.0
_REST_SECONDS = 0.1


class Memberships:
    """The append that makes a member also announces it. If that may have been missed, the lobby's index is read."""

    def __init__(self, node: Node) -> None:
        self.connections: dict[str, set[MultiplexConnection]] = {}
        """By player."""
        self._node = node
        self._doubtful: set[str] = set()
        self._wake = node.background.every(_RETRY_SECONDS, self._reconcile, _REST_SECONDS)
        for partition in range(PARTITIONS):
            node.notifications.subscribe(partition, members_channel(node.store.keys, partition), self._on_message)

    async def add(self, player: str, connection: MultiplexConnection) -> None:
        """Listens first and reads second, so that nothing falls between. Even if it raises, `remove` must follow."""
        self.connections.setdefault(player, set()).add(connection)
        connection.tables |= dict.fromkeys(await open_ids(self._node.store, player))

    def remove(self, player: str, connection: MultiplexConnection) -> None:
        connections = self.connections.get(player, set())
        connections.discard(connection)
        if not connections:
            self.connections.pop(player, None)

    def _on_message(self, message: bytes | None) -> None:
        if message is None:
            self._doubtful |= self.connections.keys()
            self._wake()
            return
        table, *players = message.decode(errors="replace").split(" ")
        for player in players:
            if player in self.connections:
                self._node.background.spawn(self._announce(player, table, list(self.connections[player])))

    async def _announce(self, player: str, id: str, connections: list[MultiplexConnection]) -> None:
        try:
            table = (await self._node.tables.open(id)).state
        except Refusal as refusal:
            if isinstance(refusal, Unavailable):
                self._doubtful.add(player)
            return
        notice = encode(TableNotice(id, summary(table, table.seat_of(player))))
        for connection in connections:
            connection.on_member(id, notice)
            if len(connection.tables) > MAX_OPEN_IDS:  # forgetting one can only bring its notice a second time
                del connection.tables[next(iter(connection.tables))]

    async def _reconcile(self) -> None:
        for player in list(self._doubtful):
            self._doubtful.discard(player)
            try:
                ids = await open_ids(self._node.store, player) if player in self.connections else []
            except Unavailable:
                self._doubtful.add(player)
                continue
            for id in ids:
                if untold := [each for each in self.connections.get(player, ()) if id not in each.tables]:
                    await self._announce(player, id, untold)
