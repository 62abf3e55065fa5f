"""The query strings that routes take."""

from typing import Annotated

from msgspec import Meta, Struct

from threerows_domain.games import GAMES, game_named
from threerows_domain.table.events import MAX_HANDS
from threerows_domain.table.state import Status
from threerows_protocol.frames import MAX_SEQ


class ListQuery(Struct, frozen=True):
    game: str | None = None
    limit: Annotated[int, Meta(ge=1, le=100)] = 20
    cursor: str | None = None

    @property
    def games(self) -> list[str]:
        return list(GAMES) if self.game is None else [game_named(self.game).id]


class LobbyQuery(ListQuery, frozen=True):
    status: Status | None = None


class ViewQuery(Struct, frozen=True):
    at: Annotated[int, Meta(ge=1, le=MAX_SEQ)] | None = None
    reveal: bool = False


class EventsQuery(Struct, frozen=True):
    after: Annotated[int, Meta(ge=0, le=MAX_SEQ)] = 0
    mark: str | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 500


class AnalysisQuery(Struct, frozen=True):
    hand: Annotated[int, Meta(ge=1, le=MAX_HANDS)] | None = None
