"""Events in words."""

from rich.text import Text

from threerows_cli.terminal.cards import face, spread
from threerows_cli.terminal.seats import name
from threerows_cli.terminal.text import signed, words
from threerows_domain.games.chinese_poker.model import CardsDealt, HandSet
from threerows_domain.games.east_west.model import BoardDealt, CardDrawn, CardPlaced, DealerCut
from threerows_domain.messages import Event, Moved
from threerows_domain.table.events import (
    ClockExtended,
    HandEnded,
    HandStarted,
    InvitationDeclined,
    PlayerJoined,
    PlayerLeft,
    PlayerResigned,
    RematchOffered,
    TableCreated,
    TableEnded,
)
from threerows_domain.table.view import Summary

_ENDINGS = {"resigned": " by resignation", "timeout": " on time"}


def is_routine(event: Event) -> bool:
    """Whether the next event or the drawing says all that this one does."""
    return isinstance(event, CardDrawn | CardsDealt | TableCreated)


def sentence(event: Event, view: Summary) -> Text:
    """`view` supplies the players' names."""
    told = Text.assemble(*_parts(event, view))
    if isinstance(event, Moved) and event.auto:
        told.append(" (The server moved for them.)", "dim")
    return told


def _parts(event: Event, view: Summary) -> list[str | Text]:
    match event:
        case TableCreated():
            return ["The table is opened."]
        case PlayerJoined(seat=seat):
            return [words(event.name, "bold"), f" takes seat {seat}."]
        case PlayerLeft(seat=seat):
            return [f"Seat {seat} is free again."]
        case InvitationDeclined():
            return ["An invited player declines."]
        case PlayerResigned(seat=seat, auto=auto):
            return [name(view, seat), " runs out of time once too often, and resigns." if auto else " resigns."]
        case HandStarted(hand=hand):
            return [f"Hand {hand} starts."]
        case DealerCut(cuts=cuts):
            return ["West and East cut ", Text(", then ").join(map(spread, cuts))]
        case BoardDealt(dealer=dealer, board=board):
            return [name(view, dealer), " deals ", spread(board)]
        case CardDrawn(seat=seat, card=card):
            return [name(view, seat), " draws ", face(card)]
        case CardPlaced(seat=seat, card=card, row=row):
            return [name(view, seat), " puts ", face(card), f" in row {row + 1}."]
        case CardsDealt(seat=seat):
            return [name(view, seat), " is dealt thirteen cards."]
        case HandSet(seat=seat):
            return [name(view, seat), " is ready."]
        case HandEnded(hand=hand, result=None):
            return [f"Hand {hand} is cut short, and is not scored."]
        case HandEnded(hand=hand):
            return [f"Hand {hand} ends: ", _tally(view, event.result.points if event.result else ()), "."]
        case ClockExtended() if not view.hand:
            return ["The table goes on waiting."]
        case ClockExtended():
            return ["The server was away, so the clock is extended."]
        case TableEnded():
            return _ending(event, view)
        case RematchOffered(seat=seat):
            return [name(view, seat), " offers a rematch."]
    raise TypeError(f"No words for {type(event).__name__}")


def _ending(event: TableEnded, view: Summary) -> list[str | Text]:
    if event.reason == "abandoned":
        return ["The table is abandoned."]
    winners = Text(" and ").join(name(view, seat) for seat in event.winners) or Text("Nobody")
    verb = " share the win" if len(event.winners) > 1 else " wins"
    return [winners, verb, _ENDINGS.get(event.reason, ""), ". Final score: ", _tally(view, event.scores), "."]


def _tally(view: Summary, points: tuple[int, ...]) -> Text:
    return Text(", ").join(Text.assemble(name(view, seat), f" {signed(won)}") for seat, won in enumerate(points))
