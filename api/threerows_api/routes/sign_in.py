"""Getting back in: devices, sign-in links, passkeys and single sign-on."""

from typing import TYPE_CHECKING

from litestar.params import FromPath
from msgspec import convert

from threerows_api.routes.context import AnyRequest
from threerows_api.routes.profiles import tokens_in
from threerows_api.routes.routing import Body, Context, RouteGroup, SignedIn
from threerows_api.site import origin_of, passkey_host, server_info
from threerows_domain.names import require_visible
from threerows_domain.refusal import Refusal
from threerows_protocol import accounts
from threerows_protocol.bodies import Credentials
from threerows_services.players.devices import PASSKEY_PREFIX, PREFIX, passkeys_in
from threerows_services.players.links import Link

if TYPE_CHECKING:
    from threerows_services.players.passkeys import Passkeys
    from threerows_services.players.sso import SingleSignOn

route = RouteGroup("Sign-in")

_CODE = {"code": "k3jx5pqv2mt7bwc4zr6y"}


def checked_label(label: str) -> str:
    if label := label.strip():
        require_visible(label, "A label")
    return label


def sign_in_link(request: AnyRequest, code: str, expires: int) -> accounts.SignInLink:
    """A browser never sends a fragment, so the code reaches no log."""
    return accounts.SignInLink(code, f"{origin_of(request)}/sign-in#{code}", expires)


@route("GET", "/v1/server", "getServer", limit="lists", public=True)
async def get_server(request: AnyRequest, context: Context) -> accounts.ServerInfo:
    """See who may come in, and how."""
    return server_info(request)


@route(
    "POST", "/v1/sign-in", "signIn", limit="sign_ins", status=201, public=True, refusals=["not_offered"], example=_CODE
)
async def sign_in(request: AnyRequest, context: Context, payload: Body[accounts.SignIn]) -> Credentials:
    """Get a new token for a player that you already have.

    A code, and a passkey's or a provider's answer, works once. By single sign-on, a newcomer gets a new player.
    """
    label = checked_label(payload.label)
    match payload.code, payload.passkey, payload.sso:
        case str(code), None, None:
            player, token = await context.node.moderation.links.use(code, label)
        case None, dict(answer), None:
            player, token = await _passkeys(request, context).use(answer, label)
        case None, None, accounts.SsoAnswer(code, state, key):
            player, token = await _sso(context).sign_in(code, state, key, label)
        case _:
            raise Refusal("bad_request", "Give one of `code`, `passkey` and `sso`.")
    return Credentials(player.id, player.name, token)


@route(
    "POST", "/v1/sign-in/preview", "previewLink", limit="sign_ins", public=True, refusals=["not_offered"], example=_CODE
)
async def preview_link(context: Context, payload: Body[accounts.LinkCode]) -> accounts.LinkOwner:
    """See whose a sign-in link is, without using it up."""
    player = await context.node.moderation.links.look(payload.code)
    return accounts.LinkOwner(player.id, player.name)


@route("POST", "/v1/me/sign-in-links", "createSignInLink", limit="changes", status=201)
async def create_sign_in_link(request: AnyRequest, context: SignedIn) -> accounts.SignInLink:
    """Make a link that signs another device in as you.

    It is good once, for ten minutes, and only while the token that made it is.
    """
    player = context.player
    return sign_in_link(request, *await context.node.moderation.links.make(Link(player.id, player.device)))


@route("GET", "/v1/me/tokens", "listTokens", limit="lists")
async def list_tokens(context: SignedIn) -> accounts.TokenList:
    """List your tokens, one for each device."""
    player = context.player
    return accounts.TokenList(tokens_in(await context.node.players.fields(player.id), player.device))


@route("DELETE", "/v1/me/tokens/{id:str}", "endToken", limit="changes", status=204)
async def end_token(context: SignedIn, id: FromPath[str]) -> None:
    """End one of your tokens, and close its sockets."""
    await context.node.tokens.remove(context.player.id, PREFIX + id, "token")


