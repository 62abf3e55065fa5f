"""The peers' games have no cut and their moves name no card, so a move follows from its number alone."""

from threerows_cli.bench.table import MOVES_A_HAND


def turn_after(played: int) -> int:
    """As `turnAfter` in rules.js."""
    return (played // MOVES_A_HAND + played) % 2


def row_after(played: int) -> int:
    """The first row with room, which is also what `legal[0]` chooses on Three Rows."""
    return played % MOVES_A_HAND // 8
