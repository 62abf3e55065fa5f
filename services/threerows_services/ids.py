"""Ids of tables, players and nodes."""

import secrets
from base64 import b32encode


def new_id(length: int) -> str:
    """An unguessable id: five bits a character, safe in a URL, a Redis key and a command line."""
    return spell_id(secrets.token_bytes(length), length)


def spell_id(digest: bytes, length: int) -> str:
    return b32encode(digest).decode().lower()[:length]
