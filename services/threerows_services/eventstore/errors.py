"""What can be wrong with a log."""

from threerows_domain.refusal import Refusal
from threerows_services.errors import Unavailable
from threerows_services.eventstore.head import StreamKeys


class Rewound(Unavailable):
    """The log no longer holds an entry that the reader has seen: a failover or a restore took it back."""

    def __init__(self) -> None:
        super().__init__("the log changed while it was read")


class NoSuchStream(Refusal):
    """There is no log under that id."""

    def __init__(self, kind: str) -> None:
        super().__init__("not_found", f"There is no such {kind}.")


class DamagedLog(Exception):
    """A log has a gap, or an entry that does not decode."""

    def __init__(self, keys: StreamKeys, cause: str) -> None:
        super().__init__(f"The log of {keys.kind} {keys.id} is damaged: {cause}")
        self.keys = keys
        self.cause = cause
