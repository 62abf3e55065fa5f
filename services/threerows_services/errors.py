"""What can go wrong outside the rules."""

from threerows_domain.refusal import Refusal


class SetupError(Exception):
    """The server or a tool cannot start. The message is one plain line for the operator."""


class Unavailable(Refusal):
    """Redis did not answer, so the outcome of a write is unknown. `cause` is for the operator, not the player."""

    def __init__(self, cause: str, message: str = "The server cannot do that just now. Send it again.") -> None:
        super().__init__("unavailable", message)
        self.cause = cause


class RateLimited(Refusal):
    """The caller is over a limit, and may try again after `seconds`."""

    def __init__(self, message: str, seconds: int) -> None:
        super().__init__("rate_limited", message)
        self.seconds = seconds
