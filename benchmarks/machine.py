"""What the figures were measured on."""

import os
import platform
import re
import subprocess
from pathlib import Path

from msgspec import json

from benchmarks.peers import install
from threerows_services.redis.own import find_redis_server


def hardware() -> str:
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {gib:.0f} GiB, Linux"


def software() -> str:
    banner = subprocess.run([find_redis_server(print), "--version"], capture_output=True, text=True, check=True).stdout
    pinned = json.decode((install.FOLDER / "package.json").read_bytes())["dependencies"]
    return (
        f"Python {platform.python_version()}, {' '.join(banner.split()[:3]).replace('server v=', '')}, "
        f"Node {install.version(install.node())}, boardgame.io {pinned['boardgame.io']}, "
        f"Colyseus {pinned['@colyseus/core']}"
    )
