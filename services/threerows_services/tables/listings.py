"""The lists that an ended table is in. Each filter of `GET /v1/tables` is a union of them, so no page scans."""

from collections.abc import Iterable, Sequence
from typing import Literal

from threerows_domain.table.state import Table
from threerows_services.archive.listings import EVERYONE
from threerows_services.eventstore.decider import Listing

Order = Literal["created", "ended"]

# A list's name is its order, a role, a company and a game. Names are stored, so each of the first three is one letter.
_ORDERS: dict[Order, str] = {"created": "c", "ended": "e"}

PUBLIC, PLAYED, PLAYED_PRIVATELY, ATTENDED, ATTENDED_PRIVATELY = "-pPaA"
"""The audience's role. To attend is to host or be invited without playing, or to sit where no hand was dealt."""

RATED, UNRATED, WITH_BOTS = "rub"
COMPANIES = (RATED, UNRATED, WITH_BOTS)


def ended_at(table: Table) -> int | None:
    # A checkpoint of the first release does not hold the time of the end.
    return (table.ended_at or table.at) if table.status == "ended" else None


def company_of(table: Table) -> str:
    return WITH_BOTS if table.has_bots else RATED if table.rated else UNRATED


def roles_at(table: Table) -> dict[str, str]:
    """By audience. A table at which no hand was dealt is of no interest to the public."""
    private = table.settings.private
    roles = dict.fromkeys(table.members, ATTENDED_PRIVATELY if private else ATTENDED)
    if table.hand:
        roles |= dict.fromkeys(table.people, PLAYED_PRIVATELY if private else PLAYED)
        if not private:
            roles[EVERYONE] = PUBLIC
    return roles


def listings_of(table: Table) -> list[Listing]:
    ended = ended_at(table)
    if ended is None:
        return []
    times: dict[Order, int] = {"created": table.settings.at, "ended": ended}
    return [
        Listing(audience, name, time)
        for audience, role in roles_at(table).items()
        for order, time in times.items()
        for name in list_names(order, [role], [company_of(table)], [table.settings.game])
    ]


def list_names(order: Order, roles: Iterable[str], companies: Sequence[str], games: Sequence[str]) -> list[str]:
    return [f"{_ORDERS[order]}{role}{company}{game}" for role in roles for company in companies for game in games]
