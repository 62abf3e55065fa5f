"""Proxies that stand between an SDK and a real server, and do to it what networks and newer servers do."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import WebSocketException


class Wire:
    """One socket through the meddler. `heard` is all that the client sent on it."""

    def __init__(self, client, server):
        self.client, self.server = client, server
        self.heard = []
        self.silent = False

    def cut(self):
        self.client.transport.abort()

    async def tell(self, frame):
        await self.client.send(json.dumps(frame))


class Meddler:
    """Relays table sockets. `upward` and `downward` take a wire and a frame, and return what to pass on, if any."""

    def __init__(self, target):
        self.target = target
        self.wires = []
        self.upward = self.downward = self._unchanged

    async def __aenter__(self):
        self._listening = await serve(self._relay, "127.0.0.1", 0, close_timeout=0.1)
        self.url = f"http://127.0.0.1:{self._listening.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *exception):
        self._listening.close()
        await self._listening.wait_closed()

    def commands(self):
        return [frame for wire in self.wires for frame in wire.heard if "id" in frame]

    async def _unchanged(self, wire, frame):
        return frame

    async def _relay(self, client):
        async with connect(self.target.replace("http", "ws", 1) + client.request.path) as server:
            wire = Wire(client, server)
            self.wires.append(wire)
            down = asyncio.create_task(self._down(wire))
            with suppress(WebSocketException):
                async for text in client:
                    wire.heard.append(json.loads(text))
                    if not wire.silent and (frame := await self.upward(wire, json.loads(text))):
                        await server.send(json.dumps(frame))
        await down

    async def _down(self, wire):
        with suppress(WebSocketException):
            async for text in wire.server:
                if not wire.silent and (frame := await self.downward(wire, json.loads(text))):
                    await wire.tell(frame)
        if not wire.silent:
            await wire.client.close(1011 if wire.server.close_code == 1006 else wire.server.close_code)


@asynccontextmanager
async def losing_first_answer(port):
    """The address of a TCP proxy on which the first request reaches the server, but its answer never arrives."""
    connections = []

    async def copy(reader, writer, lose):
        with suppress(OSError):
            while (chunk := await reader.read(65536)) and not lose:
                writer.write(chunk)
        writer.close()

    async def relay(reader, writer):
        connections.append(writer)
        lose = len(connections) == 1
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(copy(reader, to_server, False), copy(from_server, writer, lose))

    async with await asyncio.start_server(relay, "127.0.0.1", 0) as listening:
        yield f"http://127.0.0.1:{listening.sockets[0].getsockname()[1]}"
    assert len(connections) > 1, "the request was not repeated"


def from_the_future(plain):
    """The same JSON with a new field in every object, and new words in some enumerations."""
    if isinstance(plain, list):
        return [from_the_future(item) for item in plain]
    if not isinstance(plain, dict):
        return plain
    # A ready-made move goes back to today's server, which would refuse the new field.
    newer = {name: value if name == "legal" else from_the_future(value) for name, value in plain.items()}
    return newer | {"glitter": {"colour": [1]}} | ({"category": "five_of_a_kind"} if "category" in plain else {})
