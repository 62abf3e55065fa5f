"""Playing again: who may offer a rematch, and the table that an offer names."""

from hashlib import sha256

from msgspec.structs import replace

from threerows_domain.messages import Seat
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Level
from threerows_domain.table.decision import Decision
from threerows_domain.table.events import RematchOffered, TableCreated
from threerows_domain.table.state import Table


def rematch_id(table: str) -> str:
    """Follows from the old table's id, so offers made at once on two nodes name one table."""
    return sha256(f"rematch|{table}".encode()).hexdigest()[:20]


def offer(decision: Decision, seat: Seat) -> None:
    table = decision.table
    require_offerable(table, seat)
    if table.status == "waiting":
        decision.end_table("abandoned")
    decision.record(RematchOffered(seat=seat, table=rematch_id(table.id)))


def require_offerable(table: Table, seat: Seat) -> None:
    """An offer follows a match; or it gives up a rematch that has not filled, for a table of those who came."""
    if table.settings.rematch_of and not table.hand:
        if sum(occupant is not None for occupant in table.seats) not in table.game.seats:
            raise Refusal("wrong_status", "Too few are seated for a smaller table.")
    elif table.status != "ended" or not table.hand:
        raise Refusal("wrong_status", "A rematch follows a match that was played and has ended.")
    if seat in table.rematch_seats:
        raise Refusal("wrong_status", "You have already offered a rematch.")


def next_table(table: Table, host: str) -> tuple[TableCreated, dict[Seat, Level]]:
    """The settings of a table's rematch, and its bots. Only a rating that the players chose carries over."""
    settings, seated = table.settings, [occupant for occupant in table.seats if occupant]
    following = replace(
        settings,
        table=rematch_id(table.id),
        seats=len(seated),
        host=host,
        invited=tuple(table.people),
        rated=settings.rated and table.owner is not None,
        rematch_of=table.id,
        quick_match=False,
        queue=None,
        tournament=None,
        title=None if settings.tournament else settings.title,
        show_seconds=None,
    )
    return following, {seat: occupant.bot for seat, occupant in enumerate(seated) if occupant.bot}
