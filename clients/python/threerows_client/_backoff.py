"""How long to wait before trying again."""

from random import uniform

_FIRST = 0.1
_LONGEST = 5.0


def pause(attempt: int) -> float:
    """Seconds that double up to a bound, with jitter so that a restarted server's clients do not return at once."""
    return min(_FIRST * 2.0 ** min(attempt, 16), _LONGEST) * uniform(0.5, 1)
