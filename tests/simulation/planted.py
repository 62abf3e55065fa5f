"""Live streams with a bug, to prove that the simulation can fail."""

from threerows_services.errors import Unavailable
from threerows_services.eventstore.live import LiveStream
from threerows_services.eventstore.log import STORED
from threerows_services.eventstore.reader import Page


class TrustsLostAppends(LiveStream):
    """Takes an append whose outcome is unknown for stored."""

    def on_append_reply(self, append, reply):
        return super().on_append_reply(append, STORED if isinstance(reply, Unavailable) else reply)


class ForgetsOlderReceipts(LiveStream):
    """Does not load the receipts from before the checkpoint that it started from."""

    def submit(self, pending):
        self.head.receipts.skipped = 0
        super().submit(pending)


class MissesRewinds(LiveStream):
    """Takes a log that has become shorter for one that has not moved."""

    def on_page(self, page):
        super().on_page(Page(max(page.last, self.state.seq), page.entries))


BUGS = {bug.__name__: bug for bug in (TrustsLostAppends, ForgetsOlderReceipts, MissesRewinds)}
