"""Where a request comes from: its address, for the limits, and its web origin.

uvicorn's `proxy_headers` is not used. It is ASGI middleware, which our sockets do not pass through, so a client could
have one address for its requests and another for its sockets.
"""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from threerows_api.pacing import Pacer
from threerows_services.errors import SetupError
from threerows_services.settings import Settings, listed


class Callers:
    """Applies the settings for trusted proxies and allowed origins to a request."""

    def __init__(self, settings: Settings) -> None:
        self.origins = [origin.rstrip("/").lower() for origin in listed(settings.allowed_origins)]
        self.pacer = Pacer(settings.rate_limits)
        try:
            self._proxies = [ip_network(proxy, strict=False) for proxy in listed(settings.trusted_proxies)]
        except ValueError as error:
            raise SetupError(f"The trusted proxies are wrong: {error}.") from None

    def address(self, peer: str, forwarded_for: Iterable[str]) -> str:
        """The nearest hop that is not a trusted proxy. For IPv6 it is the /64, since one subscriber has all of it."""
        address = _read(peer)
        for hop in reversed(",".join(forwarded_for).split(",")):
            if address is None or not any(address in proxy for proxy in self._proxies):
                break
            if (further := _read(hop.strip())) is None:
                break
            address = further
        if isinstance(address, IPv6Address):
            return str(ip_network((int(address), 64), strict=False) if int(address) >> 64 else address)
        return str(address)

    def allows(self, origin: str | None, host: str | None) -> bool:
        """CORS does not cover sockets, so the same setting is checked by hand. Our own pages always may."""
        if origin is None or "*" in self.origins:
            return True
        return origin.lower() in self.origins or origin.partition("://")[2] == host


def _read(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address
