"""`threerows play`."""

import asyncio
from contextlib import suppress
from typing import Any, NamedTuple, get_args

import click
from rich.console import Console
from rich.text import Text

from threerows_cli.terminal.challenges import invitation, is_invited, player_id, wait_for_challenge
from threerows_cli.terminal.deal_check import check_match, check_seat, recall_receipt
from threerows_cli.terminal.house_rules import house_rules, rule_option
from threerows_cli.terminal.identity import name_option, sign_in, token_option
from threerows_cli.terminal.keyboard import Keyboard
from threerows_cli.terminal.links import Link, server_option, table_link
from threerows_cli.terminal.lobby import TableSpec, choose, join_waiting, listed
from threerows_cli.terminal.online import open_client, run
from threerows_cli.terminal.player import PlayerSession
from threerows_cli.terminal.spectator import connect
from threerows_cli.terminal.text import Failure, open_console, words
from threerows_client import Client, Table, ThreeRowsError
from threerows_domain.games import GAMES
from threerows_domain.refusal import Refusal, quoted
from threerows_domain.table.commands import Level
from threerows_domain.table.events import MAX_HANDS, BotPace
from threerows_protocol.bodies import Me

_SECONDS_TO_LEAVE = 2
_RATED_TURN_SECONDS = 60
_MOST_LISTED = 10


class _Settings(NamedTuple):
    """The flags that describe a table. Each is false unless given."""

    bot: Level | None = None
    bot_pace: BotPace | None = None
    quick: bool = False
    new: bool = False
    private: bool = False
    seats: int | None = None
    hands: int | None = None
    turn_seconds: int | None = None
    rule: tuple[str, ...] = ()
    challenge: tuple[str, ...] = ()
    rated: bool = False
    title: str | None = None
    wait: bool = False

    def refuse(self, reason: str, *but: str) -> None:
        for flag, value in self._asdict().items():
            if value and flag not in but:
                raise click.UsageError(f"--{flag.replace('_', '-')} {reason}.")


@click.command(short_help="Play in the terminal.")
@click.argument("what", metavar="[GAME | TABLE]", required=False)
@click.option("--bot", type=click.Choice(get_args(Level)), help="Play the computer: bots take the other seats.")
@click.option("--bot-pace", type=click.Choice(get_args(BotPace)), help="Whether bots pause before a move.")
@click.option("--quick", is_flag=True, help="Quick match: a rated game with strangers, on a 60 s clock.")
@click.option("--challenge", multiple=True, metavar="PLAYER", help="Keep a seat for a player's id or link. Repeatable.")
@click.option("--wait", is_flag=True, help="Be listed as available at GAME, and wait to be challenged.")
@click.option("--rated", is_flag=True, help="Open a rated table: by default with a 60 s clock.")
@click.option("--title", metavar="TEXT", help="Open a table with this title.")
@click.option("--new", is_flag=True, help="Open a new table even if one like it is waiting.")
@click.option("--private", is_flag=True, help="Open a table that only its link leads to.")
@click.option("--seats", type=click.IntRange(min=2), metavar="N", help="The table's size; by default, full.")
@click.option("--hands", type=click.IntRange(1, MAX_HANDS), metavar="N", help="The match's length; by default, 1.")
@click.option("--turn-seconds", type=click.IntRange(1, 604_800), metavar="N", help="A clock for each decision.")
@rule_option
@click.option("--seat", type=click.IntRange(min=0), metavar="N", help="Where to sit, counting from 0.")
@name_option
@token_option
@server_option
def play(what: str | None, seat: int | None, name: str | None, token: str | None, server: str, **flags: Any) -> None:
    """Play a GAME, join a TABLE by its link or id, or with neither, choose from the lobby.

    Given a GAME, you sit at a waiting table with the same settings, or open one. You are remembered for each server.
    `threerows rules` lists the games.
    """
    settings = _Settings(**flags)
    target: TableSpec | Link | None = None
    if what and what.lower() in GAMES:
        target = _table_spec(what.lower(), settings)
    else:
        settings.refuse(f"describes a new table, so it goes with a game: {', '.join(GAMES)}")
        target = table_link(what, server) if what else None
    run(_play(target.server if isinstance(target, Link) else server, target, settings, seat, name, token))


def _table_spec(game: str, settings: _Settings) -> TableSpec:
    if settings.quick:
        settings.refuse("does not go with --quick, whose tables are all alike", "quick", "seats")
    if settings.wait:
        settings.refuse("does not go with --wait: the challenger chooses the table", "wait")
    options = house_rules(game, settings.rule)
    if settings.rated and settings.bot:
        raise click.UsageError("--bot does not go with --rated.")
    if settings.rated:
        try:
            GAMES[game].require_ratable(options)
        except Refusal as refusal:
            raise click.UsageError(f"That --rule does not go with --rated. {refusal}") from None
    largest, guests = GAMES[game].seats[-1], set(map(player_id, settings.challenge))
    seats = settings.seats or (min(len(guests) + 1, largest) if guests and not settings.bot else largest)
    if seats not in GAMES[game].seats:
        raise Failure(f"{GAMES[game].name} is for {' or '.join(map(str, GAMES[game].seats))} players.")
    clock = settings.turn_seconds or (_RATED_TURN_SECONDS if settings.rated else None)
    return TableSpec(game, seats, settings.hands or 1, options, clock)


