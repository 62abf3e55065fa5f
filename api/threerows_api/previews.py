"""What a link says of itself where it is pasted: a title and a line, for a table or a tournament."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from threerows_domain.games import GAMES
from threerows_domain.table.state import Table
from threerows_domain.tournament.state import Tournament

SITE = "Three Rows"


class Preview(NamedTuple):
    """A page's title and description, as plain text."""

    title: str
    description: str

    def tags(self, origin: str, path: str) -> str:
        title, description = escape(self.title), escape(self.description)
        return (
            f"<title>{title if self is FRONT else f'{title} · {SITE}'}</title>"
            f'<meta name="description" content="{description}" />'
            f'<meta property="og:title" content="{title}" />'
            f'<meta property="og:description" content="{description}" />'
            f'<meta property="og:site_name" content="{SITE}" /><meta property="og:type" content="website" />'
            f'<meta property="og:url" content="{escape(origin + quote(path))}" />'
            f'<meta property="og:image" content="{escape(origin)}/static/icon-512.png" />'
        )


FRONT = Preview(SITE, "Poker without the betting. Play with friends, strangers or the computer.")
# A preview is shown to everyone in a chat and kept by its servers, whether or not anyone opens the link.
_PRIVATE_TABLE = Preview("A private table", "Open the link to join or watch.")
_PRIVATE_TOURNAMENT = _PRIVATE_TABLE._replace(title="A private tournament")


def of_table(table: Table) -> Preview:
    if table.settings.private:
        return _PRIVATE_TABLE
    names = _seat_names(table)
    seated = [name for name in names if name]
    players = " v ".join(seated) if len(seated) == 2 else _listed(seated)
    title = f"{table.game.name}: {players}" if seated else table.game.name
    if table.settings.title:
        title = f"{table.settings.title} ({title})"
    return Preview(title, _state_of(table, names))


def of_tournament(tournament: Tournament) -> Preview:
    settings = tournament.settings
    if settings.private:
        return _PRIVATE_TOURNAMENT
    entered = f"{len(tournament.entrants)} entered"
    if tournament.status == "waiting":
        state = f"Open for entries: {entered} so far."
    elif tournament.status == "playing":
        state = f"In round {tournament.round} of {tournament.rounds}; {entered}. Follow the standings live."
    elif winners := [standing.name for standing in tournament.podium if standing.place == 1]:
        # The podium holds three at most, so three winners may not be all.
        state = f"{_listed(winners)} won; {entered}." if len(winners) < 3 else f"It ended in a tie; {entered}."
    else:
        state = "It ended with no winner."
    kind = "Swiss" if settings.format == "swiss" else "round robin"
    return Preview(f"{settings.name} ({GAMES[settings.game].name}, {kind})", state)


def _state_of(table: Table, names: Sequence[str]) -> str:
    if table.status == "waiting":
        return f"Waiting for players: {sum(map(bool, names))} of {len(names)} seated."
    if not table.hand:
        return "The table closed before it filled."
    scores = ", ".join(
        f"{name} {score:+}" if score else f"{name} 0" for name, score in zip(names, table.scores, strict=True)
    )
    if table.status == "playing":
        return f"In play, at hand {table.hand}: {scores}. Watch it live."
    winners = _listed([names[seat] for seat in table.winners or ()])
    outcome = f"{winners} won" if winners else "A draw" if table.reason == "completed" else "No winner"
    how = {"resigned": " by resignation", "timeout": " on time", "abandoned": ", as the table was closed"}
    return f"{outcome}{how.get(table.reason or '', '')}. {scores}. Replay it move by move."


def _seat_names(table: Table) -> list[str]:
    """Empty for a free seat. Seats that share a name are told apart by number."""
    names = [occupant.name if occupant else "" for occupant in table.seats]
    counts = Counter(names)
    return [f"{name} ({seat + 1})" if name and counts[name] > 1 else name for seat, name in enumerate(names)]


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
