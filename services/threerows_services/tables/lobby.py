"""Listing open tables. Each partition indexes its own, in the same script as the append that changes them."""

from collections.abc import Sequence
from typing import Any, get_args

from threerows_domain.games import GAMES
from threerows_domain.table.state import Status, Table
from threerows_services.redis import index
from threerows_services.redis.index import Position, Range
from threerows_services.redis.keys import PARTITIONS
from threerows_services.redis.store import Store
from threerows_services.tables.indexes import LOBBY, OPEN, lobby_list
from threerows_services.tables.tables import Tables

STATUSES: tuple[Status, ...] = get_args(Status)
OPEN_STATUSES: tuple[Status, ...] = ("waiting", "playing")
MAX_OPEN_IDS = 10_000
_IDS_A_PAGE = 250


def lists_of(
    lobbies: Sequence[str], games: Sequence[str] = tuple(GAMES), statuses: Sequence[Status] = OPEN_STATUSES
) -> list[str]:
    return [lobby_list(lobby, game, status) for lobby in lobbies for game in games for status in statuses]


async def positions(store: Store, names: Sequence[str], span: Range, limit: int, key: str = LOBBY) -> list[Position]:
    """In these lists together, by the time of creation. Tournaments have theirs under another `key`."""
    indexes = [(partition, store.keys.shared(partition, key), names) for partition in range(PARTITIONS)]
    return await index.positions(store, indexes, span, limit)


async def open_ids(store: Store, player: str, key: str = LOBBY, **only: Any) -> list[str]:
    """The open tables that a player sits at, hosts or is invited to, newest first. `only` is for `lists_of`."""
    ids, span = list[str](), Range.of()
    while len(ids) < MAX_OPEN_IDS:
        found = await positions(store, lists_of([player], **only), span, _IDS_A_PAGE, key)
        ids += [id for _, id in found]
        if len(found) < _IDS_A_PAGE:
            break
        span = span.after(found[-1])
    return ids


async def newest(store: Store, tables: Tables, names: Sequence[str], limit: int = 100) -> list[Table]:
    """The newest tables in these lists. One may have started or ended since."""
    return await tables.states(id for _, id in await positions(store, names, Range.of(), limit))


async def count(store: Store, status: Status) -> int:
    """How many tables, private ones too, are waiting or playing."""
    ranges = [(f"[{name}|", f"({name}|~") for name in lists_of([OPEN], statuses=[status])]
    found = [await store.read_each("ZLEXCOUNT", LOBBY, *bounds) for bounds in ranges]
    return sum(number for numbers in found for number in numbers if isinstance(number, int))
