"""Passkeys, by py_webauthn. Each is a field of its player's account, and itself names that player."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import webauthn
from msgspec import Struct
from msgspec.structs import replace
from webauthn import helpers
from webauthn.helpers import structs
from webauthn.helpers.exceptions import WebAuthnException

from threerows_domain.refusal import Refusal
from threerows_services.clock import now
from threerows_services.errors import Unauthorized
from threerows_services.players.codes import Codes
from threerows_services.players.devices import Fields, Passkey, passkeys_in
from threerows_services.players.player import Player
from threerows_services.players.tokens import Tokens

_CHALLENGE_MS = 5 * 60 * 1000
_MOST_PASSKEYS = 10
_LONGEST_KEY = 4096


class Site(NamedTuple):
    """Where the page is. A passkey works only at the host for which it was made."""

    origin: str
    host: str


class Challenge(Struct):
    """`player` is who adds a passkey, and empty for signing in."""

    player: str


class Passkeys:
    def __init__(self, tokens: Tokens, site: Site) -> None:
        self._challenges = Codes(tokens.store, Challenge, "That took too long. Try the passkey again.")
        self._tokens = tokens
        self._players = tokens.players
        self._site = site

    async def creation_options(self, player: Player) -> dict[str, Any]:
        known = passkeys_in(await self._players.fields(player.id))
        options = webauthn.generate_registration_options(
            rp_id=self._site.host,
            rp_name="Three Rows",
            user_id=player.id.encode(),
            user_name=player.name,
            challenge=await self._challenge(player.id),
            authenticator_selection=structs.AuthenticatorSelectionCriteria(
                resident_key=structs.ResidentKeyRequirement.REQUIRED
            ),
            exclude_credentials=[structs.PublicKeyCredentialDescriptor(each.credential) for each in known],
        )
        return helpers.options_to_json_dict(options)

    async def request_options(self) -> dict[str, Any]:
        options = webauthn.generate_authentication_options(rp_id=self._site.host, challenge=await self._challenge(""))
        return helpers.options_to_json_dict(options)

    async def add(self, player: Player, answer: dict[str, Any], label: str) -> Passkey:
        with _refusing(Refusal("bad_request", "That passkey could not be checked. Try again.")):
            credential = helpers.parse_registration_credential_json(answer)
            made = webauthn.verify_registration_response(
                credential=credential,
                expected_challenge=await self._answered(credential.response.client_data_json, player.id),
                expected_rp_id=self._site.host,
                expected_origin=self._site.origin,
            )
        new = Passkey(made.credential_id, made.credential_public_key, made.sign_count, label, now())

        def changes(stored: Fields) -> Fields:
            if len(passkeys_in(stored)) >= _MOST_PASSKEYS or len(new.credential + new.key) > _LONGEST_KEY:
                raise Refusal("not_offered", f"You can have {_MOST_PASSKEYS} passkeys. Remove one first.")
            return new.fields

        await self._players.change(player.id, changes)
        return new

    async def use(self, answer: dict[str, Any], label: str) -> tuple[Player, str]:
        with _refusing(Unauthorized("unknown", "That passkey is not known here. It may have been removed.")):
            credential = helpers.parse_authentication_credential_json(answer)
            challenge = await self._answered(credential.response.client_data_json, "")
            id = (credential.response.user_handle or b"").decode()
            (known,) = (
                each for each in passkeys_in(await self._players.fields(id)) if each.credential == credential.raw_id
            )
            used = webauthn.verify_authentication_response(
                credential=credential,
                expected_challenge=challenge,
                expected_rp_id=self._site.host,
                expected_origin=self._site.origin,
                credential_public_key=known.key,
                credential_current_sign_count=known.count,
            )
        counted = replace(known, count=used.new_sign_count).fields
        await self._players.change(id, lambda stored: counted if stored.keys() >= counted.keys() else {})
        return await self._tokens.issue(id, label)

    async def _challenge(self, player: str) -> bytes:
        return (await self._challenges.issue(Challenge(player), _CHALLENGE_MS)).encode()

    async def _answered(self, client_data: bytes, player: str) -> bytes:
        challenge = helpers.parse_client_data_json(client_data).challenge
        if (await self._challenges.take(challenge.decode())).player != player:
            raise self._challenges.refused()
        return challenge


@contextmanager
def _refusing(refusal: Refusal) -> Iterator[None]:
    """On an answer of the wrong shape, the library raises more than its own errors."""
    try:
        yield
    except (WebAuthnException, ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise refusal from None
    except Refusal as other:
        raise (other if other.code == "unavailable" else refusal) from None
