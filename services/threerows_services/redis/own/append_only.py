"""Redis's append-only files: noticing that part of them is gone, and mending what is left.

Redis itself starts without a word on a file that was cut short, and starts empty if the manifest is missing.
"""

import re
import shlex
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, json

from threerows_services.errors import SetupError
from threerows_services.redis.own.folder import DataFolder

_FILE = re.compile(r"appendonly\.aof\.(\d+)\.(base|incr)\.(?:aof|rdb)")


class AppendOnlyFiles:
    """The files of one data folder, and our note of how long each is known to have been."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._directory = folder.path / "appendonlydir"
        self._manifest = self._directory / "appendonly.aof.manifest"
        self._note = folder.path / "lengths.json"
        self._seen: dict[str, int] = {}

    def damaged(self, cause: str) -> SetupError:
        return SetupError(
            f"The data in {self._folder.data_dir} is damaged: {cause}. Restore a backup into a new --data-dir, or keep "
            f"what can be read with: threerows repair --data-dir {shlex.quote(str(self._folder.data_dir))}"
        )

    def require_whole(self) -> None:
        """Raises `SetupError` if anything that Redis had stored is known to be gone."""
        noted, lengths = self._noted(), self._lengths()
        if not lengths and (noted or self._present()):
            raise self.damaged(f"{self._manifest} is missing or empty")
        for name, length in lengths.items():
            if length < noted.get(name, 0):
                raise self.damaged(f"{name} has {length:,} bytes, and had {noted[name]:,}")

    def note_lengths(self, *, stopped: bool = False) -> None:
        """A running Redis may not have synced its newest bytes, so these count only from the next call."""
        with suppress(OSError):  # on a full disk the last note stands
            before, self._seen = self._seen, self._lengths()
            synced = {name: size if stopped else min(size, before.get(name, 0)) for name, size in self._seen.items()}
            if synced and (before or stopped):
                draft = self._note.with_suffix(".new")
                draft.write_bytes(json.encode(synced))
                draft.replace(self._note)

    def repair(self, program: Path) -> list[str]:
        """Keep all that comes before the first fault. Returns what was done, as lines for the operator."""
        noted = self._noted()
        if not self._present():
            self._note.unlink(missing_ok=True)
            self._manifest.unlink(missing_ok=True)
            return ["There are no append-only files. The server will start empty."]
        self._folder.repaired.touch()
        copy = self._directory.with_name(f"before-repair-{time.strftime('%Y%m%d-%H%M%S')}")
        shutil.copytree(self._directory, copy, dirs_exist_ok=True)
        done = [f"The files as they were are in {copy}. Delete that once all is well."]
        if not self._lengths():
            self._manifest.write_text(self._manifest_for(self._present()))
            done.append("Wrote a new manifest.")
        before = self._lengths()
        # Under this name, redis-server is Redis's own repair tool.
        fix = ["redis-check-aof", "--fix", str(self._manifest)]
        checked = subprocess.run(fix, executable=program, input=b"y\n", capture_output=True, check=False)
        if checked.returncode:
            said = " ".join((checked.stdout + checked.stderr).decode(errors="replace").strip().splitlines()[-2:])
            raise SetupError(f"Redis cannot mend these files ({said}). Restore a backup into a new --data-dir.")
        for name, length in self._lengths().items():
            if length < before[name]:
                done.append(f"Cut {before[name] - length:,} unreadable bytes from the end of {name}.")
            if length < noted.get(name, 0):
                done.append(f"The last {noted[name] - length:,} bytes that Redis had stored in {name} are lost.")
        self._note.unlink(missing_ok=True)
        return done

    def _noted(self) -> dict[str, int]:
        try:
            return json.decode(self._note.read_bytes(), type=dict[str, int])
        except (FileNotFoundError, DecodeError):
            return {}  # a folder from before there were notes, or a power cut as one was written

    def _lengths(self) -> dict[str, int]:
        """Of the files that the manifest has in use; 0 for one that is missing."""
        manifest = self._manifest.read_text(errors="replace") if self._manifest.exists() else ""
        files = [self._directory / name for name in re.findall(r"file (\S+) seq \d+ type [bi]", manifest)]
        return {file.name: file.stat().st_size if file.exists() else 0 for file in files}

    def _present(self) -> list[re.Match[str]]:
        """The files that hold anything, oldest first."""
        names = [_FILE.fullmatch(file.name) for file in self._directory.glob("*") if file.stat().st_size]
        return sorted(filter(None, names), key=lambda name: int(name[1]))

    @staticmethod
    def _manifest_for(files: list[re.Match[str]]) -> str:
        bases, increments = ([file for file in files if file[2] == kind] for kind in ("base", "incr"))
        if len(bases) > 1:  # a rewrite had just finished, and its base holds all but the newest increment
            increments = increments[-1:]
        return "".join(f"file {file[0]} seq {file[1]} type {file[2][0]}\n" for file in (*bases[-1:], *increments))
