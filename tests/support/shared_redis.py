"""The Redis that most tests share: always a real one."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import docker
from testcontainers.core.config import testcontainers_config

from threerows_services.redis.own import own_redis

ROOT = Path(__file__).parents[2]


@contextmanager
def shared_redis(folder: Path) -> Iterator[str]:
    """The URL of compose's Redis image where Docker can get it, or else of the Redis that `serve` would run."""
    image = re.findall(r"image: (redis:\S+)", (ROOT / "docker-compose.yml").read_text())[0]
    if not docker_has(image):
        with own_redis(folder, print) as url:
            yield url
        return
    from testcontainers.community.redis import RedisContainer

    command = "redis-server --appendonly yes --appendfsync always --stream-node-max-bytes 1024"
    with RedisContainer(image).with_command(command) as container:
        yield f"redis://{container.get_container_host_ip()}:{container.get_exposed_port(container.port)}"


def docker_has(image: str) -> bool:
    """Whether Docker answers, and holds or can pull both this image and the one that testcontainers cleans up with."""
    try:
        with closing(docker.from_env(timeout=3)) as client:
            client.ping()
            for needed in [image] if testcontainers_config.ryuk_disabled else [image, testcontainers_config.ryuk_image]:
                try:
                    client.images.get(needed)
                except docker.errors.ImageNotFound:
                    client.images.pull(needed)
            return True
    except (docker.errors.DockerException, OSError):
        return False
