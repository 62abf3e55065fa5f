"""What the operator's commands share: settings as flags, finding Redis, and errors as one plain line."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import AsyncExitStack, contextmanager
from typing import Any, TypeVar

import click
from msgspec import inspect
from msgspec.structs import replace

from threerows_cli.ops.bars import progress_bars
from threerows_domain.refusal import Refusal
from threerows_services.archive.archive import sqlite_url
from threerows_services.errors import ArchiveUnavailable, SetupError, Unavailable
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.node import Core
from threerows_services.ops.opening import open_core
from threerows_services.redis.opening import open_store
from threerows_services.redis.own import data_folder, own_redis, running_url
from threerows_services.redis.own.folder import DataFolder
from threerows_services.settings import Settings
from threerows_services.tables.new_decks import hold

T = TypeVar("T")
Decorated = TypeVar("Decorated", bound=Callable[..., Any])

STORE_SETTINGS = ("redis_url", "data_dir", "archive_url", "prefix")
INDEX_SETTINGS = (*STORE_SETTINGS, "idle_waiting_seconds", "idle_playing_seconds")


def setting_options(names: Iterable[str]) -> Callable[[Decorated], Decorated]:
    """A flag and a variable for each of these settings, described by `Settings` itself."""
    described: Any = inspect.type_info(Settings)
    fields = {field.name: field for field in described.fields}

    def decorate(command: Decorated) -> Decorated:
        for name in reversed(list(names)):
            field, flag = fields[name], name.replace("_", "-")
            kind = field.type.type
            command = click.option(
                f"--{flag}/--no-{flag}" if isinstance(kind, inspect.BoolType) else f"--{flag}",
                type=_click_type(kind),
                default=field.default,
                show_default=field.default != "",
                envvar=f"THREEROWS_{name.upper()}",
                show_envvar=True,
                help=field.type.extra_json_schema["description"],
            )(command)
        return command

    return decorate


def _click_type(kind: inspect.Type) -> Any:
    if isinstance(kind, inspect.UnionType):  # with None, which no flag gives
        return _click_type(kind.types[0])
    if isinstance(kind, inspect.IntType):
        return click.IntRange(kind.ge, kind.le)
    if isinstance(kind, inspect.LiteralType):
        return click.Choice(kind.values, case_sensitive=False)
    return bool if isinstance(kind, inspect.BoolType) else str


def say(line: str) -> None:
    click.echo(line, err=True)


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except DamagedLog as error:
        advice = f"`threerows admin set-aside {error.keys.id}` takes it out of service."
        raise click.ClickException(f"That {error.keys.kind}'s log is damaged. {advice}") from None
    except ArchiveUnavailable as error:
        raise click.ClickException(f"The archive is unavailable: {error.cause}") from None
    except Unavailable as error:
        raise click.ClickException(f"Redis is unavailable: {error.cause}") from None
    except (SetupError, Refusal) as error:
        raise click.ClickException(str(error)) from None


@contextmanager
def with_redis(settings: Settings, *, share: bool) -> Iterator[Settings]:
    """The settings with a Redis URL: the one given, or with `share` a running server's, or one of our own.

    A data folder has its own archive too.
    """
    if not (settings.redis_url or settings.archive_url):
        settings = replace(settings, archive_url=sqlite_url(data_folder(settings) / "archive" / "archive.sqlite3"))
    if url := settings.redis_url or (share and running_url(data_folder(settings))):
        yield replace(settings, redis_url=url)
    else:
        with own_redis(data_folder(settings), say) as url:
            settings = replace(settings, redis_url=url)
            if (repaired := DataFolder(data_folder(settings)).repaired).exists():
                say(f"The data was repaired, so new decks go to {asyncio.run(_hold_tables(settings))} open table(s).")
                repaired.unlink()
            yield settings


async def _hold_tables(settings: Settings) -> int:
    async with open_store(settings) as store:
        return await hold(store)


def run_tool(options: dict[str, Any], tool: Callable[[Core], Awaitable[T]]) -> T:
    """Run an operator's tool on a store, whether a server is using it or not."""

    async def run(settings: Settings) -> T:
        async with AsyncExitStack() as stack:
            with progress_bars() as progress:  # of a migration
                core = await stack.enter_async_context(open_core(settings, progress))
            return await tool(core)

    return run_on_store(options, run)


def run_on_store(options: dict[str, Any], run: Callable[[Settings], Coroutine[Any, Any, T]], *, new: bool = False) -> T:
    """The same for a tool that opens the store by itself. Only a `new` store may not exist yet."""
    given = Settings(**options)
    with plain_errors():
        if not (new or given.redis_url or data_folder(given).is_dir()):
            raise SetupError(f"There is no data folder at {data_folder(given)}. Give --data-dir or --redis-url.")
        with with_redis(given, share=True) as settings:
            return asyncio.run(run(settings))