@route(
    "POST", "/v1/sign-in/passkey-options", "getSignInOptions", limit="sign_ins", public=True, refusals=["not_offered"]
)
async def get_sign_in_options(request: AnyRequest, context: Context) -> accounts.PasskeyOptions:
    """Begin to sign in with a passkey."""
    return accounts.PasskeyOptions(await _passkeys(request, context).request_options())


@route("POST", "/v1/me/passkey-options", "getPasskeyOptions", limit="changes", refusals=["not_offered"])
async def get_passkey_options(request: AnyRequest, context: SignedIn) -> accounts.PasskeyOptions:
    """Begin to add a passkey."""
    return accounts.PasskeyOptions(await _passkeys(request, context).creation_options(context.player))


@route(
    "POST",
    "/v1/me/passkeys",
    "addPasskey",
    limit="changes",
    status=201,
    refusals=["not_offered"],
    example={"passkey": {}},
)
async def add_passkey(request: AnyRequest, context: SignedIn, payload: Body[accounts.NewPasskey]) -> accounts.Passkey:
    """Add a passkey."""
    added = await _passkeys(request, context).add(context.player, payload.passkey, checked_label(payload.label))
    return convert(added, accounts.Passkey, from_attributes=True)


@route("GET", "/v1/me/passkeys", "listPasskeys", limit="lists")
async def list_passkeys(context: SignedIn) -> accounts.PasskeyList:
    """List your passkeys."""
    found = passkeys_in(await context.node.players.fields(context.player.id))
    return accounts.PasskeyList(convert(found, tuple[accounts.Passkey, ...], from_attributes=True))


@route("DELETE", "/v1/me/passkeys/{id:str}", "removePasskey", limit="changes", status=204)
async def remove_passkey(context: SignedIn, id: FromPath[str]) -> None:
    """Remove one of your passkeys."""
    await context.node.tokens.remove(context.player.id, PASSKEY_PREFIX + id, "passkey")


@route("POST", "/v1/sign-in/sso", "beginSso", limit="sign_ins", public=True, refusals=["not_offered"])
async def begin_sso(context: Context) -> accounts.SsoVisit:
    """Begin single sign-on.

    With a token, finish it at `PUT /v1/me/sso`, which links it to your player. Without, at `POST /v1/sign-in`.
    """
    return accounts.SsoVisit(*await _sso(context).begin(context.viewer))


@route(
    "PUT",
    "/v1/me/sso",
    "linkSso",
    limit="sign_ins",
    status=204,
    refusals=["not_offered"],
    example={"code": "c", "state": "s", "key": "k"},
)
async def link_sso(context: SignedIn, payload: Body[accounts.SsoAnswer]) -> None:
    """Let single sign-on lead to your player from now on."""
    await _sso(context).link(payload.code, payload.state, payload.key, context.player.id)


@route("DELETE", "/v1/me/sso", "unlinkSso", limit="changes", status=204, refusals=["not_offered"])
async def unlink_sso(context: SignedIn) -> None:
    """Stop single sign-on leading to your player."""
    if context.node.settings.is_closed:  # or each member could make any number of players
        raise Refusal("not_offered", "Your sign-in is what makes you a member here, so it stays with your player.")
    await context.node.identities.unlink(context.player.id)


def _passkeys(request: AnyRequest, context: Context) -> "Passkeys":
    from threerows_services.players.passkeys import Passkeys, Site  # only now, since py_webauthn is slow to load

    if not (host := passkey_host(request)):
        raise Refusal("not_offered", "Passkeys need an https:// address with a name. Use a sign-in link instead.")
    return Passkeys(context.node.tokens, Site(origin_of(request), host))


def _sso(context: Context) -> "SingleSignOn":
    if context.node.sso is None:
        raise Refusal("not_offered", "This server has no single sign-on.")
    return context.node.sso
