"""The filters of lists, exports and the feed."""

from collections.abc import Mapping
from typing import Any, TypedDict


class FeedFilter(TypedDict, total=False):
    """Which games are wanted. `bots=False` leaves out those with built-in bots. `all` is for a moderator."""

    game: str | None
    player: str | None
    mine: bool | None
    rated: bool | None
    bots: bool | None
    all: bool | None


class TableFilter(FeedFilter, total=False):
    """Which tables to list or export. Times are in milliseconds."""

    since: int | None
    until: int | None


def known(filters: Mapping[str, Any], kind: type) -> Mapping[str, Any]:
    """The server would ignore a misspelt filter, and give every table."""
    if unknown := filters.keys() - kind.__annotations__.keys():
        raise TypeError(f"There is no filter {min(unknown)!r}.")
    return filters
