"""Bringing a subscription from where its client left off to the head of the log."""

from collections.abc import AsyncIterator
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
        state = end = live.state
        viewpoint, size = topic.viewpoint(end, player), 0
        shown: Any = []  # events that are already encoded, so as to be measured
        async for events, reached in reader.events(live.head, seq, at_mark or None, end.seq):
            texts = [encode(event) for event in topic.events(end, events, viewpoint)]
            size += sum(map(len, texts)) + len(texts)
            if size > MAX_FRAME_BYTES - topic.view_bytes and shown:
                state = await reader.at(live.head, seq)
                break
            shown += map(Raw, texts)
            seq, at_mark = events[-1].seq, reached
        seen = topic.view(state, topic.viewpoint(state, player), past=seq < live.state.seq)
        if welcomed:
            yield encode(update(seq, at_mark, shown, seen, request.detail))
        else:
            yield encode(Welcome(seq, end.seq, at_mark, resync, shown, seen))
        welcomed = True
    if (seq, at_mark) != (live.state.seq, live.head.mark):
        raise Rewound
