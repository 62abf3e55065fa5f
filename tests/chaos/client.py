"""One player or spectator at one table. It speaks the raw protocol, so that no SDK can smooth over a server's slip."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from random import Random

from msgspec import json
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake

from tests.chaos.history import History, Json, Player, TableHistory, Witness
from tests.chaos.nodes import SILENCE_SECONDS, Nodes, Refused

_SHARE_BY_HTTP = 0.03
_MAY_RECONNECT = {1000, 1001, 1006, 1011, 1012, 1013}


class Client:
    """Follows a table to its end through whichever nodes are up. Unless `idle`, it moves whenever it may."""

    def __init__(
        self, nodes: Nodes, history: History, table: TableHistory, player: Player | None, random: Random, idle: bool
    ) -> None:
        self._nodes, self._history, self._table, self._player = nodes, history, table, player
        self._random, self._idle = random, idle
        self._witness = Witness(player)
        table.witnesses.append(self._witness)
        self._mark: str | None = None
        self._view: Json = {}
        self._unanswered: Json | None = None
        self._moves = 0
        self._move_from = 0  # the first `seq` whose view is fresh enough to act on

    async def follow(self, channel: Callable | None = None) -> None:
        """On the table's own socket, unless `channel(table)` opens something else."""
        id = self._table.id
        while not self._done:
            try:
                async with channel(id) if channel else dial(self._nodes, f"/v1/tables/{id}/socket") as socket:
                    await self._converse(socket)
            except ConnectionClosed as closed:
                if closed.rcvd and closed.rcvd.code not in _MAY_RECONNECT:
                    raise Refused(f"table {self._table.id}: the socket was closed with {closed.rcvd}") from None
            except (OSError, InvalidHandshake):  # a timeout is an OSError too
                pass
            if not self._done:
                self._history.counts["reconnects"] += 1
                await asyncio.sleep(0.2)

    @property
    def _done(self) -> bool:
        return self._view.get("status") == "ended" and self._unanswered is None

    async def _converse(self, socket: ClientConnection) -> None:
        token = self._player and self._player.token
        await send(socket, {"type": "hello", "token": token, "after": len(self._witness.events), "mark": self._mark})
        welcomed = False
        while not self._done:
            frame = await receive(socket)
            resend = False
            if frame["type"] in ("welcome", "update"):
                self._take_events(frame)
            if frame["type"] == "welcome":
                resend, welcomed = not welcomed, True  # after a live resync, the answer is still to come
                self._move_from = frame["head"] if frame["resync"] else max(self._move_from, frame["head"])
            elif frame["type"] == "error":
                resend = self._take_error(frame)
            elif frame.get("ack"):
                self._take_ack(frame)
            if resend and self._unanswered:
                self._history.counts["resends"] += 1
                await asyncio.sleep(0.2 if frame["type"] == "error" else 0)
                await send(socket, self._unanswered)
            await self._move_if_due(socket)

    def _take_events(self, frame: Json) -> None:
        events = self._witness.events
        if frame.get("resync"):
            self._history.counts["resyncs"] += 1
            events.clear()
        events += frame["events"]
        if len(events) != frame["seq"] or frame["view"]["seq"] != frame["seq"]:
            raise Refused(f"table {self._table.id}: a gap or a repeat before the frame with seq {frame['seq']}")
        self._mark, self._view = frame["mark"], frame["view"]

    def _take_ack(self, frame: Json) -> None:
        if self._unanswered is None or frame["ack"] != self._unanswered["id"]:
            raise Refused(f"table {self._table.id}: an ack for {frame['ack']}, which was not awaiting an answer")
        if frame["seq"] > len(self._witness.events):
            raise Refused(f"table {self._table.id}: the ack for seq {frame['seq']} came before its events")
        self._history.acknowledge(self._table, self._player, self._unanswered, frame["seq"])
        self._unanswered = None

    def _take_error(self, frame: Json) -> bool:
        """Whether to send the command again."""
        if frame["code"] == "internal":
            raise Refused(f"table {self._table.id}: {frame}")
        if not frame["retry"]:
            self._note_refusal(frame["code"])
            self._unanswered = None
        return frame["retry"]

    def _note_refusal(self, why: str) -> None:
        # Only a clock can take a turn away, so a move from `legal` is refused nowhere else.
        self._history.counts["refusals"] += 1
        if self._view["turn_seconds"] is None:
            self._history.violations.append(f"table {self._table.id}: a legal move was refused: {why}")

    async def _move_if_due(self, socket: ClientConnection) -> None:
        if self._idle or self._unanswered or not self._view.get("legal") or self._view["seq"] < self._move_from:
            return
        self._moves += 1
        self._move_from = self._view["seq"] + 1
        command = self._random.choice(self._view["legal"]) | {"id": f"move-{self._moves}"}
        if self._random.random() > _SHARE_BY_HTTP:
            self._unanswered = command
            await send(socket, command)
            return
        try:
            self._move_from = await send_by_http(self._nodes, self._history, self._table, self._player, command)
        except Refused as refusal:
            self._note_refusal(str(refusal))


async def send_by_http(nodes: Nodes, history: History, table: TableHistory, player: Player, command: Json) -> int:
    seq = (await nodes.post(f"/v1/tables/{table.id}/commands", player, command))["seq"]
    history.acknowledge(table, player, command, seq)
    return seq


def dial(nodes: Nodes, path: str) -> connect:
    url = f"ws{nodes.any_url()[4:]}{path}"
    return connect(url, proxy=None, compression=None, ping_interval=None, open_timeout=SILENCE_SECONDS, close_timeout=0)


async def send(socket: ClientConnection, frame: Json) -> None:
    await socket.send(json.encode(frame), text=True)


async def receive(socket: ClientConnection) -> Json:
    """The next frame. A node that answers pings is never left, so it has to notice by itself what it has missed."""
    with suppress(TimeoutError):
        async with asyncio.timeout(SILENCE_SECONDS):
            return json.decode(await socket.recv(decode=False))
    await send(socket, {"type": "ping"})
    async with asyncio.timeout(SILENCE_SECONDS):
        return json.decode(await socket.recv(decode=False))
