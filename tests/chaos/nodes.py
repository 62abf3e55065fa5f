"""HTTP as a patient client speaks it: any node, and the same request again until there is an answer."""

import asyncio
from random import Random

import httpx

from tests.chaos.history import History, Json, Player

SILENCE_SECONDS = 3


class Refused(Exception):
    """A final answer that is not a success."""


class Nodes:
    def __init__(self, urls: list[str], history: History, random: Random) -> None:
        self.urls, self._history, self._random = urls, history, random
        limits = httpx.Limits(max_keepalive_connections=4)
        self._clients = [httpx.AsyncClient(base_url=url, limits=limits, trust_env=False) for url in urls]

    def any_url(self) -> str:
        return self._random.choice(self.urls)

    async def close(self) -> None:
        for client in self._clients:
            await client.aclose()

    async def get(self, path: str, player: Player | None = None, **query: object) -> Json:
        return await self._request("GET", path, player, {}, params=query)

    async def post(self, path: str, player: Player | None, body: Json, key: str | None = None) -> Json:
        return await self._request("POST", path, player, {"Idempotency-Key": key} if key else {}, json=body)

    async def log(self, table: str, player: Player | None = None) -> list[Json]:
        events: list[Json] = []
        while True:
            page = await self.get(f"/v1/tables/{table}/events", player, after=len(events), limit=1000)
            events += page["events"]
            if len(events) >= page["seq"]:
                return events

    async def listed(self, path: str, field: str, **query: object) -> list[Json]:
        page = await self.get(path, **query, limit=100)
        items = page[field]
        while page["cursor"]:
            page = await self.get(path, **query, limit=100, cursor=page["cursor"])
            items += page[field]
        return items

    async def _request(self, method: str, path: str, player: Player | None, headers: Json, **content: object) -> Json:
        """Retries until its caller gives up: every stage of a run has a time limit."""
        headers = headers | ({"Authorization": f"Bearer {player.token}"} if player else {})
        patience = SILENCE_SECONDS
        while True:
            client = self._random.choice(self._clients)
            try:
                response = await client.request(method, path, headers=headers, timeout=patience, **content)
            except httpx.TransportError:
                patience += 1
            else:
                if response.is_success:
                    return response.json()
                if response.status_code == 500:
                    self._history.violations.append(f"{method} {path} was answered with {response.text}")
                elif not response.json()["retry"]:
                    raise Refused(f"{method} {path}: {response.text}")
            self._history.counts["resends"] += 1
            await asyncio.sleep(0.2)
