"""What a seat is told that it can do."""

from rich.text import Text

from threerows_cli.terminal.links import Link
from threerows_cli.terminal.presenter import presenter_for
from threerows_cli.terminal.seats import name
from threerows_cli.terminal.text import plain
from threerows_domain.names import DELETED
from threerows_domain.table.view import View

_ANY_GAME = """\
hint            ask the strong bot (not at a rated table)
bot LEVEL       before play: easy, medium or strong. Host: remove SEAT, cancel
resign, rematch, quit (once play has started, quitting keeps your seat)"""


def help_text(game: str) -> Text:
    return Text(f"{presenter_for(game).help}\n{_ANY_GAME}")


def question(view: View, link: Link) -> Text:
    why = "".join(f" {plain(note.message)}" for note in view.decline_notes[-1:])
    if view.status == "waiting" and view.invited:
        declined = f" {len(view.declined)} declined.{why}" if view.declined else ""
        can_shrink = view.rematch_of and len(view.seats) - view.seats.count(None) > 1
        advice = " Type bot, or rematch to play with those who are here." if can_shrink else ""
        return Text(f"Waiting for the invited players.{declined}{advice}")
    if view.status == "waiting":
        return Text.assemble(
            "Waiting for players. Type bot, or invite them (on this machine, with a --name):\n",
            (f"threerows play {link}", "bold"),
        )
    if view.status == "ended":
        offered = "A rematch is on offer. " if view.rematch else ""
        declined = f"The invitation was declined.{why} " if view.declined else ""
        opposed = any(other and other.name != DELETED for seat, other in enumerate(view.seats) if seat != view.seat)
        return Text(
            f"{offered}Type rematch or quit." if (view.hand and opposed) or offered else f"{declined}Type quit.", "bold"
        )
    if not view.legal:
        return Text.assemble("Waiting for ", Text(", ").join(name(view, seat) for seat in view.to_act), ".")
    return Text.assemble(("Your turn. ", "bold green"), presenter_for(view.game).question(view))
