"""The time, which the rules are never given directly."""

import time


def now() -> int:
    """Unix milliseconds."""
    return time.time_ns() // 1_000_000
