"""What a table's settings fix for good: its rules, how long its match can get, and the shoe for that length."""

from collections.abc import Iterable

from threerows_domain.game import Game
from threerows_domain.games import game_named, rules_for
from threerows_domain.messages import Event
from threerows_domain.shuffle import SecretShoe
from threerows_domain.table.events import DeckReplaced, HandStarted, TableCreated


def rules_of(settings: TableCreated) -> Game:
    """The version that recorded settings name. Those not yet in a log, with no `seq`, get the current rules."""
    return rules_for(settings.game, settings.rules_version) if settings.seq else game_named(settings.game)


def most_hands(settings: TableCreated) -> int:
    """The counted hands and as many extra ones as the game may add: the length of the seed chain."""
    return settings.hands + rules_of(settings).most_extra_hands(settings.options, settings.hands)


def shoe_for(settings: TableCreated, secret: str, redeals: int = 0) -> SecretShoe:
    """Each hand that was dealt again makes the chain one seed longer."""
    return SecretShoe(secret, most_hands(settings) + redeals)


def first_replaced_hand(events: Iterable[Event]) -> int | None:
    """The first hand, dealt or to come, that the table's first commitment does not cover."""
    hand = 0
    for event in events:
        if isinstance(event, HandStarted):
            hand = event.hand
        elif isinstance(event, DeckReplaced):
            return hand + 1
    return None
