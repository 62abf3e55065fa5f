"""Paged lists that never scan: the lobby, histories and leaderboards.

An index is a sorted set whose members are `{list}|{13 digits}|{id}`. A page costs the same however long the list is.
"""

import re
from collections.abc import Iterable, Sequence

from threerows_domain.refusal import Refusal
from threerows_services.store.script import Script
from threerows_services.store.store import Store

_PAGE = Script("page")
_CURSOR = re.compile(r"([0-9]{13})-([A-Za-z0-9_-]{1,40})")
_AFTER_ALL_DIGITS = "~"


def member(name: str, number: int, id: str) -> str:
    return f"{name}|{number:013d}|{id}"


async def page(
    store: Store, indexes: Iterable[tuple[int, str]], names: Sequence[str], cursor: str | None, limit: int
) -> tuple[list[str], str | None]:
    """The ids with the greatest numbers in these lists of these (partition, key) indexes, and the next cursor."""
    before = _AFTER_ALL_DIGITS
    if cursor is not None:
        if not (match := _CURSOR.fullmatch(cursor)):
            raise Refusal("bad_request", "That cursor did not come from this list.")
        before = "|".join(match.groups())
    arguments = ([f"{name}|" for name in names], before, limit + 1)
    replies = await store.run_all(_PAGE, [(partition, [key], arguments) for partition, key in indexes])
    places = sorted({place.decode() for reply in replies for place in reply}, reverse=True)
    following = places[limit - 1].replace("|", "-") if len(places) > limit else None
    return [place.partition("|")[2] for place in places[:limit]], following
