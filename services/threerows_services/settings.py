"""What an operator can set. Each field is a flag and a variable: `--redis-url`, `THREEROWS_REDIS_URL`."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from threerows_services.errors import SetupError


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
    push_service: Annotated[
        str, Meta(description="The origin of a Web Push service to allow, besides those of the well-known browsers.")
    ] = ""
    public_url: Annotated[
        str, Meta(description="Where people reach the server: for links, passkeys and single sign-on.")
    ] = ""
    registration: Annotated[
        Literal["open", "closed"], Meta(description="When closed, a new player needs a sign-up code.")
    ] = "open"
    members_only: Annotated[
        bool, Meta(description="Show games and players only to those with a token. It closes registration.")
    ] = False
    oidc_issuer: Annotated[str, Meta(description="The OpenID Connect provider for single sign-on.")] = ""
    oidc_client_id: Annotated[str, Meta(description="This server's id at that provider.")] = ""
    oidc_client_secret: Annotated[str, Meta(description="Its secret there. Give it as the variable.")] = ""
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

    @property
    def is_closed(self) -> bool:
        return self.registration == "closed" or self.members_only


def checked(settings: Settings) -> Settings:
    """With `public_url` as a browser writes an origin. Raises `SetupError`."""
    found = re.fullmatch(r"(https?://[\w.\[\]:-]+?)/?", settings.public_url.strip().lower(), re.ASCII)
    if settings.public_url and not found:
        raise SetupError("--public-url is a scheme and a host with no path, such as https://cards.example.com")
    url = re.sub(r"^(https:.*):443$|^(http:.*):80$", r"\1\2", found[1]) if found else ""
    sso = settings.oidc_issuer, settings.oidc_client_id
    if any((*sso, settings.oidc_client_secret)) and not all((*sso, url)):
        raise SetupError("Single sign-on needs --oidc-issuer, --oidc-client-id and --public-url.")
    if settings.oidc_issuer and not re.match(r"https://|http://(localhost|127\.0\.0\.1)[:/]", settings.oidc_issuer):
        raise SetupError("--oidc-issuer must start with https://")
    return replace(settings, public_url=url)


def local_url(host: str, port: int) -> str:
    """Where a server that listens there is found from its own machine."""
    host = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    return f"http://{host}:{port}"


def listed(setting: str) -> list[str]:
    """The items of a setting that is separated by commas."""
    return [item for part in setting.split(",") if (item := part.strip())]
