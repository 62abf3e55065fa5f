"""Whom a player wants nothing to do with."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass

from threerows_domain.refusal import Refusal
from threerows_services.players.devices import Fields
from threerows_services.players.players import Players

_MOST_BLOCKS = 500


@dataclass
class Blocks:
    """Both accounts of a block are marked `wary`, so that nobody else's quick match needs a second look."""

    players: Players

    async def of(self, player: str) -> list[str]:
        return (await self.players.some_fields(player, "blocks")).get("blocks", "").split()

    async def set(self, player: str, other: str, blocked: bool) -> None:
        def changes(stored: Fields) -> Fields:
            kept = [id for id in stored.get("blocks", "").split() if id != other]
            if blocked and len(kept) >= _MOST_BLOCKS:
                raise Refusal("not_offered", f"You can block {_MOST_BLOCKS} players. Unblock one first.")
            return {"blocks": " ".join([*kept, other]), "wary": "1"} if blocked else {"blocks": " ".join(kept)}

        if blocked and other == player:
            raise Refusal("bad_request", "You cannot block yourself.")
        if blocked:
            await self.players.change(other, lambda _: {"wary": "1"})
        await self.players.change(player, changes)

    async def is_wary(self, player: str) -> bool:
        return bool(await self.players.some_fields(player, "wary"))

    async def between(self, player: str, others: Collection[str]) -> bool:
        """Whether a player blocks any of these, or is blocked by one."""
        own, *theirs = await asyncio.gather(*map(self.of, [player, *others]))
        return any(other in own or player in blocks for other, blocks in zip(others, theirs, strict=True))

    async def require_welcome(self, player: str, host: str) -> None:
        if player != host and player in await self.of(host):
            raise Refusal("table_full", "The host has no seat for you.")
