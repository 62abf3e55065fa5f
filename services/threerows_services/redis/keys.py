"""The name of every key. Stored names are a promise: see docs/storage.md.

Each table and each player belongs to one partition, and the hash tag is the partition's. So one script can append
to a table and update its partition's indexes atomically, on Redis Cluster too.
"""

import re
from zlib import crc32

from threerows_services.errors import SetupError

PARTITIONS = 64
HOME = 0
"""The partition that holds the few keys that belong to the whole store."""

_ID = re.compile(r"[A-Za-z0-9_-]{1,40}")


def is_id(text: str) -> bool:
    """Whether a user's text may stand in a key as the id of a table or a player."""
    return _ID.fullmatch(text) is not None


def partition_of(name: str) -> int:
    return crc32(name.encode()) % PARTITIONS


def partition_in(key: str) -> int:
    """The partition that a key's hash tag names."""
    return int(key.partition("{")[2].partition("}")[0])


class Keys:
    """The keys under one prefix."""

    def __init__(self, prefix: str, database: int = 0) -> None:
        if not re.fullmatch(r"[A-Za-z0-9_.:-]{1,64}", prefix):
            raise SetupError("The key prefix must be 1 to 64 letters, digits, or any of _ . : -")
        self.prefix = prefix
        self.channel_suffix = f"@{database}" if database else ""
        """Channels, unlike keys, are shared by all of a Redis's databases."""
        self._tags = [f"{prefix}:{{{partition}}}" for partition in range(PARTITIONS)]

    def shared(self, partition: int, name: str) -> str:
        """A key that a partition has one of: `lobby`, `clocks`, `bots`, `ended`."""
        return f"{self._tags[partition]}:{name}"

    def of(self, kind: str, name: str) -> str:
        """A key that belongs to one table, player or other subject, in that subject's partition."""
        return f"{self._tags[partition_of(name)]}:{kind}:{name}"

    def channel(self, partition: int, name: str) -> str:
        """A channel that a partition has one of."""
        return self.shared(partition, name) + self.channel_suffix

    def channel_of(self, key: str) -> str:
        """The channel for news of one key."""
        return key + self.channel_suffix

    def pattern(self, kind: str = "") -> str:
        """For SCAN: every key of a kind, or all of ours."""
        return f"{self.prefix}:{{*}}:{kind}:*" if kind else f"{self.prefix}:{{*}}:*"
