"""A seat at a live table: what it is asked, and what each answer does."""

import math
from typing import get_args

from msgspec.structs import replace
from rich.console import Console
from rich.text import Text

from threerows_cli.terminal.draft import edited
from threerows_cli.terminal.following import Following, first_of
from threerows_cli.terminal.keyboard import Keyboard, has_keyboard
from threerows_cli.terminal.links import Link
from threerows_cli.terminal.prompts import HELP, question
from threerows_cli.terminal.text import words
from threerows_client import Client, Table, ThreeRowsError
from threerows_domain.games.chinese_poker.arranging import foul_in
from threerows_domain.games.chinese_poker.model import Arrange, Declare, Setting, Surrender
from threerows_domain.games.east_west.model import Place
from threerows_domain.messages import Move, tag_of
from threerows_domain.refusal import Refusal, quoted
from threerows_domain.table.commands import Level
from threerows_domain.table.view import View
from threerows_domain.tuples import with_item

_ROWS = ("1", "2", "3")


class Playing(Following):
    showdown_seconds = math.inf

    def __init__(self, console: Console, table: Table, link: Link, client: Client, keyboard: Keyboard) -> None:
        super().__init__(console, table, link)
        self._client = client
        self._keyboard = keyboard
        self._drafts: dict[Move, Setting] = {}  # by the arrangement offered, so that none outlives its hand
        self._notice = Text()
        self._noticed: tuple[Move, ...] = ()  # the moves then on offer: a notice lasts no longer than its turn

    async def play(self) -> str | None:
        """Until the player quits. Gives the next table's id if they want a rematch."""
        while (line := await (self._typed() if self.screen else self._asked())) not in ("quit", "q", "exit"):
            self._notice = Text()
            try:
                if line == "rematch":
                    return await self.table.rematch()
                await self._obey(line)
            except (Refusal, ThreeRowsError) as refusal:
                self._notice = words(refusal.message, "bold red")
            self._noticed = self.table.view.legal
            self.refresh()
        return None

    def view(self) -> View:
        view, draft = super().view(), self._draft()
        if draft is None or view.seat is None or view.play is None or self.showdown:
            return view
        return replace(view, play=replace(view.play, settings=with_item(view.play.settings, view.seat, draft)))

    def prompt(self) -> list[Text]:
        draft = None if self.showdown else self._draft()
        foul = draft and foul_in(draft, self.table.view.options)
        ask = Text("Press Enter for the next hand.", "bold") if self.showdown else question(self.table.view, self.link)
        notice = self._notice if self._noticed == self.table.view.legal else None
        lines = [line for line in (notice or Text(f"Foul: {foul}" if foul else "", "yellow"), ask) if line]
        return [*lines, Text.assemble("> ", self._keyboard.typed, (" ", "reverse"))] if self.screen else lines

    async def _typed(self) -> str:
        """On a screen anything may be typed at any time, and a row takes one key."""
        while True:
            key = await self._keyboard.key()
            is_row = key in _ROWS and self.table.view.game == "east-west" and not self._keyboard.typed
            if (line := key if is_row else self._keyboard.edit(key)) is not None:
                return line.strip().lower()
            self.refresh()

    async def _asked(self) -> str:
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

    async def _obey(self, line: str) -> None:
        match line.split():
            case [] | ["ok" | "1" | "2" | "3"] if self.showdown:
                self.dismiss_showdown()
            case []:
                pass
            case ["help" | "?"]:
                self._notice = Text(HELP[self.table.view.game])
            case ["resign"]:
                await self.table.resign()
            case ["bot", *level]:
                await self.table.add_bot(_level(" ".join(level) or "medium"))
            case ["hint"]:
                self._notice, self._noticed = Text("Asking the strong bot.", "dim"), self.table.view.legal
                self._suggest(await self._client.hint(self.table.id))
            case _ if self.showdown or not self.table.view.legal:
                raise Refusal("not_your_turn", "There is no move to make now. Type help for what you can do.")
            case _:
                await self._move(line)

    async def _move(self, line: str) -> None:
        offered, draft = self.table.view.legal[0], self._draft()
        if isinstance(offered, Place):
            if line not in _ROWS:
                raise Refusal("bad_request", f"{quoted(line)} is no row. Type 1, 2 or 3, or help.")
            await self.table.send(replace(offered, row=_ROWS.index(line)))
        elif line in ("surrender", "declare"):
            await self.table.send(Surrender() if line == "surrender" else Declare())
        elif draft and line == "ok":
            await self.table.send(Arrange(hand=offered.hand, front=draft.front, middle=draft.middle, back=draft.back))
        elif draft:
            self._drafts = {offered: edited(draft, line)}

    def _draft(self) -> Setting | None:
        match self.table.view.legal:
            case [Arrange() as offered, *_]:
                return self._drafts.get(offered, Setting(offered.front, offered.middle, offered.back))
        return None

    def _suggest(self, move: Move) -> None:
        advice = f"choose row {move.row + 1}" if isinstance(move, Place) else tag_of(move)
        if isinstance(move, Arrange) and self.table.view.legal:
            self._drafts = {self.table.view.legal[0]: Setting(move.front, move.middle, move.back)}
            advice = "arrange them as they now lie"
        self._notice = Text(f"The strong bot would {advice}.", "cyan")


def _level(text: str) -> Level:
    levels: tuple[Level, ...] = get_args(Level)
    for level in levels:
        if text == level:
            return level
    raise Refusal("bad_request", f"A bot is {', '.join(levels[:-1])} or {levels[-1]}.")
