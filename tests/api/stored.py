"""A test's own store, seen as an operator with `redis-cli` sees it."""

from typing import Self

from redis import Redis

from threerows_domain.messages import Event
from threerows_domain.table.codec import event_types, table_type, union
from threerows_services.eventstore.aggregate import codec_for
from threerows_services.eventstore.entry import read_entry
from threerows_services.eventstore.head import stream_keys
from threerows_services.redis.keys import Keys


class Stored:
    def __init__(self, redis_url: str, prefix: str) -> None:
        self.redis = Redis.from_url(redis_url, protocol=2, socket_timeout=30)
        self.keys = Keys(prefix)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.redis.close()

    def stream(self, table: str) -> str:
        return stream_keys(self.keys, "table", table).stream

    def checkpoints(self, table: str) -> str:
        return stream_keys(self.keys, "table", table).checkpoints

    def entries(self, table: str) -> list[tuple[str, dict[str, str]]]:
        return [
            (id.decode(), {name.decode(): value.decode() for name, value in fields.items()})
            for id, fields in self.redis.xrange(self.stream(table))
        ]

    def events(self, table: str, game: str) -> list[Event]:
        """Nothing hidden."""
        codec = codec_for(union(event_types(game)), table_type(game))
        entries = self.redis.xrange(self.stream(table))
        flat = ((id, [text for field in fields.items() for text in field]) for id, fields in entries)
        return [event for stored in flat for event in read_entry(stored, codec).events]

    def copy(self, table: str) -> bytes:
        return self.redis.dump(self.stream(table))

    def put_back(self, table: str, copy: bytes) -> None:
        """Replace a log and tell no node, as a failover does."""
        self.redis.restore(self.stream(table), 0, copy, replace=True)
