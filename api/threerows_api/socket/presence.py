"""Telling a table's sockets who else is there."""

import asyncio

from msgspec.json import encode

from threerows_api.socket.audience import Audience
from threerows_api.socket.subscription import Subscription
from threerows_protocol.frames import Presence as PresenceFrame
from threerows_services.background import Background
from threerows_services.errors import Unavailable
from threerows_services.presence.node_counts import Shares
from threerows_services.presence.presence import Presence


class PresenceSender:
    """Reports this node's sockets on one table to the others, and sends the sum of all to those sockets."""

    def __init__(self, audience: Audience, presence: Presence, background: Background) -> None:
        self._audience = audience
        self._presence = presence
        self._background = background
        self._shares: Shares = {}
        self._needs_presence: set[Subscription] = set()
        self._last_frame = b""
        self._must_report = self._dirty = self._sending = False
        audience.on_regroup = self.recount

    def greet(self, subscription: Subscription) -> None:
        """A subscription has caught up, and gets the next count even if that has not changed."""
        self._needs_presence.add(subscription)
        self.recount()

    def on_shares(self, news: bytes) -> None:
        self._shares = self._presence.heard(news)
        self.recount()

    def recount(self, *, report: bool = False) -> None:
        """Presence may have changed. With `report`, this node's share has, and the other nodes must hear."""
        self._dirty = True
        self._must_report |= report
        if not self._sending:
            self._sending = True
            self._background.spawn(self._send_changes())

    def close(self) -> None:
        """The last socket has gone. Say so at once, or it could overwrite what the table's next audience says."""
        self._dirty = False
        self._background.spawn(self._presence.announce(self._audience.live.keys.id, {}))

    async def _send_changes(self) -> None:
        try:
            while self._dirty:
                self._dirty = False
                if self._must_report:
                    self._must_report = False
                    try:
                        self._shares = await self._presence.announce(
                            self._audience.live.keys.id, self._audience.players
                        )
                    except Unavailable:
                        self._must_report = True  # with the next change, or when the subscription is back
                sent = self._send()
                # A crowd that arrives one by one must not cost a frame to everyone for each of them.
                await asyncio.sleep(min(1.0, 0.01 + sent / 200))
        finally:
            self._sending = False

    def _send(self) -> int:
        crowd = self._presence.elsewhere(self._shares) + self._audience.players
        seats = self._audience.live.state.seats
        online = tuple(seat for seat, occupant in enumerate(seats) if occupant and crowd.pop(occupant.player, 0))
        # A player counts once, however many sockets they have. Sockets with no token cannot be told apart.
        frame = encode(PresenceFrame(online, crowd.pop("", 0) + len(crowd)))
        changed = frame != self._last_frame
        receivers = [each for each in self._audience.in_step() if changed or each in self._needs_presence]
        self._last_frame, self._needs_presence = frame, set()
        for subscription in receivers:
            subscription.send(frame)
        return len(receivers)
