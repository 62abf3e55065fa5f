"""Where the server's time goes under the 200-table load."""

import asyncio
import math
import shutil
import sys
from collections import Counter
from pathlib import Path

from benchmarks import usage
from benchmarks.rig import Rig, measure
from threerows_cli.bench.pace import ClosedLoop
from threerows_cli.bench.table import LoadError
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
            sample = await measure(target, ClosedLoop(tables, rig.seconds), server)
            node = usage.own_cpu_seconds(server.pid) / usage.cpu_seconds(server.pid)
            stacks, seconds = server.folder / "stacks", math.ceil(rig.seconds)
            flags = f"--pid {server.pid} --duration {seconds} --rate 500 --format raw --function --nonblocking"
            spying = await asyncio.create_subprocess_exec(
                spy, "record", *flags.split(), "-o", stacks, stdout=sys.stderr
            )
            await measure(target, ClosedLoop(tables, seconds))
            if await spying.wait():
                raise LoadError("py-spy failed; its message is above.")
    return (
        f"{sample.tally.moves_per_second:,.0f} moves a second, {sample.cpu_us_a_move:.1f} µs of CPU each; "
        f"generator at {sample.tally.generator_cpu:.0%}. Redis has had {1 - node:.0%} of all CPU time so far.\n"
        + _top_costs(stacks.read_text())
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
