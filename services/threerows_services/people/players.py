"""Players and their tokens. With the streams, these are the only data that cannot be rebuilt."""

import hmac
import secrets
from hashlib import sha256

from msgspec import Struct

from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Actor
from threerows_services.clock import now
from threerows_services.ids import new_id, spell_id
from threerows_services.people.names import require_name
from threerows_services.store.batched import BatchedCalls, pairs
from threerows_services.store.keys import HOME, is_id, partition_of
from threerows_services.store.notifications import all_nodes_channel
from threerows_services.store.store import Store


class Player(Struct, frozen=True, gc=False):
    """An account. With `voided`, the rated matches that it sat in count for nobody."""

    id: str
    name: str
    created: int
    banned: bool
    salt: str
    program: bool = False
    invitations: bool = True
    deleted: bool = False
    voided: bool = False

    @property
    def actor(self) -> Actor:
        return Actor(self.id, self.name, program=self.program)

    def table_id(self, idempotency_key: str) -> str:
        """The same for the same key, on any node, and unguessable without the player's salt."""
        return spell_id(hmac.digest(self.salt.encode(), idempotency_key.encode(), "sha256"), 20)


class Players:
    """A token is `{player id}.{secret}`, so it leads to its player with no index. Only its hash is stored."""

    def __init__(self, store: Store, redis: BatchedCalls) -> None:
        self._store = store
        self._redis = redis

    async def register(self, name: str, program: bool = False) -> tuple[Player, str]:
        require_name(name)
        player = Player(new_id(12), name, now(), False, new_id(26), program)
        token = _new_token(player.id)
        fields = ("name", name, "created", player.created, "salt", player.salt, "token", _digest(token))
        flags = ("program", "1") if program else ()
        await self._redis.write(partition_of(player.id), ("HSET", self._key(player.id), *fields, *flags))
        return player, token

    async def find(self, id: str) -> Player:
        stored = await self._stored(id)
        if not stored:
            raise Refusal("not_found", "There is no such player.")
        return _player(id, stored)

    async def authenticate(self, token: str) -> Player:
        id, digest = token.partition(".")[0], _digest(token)
        stored = await self._stored(id)
        if hmac.compare_digest(stored.get("next_token", ""), digest):
            # First use of a new token: only now does the old one stop working, so a lost answer locks nobody out.
            changes = {"token": digest, "next_token": ""}
            await self._redis.swap(partition_of(id), self._key(id), "next_token", digest, changes)
            await self._announce(id)
            stored = await self._stored(id)
        if not hmac.compare_digest(stored.get("token", ""), digest):
            raise Refusal("unauthorized", "That token is not valid.")
        if stored.get("banned"):
            raise Refusal("unauthorized", "This player is banned.")
        return _player(id, stored)

    async def rotate(self, player: Player) -> str:
        token = _new_token(player.id)
        await self._set(player.id, "next_token", _digest(token))
        return token

    async def ban(self, id: str, banned: bool) -> Player:
        player = await self.find(id)
        await self._set(id, "banned", "1" if banned else "")
        await self._announce(id)
        return player

    async def _stored(self, id: str) -> dict[str, str]:
        if not is_id(id):
            return {}
        (fields,) = await self._redis.read(partition_of(id), ("HGETALL", self._key(id)))
        return pairs(fields)

    async def _set(self, id: str, field: str, value: str) -> None:
        await self._redis.write(partition_of(id), ("HSET", self._key(id), field, value))

    async def _announce(self, id: str) -> None:
        await self._store.call(HOME, "SPUBLISH", all_nodes_channel(self._store.keys), id)

    def _key(self, id: str) -> str:
        return self._store.keys.of("player", id)


def _player(id: str, stored: dict[str, str]) -> Player:
    flags = {flag: bool(stored.get(flag)) for flag in ("banned", "program", "deleted", "voided")}
    invitations = not stored.get("no_invitations")
    return Player(id, stored["name"], int(stored["created"]), salt=stored["salt"], invitations=invitations, **flags)


def _new_token(id: str) -> str:
    return f"{id}.{secrets.token_urlsafe(24)}"


def _digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()
