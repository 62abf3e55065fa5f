"""Naming the players."""

from collections.abc import Collection

from rich.text import Text

from threerows_cli.terminal.text import points_text, words
from threerows_domain.messages import Seat
from threerows_domain.table.view import Summary

_LONGEST_NAME = 20


def name(view: Summary, seat: Seat) -> Text:
    """Names need not be unique, so namesakes get their seat's number."""
    names = [occupant and occupant.name for occupant in view.seats]
    called = words(names[seat] or f"Seat {seat}", "bold")
    called.truncate(_LONGEST_NAME, overflow="ellipsis")
    if names[seat] and names.count(names[seat]) > 1:
        called.append(f" #{seat}")
    return called


def nameplate(view: Summary, seat: Seat, away: Collection[Seat], *notes: str) -> Text:
    occupant = view.seats[seat]
    if occupant is None:
        return Text("(free seat)", "dim")
    marks = {"you": seat == view.seat, "resigned": occupant.resigned, "away": seat in away}
    rating = [f"rated {occupant.skill.rating}"] if occupant.skill else []
    remarks = [*(mark for mark, holds in marks.items() if holds), *rating, *filter(None, notes)]
    plate = Text.assemble(("> " if seat in view.to_act else "", "bold yellow"), name(view, seat))
    if view.hand:
        plate.append(" ").append(points_text(view.scores[seat]))
    return plate.append(f" ({', '.join(remarks)})" if remarks else "", "dim")
