"""Reading what a client sends."""

from typing import Any, TypeVar

from msgspec import DecodeError
from msgspec.json import Decoder

from threerows_domain.games import MOVES
from threerows_domain.messages import Command
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import PLAYER_COMMANDS

MAX_MESSAGE_BYTES = 64 * 1024

COMMANDS: tuple[type[Command], ...] = (*PLAYER_COMMANDS, *MOVES)

T = TypeVar("T")


def read(decoder: "Decoder[T]", text: bytes | str) -> T:
    """Decode untrusted JSON; anything wrong with it is `bad_request`."""
    try:
        return decoder.decode(text)
    except DecodeError as error:
        raise malformed(error) from None
    except UnicodeError:
        raise Refusal("bad_request", "The JSON is not valid UTF-8.") from None
    except RecursionError:
        raise Refusal("bad_request", "The JSON is nested too deeply.") from None


def malformed(error: Any) -> Refusal:
    # The decoder's message can quote the input, so it is cut short and its control characters are escaped.
    cause = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(error)[:200])
    return Refusal("bad_request", f"{cause}.")


def require_id(command: Command) -> None:
    if not command.id:
        raise Refusal("bad_request", "A command needs an `id` of your own choosing, 1 to 64 characters.")
