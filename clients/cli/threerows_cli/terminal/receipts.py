"""The commitment first seen and the entropy sent at each table, kept so that its log can be held to them later."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import DecodeError, json

from threerows_cli.terminal.config import config_home, file_name, reporting, save_privately
from threerows_cli.terminal.text import Failure
from threerows_domain.messages import Event

if TYPE_CHECKING:
    from threerows_client import Receipt

_MOST_KEPT = 1000


def keep_receipt(table: str, receipt: "Receipt") -> None:
    """One file for each player, since two may share a machine. The oldest make room."""
    with reporting("keep the table's commitment"):
        save_privately(_folder() / f"{file_name(table)}-{file_name(receipt.player or '')}.json", json.encode(receipt))
        for file in sorted(_folder().glob("*.json"), key=lambda file: file.stat().st_mtime_ns)[:-_MOST_KEPT]:
            file.unlink(missing_ok=True)


def kept_receipts(table: str) -> "list[Receipt]":
    receipts = []
    with reporting("read the table's commitment"):
        for file in _folder().glob(f"{file_name(table)}-*.json"):
            from threerows_client import Receipt  # most logs have none, and need not wait for the SDK to load

            try:
                receipts.append(json.decode(file.read_bytes(), type=Receipt))
            except (DecodeError, UnicodeError, RecursionError):
                raise Failure(f"{file} should hold a table's commitment, but is damaged. Mend or remove it.") from None
    return receipts


def objection(receipts: "Sequence[Receipt]", events: Sequence[Event], *, started: bool) -> str | None:
    """How a log differs from what was kept. One that stops before play has `started` may lack the join."""
    for receipt in receipts:
        from threerows_client import ThreeRowsError

        try:
            receipt.check(events if started else events[:1], whole=started)
        except ThreeRowsError as error:
            return error.message
    return None


def _folder() -> Path:
    return config_home() / "receipts"
