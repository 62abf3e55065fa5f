"""The query parameters that lists share."""

from typing import Annotated

from msgspec import Meta, Struct

from threerows_domain.games import GAMES, game_named

# `game_named` checks it, since its refusal lists the games.
GameId = Annotated[str, Meta(extra_json_schema={"enum": list(GAMES)})]
Limit = Annotated[int, Meta(ge=1, le=100, description="The most to return.")]
Cursor = Annotated[str, Meta(description="The `cursor` of the page before.")]


def games_for(game: str | None) -> list[str]:
    return list(GAMES) if game is None else [game_named(game).id]


class PageQuery(Struct, frozen=True):
    """Which page of a list to give."""

    limit: Limit = 20
    cursor: Cursor | None = None


class ListQuery(PageQuery, frozen=True):
    """A page of a list that can be narrowed to one game."""

    game: Annotated[GameId, Meta(description="Only this game.")] | None = None

    @property
    def games(self) -> list[str]:
        return games_for(self.game)
