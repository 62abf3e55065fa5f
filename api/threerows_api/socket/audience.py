"""The subscriptions to one stream at this node. An update is encoded once for each viewpoint and detail. No I/O."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from threerows_api.socket.subscription import Subscription
from threerows_api.socket.topic import Topic
from threerows_protocol.frames import Detail
from threerows_services.eventstore.entry import Entry
from threerows_services.eventstore.live import LiveStream
from threerows_services.eventstore.pending import PendingCommand


class Audience:
    """A live stream's `Listener`."""

    def __init__(self, topic: Topic, live: LiveStream[Any]) -> None:
        self.topic = topic
        self.live = live
        self.subscriptions: dict[Subscription, None] = {}
        self.players: Counter[str] = Counter()
        """Subscriptions by player id. Those with no token count under the empty id."""
        self.on_regroup: Callable[[], None] | None = None
        self.on_delivered: Callable[[Entry], None] | None = None
        self._members = topic.members(live.state)
        self._encode_update = topic.update_encoder()
        self._in_step: dict[tuple[Hashable, Detail], dict[Subscription, None]] = {}
        """The subscriptions that have been sent everything so far, by viewpoint and detail."""

    def add(self, subscription: Subscription) -> None:
        self.subscriptions[subscription] = None
        self.players[subscription.owner.player or ""] += 1

    def admit(self, subscription: Subscription) -> None:
        """A subscription has caught up, and gets every update from here on."""
        viewpoint = self.topic.viewpoint(self.live.state, subscription.owner.player)
        self._in_step.setdefault((viewpoint, subscription.request.detail), {})[subscription] = None

    def remove(self, subscription: Subscription) -> None:
        del self.subscriptions[subscription]
        for key, group in list(self._in_step.items()):
            group.pop(subscription, None)
            if not group:
                del self._in_step[key]
        player = subscription.owner.player or ""
        self.players[player] -= 1
        if not self.players[player]:
            del self.players[player]

    def in_step(self) -> Iterator[Subscription]:
        for group in self._in_step.values():
            yield from group

    def has(self, player: str) -> bool:
        return player in self.players

    def on_entry(self, entry: Entry, pending: PendingCommand | None) -> None:
        state, encode = self.live.head.state, self._encode_update
        if self.topic.members(state) is not self._members:
            self._regroup()
        sender = pending and pending.sender
        for (viewpoint, detail), group in self._in_step.items():
            shared = None
            for subscription in group:
                if subscription is sender:
                    subscription.acknowledge(encode(state, entry, viewpoint, detail, entry.command))
                else:
                    shared = shared or encode(state, entry, viewpoint, detail, None)
                    subscription.send(shared)
        if self.on_delivered:
            self.on_delivered(entry)

    def on_rewound(self) -> None:
        self._in_step, self._encode_update = {}, self.topic.update_encoder()
        for subscription in list(self.subscriptions):
            subscription.on_rewound()

    def on_lost(self, error: Exception) -> None:
        for subscription in list(self.subscriptions):
            if subscription in self.subscriptions:
                subscription.owner.on_failed(subscription, error)

    def _regroup(self) -> None:
        subscriptions = list(self.in_step())
        self._members, self._in_step = self.topic.members(self.live.state), {}
        for subscription in subscriptions:
            self.admit(subscription)
        if self.on_regroup:
            self.on_regroup()
