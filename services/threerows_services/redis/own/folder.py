"""The data folder: who holds it, and where its Redis listens."""

import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from platformdirs import user_data_path

from threerows_services.redis.own.locks import file_lock
from threerows_services.settings import Settings

_LONGEST_SOCKET_PATH = 100  # macOS allows 103 bytes and Linux 107
_LEAST_ROOM = 256 * 1024


def default_data_dir() -> Path:
    """Where games are kept unless `--data-dir` says otherwise."""
    return user_data_path("threerows")


def data_folder(settings: Settings) -> Path:
    return Path(settings.data_dir).expanduser().absolute() if settings.data_dir else default_data_dir()


def running_url(data_dir: Path) -> str | None:
    """The URL of the Redis that a live server runs on `data_dir`, if there is one."""
    address = Path(os.path.realpath(DataFolder(data_dir).socket))
    return socket_url(address) if _is_listening(address) else None


def disk_is_full(settings: Settings) -> bool:
    """Whether the Redis in use is our own, and has no room."""
    folder = DataFolder(data_folder(settings))
    return settings.redis_url == socket_url(folder.socket.resolve()) and folder.is_full()


def _is_listening(address: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(5)
        try:
            probe.connect(str(address))
        except OSError:
            return False
    return True


def socket_url(address: Path) -> str:
    return f"unix://{quote(os.fsencode(address))}"


class DataFolder:
    """Everything lives one level down, so that it can be private even if the operator names a shared folder."""

    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir.expanduser().resolve()
        self.path = self.data_dir / "redis"
        self.socket = self.path / "socket"
        self.log = self.path / "redis.log"
        self.repaired = self.path / "repaired"
        """Exists from the start of a repair until the open tables are held for new decks."""

    def is_full(self) -> bool:
        disk = os.statvfs(self.path)
        blocks = disk.f_bavail if os.geteuid() else disk.f_bfree  # root may use the reserved ones
        return (disk.f_blocks > 0 and blocks * disk.f_frsize < _LEAST_ROOM) or disk.f_favail == 0 < disk.f_files

    @contextmanager
    def held(self) -> Iterator[None]:
        """Create the folder and keep other servers out of it."""
        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path.mkdir(mode=0o700, exist_ok=True)
        self.path.chmod(0o700)
        busy = f"Another server is using {self.data_dir}: stop it, or pass a different --data-dir."
        # A server that was killed a moment ago may not have let go yet.
        with file_lock(self.path / "server.lock", 1, busy):
            yield

    @contextmanager
    def address(self) -> Iterator[Path]:
        """A path to listen on. Where `socket` is too long for the kernel, it links to a short and private one."""
        self._remove_socket()
        try:
            if len(os.fsencode(self.socket)) > _LONGEST_SOCKET_PATH:
                # Not TMPDIR, which can be just as long.
                self.socket.symlink_to(Path(tempfile.mkdtemp(prefix="threerows-", dir="/tmp"), "socket"))
            yield self.socket.resolve()
        finally:
            self._remove_socket()

    def _remove_socket(self) -> None:
        address = self.socket.resolve()
        self.socket.unlink(missing_ok=True)
        # The link in a copied folder still leads to the original's Redis, which must be left alone.
        if address != self.socket and not _is_listening(address):
            with suppress(OSError):  # a reboot has emptied /tmp
                address.unlink(missing_ok=True)
                address.parent.rmdir()
