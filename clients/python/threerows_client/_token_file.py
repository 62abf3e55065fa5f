"""A program's account, kept between runs."""

from os import PathLike
from pathlib import Path

from threerows_client._client import Client
from threerows_client._errors import ThreeRowsError
from threerows_protocol.bodies import Me


async def sign_in_program(client: Client, name: str, token_file: str | PathLike[str] | None) -> Me:
    """Use the client's token, or else the file's, or else register."""
    file = Path(token_file) if token_file and not client.token else None
    if file:
        # Made first, so that a file which cannot be written costs no account.
        if not file.exists():
            file.touch(mode=0o600)
        client.token = file.read_text("utf-8-sig", "replace").strip()
    if not client.token:
        token = (await client.register(name, program=True)).token
        if file:
            file.write_text(f"{token}\n", "utf-8")
    try:
        me = await client.me()
    except ThreeRowsError as error:
        if not file or error.reason not in ("unknown", "deleted"):
            raise
        advice = f"{file} must hold this server's token alone, as UTF-8. To register anew, move it away."
        raise ThreeRowsError(error.code, f"{error} {advice}", status=error.status, reason=error.reason) from None
    if not me.program:
        raise ThreeRowsError("bad_request", "That token is a person's. A bot needs an account with `program` set.")
    return me
