"""A release's source, taken from the repository's history."""

import subprocess
import sys
from pathlib import Path

import pytest

RELEASE = "84f69a2"
LAST_RELEASE = "9f52c4f"
_ROOT = Path(__file__).parents[2]
_FOLDERS = ("domain", "services", "api", "clients/python", "clients/cli", "clients/web")


def released_source(folder: Path, release: str = RELEASE) -> list[str]:
    """Unpack it into `folder`, and give the entries that it needs on `sys.path`."""
    archive = subprocess.run(["git", "archive", release, *_FOLDERS], cwd=_ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this checkout's history does not reach the release {release}")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return [str(folder / name) for name in _FOLDERS]


def released_program(folder: Path, release: str) -> list[str]:
    """Its `threerows` command."""
    path = ":".join(released_source(folder, release))
    return ["env", f"PYTHONPATH={path}", sys.executable, "-m", "threerows_cli"]
