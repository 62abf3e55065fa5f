"""What can be asked of a table, apart from a game's moves."""

from typing import Annotated, Literal

from msgspec import Meta

from threerows_domain.messages import BoundedSeat, Command
from threerows_domain.table.declines import DeclineReason, Limit

Level = Literal["easy", "medium", "strong"]

# `$` alone would let a final newline through.
Entropy = Annotated[str, Meta(max_length=64, pattern=r"^[A-Za-z0-9_-]*$(?!\n)")]


class Join(Command, frozen=True, kw_only=True, tag="join"):
    """Take a seat, by default the lowest free one. `entropy` goes into every shuffle."""

    seat: BoundedSeat | None = None
    entropy: Entropy | None = None


class Leave(Command, frozen=True, kw_only=True, tag="leave"):
    """Give up your seat before play starts."""


class Resign(Command, frozen=True, kw_only=True, tag="resign"):
    """Give up the match."""


class AddBot(Command, frozen=True, kw_only=True, tag="add_bot"):
    """Seat a bot. For the host or a seated player."""

    level: Level
    seat: BoundedSeat | None = None


class Rematch(Command, frozen=True, kw_only=True, tag="rematch"):
    """Offer the same players a new table with the same settings. At a rematch that still waits: a smaller one."""


class Decline(Command, frozen=True, kw_only=True, tag="decline"):
    """Turn down an invitation. The table ends if it can no longer fill. `limit` is a number for the `reason`."""

    reason: DeclineReason | None = None
    limit: Limit | None = None


class Cancel(Command, frozen=True, kw_only=True, tag="cancel"):
    """End a table before play starts. For its host."""


class Remove(Command, frozen=True, kw_only=True, tag="remove"):
    """Free a player's or a bot's seat before play starts. For the host. That player cannot sit there again."""

    seat: BoundedSeat


PLAYER_COMMANDS: tuple[type[Command], ...] = (Join, Leave, Resign, AddBot, Rematch, Decline, Cancel, Remove)


class TimeOut(Command, frozen=True, kw_only=True, tag="time_out"):
    """The server's own: the deadline has passed."""


class ExtendClock(Command, frozen=True, kw_only=True, tag="extend_clock"):
    """The server's own: it was down, or a table is still waited at, so the players get until `deadline`."""

    deadline: int


class StartShort(Command, frozen=True, kw_only=True, tag="start_short"):
    """The server's own: the time to sit down at a tournament's table is over, so deal to those who came."""


class Abandon(Command, frozen=True, kw_only=True, tag="abandon"):
    """The server's own: end a table that is idle, or that an operator wants ended."""


class ReplaceDeck(Command, frozen=True, kw_only=True, tag="replace_deck"):
    """The server's own: the cards to come may have been seen, so deal the rest of the match from a new `secret`."""

    secret: str
