"""What moderation keeps. Players are named by id, so that a withdrawn name is in none of it but the chat."""

from collections.abc import Iterator

from msgspec import Struct

from threerows_services.chat.lines import Line

REPORTS, LOG, SIGNUP_CODES = "reports", "moderation-log", "signup-codes"


class Report(Struct, frozen=True, kw_only=True):
    """`chat` is that of the table or tournament, as the reporter could read it then."""

    id: str
    at: int
    by: str
    player: str
    text: str
    table: str | None = None
    tournament: str | None = None
    chat: tuple[Line, ...] = ()
    closed: bool = False


class Action(Struct, frozen=True, kw_only=True):
    """`by` is `None` for the command line. `chat` holds the lines that the act removed."""

    id: str
    at: int
    by: str | None
    action: str
    player: str | None = None
    table: str | None = None
    tournament: str | None = None
    reason: str = ""
    detail: str = ""
    until: int | None = None
    chat: tuple[Line, ...] = ()


class SignupCode(Struct, frozen=True):
    """`id` is the start of the code's digest."""

    id: str
    at: int
    uses: int


def lists_of_report(report: Report) -> Iterator[str]:
    yield from ("closed" if report.closed else "open", f"about:{report.player}", f"by:{report.by}")
    yield from (f"quoting:{line.player}" for line in report.chat)


def lists_of_action(action: Action) -> list[str]:
    return [f"about:{action.player}"] if action.player else []
