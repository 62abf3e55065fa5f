"""Swiss pairing for tables of two, as a maximum-weight matching."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise

from threerows_domain.tournament.pairing.lookahead import ways_out

SECTION = 128
"""A field of twice this many or more is matched in sections, so that the time grows with its size and not its cube.

That never costs a repeated meeting. In 30 rounds a player meets fewer than half of a section, and a graph in which
every vertex is joined to half of the others has a perfect matching (Dirac's theorem).
"""

_REPEAT = 10**12
"""What meeting again costs: more than all the gaps in points of a section could add up to."""


class Contender:
    """What pairing needs to know of an entrant."""

    __slots__ = ("byes", "met", "player", "points")

    def __init__(self, player: str, points: int, byes: int, opponents: Iterable[str]) -> None:
        self.player = player
        self.points = points
        self.byes = byes
        self.met = Counter(opponents)

    def cost_of_meeting(self, other: "Contender") -> int:
        """Squared, so that two small gaps are better than one large one, and a third meeting worse than two seconds."""
        return _REPEAT * self.met.get(other.player, 0) ** 2 + (self.points - other.points) ** 2


def swiss_pairs(field: Sequence[Contender], rounds: int) -> list[tuple[Contender, ...]]:
    """Pairs from a field ranked by points. Of an odd field, one of those with the fewest byes is left out.

    `rounds` are those still to be played, this one included.
    """
    fewest = min(contender.byes for contender in field)
    may_rest = [contender for contender in field if contender.byes == fewest] if len(field) % 2 else []
    if len(field) < 2 * SECTION:
        return _match(field, may_rest, rounds)
    if may_rest:
        resting = min(reversed(may_rest), key=_cost_of_bye)
        field = [contender for contender in field if contender is not resting]
    bounds = [*range(0, len(field) - SECTION + 1, SECTION), len(field)]
    return [pair for start, end in pairwise(bounds) for pair in _match(field[start:end], [], rounds)]


def _cost_of_bye(contender: Contender) -> int:
    """The bye goes as low as it can; of those who are level, not to a late arrival who has yet to play."""
    return contender.points**2 + (not contender.met)


def _match(field: Sequence[Contender], may_rest: Sequence[Contender], rounds: int) -> list[tuple[Contender, ...]]:
    import rustworkx  # here, since it loads NumPy, which a server does without

    bye = len(field)
    costs = {(a, b): field[a].cost_of_meeting(field[b]) for a, b in combinations(range(len(field)), 2)}
    costs |= {(field.index(contender), bye): _cost_of_bye(contender) for contender in may_rest}
    ceiling = 1 + max(costs.values())
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(bye + 1))
    graph.add_edges_from([(a, b, ceiling - cost) for (a, b), cost in costs.items()])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    drawn = tuple(sorted((min(pair), max(pair)) for pair in matching))
    others = ways_out(drawn, {pair for pair, cost in costs.items() if cost < _REPEAT}, rounds)
    drawn = min(others, key=lambda draw: sum(costs[pair] for pair in draw), default=drawn)
    return [(field[a], field[b]) for a, b in drawn if b != bye]
