"""Sign-in links: a code that gives another device a token."""

from collections.abc import Awaitable, Callable

from msgspec import Struct

from threerows_services.clock import now
from threerows_services.players.codes import Codes
from threerows_services.players.player import Player
from threerows_services.players.tokens import Tokens

_OWN_MS = 10 * 60 * 1000
_HELP_MS = 24 * 3600 * 1000


class Link(Struct):
    """A player's own names the device that made it. One with neither `device` nor `moderator` is the operator's."""

    player: str
    device: str = ""
    moderator: str = ""


class Links:
    """`require_helpable` refuses a player whose account a moderator may not enter just now."""

    def __init__(self, tokens: Tokens, require_helpable: Callable[[str], Awaitable[None]]) -> None:
        self._codes = Codes(tokens.store, Link, "That link has been used, is too old, or was not copied whole.")
        self._tokens = tokens
        self._require_helpable = require_helpable

    async def make(self, link: Link) -> tuple[str, int]:
        """The code, and when it expires."""
        lasts_ms = _OWN_MS if link.device else _HELP_MS
        return await self._codes.issue(link, lasts_ms), now() + lasts_ms

    async def look(self, code: str) -> Player:
        """Whose it is. A link is no better than its maker: it dies with their token, or with their role."""
        link, players = await self._codes.look(code), self._tokens.players
        player = await players.find(link.player)
        if player.deleted or (
            link.device and link.device not in {each.id for each in await self._tokens.of(player.id)}
        ):
            raise self._codes.refused()
        if not (link.device or await players.some_fields(player.id, "link_open")):  # they have replaced their key
            raise self._codes.refused()
        if link.moderator:
            if not ((maker := await players.active(link.moderator)) and maker.moderator):
                raise self._codes.refused()
            await self._require_helpable(player.id)
        return player

    async def use(self, code: str, label: str) -> tuple[Player, str]:
        await self.look(code)
        link = await self._codes.take(code)
        return await self._tokens.issue(
            link.player, label if link.device else f"{label} (by a moderator's link)".strip()
        )
