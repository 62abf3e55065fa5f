"""What can go wrong outside the rules."""

from datetime import UTC, datetime
from typing import Literal

from threerows_domain.refusal import Refusal


class SetupError(Exception):
    """The server or a tool cannot start. The message is one plain line for the operator."""


class Unavailable(Refusal):
    """Redis did not answer, so the outcome of a write is unknown. `cause` is for the operator, not the player."""

    def __init__(self, cause: str, message: str = "The server cannot do that just now. Send it again.") -> None:
        super().__init__("unavailable", message)
        self.cause = cause


class Unauthorized(Refusal):
    """The caller has no token that works."""

    def __init__(self, reason: Literal["missing", "unknown", "deleted", "banned"], message: str) -> None:
        super().__init__("unauthorized", message)
        self.reason = reason


class Banned(Unauthorized):
    """`until` is `None` for a ban that has no end."""

    def __init__(self, why: str, until: int | None) -> None:
        end = f" until {datetime.fromtimestamp(until // 1000, UTC):%Y-%m-%d %H:%M} UTC" if until else ""
        super().__init__("banned", f"This player is banned{end}.{f' Reason: {why}' if why else ''}")
        self.until = until


class RateLimited(Refusal):
    """The caller is over a limit, and may try again after `seconds`."""

    def __init__(self, message: str, seconds: int) -> None:
        super().__init__("rate_limited", message)
        self.seconds = seconds


class ArchiveUnavailable(Unavailable):
    """The archive did not answer. Whatever was asked for has ended, and play does not depend on it."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, "The archive of ended games is away just now. Try again in a moment.")
