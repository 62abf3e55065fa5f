"""What a seat is told that it can do."""

from rich.text import Text

from threerows_cli.terminal.cards import face
from threerows_cli.terminal.links import Link
from threerows_cli.terminal.seats import name
from threerows_domain.games.east_west.model import Place
from threerows_domain.messages import tag_of
from threerows_domain.table.view import View

_ANY_GAME = """\
hint            ask the strong bot (not at a rated table)
bot LEVEL       before play, seat a bot: easy, medium or strong
resign, rematch, quit (once play has started, quitting keeps your seat)"""

HELP = {
    "east-west": f"""\
1, 2, 3         put your card in that row; two of the three poker hands win
{_ANY_GAME}""",
    "chinese-poker": f"""\
Kh 7c           swap two cards; all thirteen set front, middle and back
front Qs Qd     bring cards into the front, middle or back (f, m, b)
ok              play these rows: the back must beat the middle, and that the front
{_ANY_GAME}""",
}


def question(view: View, link: Link) -> Text:
    if view.status == "waiting":
        return Text.assemble(
            "Waiting for players. Type bot, or invite them (on this machine, with a --name):\n",
            (f"threerows play {link}", "bold"),
        )
    if view.status == "ended":
        offered = "A rematch is on offer. " if view.rematch else ""
        return Text(f"{offered}Type rematch or quit." if view.hand else "Type quit.", "bold")
    if not view.legal:
        return Text.assemble("Waiting for ", Text(", ").join(name(view, seat) for seat in view.to_act), ".")
    places = [move for move in view.legal if isinstance(move, Place)]
    if places:
        rows = ", ".join(str(move.row + 1) for move in places)
        return Text.assemble(
            ("Your turn. ", "bold green"), "Which row for ", face(places[0].card, lit=True), f"? {rows}"
        )
    others = "".join(f", {tag_of(move)}" for move in view.legal[1:])
    return Text.assemble(("Your turn. ", "bold green"), f"Type two cards to swap, ok to play{others}, hint or help.")
