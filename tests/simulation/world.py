"""One run: three nodes, some tables and their clients, under faults until every match has ended."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from msgspec.json import encode

from tests.simulation.clients import Client
from tests.simulation.model import ModelRedis
from tests.simulation.nodes import KEYS, TABLE, Node
from tests.simulation.scheduler import Scheduler, Violation, require
from threerows_domain.games import GAMES, read_options
from threerows_domain.table.dealing import shoe_for
from threerows_domain.table.decide import create
from threerows_domain.table.events import TableCreated
from threerows_domain.table.state import fold
from threerows_services.eventstore.entry import Entry
from threerows_services.eventstore.head import stream_keys
from threerows_services.eventstore.live import LiveStream
from threerows_services.eventstore.log import Append

# East-West's longer matches pass two checkpoints. In Chinese Poker all move at once, and each sees other events.
_TABLES = [("east-west", 2, 12), ("east-west", 2, 6), ("east-west", 2, 1), ("chinese-poker", 3, 2)]
_FAULT_RATES = (0.001, 0.003, 0.01)
_STEPS_BETWEEN_BLOWS = 25
_MOST_STEPS = 500_000


class Outcome(NamedTuple):
    commands: int
    faults: Counter[str]
    logs: dict[str, list[str]]
    """Each table's entry ids."""


def simulate(seed: int, stream_type: type[LiveStream] = LiveStream, trace: Callable | None = None) -> Outcome:
    """Raises `Violation`, which says how to see it again."""
    try:
        return World(seed, stream_type, trace).run()
    except Exception as error:
        raise Violation(f"{error}\nReplay it with: python -m tests.simulation --seed {seed} --trace") from error


class World:
    def __init__(self, seed: int, stream_type: type[LiveStream], trace: Callable | None) -> None:
        self._scheduler = scheduler = Scheduler(seed, trace)
        self._redis = redis = ModelRedis(scheduler)
        self._nodes = [Node(scheduler, redis, stream_type) for _ in range(3)]
        self._tables = [self._create(f"t{number}", *kind) for number, kind in enumerate(_TABLES)]
        everywhere = self._tables
        # One player is at every table on one socket, and at the last two in a second tab as well, racing the first.
        cast = [("west", everywhere), ("west", everywhere[2:]), ("north", everywhere[3:])]
        cast += [*(("east", [table]) for table in everywhere), (None, [scheduler.random.choice(everywhere[1:])])]
        self._clients = [Client(scheduler, redis, self._nodes, f"c{number}", *who) for number, who in enumerate(cast)]

    def run(self) -> Outcome:
        scheduler = self._scheduler
        rate = scheduler.fault_rate = scheduler.random.choice(_FAULT_RATES)
        for step in range(_MOST_STEPS):
            if step % _STEPS_BETWEEN_BLOWS == 0:
                self._strike()
            if not scheduler.step():
                # All is quiet: a notification was lost, or play is over. With no faults, one check must mend it.
                scheduler.fault_rate, before = 0, self._progress()
                for node in self._nodes:
                    node.check_all()
                while self._progress() == before and scheduler.step():
                    pass
                if self._progress() == before:
                    return self._judge()
                scheduler.fault_rate = rate
        raise Violation("the run did not end")

    def _create(self, id: str, game: str, seats: int, hands: int) -> str:
        options, secret = read_options(GAMES[game], None), self._scheduler.random.randbytes(32).hex()
        settings = TableCreated(table=id, game=game, seats=seats, hands=hands, options=options, host="h", commitment="")
        events = create(settings, self._scheduler.now, shoe_for(settings, secret)).events
        entry = Entry(len(events), id, events, "h", "", 0, secret)
        self._redis.apply(Append(stream_keys(KEYS, "table", id), "", entry, TABLE.encoding.write_events(events), []))
        return id

    def _strike(self) -> None:
        scheduler, choose = self._scheduler, self._scheduler.random.choice
        if scheduler.strikes("reconnect", 5):
            choose(self._clients).socket.close()
        if scheduler.strikes("rewind", 2):
            self._redis.rewind(choose(self._tables), choose((1, 1, 2, 3, 20)))
        if scheduler.strikes("crash"):
            choose(self._nodes).crash()
        if scheduler.strikes("checkpoints dropped"):
            self._redis.drop_checkpoints(choose(self._tables[:2]))

    def _progress(self) -> int:
        return sum(client.commands for client in self._clients)

    def _judge(self) -> Outcome:
        for table in self._tables:
            events = [event for row in self._redis.logs[table] for event in row.entry.events]
            state = fold(None, events)
            require(state.reason == "completed", f"table {table} is stuck at event {state.seq}")
            for client in self._clients:
                if following := client.following.get(table):
                    seen = [encode(state.game.redact(event, state.seat_of(client.player))) for event in events]
                    require(following.events == seen, f"{client.name} does not hold the log of {table}")
                    require(not following.unanswered, f"{client.name} has a command that was never answered")
        logs = {table: [row.entry.id for row in log] for table, log in self._redis.logs.items()}
        return Outcome(self._progress(), self._scheduler.faults, logs)
