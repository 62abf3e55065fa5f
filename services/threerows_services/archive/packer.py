"""From a log's entries to all that the archive keeps of it."""

from typing import Any

from threerows_services.archive.listings import archived_name
from threerows_services.archive.packing import CHUNK_ENTRIES, Packed, compress, pack
from threerows_services.eventstore import checkpoints
from threerows_services.eventstore.entry import StoredEntry
from threerows_services.eventstore.replay import Replay


class Packer:
    """Checks and compresses a log as it is read, so that a long one is never held in memory whole."""

    def __init__(self, replay: Replay[Any]) -> None:
        self.replay = replay
        self._packed = Packed(replay.keys.kind, replay.keys.id)
        self._waiting: list[StoredEntry] = []

    def add(self, stored: StoredEntry) -> None:
        """Raises `DamagedLog`."""
        number, head = checkpoints.crossed(self.replay.feed(stored)), self.replay.head
        if number:
            self._packed.checkpoints[number] = compress(checkpoints.text_of(head.state, head.mark))
            head.rely_on(number)
        self._waiting.append(stored)
        if len(self._waiting) == CHUNK_ENTRIES:
            self._close_chunk()

    def finish(self) -> Packed:
        if self._waiting:
            self._close_chunk()
        head, packed = self.replay.head, self._packed
        packed.head = head.id
        packed.listings = [(archived_name(to, name), time) for to, name, time in head.decider.listings(head.state)]
        return packed

    def _close_chunk(self) -> None:
        self._packed.chunks[self.replay.head.state.seq] = pack(self._waiting)
        self._waiting = []
