"""Players' accounts. They are plain records and not events, so that what is deleted is really gone."""

import asyncio
from collections.abc import Callable, Collection

from msgspec import json

from threerows_domain.names import DELETED, as_read, require_name
from threerows_domain.refusal import Refusal
from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.ids import digest_of, new_id
from threerows_services.players.devices import Fields, converting, devices_in, new_device
from threerows_services.players.player import FIELDS, Ban, Player, flag, player_in
from threerows_services.players.withdrawn import GONE, Names, WithdrawnNames
from threerows_services.redis.connections import Call
from threerows_services.redis.keys import HOME, is_id, partition_of
from threerows_services.redis.notifications import all_nodes_channel
from threerows_services.redis.store import Store, pairs

CHANGED = "changed-accounts"
"""The schedule of accounts whose change has yet to be followed up: see `Accounts`."""

_DIRECTORY = "directory"
_CALLERS_TURN_MS = 3000
_LATER_NAMES = 20
"""After a withdrawal, how many of the names that a player goes on to choose stay in old events."""
_BARRED_NAMES = 20
_ATTEMPTS = 40
_FOLLOWED_UP = {"banned", "ban_until", "voided", "program", "deleted"}
_OUTLAST_DELETION = {"created", "salt", "program", "voided", "banned", "ban_until", "version"}
_OUTLAST_DELETION |= {"sso"}  # until the follow-up has removed its index


