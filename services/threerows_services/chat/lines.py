"""The lines in Redis: adding, reading, removing and expiring them."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import Struct, json

from threerows_domain.chat_rooms import Rooms, own_room
from threerows_domain.names import require_visible
from threerows_domain.refusal import Refusal
from threerows_services.clock import now
from threerows_services.eventstore.head import StreamKeys
from threerows_services.eventstore.schedule import Schedule, scheduling
from threerows_services.eventstore.streams import Streams
from threerows_services.players.player import Player
from threerows_services.players.players import Players
from threerows_services.players.withdrawn import WithdrawnNames
from threerows_services.redis.keys import partition_of
from threerows_services.redis.script import Script
from threerows_services.redis.store import Store

MOST_LINES = 200
EXPIRY_POLL_SECONDS = 60

_KEPT_MS = 7 * 24 * 3600 * 1000
_LOOK_AFTER_MS = _KEPT_MS - 3600 * 1000
"""An open stream's chat is looked at this often, which is in time to set its expiry however soon the stream ends."""
_MOST_CHATS = 1000
"""Of each player's, for removal at once. Their lines in older ones go when they are next read."""
_ADD, _REMOVE = Script(__name__, "chat_add"), Script(__name__, "chat_remove")


class Line(Struct, frozen=True, gc=False):
    """Something said."""

    id: str
    at: int
    player: str
    name: str
    room: str
    text: str
    moderator: bool = False


_STORED = json.Decoder(tuple[int, Line])


def latest(lines: Sequence[Line], rooms: Rooms) -> list[Line]:
    return [line for line in lines if line.room in rooms][-MOST_LINES:]


@dataclass
class Chat:
    """The chats of every kind of stream. Nothing here is touched by a move, not even by the one that ends a table."""

    store: Store
    streams: Mapping[str, Streams[Any]]
    players: Players
    withdrawn: WithdrawnNames

    def channel(self, stream: StreamKeys) -> str:
        """Has an empty message after each change."""
        return self.store.keys.channel_of(self._key(stream))

    async def say(self, stream: StreamKeys, state: Any, author: Player, id: str, text: str) -> Line:
        require_visible(text, "A line")
        time, expires, room = now(), _expiry(state), own_room(state, author.id)
        if expires is not None and expires <= time:
            raise Refusal("wrong_status", f"This {stream.kind} ended over a week ago, and its chat is closed.")
        chats = self.store.keys.of("chats", author.id)
        await self.store.write(
            partition_of(author.id),
            ("ZADD", chats, time, f"{stream.kind}:{stream.id}"),
            ("ZREMRANGEBYRANK", chats, 0, -_MOST_CHATS - 1),
            ("PEXPIRE", chats, 4 * _KEPT_MS),
        )
        line = Line(id, time, author.id, author.name, room, text, author.moderator)
        keys = [
            self._key(stream),
            self.store.keys.shared(stream.partition, _schedule(stream.kind)),
            self.channel(stream),
        ]
        added = (line.room, f"{author.id}:{id}", json.encode(line).decode(), MOST_LINES)
        expiry = (str(expires or ""), stream.id, str(time + _LOOK_AFTER_MS))
        (stored,) = await self.store.run_all(_ADD, [(stream.partition, keys, (*added, *expiry))], durable=True)
        return self.withdrawn.scrub(_STORED.decode(stored)[1])

    async def read(self, stream: StreamKeys) -> tuple[bytes | None, list[Line]]:
        """A chat's version, and the lines of all its rooms, oldest first."""
        version, lines = await self._stored(stream)
        # A line can be on its way while its author is banned, so the removal at that moment may have missed it.
        silenced = await self.players.silenced({line.player for line in lines})
        for author in silenced:
            await self._remove(author, [stream])
        return version, [self.withdrawn.scrub(line) for line in lines if line.player not in silenced]

    async def version(self, stream: StreamKeys) -> bytes | None:
        (version,) = await self.store.read(stream.partition, ("HGET", self._key(stream), "version"))
        return bytes(version) if version else None

    async def lines_of(self, player: str) -> AsyncIterator[tuple[StreamKeys, list[Line]]]:
        """All that a player has said and that is still kept, the latest chat first."""
        for stream in reversed(await self._chats_of(player)):
            yield stream, [line for line in (await self._stored(stream))[1] if line.player == player]

    async def remove_lines_of(self, player: str) -> None:
        await self._remove(player, await self._chats_of(player))
        await self.store.call(partition_of(player), "DEL", self.store.keys.of("chats", player))

    async def line(self, stream: StreamKeys, player: str, id: str) -> Line:
        for line in (await self._stored(stream))[1]:
            if (line.player, line.id) == (player, id):
                return line
        raise Refusal("not_found", "There is no such line. It may have been deleted already.")

    async def remove_line(self, stream: StreamKeys, line: Line) -> None:
        await self._remove(line.player, [stream], line.id)

    async def set_expiries(self) -> None:
        """Give each chat whose stream has ended its time to go."""
        for kind, streams in self.streams.items():
            schedule = Schedule(_schedule(kind), _LOOK_AFTER_MS, self.store, streams)
            while due := await schedule.claim(100):
                await asyncio.gather(*(self._set_expiry(streams, id) for id in due), return_exceptions=True)

    async def _set_expiry(self, streams: Streams[Any], id: str) -> None:
        """If the stream is still open, or cannot be read, the claim has already put the next look off."""
        live, stream = await streams.find(id), streams.keys_of(id)
        if expires := _expiry(live.state) if live else now():
            struck_off = scheduling(self.store.keys, _schedule(stream.kind), id, None)
            await self.store.calls(stream.partition, [("PEXPIREAT", self._key(stream), expires), struck_off])

    async def _stored(self, stream: StreamKeys) -> tuple[bytes | None, list[Line]]:
        (flat,) = await self.store.read(stream.partition, ("HGETALL", self._key(stream)))
        fields = dict(zip(flat[::2], flat[1::2], strict=True))
        stored = [_STORED.decode(text) for field, text in fields.items() if field.startswith(b"line|")]
        return fields.get(b"version"), [line for _, line in sorted(stored, key=lambda numbered: numbered[0])]

    async def _chats_of(self, player: str) -> list[StreamKeys]:
        (found,) = await self.store.read(partition_of(player), ("ZRANGE", self.store.keys.of("chats", player), 0, -1))
        named = [name.decode().split(":") for name in found]
        return [self.streams[kind].keys_of(id) for kind, id in named if kind in self.streams]

    async def _remove(self, player: str, streams: list[StreamKeys], id: str = "") -> None:
        jobs = [(stream.partition, [self._key(stream), self.channel(stream)], [player, id]) for stream in streams]
        await self.store.run_all(_REMOVE, jobs, durable=True)

    def _key(self, stream: StreamKeys) -> str:
        return self.store.keys.shared(stream.partition, f"chat:{stream.kind}-{stream.id}")


def _schedule(kind: str) -> str:
    return f"open-chats-{kind}"


def _expiry(state: Any) -> int | None:
    if state.status != "ended":
        return None
    # Only a rematch offer can follow an end, and a table's old checkpoint may not say when that was.
    return int(getattr(state, "ended_at", None) or state.at) + _KEPT_MS
