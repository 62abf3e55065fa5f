"""Node and the peers' packages, fetched on first use."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import click

from benchmarks.toolchains import from_conda_forge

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
    return from_conda_forge(f"node-{_NODE}", f"nodejs {_NODE}.*") / "node"
