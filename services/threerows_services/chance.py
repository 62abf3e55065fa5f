"""The clock and the random source, which the rules are never given directly."""

import secrets
import time
from base64 import b32encode


def now() -> int:
    """Unix milliseconds."""
    return time.time_ns() // 1_000_000


def new_id(length: int) -> str:
    """An unguessable id: five bits a character, safe in a URL, a Redis key and a command line."""
    return spell_id(secrets.token_bytes(length), length)


def spell_id(digest: bytes, length: int) -> str:
    return b32encode(digest).decode().lower()[:length]
