"""The Three Rows SDK. Commands, events and answers are in `messages`, and the blocking client in `sync`."""

from threerows_client._bot import run_bot
from threerows_client._bot_options import BotOptions
from threerows_client._changes import ConnectionState
from threerows_client._client import Client
from threerows_client._errors import ThreeRowsError
from threerows_client._receipts import Receipt
from threerows_client._socket import Socket
from threerows_client._stream import Tournament, Update
from threerows_client._table import Table

__all__ = [
    "BotOptions",
    "Client",
    "ConnectionState",
    "Receipt",
    "Socket",
    "Table",
    "ThreeRowsError",
    "Tournament",
    "Update",
    "run_bot",
]
