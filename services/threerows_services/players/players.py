"""Players and their tokens. With the streams, these are the only data that cannot be rebuilt."""

import asyncio
import hmac
import secrets
from collections.abc import Callable, Collection
from hashlib import sha256

from msgspec import Struct, json

from threerows_domain.messages import Actor
from threerows_domain.names import DELETED, as_read, require_name
from threerows_domain.refusal import Refusal
from threerows_services.clock import now
from threerows_services.errors import Unauthorized, Unavailable
from threerows_services.ids import new_id, spell_id
from threerows_services.players.withdrawn import GONE, Names, WithdrawnNames
from threerows_services.redis.connections import Call
from threerows_services.redis.keys import HOME, is_id, partition_of
from threerows_services.redis.notifications import all_nodes_channel
from threerows_services.redis.store import Store, pairs

CHANGED = "changed-accounts"
"""The schedule of accounts whose change has yet to be followed up: see `Accounts`."""

_CALLERS_TURN_MS = 3000
_LATER_NAMES = 20
"""After a withdrawal, how many of the names that a player goes on to choose stay in old events."""
_BARRED_NAMES = 20
_ATTEMPTS = 8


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

    def __init__(self, store: Store, withdrawn: WithdrawnNames) -> None:
        self._store = store
        self._withdrawn = withdrawn

    async def register(self, name: str, program: bool = False) -> tuple[Player, str]:
        require_name(name)
        player = Player(new_id(12), name, now(), False, new_id(26), program)
        token = _new_token(player.id)
        fields = ("name", name, "created", player.created, "salt", player.salt, "token", _digest(token))
        key = self._key(player.id)
        flagging = [("HSET", key, "program", "1"), self._owing(player.id, at_once=True)] if program else []
        await self._store.write(partition_of(player.id), ("HSET", key, *fields), *flagging)
        return player, token

    async def reinstate(self, id: str, name: str, created: int, program: bool) -> None:
        """An account for someone whom only the logs remember. It has no token, so nobody can sign in to it."""
        fields = {"name": name, "created": str(created), "salt": new_id(26), "token": "", "program": _flag(program)}
        if not await self._stored(id):
            await self._store.force(partition_of(id), *(("HSETNX", self._key(id), *field) for field in fields.items()))

    async def find(self, id: str) -> Player:
        return _player(id, await self._existing(id))

    async def active(self, id: str) -> Player | None:
        """`None` if there is no such player, or they are banned or deleted."""
        stored = await self._stored(id)
        return _player(id, stored) if stored and not (stored.get("banned") or stored.get("deleted")) else None

    async def silenced(self, ids: Collection[str]) -> set[str]:
        """Those of these players who are banned or deleted."""
        reads = [self._store.read(partition_of(id), ("HMGET", self._key(id), "banned", "deleted")) for id in ids]
        return {id for id, (flags,) in zip(ids, await asyncio.gather(*reads), strict=True) if any(flags)}

    async def authenticate(self, token: str) -> Player:
        id, digest = token.partition(".")[0], _digest(token)
        stored = await self._stored(id)
        if hmac.compare_digest(stored.get("next_token", ""), digest):
            # First use of a new token: only now does the old one stop working, so a lost answer locks nobody out.
            changes = {"token": digest, "next_token": ""}
            await self._store.swap(partition_of(id), self._key(id), "next_token", digest, changes)
            await self._announce(id)
            stored = await self._stored(id)
        if stored.get("deleted"):  # Its token is gone, so any gets this answer. The profile shows as much.
            raise Unauthorized("deleted", "This player has been deleted.")
        if not hmac.compare_digest(stored.get("token", ""), digest):
            raise Unauthorized("unknown", "That token is not valid.")
        if stored.get("banned"):
            raise Unauthorized("banned", "This player is banned.")
        return _player(id, stored)

    async def rotate(self, player: Player) -> str:
        token = _new_token(player.id)
        await self._store.write(partition_of(player.id), ("HSET", self._key(player.id), "next_token", _digest(token)))
        return token

    async def update(self, id: str, name: str | None, program: bool | None, invitations: bool | None) -> Player:
        """A player's own changes. Old events keep the old name."""

        def changes(stored: dict[str, str]) -> dict[str, str]:
            if program is False and stored.get("program"):
                raise Refusal("bad_request", "An account that a program has played cannot go back to being a person's.")
            fields = {"program": "1"} if program else {}
            if invitations is not None:
                fields["no_invitations"] = _flag(not invitations)
            return fields if name in (None, stored["name"]) else fields | _own_rename(stored, str(name))

        if program:
            await self._store.write(partition_of(id), self._owing(id))
        return await self._change(id, changes)

    async def rename(self, id: str, name: str) -> Player:
        """An operator's: every name that the player has had is withdrawn, and they cannot take the last one again."""
        require_name(name)

        def changes(stored: dict[str, str]) -> dict[str, str]:
            barred = {*stored.get("barred", "").split()[-_BARRED_NAMES:], _name_digest(stored["name"])}
            return {"name": name, "shown": _text((name,)), "barred": " ".join(barred - {_name_digest(name)})}

        return await self._change(id, changes)

    async def delete(self, id: str) -> None:
        """The id stays, since logs name it."""
        fields = ("name", DELETED, "shown", _text(GONE), "deleted", "1", "token", "", "next_token", "", "barred", "")
        await self._store.write(partition_of(id), ("HSET", self._key(id), *fields), self._owing(id))
        await self._announce(id)

    async def ban(self, id: str, banned: bool, voided: bool = False) -> Player:
        """Lifting a ban also lets voided results count again. Returns the player as they were."""
        player = await self.find(id)
        fields = ("banned", _flag(banned), "voided", _flag(banned and (voided or player.voided)))
        await self._store.write(partition_of(id), ("HSET", self._key(id), *fields), self._owing(id))
        await self._announce(id)
        return player

    async def _change(self, id: str, changes: Callable[[dict[str, str]], dict[str, str]]) -> Player:
        """Only if no name was withdrawn meanwhile, which a rename that came late would bring back."""
        for _ in range(_ATTEMPTS):
            stored = await self._existing(id)
            if stored.get("deleted"):
                raise Refusal("not_found", "That player has been deleted.")
            before = stored.get("shown", "")
            fields = {"shown": before} | changes(stored)
            if await self._store.swap(partition_of(id), self._key(id), "shown", before, fields) == fields["shown"]:
                if fields["shown"]:
                    await self._withdrawn.record(id, json.decode(fields["shown"], type=Names))
                await self._announce(id)
                return _player(id, stored | fields)
        raise Unavailable("a player is being changed from several places at once")

    async def _existing(self, id: str) -> dict[str, str]:
        if stored := await self._stored(id):
            return stored
        raise Refusal("not_found", "There is no such player.")

    async def _stored(self, id: str) -> dict[str, str]:
        if not is_id(id):
            return {}
        (fields,) = await self._store.read(partition_of(id), ("HGETALL", self._key(id)))
        return pairs(fields)

    async def _announce(self, id: str) -> None:
        await self._store.call(HOME, "SPUBLISH", all_nodes_channel(self._store.keys), id)

    def _owing(self, id: str, *, at_once: bool = False) -> Call:
        """Each change is an entry of its own, so that finishing one cannot strike off the next."""
        key = self._store.keys.shared(partition_of(id), CHANGED)
        return "ZADD", key, str(now() if at_once else now() + _CALLERS_TURN_MS), f"{id}:{new_id(6)}"

    def _key(self, id: str) -> str:
        return self._store.keys.of("player", id)


def _player(id: str, stored: dict[str, str]) -> Player:
    flags = {flag: bool(stored.get(flag)) for flag in ("banned", "program", "deleted", "voided")}
    invitations = not stored.get("no_invitations")
    return Player(id, stored["name"], int(stored["created"]), salt=stored["salt"], invitations=invitations, **flags)


def _own_rename(stored: dict[str, str], name: str) -> dict[str, str]:
    require_name(name)
    if _name_digest(name) in stored.get("barred", "").split():
        raise Refusal("bad_request", "An operator has withdrawn that name. Choose another.")
    if not stored.get("shown"):
        return {"name": name}
    replacement, *later = json.decode(stored["shown"], type=Names)
    return {"name": name, "shown": _text((replacement, *[*later, name][-_LATER_NAMES:]))}


def _name_digest(name: str) -> str:
    return _digest(as_read(name))[:16]


def _flag(on: bool) -> str:
    return "1" if on else ""


def _text(names: Names) -> str:
    return json.encode(names).decode()


def _new_token(id: str) -> str:
    return f"{id}.{secrets.token_urlsafe(24)}"


def _digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()
