"""Encrypting, signing and posting one message (RFC 8030, 8291 and 8292)."""

import time
from base64 import urlsafe_b64encode
from typing import Any
from urllib.parse import urlsplit

import http_ece
import httpx
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid02

from threerows_domain.refusal import Refusal
from threerows_services.push.subscriptions import Subscription
from threerows_services.redis.keys import HOME
from threerows_services.redis.store import Store

_KEYS = "push-key"
_SIGNED_SECONDS = 12 * 3600


def require_key(key: bytes) -> None:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), key)
    except ValueError:
        raise Refusal("bad_request", "`p256dh` is not a P-256 public key.") from None


class Sender:
    """The store's signing key is made by the first node that needs it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._http = httpx.AsyncClient(timeout=10)

    async def public_key(self) -> str:
        point = (await self._signer()).public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        return urlsafe_b64encode(point).decode().rstrip("=")

    async def send(self, to: Subscription, message: bytes, topic: str, seconds: int) -> int | None:
        """The push service's status, or `None` if it gave none. It keeps one message of a topic, for `seconds`."""
        one_time = ec.generate_private_key(ec.SECP256R1())
        body = http_ece.encrypt(message, private_key=one_time, dh=to.key, auth_secret=to.secret)
        service = urlsplit(to.endpoint)
        claims = {
            "aud": f"{service.scheme}://{service.netloc}",
            "sub": to.site,
            "exp": int(time.time()) + _SIGNED_SECONDS,
        }
        headers = {"Content-Encoding": "aes128gcm", "ttl": str(seconds), "Topic": topic, "Urgency": "high"}
        headers |= (await self._signer()).sign(claims)
        try:
            async with self._http.stream("POST", to.endpoint, content=body, headers=headers) as answer:
                return answer.status_code
        except (httpx.HTTPError, httpx.InvalidURL):
            return None

    async def _signer(self) -> Any:
        key = self._store.keys.shared(HOME, _KEYS)
        while (stored := await self._store.call(HOME, "HGET", key, "private")) is None:
            (made := Vapid02()).generate_keys()
            await self._store.write_if(HOME, key, "private", "", ("HSET", key, "private", made.private_pem().decode()))
        signer = Vapid02.from_pem(stored)
        signer.conf["no-strict"] = True  # or it would refuse a site with a port
        return signer
