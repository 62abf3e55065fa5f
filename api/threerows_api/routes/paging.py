"""The query parameters that lists share."""

import re
from typing import Annotated

from msgspec import Meta, Struct

from threerows_domain.games import GAMES, game_named
from threerows_domain.refusal import Refusal

# `game_named` checks it, since its refusal lists the games.
GameId = Annotated[str, Meta(extra_json_schema={"enum": list(GAMES)})]
REQUIRED = {"x-required": True}
"""For a game that the handler asks for by `required_game`, so that the refusal can list the games."""
Time = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Limit = Annotated[int, Meta(ge=1, le=100, description="The most to return.")]
Everything = Annotated[bool, Meta(description="For a moderator: private ones too.")]
Cursor = Annotated[str, Meta(description="The `cursor` of the page before.")]


def games_for(game: str | None) -> tuple[str, ...]:
    return tuple(GAMES) if game is None else (game_named(game).id,)


def required_game(given: str | None, what: str, parameter: str = "game") -> str:
    if given is None:
        raise Refusal("bad_request", f"Say {what}: `{parameter}` is {' or '.join(GAMES)}.")
    return game_named(given).id


class PageQuery(Struct, frozen=True):
    """Which page of a list to give."""

    limit: Limit = 20
    cursor: Cursor | None = None

    @property
    def offset(self) -> int:
        """For a list whose cursor counts the lines before it."""
        if not re.fullmatch("[0-9]{1,9}", self.cursor or "0"):
            raise Refusal("bad_request", "That cursor did not come from this list.")
        return int(self.cursor or 0)


class ListQuery(PageQuery, frozen=True):
    """A page of a list that can be narrowed to one game."""

    game: Annotated[GameId, Meta(description="Only this game.")] | None = None

    @property
    def games(self) -> tuple[str, ...]:
        return games_for(self.game)
