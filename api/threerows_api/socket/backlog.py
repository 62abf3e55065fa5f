"""Bringing a subscription from where its client left off to the head of the log."""

from collections.abc import AsyncIterator, Hashable
from typing import Any

from msgspec import Raw
from msgspec.json import encode

from threerows_api.socket.audience import Audience
from threerows_api.socket.subscription import Subscription
from threerows_api.socket.updates import update
from threerows_protocol.frames import MAX_FRAME_BYTES, Welcome
from threerows_services.eventstore.errors import Rewound
from threerows_services.eventstore.reader import Reader


async def backlog(
    reader: Reader[Any], audience: Audience, subscription: Subscription, resync: bool
) -> AsyncIterator[bytes]:
    """The `welcome`, then updates. When it ends, the client has been sent exactly what the live stream holds.

    Raises `Rewound` if the log changes under it.
    """
    topic, live, player, request = audience.topic, audience.live, subscription.owner.player, subscription.request
    after, mark = (0, None) if resync else (request.after, request.mark)
    seq, at_mark = live.state.seq, live.head.mark
    if after is not None:
        seq, found, lost = await reader.resume(live.head, after, mark)
        at_mark, resync = found or "", resync or lost
    welcomed = False
    while not welcomed or seq < live.state.seq:
        end = live.state
        shown, seq, at_mark = await _frameful(reader, audience, topic.viewpoint(end, player), seq, at_mark)
        state = end if seq == end.seq else await reader.at(live.head, seq)
        seen = topic.view(state, topic.viewpoint(state, player), past=seq < live.state.seq)
        if welcomed:
            yield encode(update(seq, at_mark, shown, seen, request.detail))
        else:
            yield encode(Welcome(seq, end.seq, at_mark, resync, shown, seen))
        welcomed = True
    if (seq, at_mark) != (live.state.seq, live.head.mark):
        raise Rewound


async def _frameful(
    reader: Reader[Any], audience: Audience, viewpoint: Hashable, seq: int, mark: str
) -> tuple[Any, int, str]:
    """As many of the events after `seq` as fit one frame, encoded; and the `seq` and mark that they reach."""
    topic, head, end = audience.topic, audience.live.head, audience.live.state
    room = MAX_FRAME_BYTES - topic.view_bytes
    texts: list[bytes] = []
    async for entries in reader.pages(head, seq, mark or None, end.seq):
        for entry in entries:
            text = encode(topic.events(end, entry.events[max(seq - entry.after, 0) :], viewpoint))[1:-1]
            room -= len(text) + 1
            if room < 0 and texts:
                break
            texts.append(text)
            seq, mark = entry.seq, entry.mark
        if room < 0:
            break
    return Raw(b"[%b]" % b",".join(texts)), seq, mark
