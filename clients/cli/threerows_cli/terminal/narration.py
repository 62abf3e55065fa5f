"""Events in words."""

from rich.text import Text

from threerows_cli.terminal.presenter import presenter_for
from threerows_cli.terminal.seats import name
from threerows_cli.terminal.text import signed, words
from threerows_domain.messages import Event, Moved
from threerows_domain.table.declines import in_words
from threerows_domain.table.events import (
    ClockExtended,
    DeckReplaced,
    HandEnded,
    HandStarted,
    InvitationDeclined,
    PlayerJoined,
    PlayerLeft,
    PlayerResigned,
    RematchOffered,
    SeatsClosed,
    TableCreated,
    TableEnded,
)
from threerows_domain.table.view import Summary, View

_ENDINGS = {"resigned": " by resignation", "timeout": " on time"}


def replaced_deck(hand: int) -> str:
    """What a check cannot show once a deck was replaced."""
    return (
        f"The deck was replaced. From hand {hand} on, the server chose its seed after it had the players' entropy, "
        "so it could have picked those deals."
    )


def is_routine(event: Event, view: Summary) -> bool:
    """Whether the next event or the drawing says all that this one does."""
    return isinstance(event, (TableCreated, *presenter_for(view.game).routine))


def sentence(event: Event, view: View) -> Text:
    """`view` supplies the players' names."""
    told = Text.assemble(*_parts(event, view))
    if isinstance(event, Moved) and event.auto:
        told.append(" (The server moved for them.)", "dim")
    return told


def _parts(event: Event, view: View) -> list[str | Text]:
    match event:
        case TableCreated():
            return ["The table is opened."]
        case PlayerJoined(seat=seat):
            return [words(event.name, "bold"), f" takes seat {seat + 1}."]
        case PlayerLeft(seat=seat):
            return [f"Seat {seat + 1} is free again."]
        case InvitationDeclined(reason=reason):
            return ["An invited player declines.", f" {in_words(reason, event.limit)}" if reason else ""]
        case SeatsClosed(kept=kept):
            return [f"The table starts with the {len(kept)} who came."]
        case PlayerResigned(seat=seat, auto=auto):
            return [name(view, seat), " runs out of time once too often, and resigns." if auto else " resigns."]
        case HandStarted(hand=hand, extra=extra):
            return [f"Hand {hand} starts.", " It is extra, so the match is one hand longer." if extra else ""]
        case HandEnded(hand=hand, result=None):
            return [f"Hand {hand} is cut short, and is not scored."]
        case HandEnded(hand=hand):
            return [f"Hand {hand} ends: ", _tally(view, event.result.points if event.result else ()), "."]
        case DeckReplaced():
            return ["The deck is replaced, since the cards to come may have been seen."]
        case ClockExtended() if not view.hand:
            return ["The table goes on waiting."]
        case ClockExtended():
            return ["The server was away, so the clock is extended."]
        case TableEnded():
            return _ending(event, view)
        case RematchOffered(seat=seat):
            return [name(view, seat), " offers a rematch."]
    return presenter_for(view.game).narrate(event, view)


def _ending(event: TableEnded, view: Summary) -> list[str | Text]:
    if event.reason == "abandoned":
        return ["The table is abandoned."]
    winners = Text(" and ").join(name(view, seat) for seat in event.winners) or Text("Nobody")
    verb = " share the win" if len(event.winners) > 1 else " wins"
    return [winners, verb, _ENDINGS.get(event.reason, ""), ". Final score: ", _tally(view, event.scores), "."]


def _tally(view: Summary, points: tuple[int, ...]) -> Text:
    return Text(", ").join(Text.assemble(name(view, seat), f" {signed(won)}") for seat, won in enumerate(points))
