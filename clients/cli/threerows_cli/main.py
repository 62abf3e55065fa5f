"""The `threerows` command. Each subcommand is imported only when it is run, so that none pays for another."""

import os
from importlib import import_module

import click

_MODULES = {
    "serve": "ops.serve",
    "play": "play",
    "watch": "watch",
    "replay": "replay",
    "review": "review",
    "analyse": "analyse",
    "verify": "verify",
    "bot": "bot",
    "duel": "duel.command",
    "tournament": "tournament",
    "export": "export",
    "rules": "card_room",
    "whoami": "card_room",
    "login": "account",
    "account": "account",
    "history": "card_room",
    "stats": "card_room",
    "players": "card_room",
    "decline": "card_room",
    "leaderboard": "card_room",
    "backup": "ops.backup",
    "restore": "ops.backup",
    "rebuild": "ops.rebuild",
    "repair": "ops.repair",
    "check": "ops.rebuild",
    "admin": "ops.admin",
    "bench": "bench.command",
}


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(import_module(f"threerows_cli.{_MODULES[cmd_name]}"), cmd_name)
        return command


@click.group(cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="threerows")
@click.pass_context
def main(context: click.Context) -> None:
    """Three Rows: a server for East-West, Chinese Poker and its open-face kin."""
    if context.invoked_subcommand != "bot":  # an author's own matrices may be large
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the engine's are too small to gain from threads
