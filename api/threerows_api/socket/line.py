"""What a session needs of its socket."""

from typing import Protocol


class Line(Protocol):
    closing: bool

    def send(self, message: bytes) -> None:
        """Never waits: a reader that falls too far behind is closed instead."""

    async def room(self) -> None: ...

    def hold(self, held: bool) -> None: ...

    def check(self) -> None: ...

    def close(self, code: int, reason: str, seconds: float = ...) -> None: ...