class Players:
    """Every change to an account goes through `change`."""

    def __init__(self, store: Store, withdrawn: WithdrawnNames) -> None:
        self._store = store
        self._withdrawn = withdrawn

    async def register(self, name: str, program: bool = False, label: str = "") -> tuple[Player, str]:
        require_name(name)
        id = new_id(12)
        token, device = new_device(id, label)
        return player_in(id, await self.create(id, name, now(), device.fields | {"program": flag(program)})), token

    async def create(self, id: str, name: str, created: int, more: Fields) -> Fields:
        """Does nothing if there is such an account. With no device among `more`, it has no token yet."""
        fields = {"name": name, "created": str(created), "salt": new_id(26)} | more
        await self._store.write_if(partition_of(id), self.key(id), "created", "", *self._writes(id, {}, fields))
        return fields

    async def find(self, id: str) -> Player:
        return player_in(id, _existing(await self.some_fields(id, *FIELDS)))

    async def active(self, id: str) -> Player | None:
        """`None` if there is no such player, or they are banned or deleted."""
        stored = await self.some_fields(id, *FIELDS)
        return player if stored and not (player := player_in(id, stored)).gone else None

    async def silenced(self, ids: Collection[str]) -> set[str]:
        """Those of these players who are banned or deleted."""
        found = await asyncio.gather(*(self.some_fields(id, *FIELDS) for id in ids))
        return {id for id, stored in zip(ids, found, strict=True) if stored and player_in(id, stored).gone}

    async def search(self, text: str, banned: bool | None) -> list[str]:
        """By name, the ids of those whose name holds the text, or whose id it is. It reads the whole directory."""
        wanted, found = as_read(text), {}
        async for id, entry in self._store.scan_partitions("HSCAN", _DIRECTORY):
            until, _, name = entry.partition("|")
            if (id == text.strip() or wanted in name) and banned in (None, float(until) > now()):
                found[id] = name
        return sorted(found, key=lambda id: (found[id], id))

    async def update(self, id: str, name: str | None, program: bool | None, invitations: bool | None) -> Player:
        """A player's own changes. Old events keep the old name."""

        def changes(stored: Fields) -> Fields:
            if program is False and stored.get("program"):
                raise Refusal("bad_request", "An account that a program has played cannot go back to being a person's.")
            fields = {"program": "1"} if program else {}
            if invitations is not None:
                fields["no_invitations"] = flag(not invitations)
            return fields if name in (None, stored["name"]) else fields | _own_rename(stored, str(name))

        return await self.change(id, changes)

    async def rename(self, id: str, name: str) -> Player:
        """A moderator's: every name that the player has had is withdrawn, and they cannot take the last one again."""
        require_name(name)

        def changes(stored: Fields) -> Fields:
            barred = {*stored.get("barred", "").split()[-_BARRED_NAMES:], _name_digest(stored["name"])}
            return {"name": name, "shown": _text((name,)), "barred": " ".join(barred - {_name_digest(name)})}

        return await self.change(id, changes)

    async def delete(self, id: str) -> None:
        """The id stays, since logs name it. So do the ids of the devices, so that each can be told what happened."""

        def changes(stored: Fields) -> Fields:
            told = " ".join(device.id for device in devices_in(stored))
            left = {"name": DELETED, "shown": _text(GONE), "deleted": "1", "last_devices": told}
            return dict.fromkeys(stored.keys() - _OUTLAST_DELETION, "") | left

        await self.change(id, changes)

    async def ban(self, id: str, ban: Ban | None, void: bool = False) -> Player:
        """`None` lifts a ban, and lets voided results count again."""

        def changes(stored: Fields) -> Fields:
            fields = {"banned": flag(bool(ban)), "voided": flag(bool(ban and (void or stored.get("voided"))))}
            return fields | {"ban_reason": ban.reason if ban else "", "ban_until": str((ban and ban.until) or "")}

        return await self.change(id, changes, deleted_too=True)

    async def reindex(self, id: str) -> Fields:
        """Write again all that follows from an account, as after a restore. An older format's tokens become devices."""
        stored = await self.fields(id)
        calls = [*self._writes(id, stored, converting(stored)), *self._ending_ban(id, stored)]
        await self._store.write_if(partition_of(id), self.key(id), "version", stored.get("version", ""), *calls)
        return stored

    async def change(self, id: str, edit: Callable[[Fields], Fields], *, deleted_too: bool = False) -> Player:
        """Optimistic concurrency, as with a stream: `edit` is asked again if the account has changed meanwhile."""
        for _ in range(_ATTEMPTS):
            stored = await self.fields(id)
            if stored.get("deleted") and not deleted_too:
                raise Refusal("not_found", "That player has been deleted.")
            changes = edit(stored)
            calls = self._writes(id, stored, changes | {"version": new_id(8)})
            if await self._store.write_if(partition_of(id), self.key(id), "version", stored.get("version", ""), *calls):
                if changes.get("shown"):
                    await self._withdrawn.record(id, json.decode(changes["shown"], type=Names))
                await self._store.call(HOME, "SPUBLISH", all_nodes_channel(self._store.keys), id)
                return player_in(id, {field: text for field, text in (stored | changes).items() if text})
        raise Unavailable("a player is being changed from several places at once")

    async def fields(self, id: str) -> Fields:
        """Raises `Refusal` if there is no such player."""
        (flat,) = await self._store.read(partition_of(id), ("HGETALL", self.key(id))) if is_id(id) else ([],)
        return _existing({field: text for field, text in pairs(flat).items() if text})

    async def some_fields(self, id: str, *fields: str) -> Fields:
        if not is_id(id):
            return {}
        (found,) = await self._store.read(partition_of(id), ("HMGET", self.key(id), *fields))
        return {field: text.decode() for field, text in zip(fields, found, strict=True) if text}

    def key(self, id: str) -> str:
        return self._store.keys.of("player", id)

    def _writes(self, id: str, stored: Fields, changes: Fields) -> list[Call]:
        """The changes, the account's line in the directory, and the follow-up that they call for."""
        key, directory = self.key(id), self._store.keys.shared(partition_of(id), _DIRECTORY)
        changes = {field: text for field, text in changes.items() if text != stored.get(field, "")}
        calls: list[Call] = [("HSET", key, *each) if each[1] else ("HDEL", key, each[0]) for each in changes.items()]
        after = stored | changes
        until = (after.get("ban_until") or "inf") if after.get("banned") else "0"
        listed = ("HSET", directory, id, f"{until}|{as_read(after['name'])}")
        calls.append(("HDEL", directory, id) if after.get("deleted") else listed)
        if not _FOLLOWED_UP.isdisjoint(changes):
            calls += [self._owing(id, now() + _CALLERS_TURN_MS * bool(stored)), *self._ending_ban(id, after)]
        return calls

    def _ending_ban(self, id: str, fields: Fields) -> list[Call]:
        return [self._owing(id, int(until), until)] if (until := fields.get("ban_until")) else []

    def _owing(self, id: str, due: int, name: str = "") -> Call:
        """Each change is an entry of its own, so that finishing one cannot strike off the next."""
        return "ZADD", self._store.keys.shared(partition_of(id), CHANGED), str(due), f"{id}:{name or new_id(6)}"


def _existing(stored: Fields) -> Fields:
    if not stored:
        raise Refusal("not_found", "There is no such player.")
    return stored


def _own_rename(stored: Fields, name: str) -> Fields:
    require_name(name)
    if _name_digest(name) in stored.get("barred", "").split():
        raise Refusal("bad_request", "A moderator has withdrawn that name. Choose another.")
    if not stored.get("shown"):
        return {"name": name}
    replacement, *later = json.decode(stored["shown"], type=Names)
    return {"name": name, "shown": _text((replacement, *[*later, name][-_LATER_NAMES:]))}


def _name_digest(name: str) -> str:
    return digest_of(as_read(name))[:16]


def _text(names: Names) -> str:
    return json.encode(names).decode()
