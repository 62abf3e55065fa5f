"""Who meets whom in a tournament's next round. Pure, but it can be slow enough to belong in another process."""

from hashlib import sha256

from threerows_domain.tournament.commands import Draw
from threerows_domain.tournament.pairing.groups import in_order, swiss_groups
from threerows_domain.tournament.pairing.round_robin import round_robin
from threerows_domain.tournament.pairing.swiss import Contender, swiss_pairs
from threerows_domain.tournament.standings import Entrant
from threerows_domain.tournament.state import Tournament


def needs_search(tournament: Tournament) -> bool:
    """Whether the next draw is more than a pass over the entrants. In a first round, everyone is alike."""
    return tournament.settings.format == "swiss" and tournament.round > 0


def next_draw(tournament: Tournament) -> Draw:
    """The draw for the round after the current one, top table first."""
    if tournament.settings.format == "round-robin":
        return round_robin(tournament.entrants, tournament.round)
    field = _ranked(tournament)
    seats = tournament.settings.seats
    if needs_search(tournament):
        rounds_left = (tournament.rounds or 0) - tournament.round
        tables = swiss_pairs(field, rounds_left) if seats == 2 else swiss_groups(field, seats)
    else:
        tables = [table for table in in_order(field, seats) if len(table) > 1]
    seated = {contender.player for table in tables for contender in table}
    return Draw(
        tuple(tuple(contender.player for contender in table) for table in tables),
        tuple(contender.player for contender in field if contender.player not in seated),
    )


def _ranked(tournament: Tournament) -> list[Contender]:
    """Most points first. A hash orders those who are level, so the order of entry gives no advantage."""
    entrants = tournament.entrants

    def lot(player: str) -> bytes:
        return sha256(f"{tournament.id}|{tournament.round}|{player}".encode()).digest()

    def rests(entrant: Entrant) -> int:
        """Whoever missed their last round is the last to get a bye."""
        return entrant.byes + (tournament.round + 1) * bool(entrant.absences)

    field = [
        Contender(each.player, each.points, rests(each), [entrants[number].player for number in each.opponents])
        for each in tournament.active
    ]
    return sorted(field, key=lambda contender: (-contender.points, lot(contender.player)))
