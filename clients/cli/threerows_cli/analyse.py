"""`threerows analyse`."""

from collections.abc import Sequence

import click
from msgspec import json
from rich.text import Text

from threerows_cli.terminal.grades import grade_text
from threerows_cli.terminal.house_rules import game_option, house_rules, rule_option
from threerows_cli.terminal.presenter import presenter_for
from threerows_cli.terminal.text import Failure, open_console
from threerows_cli.terminal.typed import Typed, all_cards_in
from threerows_domain.analysis import ValuedMove, identity
from threerows_domain.games import GAMES
from threerows_domain.refusal import Refusal
from threerows_domain.spot import read_spot


@click.command(short_help="Rank every move in a position.")
@click.argument("cards", nargs=-1)
@game_option
@click.option("--mine", default="", metavar="ROWS", help="Your rows, front first, with / between them.")
@click.option("--theirs", multiple=True, metavar="ROWS", help="An opponent's rows, or fl14 if face down. Repeatable.")
@click.option("--board", default="", metavar="CARDS", help="East-West's three shared cards.")
@click.option("--discards", default="", metavar="CARDS", help="What you have discarded in Pineapple.")
@click.option("--seats", type=click.IntRange(2, 64), metavar="N", help="The table's size, if it is more than you name.")
@rule_option
@click.option("--top", type=click.IntRange(min=1), default=10, show_default=True, metavar="N", help="Moves to show.")
@click.option("--json", "as_json", is_flag=True, help="Print all the moves, as POST /v1/analyse does.")
def analyse(
    cards: tuple[str, ...],
    game: str,
    mine: str,
    theirs: tuple[str, ...],
    board: str,
    discards: str,
    seats: int | None,
    rule: tuple[str, ...],
    top: int,
    as_json: bool,
) -> None:
    """Rank the moves that you can make with CARDS. Needs no server.

    You are seat 1, or West. With a whole hand to set, --mine is an arrangement to grade.

    \b
      threerows analyse --game pineapple Qs Qd 7h 7c 2s
      threerows analyse --game pineapple Ah 9c 3d --mine "Qs Qd / 2s / 7h 7c" --theirs "Kc / 5d 5s / Jh Th"
      threerows analyse --game east-west Ks --board "Ah 7c Td" --mine "As / / Jd" --theirs "Kh / 7d / "
    """
    from threerows_engine.grading import graded  # the engine takes a while to load

    presenter, typed = presenter_for(game), Typed(" ".join(cards), mine, theirs, board, discards, seats)
    try:
        play, own = presenter.position(typed)
        spot = read_spot(GAMES[game], house_rules(game, rule), play, 0, own)
    except Refusal as refusal:
        raise Failure(refusal.message) from None
    moves = graded(spot)
    if as_json:
        click.echo(json.encode({"moves": moves}))
        return
    console, held = open_console(), all_cards_in(typed.cards)
    console.print(_heading(moves), style="dim")
    for place, each in enumerate(moves):
        is_own = identity(each.move) in map(identity, spot.moves)
        if place < top or is_own:
            line = Text.assemble(_figures(each), presenter.notation(each.move, held), (" yours" * is_own, "bold"))
            console.print(line, soft_wrap=True)
    if len(moves) > top:
        console.print(f"The best {top} of {len(moves)}. See --top.", style="dim")


def _heading(moves: Sequence[ValuedMove]) -> str:
    chances = "" if moves[0].foul is None else " Foul   FL"
    return f"Points{chances}  Grade       Move{' (the values are exact)' if moves[0].exact else ''}"


def _figures(move: ValuedMove) -> Text:
    chances = "" if move.foul is None else f"{move.foul:5.0%}{move.fantasyland:5.0%}"
    return Text.assemble(
        (f"{move.value:+6.2f}", "bold"), chances, "  ", grade_text(move.grade, " " * (12 - len(move.grade)))
    )
