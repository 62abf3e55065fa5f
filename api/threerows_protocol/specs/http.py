"""The OpenAPI document."""

from importlib import import_module
from typing import Any


def openapi() -> dict[str, Any]:
    """Every HTTP route, as OpenAPI 3.1. It is read from the server's handlers, so this call needs the server."""
    document: dict[str, Any] = import_module("threerows_api.openapi").document()
    return document
