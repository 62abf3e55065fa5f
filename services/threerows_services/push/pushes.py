"""What a player who is away is told, and when. No message names a card.

It is a courtesy, and not a promise: a message that a node has not yet sent dies with it, and none is tried twice.
"""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.json import encode

from threerows_domain.refusal import Refusal
from threerows_domain.table.state import Table
from threerows_services.clock import now
from threerows_services.matchmaking.seekers import is_slow
from threerows_services.presence.online import Online
from threerows_services.presence.presence import Presence
from threerows_services.push.subscriptions import Subscriptions
from threerows_services.redis.store import Store
from threerows_services.tables.tables import LiveTable, Tables

if TYPE_CHECKING:
    from threerows_services.push.sender import Sender

logger = logging.getLogger("threerows")

_PAUSE_MS = 2000
"""A table is looked at only once it has been still this long, so a lively one costs nothing."""
_MOST_WAITING = 20_000
_LOOKS_AT_ONCE = 16
_MOST_SENDING = 200
_KEPT_SECONDS = 24 * 3600


@dataclass
class Pushes:
    store: Store
    tables: Tables
    subscriptions: Subscriptions
    online: Online
    presence: Presence

    def __post_init__(self) -> None:
        self._news: dict[str, tuple[str, int]] = {}
        """By table: what has happened, and when."""
        self._sending = 0
        self.tables.on_change.append(self._on_change)
        self.store.background.every(0.5, self._poll)

    @cached_property
    def sender(self) -> "Sender":
        from threerows_services.push.sender import Sender  # only now, since its libraries are slow to load

        return Sender(self.store)

    def _on_change(self, before: Table | None, table: Table) -> None:
        if before is None:
            news = table.settings.invited and "invited"
        elif not before.hand:
            returned = before.seats.count(None) > table.seats.count(None) and table.rated and table.departed
            news = "started" if table.hand else "accepted" if returned else None
        else:
            asked = table.asked_at != before.asked_at or len(table.to_act) >= len(before.to_act)
            news = "turn" if asked and is_slow(table) else None
        if table.status == "ended":
            self._news.pop(table.id, None)
        elif news and len(self._news) < _MOST_WAITING:
            self._news[table.id] = news, table.at

    async def _poll(self) -> None:
        due = [id for id, (_, at) in self._news.items() if at < now() - _PAUSE_MS]
        for start in range(0, len(due), _LOOKS_AT_ONCE):
            await asyncio.gather(*map(self._look, due[start : start + _LOOKS_AT_ONCE]))

    async def _look(self, id: str) -> None:
        news, _ = self._news.pop(id, ("", 0))
        with suppress(Refusal):
            live = await self.tables.open(id)
            for player, title in _told(live.state, news):
                if not (live.listener and live.listener.has(player)):
                    await self._tell(live, player, title)

    async def _tell(self, live: LiveTable, player: str, title: str) -> None:
        found = await self.subscriptions.of(player)
        if not found or await self.online.has(player) or await self.presence.connected(live, [player]):
            return
        table = live.state
        others = ", ".join(each.name for each in table.seats if each and each.player != player)
        message = encode(
            {"title": title, "body": f"{table.game.name}{others and f' with {others}'}", "table": table.id}
        )
        until = table.expires or table.deadline
        seconds = max(0, min(_KEPT_SECONDS, (until - now()) // 1000)) if until else _KEPT_SECONDS

        async def send(device: str) -> None:
            try:
                status = await self.sender.send(found[device], message, table.id, seconds)
            finally:
                self._sending -= 1
            if status in (404, 410):  # the browser has withdrawn its consent
                await self.subscriptions.set(player, device, None)
            elif status is None or status >= 300:
                logger.info("A push service %s.", f"answered {status}" if status else "could not be reached")

        for device in list(found)[: max(0, _MOST_SENDING - self._sending)]:
            self._sending += 1
            self.store.background.spawn(send(device))


def _told(table: Table, news: str) -> list[tuple[str, str]]:
    """Who is told, and what, if the news still holds."""
    settings, to_act = table.settings, [table.occupant(seat) for seat in table.to_act]
    awaited = table.members.difference(table.people)
    match news, table.status:
        case "invited", "waiting" if settings.tournament:
            return [(player, "Your tournament table is ready") for player in awaited]
        case "invited", "waiting":
            title = "You are offered a rematch" if settings.rematch_of else "You are challenged"
            return [(player, title) for player in awaited - {settings.host}]
        case "accepted", "waiting":
            return [(player, "Your opponent is waiting") for player in awaited.intersection(table.departed)]
        case "started", "playing":
            return [(player, "Your game has started") for player in table.people]
        case "turn", "playing":
            return [(each.player, "Your turn") for each in to_act if not each.bot]
    return []
