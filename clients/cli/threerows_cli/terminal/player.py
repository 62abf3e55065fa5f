"""A seat at a live table: what it is asked, and what each answer does."""

import math
from typing import get_args

from rich.console import Console
from rich.text import Text

from threerows_cli.terminal.keyboard import Keyboard, has_keyboard
from threerows_cli.terminal.links import Link
from threerows_cli.terminal.presenter import presenter_for
from threerows_cli.terminal.prompts import help_text, question
from threerows_cli.terminal.spectator import SpectatorSession, first_of
from threerows_cli.terminal.text import words
from threerows_client import Client, Table, ThreeRowsError
from threerows_domain.messages import Move
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Level
from threerows_domain.table.view import View


class PlayerSession(SpectatorSession):
    """Shows a live table to a seated player, and turns what they type into commands."""

    showdown_seconds = math.inf

    def __init__(self, console: Console, table: Table, link: Link, client: Client, keyboard: Keyboard) -> None:
        super().__init__(console, table, link)
        self._client = client
        self._keyboard = keyboard
        self._presenter = presenter_for(table.view.game)
        self._drafts: dict[Move, Move] = {}  # by the first move on offer, so that none outlives its turn
        self._notice = Text()
        self._notice_turn: tuple[Move, ...] = ()  # the moves then on offer: a notice lasts no longer than its turn

    async def play(self) -> str | None:
        """Until the player quits. Gives the next table's id if they want a rematch."""
        read_line = self._read_from_screen if self.screen else self._read_when_due
        while (line := await read_line()) not in ("quit", "q", "exit"):
            self._notice = Text()
            try:
                if line == "rematch":
                    return await self._rematch()
                await self._run_command(line)
            except (Refusal, ThreeRowsError) as refusal:
                self._notice = words(refusal.message, "bold red")
            self._notice_turn = self.table.view.legal
            self.refresh()
        return None

    def draft(self) -> Move | None:
        view = self.table.view
        if self.showdown or not view.legal:
            return None
        return self._drafts.get(view.legal[0]) or self._presenter.draft_of(view)

    def prompt(self) -> list[Text]:
        view, draft = self.table.view, self.draft()
        ask = Text("Press Enter for the next hand.", "bold") if self.showdown else question(view, self.link)
        notice = self._notice if self._notice_turn == view.legal else None
        warning = Text(self._presenter.warning(view, draft) if draft else "", "yellow")
        lines = [line for line in (notice or warning, ask) if line]
        return [*lines, Text.assemble("> ", self._keyboard.typed, (" ", "reverse"))] if self.screen else lines

    async def _read_from_screen(self) -> str:
        """On a screen anything may be typed at any time, and some moves take one key."""
        while True:
            key = await self._keyboard.key()
            is_instant = key in self._presenter.instant_keys and not self._keyboard.typed
            if (line := key if is_instant else self._keyboard.edit(key)) is not None:
                return line.strip().lower()
            self.refresh()

    async def _read_when_due(self) -> str:
        """Without a screen a line is read only when it is due, so a script may give all its moves at once."""
        if self.table.view.status == "waiting":
            self.console.print(f"Waiting for players. They join with: threerows play {self.link}", soft_wrap=True)
        view = await self.table.wait_for(lambda view: view.legal or view.status == "ended")
        self.refresh()
        if view.status == "ended":
            if not has_keyboard():
                return "quit"
            self.console.print(*self.prompt(), sep="\n", soft_wrap=True)
            return await self._line()
        self.console.print(Text(), self.drawing(), self.status())
        self.console.print(*self.prompt(), sep="\n", soft_wrap=True)
        return await first_of(self._line(), self._turn_lost(view))

    async def _line(self) -> str:
        while (line := self._keyboard.edit(await self._keyboard.key())) is None:
            pass
        return line.strip().lower()

    async def _turn_lost(self, asked: View) -> str:
        await self.table.wait_for(lambda view: view.legal != asked.legal)
        return ""

    async def _run_command(self, line: str) -> None:
        match line.split():
            case _ if self.showdown and line in ("", "ok", *self._presenter.instant_keys):
                self.dismiss_showdown()
            case []:
                pass
            case ["help" | "?"]:
                self._notice = help_text(self.table.view.game)
            case ["resign"]:
                await self.table.resign()
            case ["bot", *level]:
                await self.table.add_bot(_level(" ".join(level) or "medium"))
            case ["remove", number] if number in map(str, range(1, len(self.table.view.seats) + 1)):
                await self.table.remove(int(number) - 1)
            case ["remove", *_]:
                raise Refusal("bad_request", f"Say which seat: remove 1 to {len(self.table.view.seats)}.")
            case ["cancel"]:
                await self.table.cancel()
            case ["hint"]:
                await self._hint()
            case _ if self.showdown or not self.table.view.legal:
                raise Refusal("not_your_turn", "There is no move to make now. Type help for what you can do.")
            case _:
                await self._move(line)

    async def _rematch(self) -> str:
        following = await self._client.view(await self.table.rematch())
        if following.status == "ended" and not following.hand:
            raise Refusal("wrong_status", "That rematch has been called off. To offer another, use --challenge.")
        return following.table

    async def _move(self, line: str) -> None:
        reply = self._presenter.read(self.table.view, self.draft(), line)
        if reply.send:
            await self.table.send(reply.move)
        else:
            self._drafts = {self.table.view.legal[0]: reply.move}

    async def _hint(self) -> None:
        asked = self.table.view
        self._notice, self._notice_turn = Text("Asking the strong bot.", "dim"), asked.legal
        move = await self._client.hint(self.table.id)
        if asked.legal and (draft := self._presenter.draft_of(asked, move)):
            self._drafts = {asked.legal[0]: draft}
        self._notice = Text(f"The strong bot would {self._presenter.advice(move)}.", "cyan")


def _level(text: str) -> Level:
    levels: tuple[Level, ...] = get_args(Level)
    for level in levels:
        if text == level:
            return level
    raise Refusal("bad_request", f"A bot is {', '.join(levels[:-1])} or {levels[-1]}.")
