"""Lua scripts. Each file in `lua/` defines `handle(keys, ...)` for one job; one call runs many jobs."""

from collections.abc import Sequence
from hashlib import sha1
from importlib.resources import files
from typing import Any

from msgspec.msgpack import Encoder

from threerows_services.store.connections import Call

Job = tuple[int, Sequence[str], Sequence[Any]]
"""A partition, the keys that the job touches there, and its arguments."""

_LUA = files("threerows_services") / "lua"
_pack = Encoder().encode


class Script:
    def __init__(self, name: str) -> None:
        self._source = (_LUA / f"{name}.lua").read_text("utf-8") + (_LUA / "each_job.lua").read_text("utf-8")
        self._sha = sha1(self._source.encode(), usedforsecurity=False).hexdigest()

    def call(self, jobs: Sequence[Job], *, known: bool) -> Call:
        """The command that runs `jobs`: by digest if Redis is thought to know the script, or else by source."""
        keys = {key for job in jobs for key in job[1]}
        return (*(("EVALSHA", self._sha) if known else ("EVAL", self._source)), len(keys), *keys, _pack(jobs))
