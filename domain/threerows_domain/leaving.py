"""What becomes of the tables and tournaments of a player who is banned or deleted."""

from threerows_domain.messages import SERVER, Actor, Command
from threerows_domain.table.commands import Abandon, Cancel, Decline, Leave, Resign
from threerows_domain.table.state import Table
from threerows_domain.tournament.state import Tournament


def needs_its_host(tournament: Tournament) -> bool:
    """One that has started goes on without its host, if other people play in it and need nobody to call a round."""
    called = tournament.settings.break_seconds is None and tournament.round != tournament.rounds
    return called or tournament.status == "waiting" or all(entrant.bot for entrant in tournament.active)


def way_out(table: Table, player: str) -> tuple[Actor, Command] | None:
    """The next command that takes a player from a table. A match that they host goes on if other people play it."""
    seat, actor = table.seat_of(player), Actor(player)
    if table.status == "waiting":
        if table.owner == player:
            return actor, Cancel()
        if seat is not None:
            return actor, Leave()
        return (actor, Decline()) if player in table.members and player in (table.settings.invited or ()) else None
    if table.status == "playing":
        if seat is not None and not table.occupant(seat).resigned:
            return actor, Resign()
        if (table.owner == player or seat is not None) and not (table.people_in_play or table.settings.tournament):
            return SERVER, Abandon()
    return None
