"""A built-in level or an author's function, as a player in a duel."""

import asyncio
import faulthandler
import inspect
import random
import traceback
from collections.abc import Awaitable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, get_args

from msgspec import ValidationError, convert

from threerows_cli.terminal.functions import folder_of, load_function, look_in
from threerows_cli.terminal.text import Failure
from threerows_domain.games import GAMES
from threerows_domain.messages import Move
from threerows_domain.refusal import quoted
from threerows_domain.table.codec import union
from threerows_domain.table.commands import Level
from threerows_domain.table.view import View

LEVELS: tuple[Level, ...] = get_args(Level)


@dataclass(frozen=True)
class Program:
    """Only its name goes to each process, which loads it there."""

    name: str
    think_seconds: float

    def __call__(self, view: View, seed: int) -> Move:
        import numpy as np  # only where deals are played

        function, folder = _function(self.name)
        if folder:
            look_in(folder)
        random.seed(seed)
        np.random.seed(seed % 2**32)
        faulthandler.dump_traceback_later(self.think_seconds, exit=True)
        try:
            answer = function(view)
            if inspect.isawaitable(answer):
                answer = _runner().run(_awaited(answer))
        except (Exception, SystemExit) as error:
            traceback.print_exception(error)
            raise Failure(f"{self.name} failed, as shown above.") from None
        finally:
            faulthandler.cancel_dump_traceback_later()
        return self._move(answer, view)

    def _move(self, answer: object, view: View) -> Move:
        moves = GAMES[view.game].moves
        try:
            move = convert(answer, union(moves)) if isinstance(answer, Mapping) else answer
        except ValidationError as error:
            raise Failure(f"{self.name} returned {quoted(repr(answer))}, which is no move: {error}") from None
        if not isinstance(move, moves):
            raise Failure(f"{self.name} returned {quoted(repr(answer))}, which is no move of this game.")
        return move


@cache
def _function(name: str) -> tuple[Any, Path | None]:
    if name.lower() in LEVELS:
        return resolve_name(f"threerows_engine.programs:{name.lower()}"), None
    if ":" not in name:
        raise Failure(f"{quoted(name)} is no level ({', '.join(LEVELS)}). For `play` in mybot.py, write mybot:play.")
    return load_function(name), folder_of(name)


_runner = cache(asyncio.Runner)


async def _awaited(answer: Awaitable[Any]) -> Any:
    return await answer
