"""Finding a Redis to run, or installing one without root."""

import asyncio
import re
import shutil
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from platformdirs import user_cache_path

from threerows_services.errors import SetupError
from threerows_services.redis.own.locks import file_lock

_OLDEST = (7, 0)
_PACKAGE = "redis-server >=8,<9"
_INSTALL_SECONDS = 300
_WAYS_OUT = "install redis-server 7.0 or later, or pass --redis-url"


def find_redis_server(say: Callable[[str], None]) -> Path:
    """Redis or Valkey 7.0 or later: the one on PATH, or else conda-forge's, installed once into the user's cache."""
    for name in ("redis-server", "valkey-server"):
        if (found := shutil.which(name)) and _is_usable(Path(found)):
            return Path(found).absolute()
    cache = user_cache_path("threerows")
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with file_lock(cache / "redis.lock", _INSTALL_SECONDS, f"Another server is still installing Redis in {cache}."):
            return _cached_server(cache, say)
    except OSError as error:
        raise SetupError(f"Cannot install Redis in {cache} ({error.strerror}): {_WAYS_OUT}.") from error


def _is_usable(program: Path) -> bool:
    try:
        banner = subprocess.run([program, "--version"], capture_output=True, timeout=30, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return False
    version = re.search(rb"v=(\d+)\.(\d+)", banner)
    return version is not None and (int(version[1]), int(version[2])) >= _OLDEST


def _cached_server(cache: Path, say: Callable[[str], None]) -> Path:
    prefix = cache / "redis"
    program, complete = prefix / "bin" / "redis-server", prefix / "complete"
    if complete.exists() and _is_usable(program):
        return program
    shutil.rmtree(prefix, ignore_errors=True)  # whatever an interrupted install left
    _install(prefix, cache / "downloads", say)
    if not _is_usable(program):
        raise SetupError(f"The Redis installed in {prefix} does not run on this machine: {_WAYS_OUT}.")
    complete.touch()
    return program


def _install(prefix: Path, downloads: Path, say: Callable[[str], None]) -> None:
    try:
        import rattler  # large, needed once, and left out of the container image
    except ImportError as error:
        raise SetupError(f"There is no Redis on PATH, and no py-rattler to fetch one: {_WAYS_OUT}.") from error

    async def solve_and_install() -> None:
        async with asyncio.timeout(_INSTALL_SECONDS):
            records = await rattler.solve(
                ["conda-forge"],
                [_PACKAGE],
                gateway=rattler.Gateway(cache_dir=downloads),
                virtual_packages=rattler.VirtualPackage.detect(),
            )
            await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)

    say(f"No Redis 7.0 or later is on PATH. Installing conda-forge's redis-server in {prefix} (only this once).")
    try:
        with ThreadPoolExecutor(1) as thread:  # the caller may have an event loop of its own running
            thread.submit(asyncio.run, solve_and_install()).result()
    except Exception as error:  # rattler's errors share no base class
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise SetupError(f"Could not install Redis from conda-forge ({cause}): {_WAYS_OUT}.") from error
    finally:
        shutil.rmtree(downloads, ignore_errors=True)
