"""`threerows serve`."""

import signal
import sys
from contextlib import suppress
from typing import Any

import click
from msgspec.structs import replace

from threerows_cli.ops.bars import progress_bars
from threerows_cli.ops.operating import plain_errors, setting_options, with_redis
from threerows_services.redis.own import data_folder
from threerows_services.redis.url import read_url
from threerows_services.settings import Settings, checked, local_url


@click.command()
@setting_options(Settings.__struct_fields__)
def serve(**options: Any) -> None:
    """Run the server."""
    from threerows_api.serving import serve as serving  # only now, so that --help does not load Litestar

    with plain_errors():
        given = checked(Settings(**options))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # until the server takes over: unwind, and stop our Redis
    with (
        suppress(KeyboardInterrupt),
        plain_errors(),
        serving.bind(given) as listener,
        with_redis(given, share=False) as settings,
    ):
        host, port = listener.getsockname()[:2]
        data = f"Redis at {read_url(given.redis_url)}" if given.redis_url else data_folder(given)
        banner = f"Three Rows is ready. Open {local_url(host, port)}\nGames are kept in {data}"
        serving.serve(replace(settings, port=port), listener, lambda: click.echo(banner), progress_bars)
