"""What an ended table is worth to each of its players. It follows from the table's log alone."""

from collections.abc import Sequence

from threerows_domain.table.state import Table
from threerows_domain.tournament.commands import TableResult
from threerows_domain.tournament.state import RoundTable


def result_of(pairing: RoundTable, table: Table, show_seconds: int) -> TableResult:
    """Each player gets the share of their opponents that they finished above, a level one counting half."""
    seats = [table.seat_of(player) for player in pairing.players]
    if table.hand or (table.at >= table.settings.at + 1000 * show_seconds and not _called_off(table)):
        came = [seat is not None for seat in seats]
    else:  # declined, or ended by an operator, while there was still time to come
        came = [player not in table.declined for player in pairing.players]
    scores = tuple(table.scores[seat] if table.hand and seat is not None else 0 for seat in seats)
    # A table with no winner was drawn or cut short, and then its scores rank nobody.
    finishes = [
        (here, seat is None or not table.occupant(seat).resigned, score if table.winners else 0)
        for here, seat, score in zip(came, seats, scores, strict=True)
    ]
    points = tuple(share if here else 0.0 for share, here in zip(_shares(finishes), came, strict=True))
    absent = tuple(player for player, here in zip(pairing.players, came, strict=True) if not here)
    unseated = (player for player, seat in zip(pairing.players, seats, strict=True) if seat is None)
    return TableResult(pairing.table, points, scores, absent, tuple(each for each in unseated if each not in absent))


def void_result(pairing: RoundTable) -> TableResult:
    """For a table that says nothing of its players, such as one whose log is damaged or gone: they are level."""
    return TableResult(pairing.table, (0.5,) * len(pairing.players), (0,) * len(pairing.players))


def _called_off(table: Table) -> bool:
    """Whether a refusal ended it."""
    return len(table.declined) > (len(table.seats) - 2 if table.starts_short else 0)


def _shares(finishes: Sequence[tuple[bool, bool, int]]) -> tuple[float, ...]:
    ranked = sorted(finishes)
    return tuple((ranked.index(own) + (ranked.count(own) - 1) / 2) / (len(ranked) - 1) for own in finishes)
