"""Choosing a game and its house rules on the command line."""

from collections.abc import Sequence
from typing import Any

import click
from msgspec import DecodeError, json

from threerows_cli.terminal.text import Failure
from threerows_domain.games import GAMES, read_options
from threerows_domain.refusal import Refusal, quoted

GAME = click.Choice(list(GAMES), case_sensitive=False)
game_option = click.option("--game", type=GAME, required=True)
rule_option = click.option(
    "--rule", multiple=True, metavar="NAME[=VALUE]", help="A house rule; see `threerows rules`. Repeatable."
)


def house_rules(game: str, rules: Sequence[str]) -> Any:
    """A game's options from `NAME=VALUE` texts. A bare name switches a rule on."""
    names = GAMES[game].options_type.__struct_fields__
    options: dict[str, object] = {}
    for text in rules:
        rule, is_valued, value = (part.strip() for part in text.partition("="))
        if rule.replace("-", "_") not in names:
            raise Failure(f"{GAMES[game].name} has no house rule {quoted(rule)}. It has {', '.join(names)}.")
        try:
            options[rule.replace("-", "_")] = json.decode(value.lower(), type=bool | int) if is_valued else True
        except (DecodeError, UnicodeError):
            options[rule.replace("-", "_")] = value
    try:
        return read_options(GAMES[game], options)
    except Refusal as refusal:
        raise Failure(f"{refusal.message}. `threerows rules {game}` lists the choices.") from None