async def _play(
    server: str,
    target: TableSpec | Link | None,
    settings: _Settings,
    seat: int | None,
    name: str | None,
    token: str | None,
) -> None:
    console, keyboard = open_console(), Keyboard()
    async with open_client(server) as client:
        if isinstance(target, Link):
            await _require_table(client, target)
        me = await sign_in(client, name, token)
        console.print(words(f"You are {me.name} at {server}.", "dim"), soft_wrap=True)
        if target is None:
            target, settings = await _from_lobby(console, client, me)
        next_table: str | None
        if isinstance(target, Link):
            next_table = target.table
        elif settings.wait:
            next_table = await wait_for_challenge(console, client, me.id, target.game)
        else:
            next_table = await _find(client, me, target, settings, seat)
        bot = settings.bot
        while next_table:
            link = Link(server, next_table)
            recall_receipt(client, link.table, me.id)
            async with await connect(client, link.table) as table:
                await _sit(table, link, seat, bot)
                await check_seat(client, link.table)
                seated = PlayerSession(console, table, link, client, keyboard)
                try:
                    next_table = await seated.during(seated.play)
                finally:
                    await _leave_table(console, table, link)
                if table.view.status == "ended" and table.view.hand:
                    console.print(await check_match(client, table), soft_wrap=True)
            seat = bot = None


async def _require_table(client: Client, link: Link) -> None:
    """Before anyone is registered for the sake of a misspelt game."""
    try:
        await client.view(link.table)
    except ThreeRowsError as error:
        if error.code != "not_found":
            raise
        raise Failure(f"There is no table or game {quoted(link.table)}. The games are {', '.join(GAMES)}.") from None


async def _from_lobby(console: Console, client: Client, me: Me) -> tuple[TableSpec | Link, _Settings]:
    choices: dict[tuple[TableSpec | Link, _Settings], Text] = {}
    for invited in [table for table in me.tables if is_invited(table, me.id)][:_MOST_LISTED]:
        choices[Link(client.url, invited.table), _Settings()] = Text.assemble(
            "Accept ", await invitation(client, invited)
        )
    offered = (await client.tables(status="waiting", limit=_MOST_LISTED)).tables
    waiting = [table for table in offered if table.seat is None and not table.invited and table.queue != "programs"]
    for verb, tables in (("Return to ", [t for t in me.tables if t.seat is not None]), ("Join ", waiting)):
        for table, line in listed(tables).items():
            choices[Link(client.url, table), _Settings()] = Text.assemble(verb, line)
    offers = {
        "the computer": _Settings(bot="medium"),
        "a friend": _Settings(new=True),
        "strangers": _Settings(quick=True),
    }
    for game in GAMES.values():
        for opponent, settings in offers.items():
            choices[_table_spec(game.id, settings), settings] = Text(f"Play {game.name} with {opponent}")
    return choose(console, choices, f"Name a game ({', '.join(GAMES)}) or a table's link.")


async def _find(client: Client, me: Me, spec: TableSpec, settings: _Settings, seat: int | None) -> str:
    if settings.quick:
        return (await client.quick_match(spec.game, seats=spec.seats)).table
    invited = list(map(player_id, settings.challenge)) or None
    if invited and me.id in invited:
        raise Failure("You cannot challenge yourself. A second player on this machine needs their own --name.")
    is_own = any(
        (settings.new, settings.private, settings.bot, settings.bot_pace, invited, settings.rated, settings.title)
    )
    if not is_own and (waiting := await join_waiting(client, spec, seat)):
        return waiting
    created = await client.create_table(
        **spec._asdict(),
        private=settings.private,
        bot_pace=settings.bot_pace or "human",
        invited=invited,
        rated=settings.rated,
        title=settings.title,
    )
    return created.table


async def _sit(table: Table, link: Link, seat: int | None, bot: Level | None) -> None:
    if table.view.seat is None:
        try:
            await table.join(seat)
        except ThreeRowsError as error:
            advice = f" You can watch: threerows watch {link}" if error.code == "table_full" else ""
            raise Failure(error.message + advice) from None
    kept = len(table.view.invited or ())
    while bot and table.view.seats.count(None) > kept:
        await table.add_bot(bot)


async def _leave_table(console: Console, table: Table, link: Link) -> None:
    """Nobody should be dealt in with a player who has gone. If play starts meanwhile, the seat is simply kept."""
    view = table.view
    if view.status == "waiting" and view.seat is not None:
        people = [occupant.player for occupant in view.seats if occupant and not occupant.bot]
        leaves_it_empty = people == [view.host] and not (view.queue or view.tournament)
        with suppress(ThreeRowsError, TimeoutError):
            await asyncio.wait_for(table.cancel() if leaves_it_empty else table.leave(), _SECONDS_TO_LEAVE)
    if table.view.status == "ended" and not table.view.hand:
        return
    if table.view.status == "ended":
        console.print(f"To see it again: threerows replay {link}", soft_wrap=True)
    elif table.view.seat is not None:
        console.print(f"Your seat is kept. To go on: threerows play {link}", soft_wrap=True)
