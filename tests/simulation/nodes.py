"""A node: the server's own state machines and reading code, with the scheduler in place of the event loop."""

from collections.abc import Callable

from tests.simulation.model import ModelRedis
from tests.simulation.scheduler import Pipe, Scheduler, Task, wait_for
from threerows_api.socket.audience import Audience
from threerows_api.socket.backlog import backlog
from threerows_api.socket.connection import TableConnection
from threerows_api.socket.multiplex import MultiplexConnection
from threerows_domain.messages import Actor
from threerows_domain.refusal import Refusal
from threerows_services.eventstore.errors import Rewound
from threerows_services.eventstore.handler import read_for
from threerows_services.eventstore.head import stream_keys
from threerows_services.eventstore.live import CATCHING_UP, LiveStream
from threerows_services.eventstore.pending import PendingCommand
from threerows_services.eventstore.reader import Reader
from threerows_services.redis.keys import Keys
from threerows_services.settings import Settings
from threerows_services.tables.aggregate import table_aggregate

KEYS = Keys("simulated")
TABLE = table_aggregate(KEYS, Settings())


class Node:
    def __init__(self, scheduler: Scheduler, redis: ModelRedis, stream_type: type[LiveStream]) -> None:
        self.scheduler, self.reader = scheduler, Reader(TABLE, redis, redis)
        self.audiences: dict[str, Audience] = {}
        self.sockets: dict[Socket, None] = {}
        self._redis, self._stream_type = redis, stream_type
        redis.subscribers.append(self._on_append)

    def crash(self) -> None:
        """What it has already sent to Redis may still arrive."""
        for socket in list(self.sockets):
            socket.close()
        self.audiences = {}

    def check_all(self) -> None:
        """The regular check of every stream that has sockets."""
        for audience in self.audiences.values():
            audience.live.mark_stale()

    async def open(self, topic, table: str) -> Audience:
        if table not in self.audiences:
            head = await self.reader.head(stream_keys(KEYS, "table", table))
            live = self._stream_type(head, self._wake, lambda: str(self.scheduler.random.getrandbits(47)))
            live.listener = self.audiences.setdefault(table, Audience(topic, live))
        audience = self.audiences[table]
        await self.refresh(audience.live)
        return audience

    async def refresh(self, live: LiveStream) -> None:
        await wait_for(lambda resume: live.mark_stale(lambda failure: self.scheduler.later(lambda: resume(failure))))

    def _wake(self, live: LiveStream) -> None:
        def serve():
            if append := live.next_step(self.scheduler.now):
                self._redis.append(append, lambda reply: live.on_append_reply(append, reply))
            elif live.phase is CATCHING_UP:
                Task(self.scheduler, read_for(live, self.reader))

        self.scheduler.later(serve)

    def _on_append(self, append) -> None:
        """Unlike a real node, it hears its own appends too, and notifications may overtake each other."""
        audience = self.audiences.get(append.keys.id)
        if audience and not self.scheduler.strikes("dropped notification", 2):
            self.scheduler.later(lambda: audience.live.on_remote_entry(append.after, append.entry))


class Socket:
    """One connection's `Transport` and `Services`. A token is its player's id."""

    def __init__(self, node: Node, table: str | None, deliver: Callable, closed: Callable) -> None:
        scheduler = node.scheduler
        self.closing = False
        self._node, self._closed = node, closed
        self._audiences, self._tasks = {}, {}
        arguments = (self, self, lambda: scheduler.now)
        self._connection = TableConnection(*arguments, table) if table else MultiplexConnection(*arguments)
        self._up, self._down = Pipe(scheduler, self._connection.receive), Pipe(scheduler, deliver)
        self.write, self.send = self._up.send, self._down.send
        node.sockets[self] = None

    def close(self, *_) -> None:
        if not self.closing:
            self.closing = True
            self._up.cut()
            self._down.cut()
            del self._node.sockets[self]
            self._node.scheduler.later(self._connection.on_closed)
            self._node.scheduler.later(self._closed)

    def pause_reading(self, paused: bool) -> None:
        """A socket may deliver what it has already read, so a connection cannot rely on this."""

    def authenticate(self, token: str | None) -> None:
        actor = Actor(token, token) if token else None
        self._node.scheduler.later(lambda: self._connection.on_authenticated(actor, None))

    def start(self, subscription, *, resync: bool = False) -> None:
        if earlier := self._tasks.get(subscription):
            earlier.cancel()
        self._tasks[subscription] = Task(self._node.scheduler, self._follow(subscription, resync))

    def stop(self, subscription) -> None:
        self._tasks.pop(subscription).cancel()
        if audience := self._audiences.pop(subscription, None):
            audience.remove(subscription)

    def submit(self, subscription, actor, command) -> None:
        self._audiences[subscription].live.submit(PendingCommand(actor, command, subscription.on_outcome, subscription))

    def record_error(self, subscription, code: str) -> None:
        """The clients check the errors."""

    async def _follow(self, subscription, resync: bool) -> None:
        node = self._node
        try:
            if not resync:
                self._audiences[subscription] = await node.open(subscription.topic, subscription.id)
                self._audiences[subscription].add(subscription)
            audience = self._audiences[subscription]
            try:
                async for frame in backlog(node.reader, audience, subscription, resync):
                    await wait_for(node.scheduler.later)
                    subscription.send(frame)
            except Rewound:
                await node.refresh(audience.live)
                raise
        except Refusal as refusal:
            self._connection.on_failed(subscription, refusal)
        else:
            audience.admit(subscription)
            subscription.on_caught_up()
