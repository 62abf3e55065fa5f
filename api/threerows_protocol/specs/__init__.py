"""The protocol's machine-readable descriptions, generated from the structs so that they cannot drift."""

from threerows_protocol.specs.schemas import options_schema
from threerows_protocol.specs.socket import asyncapi

__all__ = ["asyncapi", "options_schema"]
