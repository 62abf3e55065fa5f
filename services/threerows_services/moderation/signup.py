"""Sign-up codes, which let a newcomer in while registration is closed. Only their digests are stored."""

import asyncio

from msgspec.structs import replace

from threerows_domain.refusal import Refusal
from threerows_services.clock import now
from threerows_services.ids import digest_of, new_id
from threerows_services.moderation.ledger import Ledger
from threerows_services.moderation.records import SIGNUP_CODES, SignupCode
from threerows_services.redis.store import Store


class SignupCodes(Ledger[SignupCode]):
    def __init__(self, store: Store) -> None:
        super().__init__(store, SIGNUP_CODES, SignupCode, lambda _: ())
        self._turn = asyncio.Lock()  # or a class that shares one code would keep undoing each other's tries

    async def make(self, uses: int) -> tuple[str, SignupCode]:
        code = new_id(20)
        await self.add(made := SignupCode(_id_of(code), now(), uses))
        return code, made

    async def use(self, code: str | None) -> None:
        if not (code and code.strip()):
            raise Refusal("registration_closed", "A new player needs a sign-up code here. Ask whoever runs the server.")
        try:
            async with self._turn:
                await self.change(
                    _id_of(code), lambda each: replace(each, uses=each.uses - 1) if each.uses > 1 else None
                )
        except Refusal as refusal:
            if refusal.code != "not_found":
                raise
            raise Refusal("registration_closed", "That sign-up code is wrong, or has been used up.") from None


def _id_of(code: str) -> str:
    return digest_of(code.strip().lower())[:32]
