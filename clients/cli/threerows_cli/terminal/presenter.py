"""What the terminal needs from a game."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from rich.console import RenderableType
from rich.text import Text

from threerows_cli.terminal.text import Failure
from threerows_cli.terminal.typed import Typed
from threerows_domain.analysis import MoveAnalysis
from threerows_domain.cards import Cards
from threerows_domain.games import GAMES, load_part
from threerows_domain.messages import Event, Move, Seat
from threerows_domain.refusal import Refusal
from threerows_domain.table.view import View

NOISE = 0.05
"""In expected points. A smaller difference between two moves may be only the error of an estimate."""


class Reply(NamedTuple):
    """What a typed line comes to: a move to `send`, or else the new draft."""

    move: Move
    send: bool


class Presenter(ABC):
    """Draws one game, words its events and reads its moves. It keeps no state: a draft is a move not yet sent."""

    help: str
    routine: tuple[type[Event], ...] = ()
    """Events that the next one, or the drawing, makes needless to tell."""
    instant_keys: tuple[str, ...] = ()
    """Keys that are a whole move, with no Enter."""

    @abstractmethod
    def draw(self, view: View, away: Collection[Seat], draft: Move | None) -> RenderableType:
        """A hand in play, or a showdown if the view has a `result`."""

    @abstractmethod
    def narrate(self, event: Event, view: View) -> list[str | Text]:
        """One of the game's own events, in words."""

    @abstractmethod
    def question(self, view: View) -> Text:
        """What follows "Your turn."."""

    @abstractmethod
    def read(self, view: View, draft: Move | None, line: str) -> Reply:
        """A line typed on the seat's turn, in lower case. Raises `Refusal`."""

    @abstractmethod
    def advice(self, move: Move) -> str:
        """What follows "The strong bot would"."""

    @abstractmethod
    def comment(self, move: MoveAnalysis, verdict: Text, view: View) -> Iterator[Text]:
        """The engine's opinion of a move. `verdict` is its grade, or empty if it was good."""

    def position(self, typed: Typed) -> tuple[Any, tuple[Move, ...]]:
        """For `threerows analyse`: the play as the first seat sees it, and any move to value. Raises `Refusal`."""
        raise Refusal("not_offered", "This game's positions cannot be typed in.")

    def notation(self, move: Move, held: Cards) -> Text:
        """A move, on one line. `held` is what the mover had in hand."""
        return Text(self.advice(move))

    def draft_of(self, view: View, suggested: Move | None = None) -> Move | None:
        """The draft that a turn starts from, or that shows a `suggested` move. `None` where moves need no draft."""
        return None

    def warning(self, view: View, draft: Move) -> str:
        """What is wrong with a draft, if anything."""
        return ""

    def face_down(self, event: Event) -> Event:
        """An event with placeholders for what it hides, if the rules cannot fold it otherwise."""
        return event

    def seat_summary(self, moves: Sequence[MoveAnalysis], seat: Seat) -> str:
        """Anything to add to the points that a seat gave up in a hand."""
        return ""


def can_present(game: str) -> bool:
    return load_part(game, "presenter") is not None


def presenter_for(game: str) -> Presenter:
    presenter: Presenter | None = load_part(game, "presenter")
    if presenter is None:
        raise Failure(f"This version cannot draw {GAMES[game].name if game in GAMES else game}. Upgrade threerows.")
    return presenter
