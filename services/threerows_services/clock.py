"""The time, which the rules are never given directly. It is Redis's, so that every node has the same.

Between readings of Redis's clock it runs on this machine's steady one, so asking costs no call, and setting this
machine's clock changes nothing.
"""

import time

_offset_ns = time.time_ns() - time.monotonic_ns()


def now() -> int:
    """Unix milliseconds."""
    return (time.monotonic_ns() + _offset_ns) // 1_000_000


def correct(true_ns: int, asked_ns: int, answered_ns: int) -> None:
    """The time was `true_ns` at some moment between two readings of `time.monotonic_ns`.

    The clock moves only as far as it must to agree, so a slow answer never sets a right clock wrong.
    """
    global _offset_ns
    _offset_ns = min(max(_offset_ns, true_ns - answered_ns), true_ns - asked_ns)
