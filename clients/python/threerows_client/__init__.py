"""The Three Rows SDK. Commands, events and answers are in `threerows_client.messages`."""

from threerows_client._client import Client
from threerows_client._errors import ThreeRowsError
from threerows_client._link import ConnectionState
from threerows_client._table import Table, Update

__all__ = ["Client", "ConnectionState", "Table", "ThreeRowsError", "Update"]
