"""Programs that the benchmarks fetch from conda-forge on first use, into the user's cache folder."""

import asyncio
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import click
import rattler
from platformdirs import user_cache_path

_ROOT = Path(__file__).parent.parent
IMAGE_PYTHON: str = re.findall(r"BASE=python:([\d.]+)", (_ROOT / "Dockerfile").read_text())[0]


def from_conda_forge(folder: str, *packages: str) -> Path:
    """The `bin` of an environment with these packages."""
    prefix = user_cache_path("threerows") / folder
    if not (prefix / "complete").exists():
        click.echo(f"Installing {packages[0]} from conda-forge in {prefix}", err=True)
        shutil.rmtree(prefix, ignore_errors=True)
        with ThreadPoolExecutor(1) as thread:  # the caller's event loop may be running
            thread.submit(asyncio.run, _install(prefix, packages)).result()
        (prefix / "complete").touch()
    return prefix / "bin"


@cache
def image_python() -> Path:
    """The version of Python that the Docker image runs, with this checkout and its pinned requirements."""
    python = from_conda_forge(f"python-{IMAGE_PYTHON}", f"python {IMAGE_PYTHON}.*", "pip") / "python"
    requirements, installed = _ROOT / "requirements" / "run.txt", python.parent.parent / "installed.txt"
    wanted = f"{_ROOT}\n{requirements.read_text()}"
    if not installed.exists() or installed.read_text() != wanted:
        pip = [python, "-m", "pip", "install", "--quiet", "--root-user-action=ignore", "--no-deps"]
        subprocess.run([*map(str, pip), "--requirement", requirements, "--editable", _ROOT], check=True)
        installed.write_text(wanted)
    return python


async def _install(prefix: Path, packages: tuple[str, ...]) -> None:
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)
