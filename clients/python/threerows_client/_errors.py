"""The SDK's one exception."""


class ThreeRowsError(Exception):
    """Anything that did not work. `code` is the server's, or `unreachable`, `bad_response`, `closed` or `tampered`.

    `message` is the cause in words a player could read. With `retry`, the same request may work later.
    `retry_after` is the seconds that the server asked you to wait, or 0; `status` the HTTP status, if there was one.
    With status 401, `reason` is `missing`, `unknown`, `deleted` or `banned`, and `until` is when a ban ends, if ever.
    """

    def __init__(
        self,
        code: str,
        message: str,
        *,
        retry: bool = False,
        retry_after: float = 0,
        status: int | None = None,
        reason: str | None = None,
        until: int | None = None,
    ) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.retry = retry
        self.retry_after = retry_after
        self.status = status
        self.reason = reason
        self.until = until

    def __str__(self) -> str:
        return self.message


def not_text() -> ThreeRowsError:
    return ThreeRowsError("bad_request", "An argument is not valid text: check its encoding.")


def closed() -> ThreeRowsError:
    return ThreeRowsError("closed", "The connection is closed.")
