"""Where the server's time goes under the 200-table load."""

import asyncio
import shutil
import signal
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

from benchmarks import usage
from benchmarks.rig import Rig
from threerows_cli.bench.pace import ClosedLoop
from threerows_cli.bench.table import LoadError
from threerows_cli.bench.tally import play
from threerows_cli.bench.threerows import ThreeRows

_SHOWN = 35


async def profile(rig: Rig) -> str:
    """The cost of a move without the profiler, then the functions that py-spy found running most often."""
    spy = shutil.which("py-spy", path=Path(sys.executable).parent) or shutil.which("py-spy")
    if spy is None:
        raise LoadError("Profiling needs py-spy: pip install py-spy")
    with rig.serve() as server:
        async with ThreeRows(server.url) as target:
            tables = await target.open(200)
            await rig.warm_up(target, tables)
            shares = await _shares(server.pid, ClosedLoop(tables, rig.seconds))
            stacks = server.folder / "stacks"
            flags = f"--pid {server.pid} --rate 250 --format raw --function --nonblocking"
            spying = await asyncio.create_subprocess_exec(
                spy, "record", *flags.split(), "-o", stacks, stdout=sys.stderr
            )
            try:
                await play(ClosedLoop(tables, rig.seconds))
            finally:
                # Not `--duration`, which counts samples, and so outlasts the load when py-spy falls behind.
                with suppress(ProcessLookupError):
                    spying.send_signal(signal.SIGINT)
            if await spying.wait():
                raise LoadError("py-spy failed; its message is above.")
            if failures := [table.failure for table in tables if table.failure]:
                raise LoadError(f"The profile is void: {failures[0]}")
    return f"{shares}\n{_top_costs(stacks.read_text())}"


async def _shares(pid: int, loop: ClosedLoop) -> str:
    """Play a stretch, and split its CPU time between Redis, the node's system calls and the rest of the node."""

    def spent() -> tuple[float, float, float]:
        return usage.cpu_seconds(pid), usage.own_cpu_seconds(pid), usage.own_system_seconds(pid)

    before = spent()
    await play(loop)
    total, node, kernel = (now - then for now, then in zip(spent(), before, strict=True))
    return (
        f"{total / len(loop.delays) * 1e6:.0f} µs of CPU a move: Redis {1 - node / total:.0%}, "
        f"the node in the kernel {kernel / total:.0%}, the node in Python {(node - kernel) / total:.0%}."
    )


def _top_costs(folded: str) -> str:
    own: Counter[str] = Counter()
    inclusive: Counter[str] = Counter()
    for line in folded.splitlines():
        stack, _, count = line.rpartition(" ")
        functions = stack.split(";")
        own[functions[-1]] += int(count)
        inclusive.update(dict.fromkeys(functions, int(count)))
    total = own.total()
    rows = [f"{count / total:6.1%} {inclusive[name] / total:7.1%}  {name}" for name, count in own.most_common(_SHOWN)]
    return "\n".join(["   own  within  (native code and system calls count for the Python function above them)", *rows])
