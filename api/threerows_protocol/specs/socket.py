"""The AsyncAPI document."""

from typing import Any

from threerows_protocol.commands import COMMANDS
from threerows_protocol.frames import SERVER_FRAMES, Close, Hello, Ping
from threerows_protocol.specs.schemas import Schema, Schemas

_DESCRIPTION = """\
One table, live, in JSON text frames. Send `hello` within 10 seconds; tokens never go in the URL. Every command gets
exactly one `ack` or one `error`, and one socket's commands are applied in the order sent.

After a lost connection, say `hello` with the last `seq` as `after` and its `mark`, then send again, with the same `id`,
each command that got no answer. Ignore frames, events and fields that you do not know."""

_CLOSES = {
    Close.TOO_LARGE: "A frame was over 64 KiB.",
    Close.RESTARTING: "The server is restarting. Reconnect.",
    Close.OVERLOADED: "Too slow a reader, a rate limit, or Redis is away. Reconnect.",
    Close.BAD_HELLO: "The hello was bad or missing.",
    Close.WRONG_TOKEN: "The token is wrong, replaced or banned.",
    Close.NO_TABLE: "There is no such table.",
}

CLIENT_FRAMES = (Hello, *COMMANDS, Ping)


def asyncapi() -> dict[str, Any]:
    """The table socket, as AsyncAPI 3.0. Its operations are the server's: it receives what a client sends."""
    schemas = Schemas()
    received = {_tag(frame): schemas.request(frame) for frame in CLIENT_FRAMES}
    sent = {_tag(frame): schemas.answer(frame) for frame in SERVER_FRAMES}
    schemas.union("ClientFrame", received.values(), "What a client sends on the socket.")
    schemas.union("ServerFrame", sent.values(), "What the server sends on the socket.")
    messages = {
        tag: {"name": tag, "summary": schemas.resolve(payload)["description"], "payload": payload}
        for tag, payload in (received | sent).items()
    }
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Three Rows table socket", "version": "1", "description": _DESCRIPTION},
        "defaultContentType": "application/json",
        "channels": {
            "table": {
                "address": "/v1/tables/{id}/socket",
                "parameters": {"id": {"description": "The table's id."}},
                "messages": {tag: {"$ref": f"#/components/messages/{tag}"} for tag in messages},
                "bindings": {"ws": {"method": "GET"}},
                "x-close-codes": {str(code.value): _CLOSES[code] for code in Close},
            }
        },
        "operations": {
            "fromClient": _operation("receive", "From the client", received),
            "fromServer": _operation("send", "From the server", sent),
        },
        "components": {
            "messages": messages,
            "schemas": {name: _dialect(schema) for name, schema in sorted(schemas.named.items())},
        },
    }


def _operation(action: str, title: str, frames: dict[str, Schema]) -> Schema:
    return {
        "action": action,
        "title": title,
        "channel": {"$ref": "#/channels/table"},
        "messages": [{"$ref": f"#/channels/table/messages/{tag}"} for tag in frames],
    }


def _dialect(schema: Schema) -> Schema:
    """AsyncAPI's `discriminator` is only the field's name."""
    if "discriminator" in schema:
        return schema | {"discriminator": schema["discriminator"]["propertyName"]}
    return schema


def _tag(frame: Any) -> str:
    return str(frame.__struct_config__.tag)
