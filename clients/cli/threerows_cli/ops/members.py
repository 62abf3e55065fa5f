"""The operator's commands for players, under `threerows admin`. Each act goes into the moderators' log."""

from functools import partial
from typing import Any

import click

from threerows_cli.ops.bars import progress_bars
from threerows_cli.ops.operating import INDEX_SETTINGS, STORE_SETTINGS, run_tool, say, setting_options
from threerows_cli.terminal.text import counted
from threerows_services.clock import now
from threerows_services.node import Core
from threerows_services.players.player import Ban
from threerows_services.redis.opening import read_meta
from threerows_services.settings import checked

_WRITING = (*STORE_SETTINGS, "wait_replicas")
_DAY_MS = 24 * 3600 * 1000


@click.command()
@click.argument("text", default="")
@click.option("--banned", is_flag=True, default=None, help="Only banned players.")
@setting_options(STORE_SETTINGS)
def players(text: str, banned: bool | None, **options: Any) -> None:
    """List the players whose name holds TEXT, with their ids."""

    async def act(core: Core) -> None:
        for id in await core.players.search(text, banned):
            player = await core.players.find(id)
            click.echo(f"{id}  {player.name!r}{'  moderator' * player.moderator}{'  banned' * bool(player.ban)}")

    run_tool(options, act)


@click.command()
@click.argument("player")
@click.option("--reason", default="", help="What the player is told.")
@click.option("--days", type=click.FloatRange(0, 36_500, min_open=True), help="How long.  [default: for good]")
@click.option("--void", is_flag=True, help="Also take their rated matches out of everyone's ratings.")
@click.option("--lift", is_flag=True, help="Let the player back in, and count any voided matches again.")
@setting_options((*INDEX_SETTINGS, "wait_replicas"))
def ban(player: str, reason: str, days: float | None, void: bool, lift: bool, **options: Any) -> None:
    """Refuse the tokens of PLAYER (an id), and take them from their tables, the leaderboards and the chat."""
    if lift and (void or days):
        raise click.UsageError(f"Give {'--void' if void else '--days'} or --lift, not both.")

    async def act(core: Core) -> None:
        was = await core.players.find(player)
        if recounts := void or (lift and was.voided):
            core.require_archive()
        if lift:
            await core.moderation.lift_ban(None, player)
            click.echo(f"Lifted the ban on {was.name!r} ({was.id})")
        else:
            until = now() + round(days * _DAY_MS) if days else None
            left = await core.moderation.ban(None, player, Ban(reason[:280], until), void)
            taken = f", and took them from {counted(left, 'open table')}" if left else ""
            click.echo(f"Banned {was.name!r} ({was.id}){taken}")
        if recounts:
            await core.results.recorder.relist(player)
            with progress_bars() as progress:
                await core.results.recorder.recount(partial(progress, "Counting results again"))

    run_tool(options, act)


@click.command()
@click.argument("player")
@click.argument("name")
@setting_options(_WRITING)
def rename(player: str, name: str, **options: Any) -> None:
    """Call PLAYER (an id) NAME, in old games too. Their earlier names are never served again."""
    renamed = run_tool(options, lambda core: core.moderation.rename(None, player, name))
    click.echo(f"Player {renamed.id} is now {renamed.name!r}")


@click.command()
@click.argument("player")
@click.option("--revoke", is_flag=True, help="Make them an ordinary player again.")
@setting_options(_WRITING)
def grant(player: str, revoke: bool, **options: Any) -> None:
    """Make PLAYER (an id) a moderator, who can use the console at /admin."""
    changed = run_tool(options, lambda core: core.moderation.grant(player, not revoke))
    click.echo(f"{changed.name!r} ({changed.id}) is {'not ' * revoke}a moderator")


@click.command()
@click.argument("player")
@setting_options((*_WRITING, "public_url"))
def sign_in_link(player: str, **options: Any) -> None:
    """Print a link that signs a device in as PLAYER (an id). It is good once, for a day."""

    async def act(core: Core) -> str:
        url, (code, _) = await _url(core), await core.moderation.sign_in_link(None, player)
        return f"{url}/sign-in#{code}"

    click.echo(run_tool(options, act))


@click.command()
@click.option("--uses", type=click.IntRange(1, 100_000), default=1, show_default=True, help="How many it lets in.")
@setting_options((*_WRITING, "public_url"))
def signup_code(uses: int, **options: Any) -> None:
    """Print a code that lets newcomers in while registration is closed."""

    async def act(core: Core) -> None:
        url, (code, _) = await _url(core), await core.moderation.signup_code(None, uses)
        click.echo(code)
        say(f"As a link: {url}/join#{code}")

    run_tool(options, act)


async def _url(core: Core) -> str:
    """Unless one is given, where the server said that it was when it last started."""
    return checked(core.settings).public_url or (await read_meta(core.store)).get("url", "http://127.0.0.1:8000")
