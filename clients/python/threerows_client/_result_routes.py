"""The routes of what has ended: the feed, leaderboards and standings."""

import asyncio
from collections.abc import AsyncIterator
from itertools import count
from time import monotonic
from typing import Any, Unpack

from threerows_client._backoff import pause
from threerows_client._errors import ThreeRowsError
from threerows_client._filters import FeedFilter, known
from threerows_client._reading import parse, read
from threerows_client._routes import Routes
from threerows_protocol.bodies import Leaderboard
from threerows_protocol.results import Feed, FeedItem, Standings

_LONGEST_WAIT = 25


class ResultRoutes(Routes):
    """Following results, and ranking players."""

    async def feed(
        self, after: str | None = None, *, follow: bool = True, patience: float = 600, **filters: Unpack[FeedFilter]
    ) -> AsyncIterator[FeedItem]:
        """Each table and tournament that ends, in order and for ever; without `follow`, up to the newest.

        Keep an item's `cursor` once you have dealt with it, and give it as `after` to go on from there. `after` may
        also be `"now"`; by default the feed starts at the first game. It outlasts an outage of `patience` seconds.
        """
        page = await self.feed_page(after, limit=100, **filters)  # with no wait, so that `now` is fixed at once
        while True:
            for item in page.items:
                yield item
            if not (follow or page.more):
                return
            wait = min(_LONGEST_WAIT, 2 * self._http.timeout) if follow else 0
            page = await self._patiently(patience, after=page.cursor, limit=100, wait=wait, **filters)

    async def feed_page(
        self, after: str | None = None, *, limit: int | None = None, wait: float = 0, **filters: Unpack[FeedFilter]
    ) -> Feed:
        """One page of the feed. The server holds an empty one for up to `wait` seconds."""
        query = {"after": after, "limit": limit, "wait": wait or None, **known(filters, FeedFilter)}
        response = await self._http.request("GET", "/v1/feed", self.token, query=query, long=True)
        return read(Feed, parse(response.content))

    async def leaderboard(
        self, game: str, *, program: bool = False, limit: int | None = None, cursor: str | None = None
    ) -> Leaderboard:
        """A page of a game's best people, or with `program` of its best programs."""
        query = {"game": game, "program": program or None, "limit": limit, "cursor": cursor}
        return await self._get(Leaderboard, "/v1/leaderboard", **query)

    async def standings(
        self,
        game: str,
        *,
        since: int | None = None,
        until: int | None = None,
        rated: bool | None = None,
        program: bool = False,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Standings:
        """A page of the league table of the public matches between players that ended in a span of time."""
        query = {"game": game, "since": since, "until": until, "rated": rated, "program": program or None}
        return await self._get(Standings, "/v1/standings", **query, limit=limit, cursor=cursor)

    async def _patiently(self, patience: float, **query: Any) -> Feed:
        attempts, deadline = count(), monotonic() + patience
        while True:
            try:
                return await self.feed_page(**query)
            except ThreeRowsError as error:
                if not error.retry or monotonic() >= deadline:
                    raise
                await asyncio.sleep(error.retry_after + pause(next(attempts)))
