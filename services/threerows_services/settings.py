"""What an operator can set. Each field is a flag and a variable: `--redis-url`, `THREEROWS_REDIS_URL`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


class Settings(Struct, frozen=True, kw_only=True):
    """A server's settings."""

    host: Annotated[str, Meta(description="The address to listen on.")] = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535, description="The port to listen on; 0 picks a free one.")] = 8000
    redis_url: Annotated[
        str, Meta(description="One Redis, Sentinel or Cluster. Without it, a Redis of our own keeps the data folder.")
    ] = ""
    data_dir: Annotated[str, Meta(description="Where our own Redis and SQLite keep their files.")] = ""
    archive_url: Annotated[
        str, Meta(description="Where ended games go: sqlite:///FILE or postgresql://…. By default, the data folder.")
    ] = ""
    archive_after_seconds: Annotated[
        int, Meta(ge=0, le=10**9, description="How long Redis keeps a log that the archive has.")
    ] = 600
    prefix: Annotated[str, Meta(description="The start of every Redis key.")] = "threerows"
    workers: Annotated[int, Meta(ge=1, le=256, description="Server processes; one uses one core.")] = 1
    wait_replicas: Annotated[
        Annotated[int, Meta(ge=0, le=16)] | None,
        Meta(description="Replicas that must hold an event before it is acknowledged or shown. By default, all."),
    ] = None
    accept_data_loss: Annotated[bool, Meta(description="Start on a Redis that can lose acknowledged moves.")] = False
    allowed_origins: Annotated[
        str, Meta(description="Web origins that may use the API and the socket, separated by commas.")
    ] = "*"
    trusted_proxies: Annotated[
        str, Meta(description="Addresses or networks whose X-Forwarded-For is believed, separated by commas.")
    ] = ""
    rate_limits: Annotated[bool, Meta(description="Turn off only for load tests.")] = True
    limits: Annotated[str, Meta(description="Changes to the limits, such as players.address=50,bots.player=10.")] = ""
    idle_waiting_seconds: Annotated[int, Meta(ge=1, le=10**9, description="When a waiting table is abandoned.")] = 3600
    idle_playing_seconds: Annotated[
        int, Meta(ge=1, le=10**9, description="When a table with no clock and no move is abandoned.")
    ] = 7 * 24 * 3600
    grace_seconds: Annotated[
        int, Meta(ge=0, le=86400, description="How long players get to come back after the service was down.")
    ] = 30
    seeker_seconds: Annotated[
        int, Meta(ge=1, le=86400, description="How long a quick-match seeker with no socket keeps their seat.")
    ] = 30
    chat: Annotated[bool, Meta(description="Whether people can chat at tables and in tournaments.")] = True
    cached_tables: Annotated[
        int, Meta(ge=1, description="Tables that a worker keeps in memory, besides those with a socket.")
    ] = 5000
    bot_processes: Annotated[int, Meta(ge=1, le=256, description="Processes in which each worker's bots think.")] = 1
    metrics_host: Annotated[str, Meta(description="The address on which to offer metrics.")] = "127.0.0.1"
    metrics_port: Annotated[int, Meta(ge=0, le=65535, description="The port for Prometheus; 0 offers none.")] = 0
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], Meta(description="At info, every request is logged.")
    ] = "warning"


def listed(setting: str) -> list[str]:
    """The items of a setting that is separated by commas."""
    return [item for part in setting.split(",") if (item := part.strip())]
