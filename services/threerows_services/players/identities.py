"""Which player each person at the single sign-on provider is. The account's `sso` is the truth, and this its index."""

from dataclasses import dataclass

from threerows_domain.refusal import Refusal, quoted
from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.ids import new_id
from threerows_services.players.players import Players
from threerows_services.redis.keys import partition_in
from threerows_services.redis.store import Store


@dataclass
class Identities:
    """An identity is a digest of the provider and its id for a person."""

    store: Store
    players: Players

    async def player_for(self, identity: str, name: str) -> str:
        """A new player, if they have none. Of two first sign-ins at once, both get the same one."""
        indexed, id = await self._lookup(identity)
        if id is None:
            # The index comes first and the account second, so whoever finds no account yet may make it.
            await self._point(identity, indexed, new_id(12))
            _, id = await self._lookup(identity)
        if id is None:
            raise Unavailable("an identity is being changed from several places at once")
        await self.players.create(id, name, now(), {"sso": identity})
        return id

    async def link(self, identity: str, player: str) -> None:
        indexed, id = await self._lookup(identity)
        if id not in (None, player):
            other = (await self.players.some_fields(id or "", "name")).get("name", "")
            advice = "Sign in as that player, and unlink or delete it first."
            raise Refusal("not_offered", f"That sign-in already belongs to {quoted(other)} here. {advice}")
        if id is None:
            await self.unlink(player)
        await self.players.change(player, lambda _: {"sso": identity})
        await self._point(identity, indexed, player)

    async def reindex(self, identity: str, player: str) -> None:
        indexed, id = await self._lookup(identity)
        if id is None:
            await self._point(identity, indexed, player)

    async def unlink(self, player: str) -> None:
        if identity := (await self.players.some_fields(player, "sso")).get("sso"):
            key = self._key(identity)
            await self.store.write_if(partition_in(key), key, "player", player, ("DEL", key))
            await self.players.change(player, lambda _: {"sso": ""}, deleted_too=True)

    async def _lookup(self, identity: str) -> tuple[str, str | None]:
        """What the index says, and the player unless their account says otherwise."""
        key = self._key(identity)
        (found,) = await self.store.read(partition_in(key), ("HGET", key, "player"))
        id = (found or b"").decode()
        account = await self.players.some_fields(id, "created", "sso", "deleted")
        holds_it = account.get("sso") == identity and not account.get("deleted")
        return id, id if id and (holds_it or not account) else None

    async def _point(self, identity: str, old: str, new: str) -> None:
        key = self._key(identity)
        await self.store.write_if(partition_in(key), key, "player", old, ("HSET", key, "player", new))

    def _key(self, identity: str) -> str:
        return self.store.keys.of("sso", identity)
