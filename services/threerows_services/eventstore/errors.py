"""What can be wrong with a log."""

import logging
from functools import lru_cache
from typing import Protocol

from threerows_domain.refusal import Refusal
from threerows_services.errors import Unavailable

logger = logging.getLogger("threerows")

UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, AssertionError, RecursionError, Refusal)
"""What decoding or folding raises on stored data that is not as it was written."""


class Named(Protocol):
    """Whatever says which stream is meant, as its keys do."""

    @property
    def kind(self) -> str: ...

    @property
    def id(self) -> str: ...


class Rewound(Unavailable):
    """The log no longer holds an entry that the reader has seen: a failover or a restore took it back."""

    def __init__(self) -> None:
        super().__init__("the log changed while it was read")


class NoSuchStream(Refusal):
    """There is no log under that id."""

    def __init__(self, kind: str) -> None:
        super().__init__("not_found", f"There is no such {kind}.")


class DamagedLog(Refusal):
    """A log has a gap, or an entry that does not decode. Each process logs that once. `cause` is for the operator."""

    def __init__(self, keys: Named, cause: str) -> None:
        super().__init__("damaged", f"The stored log of this {keys.kind} is damaged. Tell the server's operator.")
        self.keys = keys
        self.cause = cause
        causes = _causes_logged(keys.kind, keys.id)
        if not causes:
            causes.append(cause)
            logger.error("The log of %s %s is damaged: %s", keys.kind, keys.id, cause)


@lru_cache(100_000)
def _causes_logged(kind: str, id: str) -> list[str]:
    return []
