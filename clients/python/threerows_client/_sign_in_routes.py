"""The routes for getting back in: devices, links, passkeys and single sign-on."""

from typing import Any

from threerows_client._http import segment
from threerows_client._routes import Routes
from threerows_protocol import accounts, push
from threerows_protocol.bodies import Credentials


class SignInRoutes(Routes):
    """A passkey's and a provider's answers come from a browser. This only passes them on."""

    async def server(self) -> accounts.ServerInfo:
        """Who may come in, and how."""
        return await self._send(accounts.ServerInfo, "GET", "/v1/server", signed=False)

    async def sign_in(
        self,
        code: str | None = None,
        *,
        passkey: dict[str, Any] | None = None,
        sso: accounts.SsoAnswer | None = None,
        label: str = "",
    ) -> Credentials:
        """Get a new token for a player that you already have. `code` may be the whole link."""
        body = accounts.SignIn(code and code.rpartition("#")[2], passkey, sso, label)
        credentials = await self._send(Credentials, "POST", "/v1/sign-in", body, signed=False)
        self.token = credentials.token
        return credentials

    async def push_key(self) -> str:
        """The `applicationServerKey` with which a browser subscribes to Web Push."""
        return (await self._get(push.PushKey, "/v1/push")).key

    async def subscribe_to_push(self, endpoint: str, p256dh: str, auth: str) -> None:
        """Have this device told of challenges and turns while you are away."""
        await self._do("PUT", "/v1/me/push", push.PushSubscription(endpoint, p256dh, auth))

    async def unsubscribe_from_push(self) -> None:
        await self._do("DELETE", "/v1/me/push")

    async def preview_link(self, code: str) -> accounts.LinkOwner:
        """Whose a sign-in link is. It is not used up."""
        body = accounts.LinkCode(code.rpartition("#")[2])
        return await self._send(accounts.LinkOwner, "POST", "/v1/sign-in/preview", body, signed=False)

    async def sign_in_link(self) -> accounts.SignInLink:
        """A link that signs another device in as you: good once, for ten minutes."""
        return await self._post(accounts.SignInLink, "/v1/me/sign-in-links", None)

    async def tokens(self) -> tuple[accounts.Token, ...]:
        return (await self._get(accounts.TokenList, "/v1/me/tokens")).tokens

    async def end_token(self, id: str) -> None:
        await self._do("DELETE", f"/v1/me/tokens/{segment(id)}")

    async def passkeys(self) -> tuple[accounts.Passkey, ...]:
        return (await self._get(accounts.PasskeyList, "/v1/me/passkeys")).passkeys

    async def passkey_options(self) -> dict[str, Any]:
        """WebAuthn's options for `add_passkey`."""
        return (await self._post(accounts.PasskeyOptions, "/v1/me/passkey-options", None)).options

    async def sign_in_options(self) -> dict[str, Any]:
        """WebAuthn's options for `sign_in`."""
        return (await self._send(accounts.PasskeyOptions, "POST", "/v1/sign-in/passkey-options", signed=False)).options

    async def add_passkey(self, passkey: dict[str, Any], *, label: str = "") -> accounts.Passkey:
        return await self._post(accounts.Passkey, "/v1/me/passkeys", accounts.NewPasskey(passkey, label))

    async def remove_passkey(self, id: str) -> None:
        await self._do("DELETE", f"/v1/me/passkeys/{segment(id)}")

    async def begin_sso(self) -> accounts.SsoVisit:
        """With a token, finish by `link_sso`. Without, by `sign_in`."""
        return await self._post(accounts.SsoVisit, "/v1/sign-in/sso", None)

    async def link_sso(self, answer: accounts.SsoAnswer) -> None:
        await self._do("PUT", "/v1/me/sso", answer)

    async def unlink_sso(self) -> None:
        await self._do("DELETE", "/v1/me/sso")
