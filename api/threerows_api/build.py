"""The browser client's files as they are at one moment, named by a hash of them all.

Litestar's static router would not do. It reads and compresses a file again for each request, and after an edit or an
upgrade in place it would give new content under an address that browsers keep for good.
"""

import gzip
import os
import re
import time
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from posixpath import dirname, join, normpath, splitext

import threerows_web

MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".ts": "text/plain",
    ".txt": "text/plain",
    ".webmanifest": "application/manifest+json",
}

_STATIC = Path(threerows_web.__file__).parent / "static"
_STYLE_IMPORT = re.compile(rb'^@import "([\w-]+\.css)";', re.MULTILINE)
# Only for preloading: a module that this misses still loads, a step later.
_MODULE_IMPORT = re.compile(rb'^(?:import|export) [^;"]*? from "(\.[^"]+)";', re.MULTILINE)


@dataclass(frozen=True)
class File:
    plain: bytes

    @cached_property
    def packed(self) -> bytes:
        return gzip.compress(self.plain, compresslevel=6, mtime=0)


class Build:
    """One `id` for all files, since modules name each other by relative addresses. Equal files give an equal `id`."""

    def __init__(self, contents: dict[str, bytes]) -> None:
        # One request for all the styles, where `@import` would make one for each sheet.
        styles = _STYLE_IMPORT.sub(lambda sheet: contents[f"css/{sheet[1].decode()}"], contents["css/all.css"])
        self.files = {name: File(plain) for name, plain in sorted((contents | {"css/all.css": styles}).items())}
        digest = sha256()
        for name, file in self.files.items():
            digest.update(f"{name} {len(file.plain)} ".encode() + file.plain)
        self.id = digest.hexdigest()[:12]
        self._imports = {
            name: [normpath(join(dirname(name), found.decode())) for found in _MODULE_IMPORT.findall(plain)]
            for name, plain in contents.items()
        }

    def modules(self, entries: list[str]) -> list[str]:
        """These modules and all that they import, however indirectly, those of each entry before the next."""
        found, waiting = [], entries[::-1]
        while waiting:
            if (name := waiting.pop()) in self.files and name not in found:
                found.append(name)
                waiting += self._imports[name][::-1]
        return found


def current_build() -> Build:
    """An edited file is served within a second, with no restart."""
    return _read(_list_files(int(time.monotonic())))


@lru_cache(maxsize=1)
def _list_files(second: int) -> tuple[tuple[str, int], ...]:
    """Each file's path, and when it changed."""
    paths = (os.path.join(folder, name) for folder, _, names in os.walk(_STATIC) for name in names if name[0] != ".")
    return tuple((path, os.stat(path).st_mtime_ns) for path in paths if splitext(path)[1] in MEDIA_TYPES)


@lru_cache(maxsize=1)
def _read(files: tuple[tuple[str, int], ...]) -> Build:
    return Build({Path(path).relative_to(_STATIC).as_posix(): Path(path).read_bytes() for path, _ in files})
