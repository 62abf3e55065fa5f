"""Lua scripts. One call runs many jobs, and as a rule its file defines `handle(keys, ...)` for one of them."""

from collections.abc import Sequence
from hashlib import sha1
from importlib.resources import files
from typing import Any

from msgspec.msgpack import Encoder

from threerows_services.redis.connections import Call

Job = tuple[int, Sequence[str], Sequence[Any]]
"""A partition, the keys that the job touches there, and its arguments."""

pack = Encoder().encode


class Script:
    """The script `name`.lua, which lies beside `module`.

    Without `each_job` it loops over its jobs itself, as `arguments` lays them out. `flags` go on its first line.
    """

    def __init__(self, module: str, name: str, *, each_job: bool = True, flags: str = "") -> None:
        source = _source(module, name) + (_source(__name__, "each_job") if each_job else "")
        source = source.replace("#!lua\n", f"#!lua flags={flags}\n", 1) if flags else source
        self._sources = source, source.replace("#!lua\n", "#!lua flags=allow-oom\n", 1)
        self._shas = [sha1(text.encode(), usedforsecurity=False).hexdigest() for text in self._sources]

    def call(self, jobs: Sequence[Job], *, known: bool, full: bool = False) -> Call:
        """The command that runs `jobs`: by digest if Redis is thought to know the script, or else by source.

        With `full`, a Redis at its `maxmemory` runs it too.
        """
        keys, arguments = self.arguments(jobs)
        script = ("EVALSHA", self._shas[full]) if known else ("EVAL", self._sources[full])
        return (*script, len(keys), *keys, *arguments)

    def arguments(self, jobs: Sequence[Job]) -> tuple[list[str], Sequence[str | bytes]]:
        """KEYS and ARGV."""
        return list({key for job in jobs for key in job[1]}), (pack(jobs),)


def _source(module: str, name: str) -> str:
    return (files(module.rpartition(".")[0]) / f"{name}.lua").read_text("utf-8")
