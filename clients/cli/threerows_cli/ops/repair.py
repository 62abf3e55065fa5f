"""`threerows repair`."""

from typing import Any

import click

from threerows_cli.ops.operating import plain_errors, say, setting_options
from threerows_services.redis import own as own_redis
from threerows_services.redis.own import data_folder
from threerows_services.settings import Settings


@click.command()
@setting_options(["data_dir"])
def repair(**options: Any) -> None:
    """Mend the files of the server's own Redis, keeping all that can be read. Stop the server first."""
    folder = data_folder(Settings(**options))
    if not folder.is_dir():
        raise click.ClickException(f"There is no data folder at {folder}. Give --data-dir.")
    with plain_errors():
        done = own_redis.repair(folder, say)
    click.echo("\n".join([*done, "The server can start. Each open table then gets a new deck, and its match goes on."]))
