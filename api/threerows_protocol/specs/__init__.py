"""The protocol's machine-readable descriptions, generated from the structs so that they cannot drift."""

from importlib import import_module
from typing import Any

from threerows_protocol.specs.schemas import options_schema
from threerows_protocol.specs.socket import asyncapi

__all__ = ["asyncapi", "openapi", "options_schema"]


def openapi() -> dict[str, Any]:
    """Every HTTP route, as OpenAPI 3.1. It is read from the server's handlers, so this call needs the server."""
    document: dict[str, Any] = import_module("threerows_api.openapi").document()
    return document
