"""The routes of analyses, reviews and statistics."""

import asyncio
from collections.abc import Callable, Sequence
from time import monotonic
from typing import Any

from msgspec import to_builtins

from threerows_client._commands import AnyCommand
from threerows_client._errors import ThreeRowsError
from threerows_client._http import retry_after, segment
from threerows_client._reading import parse, read
from threerows_client._routes import Fields, plain
from threerows_client._table_routes import TableRoutes, table_path
from threerows_domain.analysis import MoveAnalysis, ValuedMove
from threerows_domain.review import Review
from threerows_protocol.bodies import Analysis
from threerows_protocol.study import Stats, ValuedMoves


class StudyRoutes(TableRoutes):
    """Those that take `patience` wait up to so many seconds while the server works the answer out."""

    async def analyse(
        self,
        game: str,
        seat: int,
        play: Fields,
        *,
        options: Fields | None = None,
        moves: Sequence[AnyCommand] = (),
        patience: float = 120,
    ) -> tuple[ValuedMove, ...]:
        """A position's moves, best first. `play` is as the seat's view has it.

        Where there are thousands, you get the best 20 and your own `moves`.
        """
        body = {"game": game, "seat": seat, "play": plain(play), "options": plain(options), "moves": to_builtins(moves)}
        return read(ValuedMoves, await self._when_ready("POST", "/v1/analyse", patience, body=body), game).moves

    async def analysis(self, table: str, *, hand: int | None = None, patience: float = 120) -> tuple[MoveAnalysis, ...]:
        """Every move of an ended hand, by default the last."""
        answer = await self._when_ready("GET", f"{table_path(table)}/analysis", patience, query={"hand": hand})
        return read(Analysis, answer, await self._game_of(table)).moves

    async def review(
        self, table: str, *, progress: Callable[[int, int], object] | None = None, patience: float = 3600
    ) -> Review:
        """An ended match's luck, skill and mistakes. `progress` is told how many hands are done, and of how many."""

        def tell(working: dict[str, Any]) -> None:
            if progress:
                progress(working["done"], working["hands"])

        return read(Review, await self._when_ready("GET", f"{table_path(table)}/review", patience, tell))

    async def stats(self, player: str, game: str, *, since: int | None = None, until: int | None = None) -> Stats:
        """A player's points a hand, rates and ratings, over the matches that ended in a span of time."""
        return await self._get(Stats, f"/v1/players/{segment(player)}/stats", game=game, since=since, until=until)

    async def _when_ready(
        self, method: str, path: str, patience: float, tell: Callable[[Any], None] | None = None, **request: Any
    ) -> dict[str, Any]:
        deadline = monotonic() + patience
        while (response := await self._http.request(method, path, self.token, **request)).status_code == 202:
            if tell:
                tell(parse(response.content))
            if monotonic() >= deadline:
                raise ThreeRowsError("unavailable", "The analysis is not ready yet.", retry=True)
            await asyncio.sleep(min(retry_after(response) or 0.5, deadline - monotonic()))
        return parse(response.content)
