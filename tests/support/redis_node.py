"""One `redis-server` process on loopback, with or without passwords and TLS."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlencode

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.support.processes import Process
from tests.support.waiting import wait_until
from threerows_services.redis.own import find_redis_server

# Awkward on purpose: each has characters that mean something in a URL.
USER, PASSWORD, SENTINEL_PASSWORD, ADMIN_PASSWORD = "cards", "p@ss/w:rd,1%", "s&nt=nel+", "admin-secret"


def redis_programs() -> list[Path]:
    """Those listed, as in PATH, by THREEROWS_TEST_REDIS_SERVERS; or else the one that `serve` would run."""
    listed = os.environ.get("THREEROWS_TEST_REDIS_SERVERS", "").split(os.pathsep)
    return [Path(program) for program in listed if program] or [find_redis_server(print)]


@dataclass(frozen=True)
class Certificate:
    """Self-signed for 127.0.0.1: it serves as the authority, the server's certificate and the client's."""

    file: Path
    key: Path

    @classmethod
    def create(cls, folder: Path) -> "Certificate":
        folder.mkdir(parents=True, exist_ok=True)
        made = cls(folder / "certificate.pem", folder / "key.pem")
        request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        command = [shutil.which("openssl") or "openssl", *request.split(), "-out", made.file, "-keyout", made.key]
        subprocess.run(command, check=True, capture_output=True)
        return made

    @property
    def options(self) -> dict[str, str]:
        return {"ssl_ca_certs": str(self.file), "ssl_certfile": str(self.file), "ssl_keyfile": str(self.key)}


def redis_url(kind: str, ports: list[int], certificate: Certificate | None, path: str = "", **query: str) -> str:
    hosts = ",".join(f"127.0.0.1:{port}" for port in ports)
    if certificate is None:
        return f"redis{kind}://{hosts}{path}"
    return f"rediss{kind}://{USER}:{quote(PASSWORD, safe='')}@{hosts}{path}?{urlencode(certificate.options | query)}"


class RedisNode(Process):
    """Listens on `port`; others are told `public_port`, which may be a proxy's. A certificate brings passwords too."""

    def __init__(
        self,
        program: Path,
        folder: Path,
        ports: tuple[int, int],
        config: list[str],
        certificate: Certificate | None,
        *,
        sentinel: bool = False,
    ) -> None:
        super().__init__([program, folder / "redis.conf", *(["--sentinel"] if sentinel else [])], folder)
        self.port, self.public_port = ports
        security: dict[str, object] = {}
        lines = ["bind 127.0.0.1", f"port {0 if certificate else self.port}"]
        if certificate:
            password = SENTINEL_PASSWORD if sentinel else ADMIN_PASSWORD
            security = {"ssl": True, "password": password, **certificate.options}
            lines += [
                f"tls-port {self.port}",
                f'tls-cert-file "{certificate.file}"',
                f'tls-key-file "{certificate.key}"',
                f'tls-ca-cert-file "{certificate.file}"',
                "tls-replication yes",
                "tls-cluster yes",
                f"requirepass {password}",
            ]
            if not sentinel:
                lines += [f"masterauth {password}", f"user {USER} on >{PASSWORD} ~* &* +@all"]
        (folder / "redis.conf").write_text("\n".join([*lines, *config, ""]))
        self.redis = Redis(
            "127.0.0.1", self.port, decode_responses=True, protocol=2, retry=Retry(NoBackoff(), 1), **security
        )

    def start(self) -> None:
        self.launch()
        self.wait_until_loaded()

    def wait_until_loaded(self) -> None:
        wait_until(self._answers, f"Redis on port {self.port}", 90)

    def close(self) -> None:
        self.redis.close()
        super().close()

    def call(self, *words: object) -> object:
        """A command's reply, as Redis sent it."""
        return self.redis.execute_command(*words)

    def replication(self) -> dict[str, object]:
        """`INFO replication`, or nothing if the node does not answer."""
        try:
            return self.redis.info("replication") if self.alive else {}
        except RedisError:
            return {}

    def _answers(self) -> bool:
        if not self.alive:
            raise RuntimeError(f"Redis exited:\n{self.output()[-2000:]}{self.logs()}")
        try:
            return self.redis.ping()
        except RedisError:
            return False
