"""Clients that do as docs/protocol.md says, and hold every frame to its promises."""

from collections import deque
from typing import NamedTuple

from msgspec import Raw, Struct
from msgspec.json import Decoder, encode

from tests.simulation.model import ModelRedis
from tests.simulation.nodes import Node, Socket
from tests.simulation.scheduler import Scheduler, require


class View(Struct):
    seq: int
    status: str
    seat: int | None
    legal: list[Raw]


class Frame(Struct):
    type: str
    table: str | None = None
    seq: int = 0
    mark: str = ""
    resync: bool = False
    events: list[Raw] = []
    view: View | None = None
    ack: str | None = None
    id: str | None = None
    code: str = ""
    retry: bool = False


class Sent(NamedTuple):
    id: str
    fields: bytes
    stored_at: int | None
    """Its `seq`, if the log already held it when it was sent."""
    rewinds: int


class Following:
    """What a client holds of one table."""

    def __init__(self, table: str) -> None:
        self.table = table
        self.events: list[bytes] = []
        self.mark: str | None = None
        self.view: View | None = None
        self.unanswered: deque[Sent] = deque()
        self.acknowledged: list[Sent] = []


_read = Decoder(Frame).decode


class Client:
    """A player, or with no id a spectator. With several tables it uses `/v1/socket`."""

    def __init__(
        self,
        scheduler: Scheduler,
        redis: ModelRedis,
        nodes: list[Node],
        name: str,
        player: str | None,
        tables: list[str],
    ) -> None:
        self.name, self.player = name, player
        self.following = {table: Following(table) for table in tables}
        self.commands = 0
        self._scheduler, self._redis, self._nodes = scheduler, redis, nodes
        self._only = tables[0] if len(tables) == 1 else None
        self._connect()

    def _connect(self) -> None:
        self.socket = Socket(self._scheduler.random.choice(self._nodes), self._only, self._receive, self._connect)
        if not self._only:
            self._write(encode({"type": "hello", "token": self.player}))
        for following in self.following.values():
            self._follow(following)
            unanswered, following.unanswered = following.unanswered, deque()
            for sent in unanswered:
                self._send(following, sent.id, sent.fields)

    def _follow(self, following: Following) -> None:
        opening = (
            {"type": "hello", "token": self.player} if self._only else {"type": "follow", "table": following.table}
        )
        self._write(encode(opening | {"after": len(following.events), "mark": following.mark}))

    def _write(self, frame: bytes) -> None:
        if self._scheduler.trace:
            self._scheduler.trace(f"{self.name} > {frame.decode()}")
        self.socket.write(frame)

    def _send(self, following: Following, id: str, fields: bytes) -> None:
        redis, table = self._redis, following.table
        following.unanswered.append(Sent(id, fields, redis.commands.get(id), redis.rewinds[table]))
        address = b"" if self._only else b'"table":"%b",' % table.encode()
        self._write(b'{"id":"%b",%b%b' % (id.encode(), address, fields))

    def _receive(self, text: bytes) -> None:
        if self._scheduler.trace:
            self._scheduler.trace(f"{self.name} < {text.decode()[:240]}")
        frame = _read(text)
        if frame.type in ("ready", "pong"):
            return
        following = self.following[self._only or frame.table]
        if frame.view:
            self._take_events(following, frame)
        if frame.ack:
            self._take_ack(following, frame)
        elif frame.type == "error":
            self._take_error(following, frame)
        if self.player and following.view and not following.unanswered:
            self._act(following)

    def _take_events(self, following: Following, frame: Frame) -> None:
        if frame.resync:
            require(self._redis.rewinds[following.table], f"{self.name} was told to resync for no reason")
            following.events = []
        following.events += map(bytes, frame.events)
        following.mark, following.view = frame.mark, frame.view
        require(len(following.events) == frame.seq == frame.view.seq, f"{self.name} met a gap or a repeat")
        require((frame.mark, frame.seq) in self._redis.ever_stored, f"{self.name} was shown what was never stored")

    def _take_ack(self, following: Following, frame: Frame) -> None:
        sent = self._answered(following, frame.ack)
        require((sent.id, frame.seq) in self._redis.ever_stored, f"{sent.id} was acknowledged but never stored")
        rewound = self._redis.rewinds[following.table]
        require(frame.seq <= len(following.events) or rewound, f"the ack of {sent.id} came before its events")
        following.acknowledged.append(sent)

    def _take_error(self, following: Following, frame: Frame) -> None:
        require(frame.code not in ("internal", "id_reused"), f"{self.name} was told {frame.code}")
        if frame.id is None:
            self._follow(following)
            return
        sent = self._answered(following, frame.id)
        if frame.retry or frame.code == "bad_request":  # the second: it had crossed with a `follow` that failed
            self._send(following, sent.id, sent.fields)
        elif sent.rewinds == self._redis.rewinds[following.table]:
            require(sent.stored_at is None, f"{sent.id} is in the log, but was refused when it was sent again")

    def _answered(self, following: Following, id: str) -> Sent:
        require(following.unanswered, f"{id} was answered twice")
        sent = following.unanswered.popleft()
        require(sent.id == id, f"{id} was answered before {sent.id}")
        return sent

    def _act(self, following: Following) -> None:
        view, scheduler = following.view, self._scheduler
        if view.legal:
            fields = bytes(scheduler.random.choice(view.legal))[1:]
        elif view.status == "waiting" and view.seat is None:
            fields = b'"type":"join"}'
        else:
            return
        self.commands += 1
        self._send(following, f"{self.name}-{self.commands}", fields)
        if following.acknowledged and scheduler.strikes("old command sent again", 2):
            self._send(following, *scheduler.random.choice(following.acknowledged)[:2])
            self._write(b'{"type":"ping"}')
