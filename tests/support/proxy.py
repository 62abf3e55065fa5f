"""A loopback TCP proxy to put in front of our own Redis, so that a test can make the network misbehave."""

import asyncio
from contextlib import suppress

from tests.support.processes import free_port


class Network:
    """Any number of proxies, which misbehave together. Create it inside the event loop that is to run them."""

    def __init__(self) -> None:
        self.delay = 0.0
        """Seconds that each chunk is held, each way."""
        self.lose_reply_to: bytes | None = None
        """The next request holding these bytes reaches Redis; when Redis answers, the connection is cut instead."""
        self.replies_lost = 0
        self.flowing = asyncio.Event()
        """Clear it for a black hole: connections stay open and nothing moves."""
        self.flowing.set()
        self.targets: dict[int, int] = {}
        """Where each proxy leads. Change one to move an address: connections that are open stay where they are."""
        self._loop = asyncio.get_running_loop()
        self._listeners: list[asyncio.Server] = []
        self._links: dict[asyncio.Task, asyncio.StreamWriter] = {}

    def proxy(self, target: int) -> int:
        """A new port that leads to `target`. Call it from another thread than the loop's."""
        port = free_port()
        self.targets[port] = target
        listening = asyncio.start_server(lambda *client: self._link(self.targets[port], *client), "127.0.0.1", port)
        self._listeners.append(asyncio.run_coroutine_threadsafe(listening, self._loop).result())
        return port

    def drop_connections(self) -> int:
        for client in self._links.values():
            client.transport.abort()
        return len(self._links)

    async def close(self) -> None:
        for listener in self._listeners:
            listener.close()
        self.flowing.set()
        self.drop_connections()
        await asyncio.gather(*self._links)

    async def _link(self, target: int, from_client: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        task = asyncio.current_task()
        self._links[task] = client
        try:
            with suppress(OSError):
                await self._relay(from_client, client, *await asyncio.open_connection("127.0.0.1", target))
        finally:
            client.close()
            del self._links[task]

    async def _relay(
        self,
        from_client: asyncio.StreamReader,
        client: asyncio.StreamWriter,
        from_redis: asyncio.StreamReader,
        redis: asyncio.StreamWriter,
    ) -> None:
        doomed = False

        async def pump(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
            nonlocal doomed
            with suppress(OSError):
                while chunk := await source.read(1 << 16):
                    await self.flowing.wait()
                    if self.delay:
                        await asyncio.sleep(self.delay)
                    if sink.is_closing():
                        break
                    if sink is redis and self.lose_reply_to and self.lose_reply_to in chunk:
                        doomed, self.lose_reply_to = True, None
                    elif sink is client and doomed:
                        self.replies_lost += 1
                        break
                    sink.write(chunk)
                    await sink.drain()
            sink.close()

        await asyncio.gather(pump(from_client, redis), pump(from_redis, client))
