"""Holding a table that you play at to the commitment that you first saw and the entropy that you sent."""

from rich.text import Text

from threerows_cli.terminal.logs import parse
from threerows_cli.terminal.narration import replaced_deck
from threerows_cli.terminal.receipts import keep_receipt, kept_receipts, objection
from threerows_cli.terminal.text import Failure, counted
from threerows_client import Client, Table
from threerows_domain.audit import audit


def recall_receipt(client: Client, table: str, player: str) -> None:
    """Before sitting down again, so that the commitment first seen stays the one that counts."""
    for receipt in kept_receipts(table):
        if receipt.player == player:
            client.receipts.setdefault(table, receipt)


async def check_seat(client: Client, table: str) -> None:
    """Once seated. There is no receipt if the seat was taken on another machine."""
    if receipt := client.receipts.get(table):
        keep_receipt(table, receipt)
        await client.check_receipt(table)


async def check_match(client: Client, table: Table) -> Text:
    """Verify the log, with the events that were shown here in place of its own. Raises `Failure` if it is wrong."""
    shown = {event.seq: event for event in table.events}
    logged = parse(await client.log(table.id)).entries
    found = audit(shown.get(seq, entry) for seq, entry in enumerate(logged, start=1))
    if found.fault and found.fault.unknown:
        return Text("This version cannot check the deals. Upgrade threerows.", "yellow")
    receipts = [client.receipts[table.id]] if table.id in client.receipts else []
    if cause := found.fault or objection(receipts, found.events, started=True):
        raise Failure(f"This table does NOT check out. {cause}")
    proved = f"{counted(found.hands_proved, 'hand')} checked"
    if found.replaced_from:
        return Text(f"{proved}. {replaced_deck(found.replaced_from)}", "yellow")
    if receipts:
        return Text(f"{proved}, with the commitment that you first saw and your own entropy.", "green")
    return Text(f"{proved}, but you sat down elsewhere, so this shows only that the log agrees with itself.", "yellow")
