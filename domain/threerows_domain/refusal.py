"""The one way to say no."""

from typing import Literal

Code = Literal[
    "bad_request",
    "bad_card",
    "unauthorized",
    "not_seated",
    "not_host",
    "not_moderator",
    "registration_closed",
    "not_found",
    "not_your_turn",
    "wrong_card",
    "row_full",
    "foul",
    "already_set",
    "not_offered",
    "no_natural",
    "seat_taken",
    "table_full",
    "already_seated",
    "wrong_status",
    "id_reused",
    "too_large",
    "rate_limited",
    "unavailable",
    "damaged",
]


class Refusal(Exception):
    """A request that was turned down: a stable code, and the cause in words a player could read."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def quoted(text: str) -> str:
    """A user's text made fit for a message: short, in quotes, with control characters escaped."""
    return repr(text if len(text) <= 40 else text[:40] + "…")
