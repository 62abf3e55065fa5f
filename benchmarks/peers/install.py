"""Node and the peers' packages, fetched on first use."""

import asyncio
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import click
import rattler
from platformdirs import user_cache_path

FOLDER = Path(__file__).parent
_NODE = 22


@cache
def node() -> Path:
    """Node 22 or later, with the packages of the lock file installed for it."""
    program = _find_node()
    lock, installed = FOLDER / "package-lock.json", FOLDER / "node_modules" / "installed-lock.json"
    if not installed.exists() or installed.read_bytes() != lock.read_bytes():
        click.echo("Installing boardgame.io and Colyseus from npm", err=True)
        path = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
        subprocess.run(["npm", "ci", "--ignore-scripts"], cwd=FOLDER, env=os.environ | {"PATH": path}, check=True)
        shutil.copy(lock, installed)
    return program


def version(program: Path) -> str:
    return subprocess.run([program, "--version"], capture_output=True, text=True, check=True).stdout.strip("v\n")


def _find_node() -> Path:
    if (found := shutil.which("node")) and int(version(Path(found)).partition(".")[0]) >= _NODE:
        return Path(found)
    prefix = user_cache_path("threerows") / f"node-{_NODE}"
    if not (prefix / "complete").exists():
        click.echo(f"No Node {_NODE} is on PATH. Installing conda-forge's in {prefix}", err=True)
        shutil.rmtree(prefix, ignore_errors=True)
        with ThreadPoolExecutor(1) as thread:  # the caller's event loop may be running
            thread.submit(asyncio.run, _install(prefix)).result()
        (prefix / "complete").touch()
    return prefix / "bin" / "node"


async def _install(prefix: Path) -> None:
    system = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], [f"nodejs {_NODE}.*"], virtual_packages=system)
    await rattler.install(records, prefix, show_progress=False)
