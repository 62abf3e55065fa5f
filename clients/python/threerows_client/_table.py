"""A live table."""

import asyncio
from collections.abc import AsyncIterator
from itertools import count
from time import monotonic
from typing import Any

from threerows_client._backoff import pause
from threerows_client._commands import AnyCommand, lacks_hand, name_hand, to_wire
from threerows_client._errors import ThreeRowsError
from threerows_client._mirror import Mirror
from threerows_client._receipts import ReceiptBook
from threerows_client._stream import Channel, Stream
from threerows_domain.table.commands import AddBot, Cancel, Decline, Join, Leave, Level, Rematch, Remove, Resign
from threerows_domain.table.declines import DeclineReason
from threerows_domain.table.view import View

_NEVER_LATE = ("bad_request", "unauthorized", "not_found", "damaged", "bad_response", "closed")


class Table(Stream[View]):
    """From `Client.connect` or `Socket.follow`, for `async with`. It reconnects, resumes and resends by itself."""

    def __init__(self, id: str, mirror: Mirror[View], channel: Channel, receipts: ReceiptBook, patience: float) -> None:
        super().__init__(id, mirror, channel)
        self._receipts = receipts
        self._patience = patience
        # One command is on the wire at a time, so one that must be sent again cannot be overtaken.
        self._sending = asyncio.Lock()
        self._unanswered = 0
        self._refusals = 0
        self._asked: View | None = None
        """The view that `turns` gave last, until a command answers it."""

    async def turns(self) -> AsyncIterator[View]:
        """The view each time that you are to move, and again after a refusal, until the table ends."""
        offered = None

        def is_due(view: View) -> bool:
            is_new = (view.seq, self.mark, self._refusals) != offered and not self._unanswered
            return view.status == "ended" or (bool(view.legal) and is_new)

        while (view := await self.wait_for(is_due)).status != "ended":
            offered = (view.seq, self.mark, self._refusals)
            self._asked = view
            yield view

    async def move(self, move: AnyCommand) -> bool:
        """Answer the view that `turns` gave. False if that turn has passed, as after a resignation or a timeout."""
        asked, wire = self._asked or self.view, to_wire(move)
        if lacks_hand(wire):
            name_hand(wire, asked.hand)
        try:
            await self.send(wire)
        except ThreeRowsError as error:
            if error.code in _NEVER_LATE or error.retry or _turn_in(self.view) == _turn_in(asked):
                raise
            return False
        return True

    async def send(self, command: AnyCommand) -> int:
        """Returns, once the command is stored and `view` shows it, the `seq` of the last event that it caused.

        Its `id`, `hand` and `entropy` are filled in where missing. While disconnected it waits its turn.
        """
        wire, hand = to_wire(command), self.view.hand
        if lacks_hand(wire):
            name_hand(wire, hand)
        self._asked = None
        self._unanswered += 1
        try:
            async with self._sending:
                seq = await self._deliver(wire)
                if wire.get("type") == "join" and (receipt := self._receipts.keep_entropy(self.view, wire["entropy"])):
                    receipt.check(self.events, whole=False)
                return seq
        finally:
            self._unanswered -= 1
            self._mirror.wake()

    async def join(self, seat: int | None = None) -> int:
        """Take a seat, by default the lowest free one."""
        return await self.send(Join(seat=seat))

    async def leave(self) -> int:
        return await self.send(Leave())

    async def resign(self) -> int:
        return await self.send(Resign())

    async def add_bot(self, level: Level, seat: int | None = None) -> int:
        return await self.send(AddBot(level=level, seat=seat))

    async def decline(self, reason: DeclineReason | None = None, limit: int | None = None) -> int:
        """Turn down an invitation. The host is told the `reason`, with its `limit`."""
        return await self.send(Decline(reason=reason, limit=limit))

    async def cancel(self) -> int:
        """As the host, end the table before play."""
        return await self.send(Cancel())

    async def remove(self, seat: int) -> int:
        """As the host, free a seat before play."""
        return await self.send(Remove(seat=seat))

    async def rematch(self) -> str:
        """Offer a rematch, unless this seat already has. Returns the new table's id: connect to it and `join`."""
        try:
            await self.send(Rematch())
        except ThreeRowsError as error:
            if error.code != "wrong_status" or not self.view.rematch:
                raise
        return str((await self.wait_for(lambda view: view.rematch)).rematch)

    async def _deliver(self, wire: dict[str, Any]) -> int:
        first_refused, attempts = None, count()
        while not isinstance(answer := await self._offer(wire), int):
            if answer is None:
                continue
            first_refused = first_refused or monotonic()
            if not answer.retry or monotonic() - first_refused >= self._patience:
                self._refusals += 1
                raise answer
            await asyncio.sleep(pause(next(attempts)))
        return answer

    async def _offer(self, wire: dict[str, Any]) -> int | ThreeRowsError | None:
        """One socket's answer to a command; `None` if the socket was lost first."""
        mirror = self._mirror
        if wire.get("type") == "join":
            await mirror.until(lambda: self.state == "open")
            try:
                await self._receipts.see_commitment(self.id, self.events)
            except ThreeRowsError as error:
                return error
        await mirror.until(lambda: self.state == "open")
        mirror.awaited, mirror.answer, losses = wire["id"], None, mirror.losses
        if self._channel.has_old_token:
            self._channel.drop()
        else:
            await self._channel.write(wire)
        await mirror.until(lambda: mirror.answer is not None or mirror.losses != losses)
        return mirror.answer


def _turn_in(view: View) -> object:
    """The same for as long as one decision is yours to make, whatever the other seats do meanwhile."""
    return view.hand, view.legal[:1]
