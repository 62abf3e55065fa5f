"""The routes of tournaments."""

from collections.abc import Sequence

from threerows_client._commands import AnyCommand, fresh_id, with_id
from threerows_client._http import segment
from threerows_client._reading import TOURNAMENT, parse, read
from threerows_client._routes import Fields, Routes, plain
from threerows_domain.table.events import BotPace
from threerows_domain.table.state import Status
from threerows_domain.tournament.events import TournamentFormat
from threerows_domain.tournament.view import TournamentView
from threerows_protocol.chat import ChatLine, ChatLines
from threerows_protocol.tournaments import NewTournament, TournamentAccepted, TournamentEventPage, TournamentList


class TournamentRoutes(Routes):
    """Making, finding and entering tournaments. Their tables are played as any other."""

    async def create_tournament(
        self,
        name: str,
        game: str,
        *,
        format: TournamentFormat = "swiss",
        rounds: int | None = None,
        seats: int = 2,
        hands: int = 1,
        options: Fields | None = None,
        turn_seconds: int = 60,
        show_seconds: int = 120,
        starts: int | None = None,
        private: bool = False,
        rated: bool = False,
        bot_pace: BotPace = "human",
        break_seconds: int | None = 0,
        invited: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> TournamentView:
        """You host the new tournament, and play only by joining. A repeated request cannot make a second one."""
        settings = (seats, hands, plain(options), turn_seconds, show_seconds, starts, private, rated, bot_pace)
        body = NewTournament(
            name, game, format, rounds, *settings, break_seconds, None if invited is None else tuple(invited)
        )
        headers = {"Idempotency-Key": idempotency_key or fresh_id()}
        return await self._post(TournamentView, "/v1/tournaments", body, headers)

    async def tournaments(
        self,
        *,
        status: Status | None = None,
        game: str | None = None,
        mine: bool = False,
        all: bool = False,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> TournamentList:
        """A page of tournaments, newest first."""
        query = {
            "status": status,
            "game": game,
            "mine": mine or None,
            "all": all or None,
            "limit": limit,
            "cursor": cursor,
        }
        return await self._get(TournamentList, "/v1/tournaments", **query)

    async def tournament(self, tournament: str) -> TournamentView:
        return await self._get(TournamentView, _path(tournament))

    async def tournament_events(
        self, tournament: str, *, after: int = 0, mark: str | None = None, limit: int | None = None
    ) -> TournamentEventPage:
        query = {"after": after, "mark": mark, "limit": limit}
        response = await self._http.request("GET", f"{_path(tournament)}/events", self.token, query=query)
        return read(TournamentEventPage, parse(response.content), TOURNAMENT)

    async def send_to_tournament(self, tournament: str, command: AnyCommand) -> TournamentAccepted:
        """`join` or `withdraw`; for the host, `start`, `cancel`, `add_bot` or `remove`."""
        return await self._post(TournamentAccepted, f"{_path(tournament)}/commands", with_id(command))

    async def tournament_chat(self, tournament: str) -> tuple[ChatLine, ...]:
        return (await self._get(ChatLines, f"{_path(tournament)}/chat")).lines

    async def say_in_tournament(self, tournament: str, text: str, *, id: str | None = None) -> ChatLine:
        return await self._post(ChatLine, f"{_path(tournament)}/chat", {"id": id or fresh_id(), "text": text})


def _path(tournament: str) -> str:
    return f"/v1/tournaments/{segment(tournament)}"
