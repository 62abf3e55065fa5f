"""Single sign-on by OpenID Connect, through Authlib: the code flow with PKCE, state and nonce.

There are no cookies. The browser that begins keeps a key, and the provider's answer is worth nothing without it.
"""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import BaseApp, FrameworkIntegration
from authlib.integrations.base_client.async_app import AsyncOAuth2Mixin
from authlib.integrations.base_client.async_openid import AsyncOpenIDMixin
from authlib.integrations.httpx_client import AsyncOAuth2Client
from joserfc.errors import JoseError
from msgspec import Struct

from threerows_domain.names import LONGEST, require_name
from threerows_domain.refusal import Refusal
from threerows_services.errors import Unauthorized
from threerows_services.ids import digest_of, new_id
from threerows_services.players.codes import Codes
from threerows_services.players.identities import Identities
from threerows_services.players.player import Player
from threerows_services.players.tokens import Tokens
from threerows_services.settings import Settings

logger = logging.getLogger("threerows")

_VISIT_MS = 10 * 60 * 1000


class _Provider(AsyncOAuth2Mixin[httpx2.Response], AsyncOpenIDMixin, BaseApp[Any]):
    client_cls = AsyncOAuth2Client


class Visit(Struct):
    """A browser that has gone to the provider. `player` is who is linking their account, if anyone."""

    verifier: str
    nonce: str
    player: str | None


class SingleSignOn:
    def __init__(self, settings: Settings, tokens: Tokens, identities: Identities) -> None:
        self._visits = Codes(tokens.store, Visit, "That sign-in took too long, or began in another browser. Try again.")
        self._tokens = tokens
        self._identities = identities
        self._way_back = f"{settings.public_url}/sign-in"
        self._provider = _Provider(
            FrameworkIntegration("threerows"),
            client_id=settings.oidc_client_id,
            client_secret=settings.oidc_client_secret or None,
            server_metadata_url=f"{settings.oidc_issuer.rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={"scope": "openid profile", "code_challenge_method": "S256", "timeout": 8},
        )

    async def begin(self, player: str | None) -> tuple[str, str]:
        """Where to send the browser, and the key that it must keep."""
        with _asking():
            begun = await self._provider.create_authorization_url(self._way_back)
        key, visit = new_id(20), Visit(begun["code_verifier"], begun["nonce"], player)
        await self._visits.issue(visit, _VISIT_MS, digest_of(f"{begun['state']}:{key}"))
        return begun["url"], key

    async def sign_in(self, code: str, state: str, key: str, label: str) -> tuple[Player, str]:
        identity, claims, token = await self._finish(code, state, key, None)
        with suppress(Refusal), _asking():  # some providers give a name only when asked, and some not even then
            claims = claims if _name_in(claims) else await self._provider.userinfo(token=token)
        id = await self._identities.player_for(identity, _name_in(claims) or "New member")
        return await self._tokens.issue(id, label)

    async def link(self, code: str, state: str, key: str, player: str) -> None:
        try:
            identity, _, _ = await self._finish(code, state, key, player)
        except Unauthorized as refusal:  # which would say that their token is bad
            raise Refusal("bad_request", refusal.message) from None
        await self._identities.link(identity, player)

    async def _finish(self, code: str, state: str, key: str, player: str | None) -> tuple[str, Mapping[str, Any], Any]:
        """Who the provider says it is, its claims about them, and its tokens."""
        visit = await self._visits.take(digest_of(f"{state}:{key}"))
        if visit.player != player:
            raise self._visits.refused()
        with _asking():
            token = await self._provider.fetch_access_token(self._way_back, code=code, code_verifier=visit.verifier)
            if not (claims := await self._provider.parse_id_token(token, visit.nonce)):
                raise ValueError("it gave no ID token")
        return digest_of(f"{claims['iss']} {claims['sub']}"), claims, token


def _name_in(claims: Mapping[str, Any]) -> str:
    """It will be public, so never a whole e-mail address."""
    for claim in "nickname", "name", "preferred_username":
        name = str(claims.get(claim) or "").partition("@")[0].strip()[:LONGEST]
        with suppress(Refusal):
            require_name(name)
            return name
    return ""


@contextmanager
def _asking() -> Iterator[None]:
    try:
        yield
    except (httpx2.HTTPError, AuthlibBaseError, JoseError, ValueError, LookupError, RuntimeError) as error:
        logger.warning("Single sign-on failed: %s: %.200s", type(error).__name__, error)
        cause = "cannot be reached" if isinstance(error, httpx2.HTTPError) else "did not vouch for you"
        raise Refusal("not_offered", f"The sign-in provider {cause}. Try again, or tell the operator.") from None
