"""Where a log holds each command, so that one that is sent again is applied once.

A receipt is one 64-bit number: a digest of the player and the command's id, and the `seq` that the command reached.
It is only an index. Two commands can share a digest, so the entry at that `seq` has the last word.
"""

from array import array
from bisect import bisect_left, insort
from collections.abc import Iterable
from hashlib import blake2s

_DIGEST_BYTES, _SEQS = 5, 2**24


def digest_of(player: str, command: str) -> int:
    """A receipt without its `seq`. The hash is cryptographic so that no player can choose many ids that share one."""
    return int.from_bytes(blake2s(f"{player}:{command}".encode()).digest()[:_DIGEST_BYTES]) * _SEQS


class Receipts:
    """Those of one log. `skipped` is the `seq` of a checkpoint whose receipts have not been loaded, or 0."""

    __slots__ = ("_by_digest", "_by_seq", "skipped")

    def __init__(self, skipped: int = 0) -> None:
        self.skipped = skipped
        self._by_digest, self._by_seq = array("Q"), array("Q")

    def add(self, digest: int, seq: int) -> None:
        insort(self._by_digest, digest + seq)
        self._by_seq.append(digest + seq)

    def add_skipped(self, receipts: Iterable[int]) -> None:
        self._by_digest, self.skipped = array("Q", sorted({*self._by_digest, *receipts})), 0

    def may_have(self, digest: int) -> bool:
        """False if the log surely holds no such command."""
        known = self._by_digest
        place = bisect_left(known, digest)
        return (place < len(known) and known[place] < digest + _SEQS) or self.skipped > 0

    def seqs(self, digest: int) -> list[int]:
        known = self._by_digest
        return [each - digest for each in known[bisect_left(known, digest) : bisect_left(known, digest + _SEQS)]]

    def since(self, seq: int) -> list[int]:
        """Those added, from that `seq` on."""
        return self._by_seq[bisect_left(self._by_seq, seq, key=lambda each: each % _SEQS) :].tolist()
