"""A tournament in the terminal: its events in words, and its standings."""

from collections.abc import Iterator

from rich.table import Column, Table
from rich.text import Text

from threerows_cli.terminal.links import Link
from threerows_cli.terminal.text import counted, signed, words
from threerows_domain.tournament import events
from threerows_domain.tournament.view import TournamentSummary, TournamentView

_DEPARTURES = {"withdrew": "withdraws", "removed": "is removed", "absent": "is withdrawn, after missing two rounds"}


def progress(tournament: TournamentSummary) -> str:
    if tournament.status == "waiting":
        return "open for entries"
    if tournament.status == "playing":
        return f"round {tournament.round} of {tournament.rounds}"
    return "completed" if tournament.reason == "completed" else "cancelled"


def standings_grid(view: TournamentView) -> Table:
    numbers = (Column(heading, justify="right") for heading in ("Points", "Tiebreak", "Score"))
    grid = Table(Column("#", justify="right"), "Player", *numbers, "Id", box=None, pad_edge=False)
    for line in view.standings:
        mark = "disqualified" if line.disqualified else "withdrawn" if line.withdrawn else ""
        name = f"{line.name} ({mark})" if mark else line.name
        place = str(line.place) if line.placed else "-"
        cells = (place, name, _points(line.points), _points(line.tiebreak), signed(line.score), line.player)
        grid.add_row(*map(words, cells))
    return grid


class Commentary:
    """Tells a tournament's events, which it must be given in order from the first."""

    def __init__(self, server: str) -> None:
        self._server = server
        self._names: dict[str, str] = {}
        self._paired = events.RoundPaired(round=0, tables=(), byes=())

    def tell(self, event: object) -> Iterator[Text]:
        names = self._names
        match event:
            case events.TournamentCreated():
                yield words(
                    f"{event.name}: {event.game}, {event.format}, {counted(event.hands, 'hand')} a round", "bold"
                )
            case events.EntrantJoined():
                names[event.player] = event.name
                yield words(f"{event.name} enters.")
            case events.EntrantWithdrew():
                yield words(f"{names[event.player]} {_DEPARTURES[event.reason]}.")
            case events.RoundPaired():
                self._paired = event
            case events.RoundStarted():
                yield words(f"Round {event.round}", "bold")
                for meeting in self._paired.tables:
                    players = " v ".join(names[player] for player in meeting.players)
                    yield words(f"  {players}: {Link(self._server, meeting.table)}")
                yield from (words(f"  {names[player]} has a bye.") for player in self._paired.byes)
            case events.ResultRecorded():
                (meeting,) = (meeting for meeting in self._paired.tables if meeting.table == event.table)
                results = (
                    f"{names[player]} {_points(points)} ({'absent' if player in event.absent else signed(score)})"
                    for player, points, score in zip(meeting.players, event.points, event.scores, strict=True)
                )
                yield words(f"  {', '.join(results)}")
            case events.TournamentEnded() if event.winners:
                yield words(f"Won by {' and '.join(names[player] for player in event.winners)}.", "bold")


def _points(points: float) -> str:
    return f"{round(points, 2):g}"
