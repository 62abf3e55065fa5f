"""The bodies of the Web Push routes."""

from typing import Annotated

from msgspec import Meta, Struct

from threerows_protocol.bodies import Request


class PushKey(Struct, frozen=True):
    """The `applicationServerKey` with which a browser subscribes, in base64url."""

    key: str


class PushSubscription(Request, frozen=True):
    """From a browser's `PushSubscription`: its endpoint, and its two keys in base64url."""

    endpoint: Annotated[str, Meta(max_length=1000, pattern=r"^[!-~]+$(?!\n)")]
    p256dh: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{87}=?$(?!\n)")]
    auth: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{22}={0,2}$(?!\n)")]
