"""The AsyncAPI document."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import defstruct

from threerows_domain.tournament.events import TournamentEvent
from threerows_domain.tournament.view import TournamentView
from threerows_protocol.commands import COMMANDS
from threerows_protocol.frames import SERVER_FRAMES, Close, Hello, Ping, Pong, Update, Welcome
from threerows_protocol.multiplex import (
    TABLE_COMMANDS,
    AccountNotice,
    Available,
    Follow,
    Ready,
    SocketHello,
    TableNotice,
    Unfollow,
)
from threerows_protocol.specs.schemas import Schema, Schemas

_DESCRIPTION = """\
Tables, live, in JSON text frames. Send `hello` within 10 seconds; tokens never go in the URL. Every command gets
exactly one `ack` or one `error`, and one socket's commands for a table are applied in the order sent.

After a lost connection, ask for the table with the last `seq` as `after` and its `mark`, then send again, with the same
`id`, each command that got no answer. Ignore frames, events and fields that you do not know."""

_CLOSES = {
    Close.TOO_LARGE: "A frame was over 64 KiB.",
    Close.RESTARTING: "The server is restarting. Reconnect.",
    Close.OVERLOADED: "Too slow a reader, a rate limit, or Redis is away. Reconnect.",
    Close.BAD_HELLO: "The hello was bad or missing.",
    Close.WRONG_TOKEN: "The token is wrong, replaced or banned.",
    Close.NO_TABLE: "There is no such table.",
}

CLIENT_FRAMES = (Hello, *COMMANDS, Ping)


class Channel(NamedTuple):
    """A socket's address and frames. `prefix` starts the names of its operations, messages and unions."""

    name: str
    address: str
    prefix: str
    client_frames: Sequence[Any]
    server_frames: Sequence[Any]


def _extended(prefix: str, frame: Any, *fields: Any) -> Any:
    """A frame as `/v1/socket` sends it. The server needs no such struct: it adds the name after encoding."""
    config = {"tag": frame.__struct_config__.tag, "kw_only": True, "omit_defaults": True}
    return defstruct(prefix + frame.__name__, fields, bases=(frame,), namespace={"__doc__": frame.__doc__}, **config)


def _socket_frames() -> Iterator[Any]:
    yield from (Ready, TableNotice, AccountNotice, Pong)
    for frame, view in ((Welcome, ("view", TournamentView)), (Update, ("view", TournamentView | None, None))):
        yield _extended("Table", frame, ("table", str))
        yield _extended("Tournament", frame, ("tournament", str), ("events", tuple[TournamentEvent, ...]), view)
    for other in SERVER_FRAMES:
        if other not in (Welcome, Update, Pong):
            yield _extended("Socket", other, ("table", str | None, None), ("tournament", str | None, None))


CHANNELS = (
    Channel("table", "/v1/tables/{id}/socket", "", CLIENT_FRAMES, SERVER_FRAMES),
    Channel(
        "socket",
        "/v1/socket",
        "Socket",
        (SocketHello, Follow, Unfollow, Available, *TABLE_COMMANDS, Ping),
        [*_socket_frames()],
    ),
)


def asyncapi() -> dict[str, Any]:
    """The sockets, as AsyncAPI 3.0. Its operations are the server's: it receives what a client sends."""
    schemas = Schemas()
    channels, operations, messages = {}, {}, {}
    for channel in CHANNELS:
        received = {_key(channel, frame): schemas.request(frame) for frame in channel.client_frames}
        sent = {_key(channel, frame): schemas.answer(frame) for frame in channel.server_frames}
        schemas.union(f"{channel.prefix}ClientFrame", received.values(), f"What a client sends to `{channel.address}`.")
        schemas.union(f"{channel.prefix}ServerFrame", sent.values(), f"What the server sends on `{channel.address}`.")
        for key, payload in (received | sent).items():
            frame = schemas.resolve(payload)
            name = frame["properties"]["type"]["const"]
            messages[key] = {"name": name, "summary": frame["description"], "payload": payload}
        channels[channel.name] = _channel(channel, [*received, *sent])
        operations[f"from{channel.prefix}Client"] = _operation(channel, "receive", "From the client", received)
        operations[f"from{channel.prefix}Server"] = _operation(channel, "send", "From the server", sent)
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Three Rows sockets", "version": "1", "description": _DESCRIPTION},
        "defaultContentType": "application/json",
        "channels": channels,
        "operations": operations,
        "components": {
            "messages": messages,
            "schemas": {name: _dialect(name, schema) for name, schema in sorted(schemas.named.items())},
        },
    }


def _channel(channel: Channel, keys: Sequence[str]) -> Schema:
    return {
        "address": channel.address,
        "parameters": {"id": {"description": "The table's id."}} if "{id}" in channel.address else {},
        "messages": {key: {"$ref": f"#/components/messages/{key}"} for key in keys},
        "bindings": {"ws": {"method": "GET"}},
        "x-close-codes": {str(code.value): _CLOSES[code] for code in Close},
    }


def _operation(channel: Channel, action: str, title: str, frames: dict[str, Schema]) -> Schema:
    return {
        "action": action,
        "title": title,
        "channel": {"$ref": f"#/channels/{channel.name}"},
        "messages": [{"$ref": f"#/channels/{channel.name}/messages/{key}"} for key in frames],
    }


def _dialect(name: str, schema: Schema) -> Schema:
    """AsyncAPI's `discriminator` is only the field's name."""
    if "discriminator" in schema:
        return schema | {"discriminator": schema["discriminator"]["propertyName"]}
    if "properties" in schema:
        titled = {field: _titled(part, name + field.title()) for field, part in schema["properties"].items()}
        return schema | {"properties": titled}
    return schema


def _titled(schema: Schema, title: str) -> Schema:
    """Modelina makes a class of each constant and each nullable reference, and names it by its title."""
    if "items" in schema:
        return schema | {"items": _titled(schema["items"], title)}
    if "anyOf" in schema:
        members = [_titled(member, title) for member in schema["anyOf"]]
        referred = members[0].get("$ref", "").rpartition("/")[2]
        return schema | {"anyOf": members} | ({"title": f"Nullable{referred}"} if referred else {})
    return schema | {"title": title} if "const" in schema else schema


def _key(channel: Channel, frame: Any) -> str:
    """A message's key: on the table's own socket its `type`, and elsewhere its class, since types recur."""
    return f"{channel.prefix}.{frame.__name__}" if channel.prefix else str(frame.__struct_config__.tag)
