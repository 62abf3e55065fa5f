"""The `threerows` command reaches every subcommand that is written."""

from importlib import import_module
from pkgutil import walk_packages

import click

import threerows_cli
from tests.clients.cli.terminals import invoke
from threerows_cli.main import main


def test_every_command_is_reachable_and_has_help():
    names = [name for _, name, _ in walk_packages(threerows_cli.__path__, "threerows_cli.") if "__main__" not in name]
    written = {each for name in names for each in vars(import_module(name)).values() if isinstance(each, click.Command)}
    listed = {main.get_command(None, name) for name in main.list_commands(None)}
    nested = {command for group in listed for command in getattr(group, "commands", {}).values()}
    assert written == {main} | listed | nested
    for name in main.list_commands(None):
        assert f"{name} [OPTIONS]" in invoke(name, "--help").output
