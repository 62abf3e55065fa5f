"""Naming the players."""

from collections.abc import Collection

from rich.text import Text

from threerows_cli.terminal.text import points_text, words
from threerows_domain.messages import Seat
from threerows_domain.table.state import Table
from threerows_domain.table.view import Summary

_LONGEST_NAME = 20


def name(view: Summary | Table, seat: Seat) -> Text:
    """Names need not be unique, so namesakes get their seat's number, counted from 1."""
    names = [words(each.name if each else f"Seat {place + 1}", "bold") for place, each in enumerate(view.seats)]
    for each in names:
        each.truncate(_LONGEST_NAME, overflow="ellipsis")
    return names[seat].append(f" ({seat + 1})") if names.count(names[seat]) > 1 else names[seat]


def nameplate(view: Summary, seat: Seat, away: Collection[Seat], *notes: str) -> Text:
    occupant = view.seats[seat]
    if occupant is None:
        return Text("(free seat)", "dim")
    marks = {"you": seat == view.seat, "program": occupant.program, "resigned": occupant.resigned, "away": seat in away}
    rating = [f"rated {occupant.skill.rating}"] if occupant.skill else []
    remarks = [*(mark for mark, holds in marks.items() if holds), *rating, *filter(None, notes)]
    plate = Text.assemble(("> " if seat in view.to_act else "", "bold yellow"), name(view, seat))
    if view.hand:
        plate.append(" ").append(points_text(view.scores[seat]))
    return plate.append(f" ({', '.join(remarks)})" if remarks else "", "dim")
