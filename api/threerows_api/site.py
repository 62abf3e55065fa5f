"""The address at which a request's sender reaches the server, and what can be offered there."""

import re
from typing import Any
from urllib.parse import urlsplit

from litestar import Request

from threerows_protocol.accounts import ServerInfo
from threerows_services.settings import Settings

_HOST = re.compile(r"([a-z0-9_.-]{1,253}|\[[0-9a-f:]{2,39}\])(:[0-9]{1,5})?")


def origin_of(request: Request[Any, Any, Any]) -> str:
    """Without `--public-url` it is what the request says, and goes back only to whoever said it."""
    settings: Settings = request.app.state.node.settings
    scheme = "https" if request.headers.get("x-forwarded-proto") == "https" else "http"
    host = request.headers.get("host", "").lower()
    return settings.public_url or f"{scheme}://{host if _HOST.fullmatch(host) else 'localhost'}"


def passkey_host(request: Request[Any, Any, Any]) -> str | None:
    """Browsers allow passkeys at a name but not at a number, and only over HTTPS or at localhost."""
    origin = urlsplit(origin_of(request))
    host = origin.hostname or ""
    secure = origin.scheme == "https" or host.rpartition(".")[2] == "localhost"
    return host if secure and not re.fullmatch(r"[\d.]+|.*:.*", host) else None


def server_info(request: Request[Any, Any, Any]) -> ServerInfo:
    settings: Settings = request.app.state.node.settings
    passkeys, sso = passkey_host(request) is not None, bool(settings.oidc_issuer)
    return ServerInfo("closed" if settings.is_closed else "open", settings.members_only, passkeys, sso)
