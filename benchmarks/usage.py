"""What a server costs, read from the kernel for its whole family of processes: Redis, workers and bots too."""

import os
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

_PROC = Path("/proc")


def family(pid: int) -> list[int]:
    """A process and all its descendants."""
    children = defaultdict(list)
    for folder in _PROC.glob("[0-9]*"):
        with suppress(OSError):  # it ended while we looked
            children[int(_stat(int(folder.name))[1])].append(int(folder.name))
    members = [pid]
    for member in members:
        members += children[member]
    return members


def cpu_seconds(pid: int) -> float:
    """User and system time so far, with that of children that have ended, such as Redis's rewrites of its file."""
    total = 0.0
    for member in family(pid):
        with suppress(OSError):
            ended = sum(map(int, _stat(member)[13:15])) / os.sysconf("SC_CLK_TCK")
            total += ended + own_cpu_seconds(member)
    return total


def own_cpu_seconds(pid: int) -> float:
    # The id that clock_getcpuclockid(3) gives: this clock counts nanoseconds, where /proc counts hundredths.
    return time.clock_gettime(~pid << 3 | 2)


def own_system_seconds(pid: int) -> float:
    return int(_stat(pid)[12]) / os.sysconf("SC_CLK_TCK")


def resident_kib(pid: int) -> int:
    return sum(status_kib(member, "VmRSS") for member in family(pid))


def status_kib(pid: int, field: str) -> int:
    """One of the memory figures of a single process; 0 if it has ended."""
    with suppress(OSError):
        for line in (_PROC / str(pid) / "status").read_text().splitlines():
            if line.startswith(f"{field}:"):
                return int(line.split()[1])
    return 0


def forget_peak(pid: int) -> None:
    """Start `VmHWM` again from the present size."""
    (_PROC / str(pid) / "clear_refs").write_text("5")


def _stat(pid: int) -> list[str]:
    return (_PROC / str(pid) / "stat").read_text().rpartition(")")[2].split()
