"""Bringing a socket from where its client left off to the head of the log."""

from collections.abc import AsyncIterator
from typing import Any

from msgspec import Raw
from msgspec.json import encode

from threerows_domain.table.view import view
from threerows_protocol.frames import MAX_FRAME_BYTES, Update, Welcome
from threerows_services.eventstore.log import Rewound
from threerows_services.eventstore.reader import Reader
from threerows_services.tables.live import LiveTable

_EVENT_BYTES = MAX_FRAME_BYTES - 16 * 1024
"""The rest of a frame is kept for its view."""


async def backlog(
    reader: Reader, live: LiveTable, player: str | None, after: int | None, mark: str | None, resync: bool
) -> AsyncIterator[bytes]:
    """The `welcome`, then updates. When it ends, the client has been sent exactly what `live` holds.

    Raises `Rewound` if the log changes under it.
    """
    seq, at_mark = live.table.seq, live.head.mark
    if after is not None:
        seq, found, lost = await reader.resume(live.place, live.head, after, mark)
        at_mark, resync = found or "", resync or lost
    welcomed = False
    while not welcomed or seq < live.table.seq:
        table = head = live.table
        seat, size = head.seat_of(player), 0
        shown: Any = []  # events that are already encoded, so as to be measured
        async for events, reached in reader.events(live.place, head.settings.game, seq, at_mark or None, head.seq):
            texts = [encode(head.game.redact(event, seat)) for event in events]
            size += sum(map(len, texts)) + len(texts)
            if size > _EVENT_BYTES and shown:
                table = await reader.at(live.place, head.settings.game, seq)
                break
            shown += map(Raw, texts)
            seq, at_mark = events[-1].seq, reached
        seen = view(table, table.seat_of(player), past=seq < live.table.seq)
        yield encode(
            Update(seq, at_mark, shown, seen) if welcomed else Welcome(seq, head.seq, at_mark, resync, shown, seen)
        )
        welcomed = True
    if (seq, at_mark) != (live.table.seq, live.head.mark):
        raise Rewound
