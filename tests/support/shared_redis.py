"""The Redis that most tests share: always a real one."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import docker

from threerows_services.own_redis import own_redis

ROOT = Path(__file__).parents[2]


@contextmanager
def shared_redis(folder: Path) -> Iterator[str]:
    """The URL of compose's Redis image where Docker answers, or else of the Redis that `serve` would run."""
    if not _docker_answers():
        with own_redis(folder, print) as url:
            yield url
        return
    from testcontainers.community.redis import RedisContainer

    image = re.findall(r"image: (redis:\S+)", (ROOT / "docker-compose.yml").read_text())[0]
    with RedisContainer(image).with_command("redis-server --appendonly yes --stream-node-max-bytes 1024") as container:
        yield f"redis://{container.get_container_host_ip()}:{container.get_exposed_port(container.port)}"


def _docker_answers() -> bool:
    try:
        with closing(docker.from_env(timeout=3)) as client:
            return bool(client.ping())
    except (docker.errors.DockerException, OSError):
        return False
