"""This node's tables."""

import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Mapping
from contextlib import aclosing, suppress

from msgspec import Struct
from msgspec.json import Encoder
from msgspec.structs import fields, replace

from threerows_domain.messages import Event, Seat
from threerows_domain.table.commands import Level
from threerows_domain.table.dealing import shoe_for
from threerows_domain.table.decide import create
from threerows_domain.table.events import RATING_VERSION, HandEnded, HandStarted, TableCreated
from threerows_domain.table.state import Table
from threerows_services.clock import now
from threerows_services.eventstore import checkpoints
from threerows_services.eventstore.entry import fingerprint
from threerows_services.eventstore.errors import DamagedLog, NoSuchStream, Rewound
from threerows_services.eventstore.head import Head
from threerows_services.eventstore.live import LiveStream
from threerows_services.eventstore.streams import Streams

LiveTable = LiveStream[Table]

_encode_lines = Encoder().encode_lines


class Tables(Streams[Table]):
    """The streams of tables, and what only a table's log can be asked."""

    async def create(
        self, settings: TableCreated, fingerprint: int = 0, bots: Mapping[Seat, Level] | None = None
    ) -> LiveTable:
        """Create a table, or find the one with that id if the same request has already made it."""
        settings, secret = replace(settings, rating_version=RATING_VERSION), secrets.token_hex(32)
        decision = create(settings, now(), shoe_for(settings, secret), bots)
        return await self.start(settings.table, decision.events, settings.host, fingerprint, secret)

    async def public_log(self, head: Head[Table], until: int) -> AsyncIterator[bytes]:
        """The events up to `until` as a spectator sees them: JSON Lines, a page at a time."""
        game = head.state.game
        async for events, _ in self.reader.events(head, 0, None, until):
            yield _encode_lines([game.redact(event, None) for event in events] if game.has_secrets else events)

    async def public_logs(self, tables: Iterable[Table]) -> AsyncIterator[bytes]:
        """Each log is read to its end before it is given, so that a damaged one is left out whole."""
        for table in tables:
            with suppress(DamagedLog, NoSuchStream):
                head, _ = await self.reader.opening(self.keys_of(table.id))
                yield b"".join([lines async for lines in self.public_log(head, table.seq)])

    async def hand(self, live: LiveTable, hand: int) -> list[Event]:
        """One ended hand's events, from `hand_started` to `hand_ended`."""
        head, end = live.head, live.state.seq
        low, high = 1, end
        while high - low > checkpoints.SPAN:
            middle = (low + high) // 2
            low, high = (middle, high) if (await self.reader.at(head, middle)).hand < hand else (low, middle)
        async with aclosing(self.hands(live, low)) as hands:
            async for events in hands:
                if isinstance(events[0], HandStarted) and events[0].hand == hand:
                    return events
        raise Rewound

    async def hands(self, live: LiveTable, after: int = 0) -> AsyncGenerator[list[Event]]:
        """The events of each hand that started `after` a `seq` and has ended."""
        found: list[Event] = []
        async for events, _ in self.reader.events(live.head, after, None, live.state.seq):
            for event in events:
                if found or isinstance(event, HandStarted):
                    found.append(event)
                    if isinstance(event, HandEnded):
                        yield found
                        found = []


def settings_fingerprint(settings: TableCreated) -> int:
    """The same for a request to create a table, whether it spells the defaults out or not."""
    return fingerprint([_chosen(settings.options), _chosen(replace(settings, options=None))])


def _chosen(struct: Struct) -> dict[str, object]:
    named = ((field, getattr(struct, field.name)) for field in fields(struct))
    return {field.name: value for field, value in named if value != field.default}
