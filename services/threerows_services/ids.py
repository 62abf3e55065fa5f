"""Ids of tables, players and nodes."""

import secrets
from base64 import b32encode
from hashlib import sha256


def new_id(length: int) -> str:
    """An unguessable id: five bits a character, safe in a URL, a Redis key and a command line."""
    return spell_id(secrets.token_bytes(length), length)


def spell_id(digest: bytes, length: int) -> str:
    return b32encode(digest).decode().lower()[:length]


def digest_of(secret: str) -> str:
    """What is stored in place of a token or a code. Both are long and random, so a fast hash is enough."""
    return sha256(secret.encode(errors="replace")).hexdigest()
