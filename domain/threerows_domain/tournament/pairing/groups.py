"""Swiss pairing for tables of three or more.

A matching joins only two, and to group more with no repeated meeting is NP-hard. So this searches, within a bound
that is enough to try every seating of a dozen players, and past it settles for what swapping players can reach.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

from threerows_domain.tournament.pairing.swiss import Contender

Group = tuple[Contender, ...]

_MAX_SEARCH_STEPS = 50_000
_MAX_SWAP_PASSES = 4


def table_sizes(entrants: int, seats: int) -> list[int]:
    """As few tables as hold everyone, as even as can be, the larger first."""
    tables = -(-entrants // seats)
    return [entrants // tables + (table < entrants % tables) for table in range(tables)]


def in_order(field: Sequence[Contender], seats: int) -> list[Group]:
    """Tables filled from the top down, whoever has met."""
    ranked = iter(field)
    return [tuple(islice(ranked, size)) for size in table_sizes(len(field), seats)]


def swiss_groups(field: Sequence[Contender], seats: int) -> list[Group]:
    """Tables from a field ranked by points. Nobody is left out."""
    strangers = _Search().strangers(list(field), table_sizes(len(field), seats))
    return strangers or _swap_out_repeats(in_order(field, seats))


class _Search:
    """Depth first: the leader of those left gets the next best whom nobody at the table has met."""

    def __init__(self) -> None:
        self._steps = _MAX_SEARCH_STEPS

    def strangers(self, field: list[Contender], sizes: list[int]) -> list[Group] | None:
        """Tables of these sizes at which nobody meets again, if the search finds them."""
        if not field:
            return []
        for size in sorted(set(sizes), reverse=True):
            other_sizes = sizes.copy()
            other_sizes.remove(size)
            for group in self._filled((field[0],), field, 1, size):
                rest = self.strangers([each for each in field if each not in group], other_sizes)
                if rest is not None:
                    return [group, *rest]
        return None

    def _filled(self, group: Group, field: list[Contender], start: int, size: int) -> Iterator[Group]:
        if len(group) == size:
            yield group
            return
        for place in range(start, len(field)):
            self._steps -= 1
            if self._steps < 0:
                return
            if not any(field[place].player in seated.met for seated in group):
                yield from self._filled((*group, field[place]), field, place + 1, size)


def _swap_out_repeats(groups: list[Group]) -> list[Group]:
    for _ in range(_MAX_SWAP_PASSES):
        before = groups.copy()
        for here in range(len(groups)):
            for there in sorted(range(len(groups)), key=lambda there: abs(there - here))[1:]:
                if not _repeats(groups[here]):
                    break
                groups[here], groups[there] = _best_swap(groups[here], groups[there])
        if groups == before:
            break
    return groups


def _best_swap(one: Group, other: Group) -> tuple[Group, Group]:
    """Only a swap that leaves fewer repeats: one that merely passed a repeat on would send it round in circles."""
    swaps = [
        (tuple(b if each is a else each for each in one), tuple(a if each is b else each for each in other))
        for a, b in product(one, other)
    ]
    best = min(swaps, key=lambda groups: sum(map(_cost, groups)))
    return best if sum(map(_repeats, best)) < _repeats(one) + _repeats(other) else (one, other)


def _repeats(group: Group) -> int:
    return sum(a.met[b.player] for a, b in combinations(group, 2))


def _cost(group: Group) -> int:
    return sum(a.cost_of_meeting(b) for a, b in combinations(group, 2))
