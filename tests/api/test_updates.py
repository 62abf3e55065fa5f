"""Whatever its detail, and however it is encoded, an update holds just what the view and the redacted events do."""

from random import Random

import pytest
from msgspec.json import decode, encode

from threerows_api.socket.updates import TableUpdates
from threerows_domain.games import GAMES, read_options
from threerows_domain.messages import SERVER, Actor
from threerows_domain.table.commands import ExtendClock, Join, Rematch, Resign, TimeOut
from threerows_domain.table.dealing import shoe_for
from threerows_domain.table.decide import create, decide
from threerows_domain.table.events import TableCreated
from threerows_domain.table.view import view
from threerows_services.eventstore.entry import Entry


def next_command(table, random):
    if table.status != "playing":
        return (Actor(f"p{table.seq}"), Join()) if not table.hand else (Actor(table.people[0]), Rematch())
    seat = random.choice(table.to_act)
    actor, move = Actor(table.occupant(seat).player), random.choice(view(table, seat).legal)
    unusual = [(actor, Resign()), (SERVER, TimeOut()), (SERVER, ExtendClock(deadline=table.deadline + 5))]
    return random.choice(unusual) if random.random() < 0.1 else (actor, move)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
def test_an_update_shows_what_the_view_shows_and_no_more(game, seed):
    size = {"seats": game.seats[-1], "hands": 3, "options": read_options(game, None), "turn_seconds": 5}
    settings = TableCreated(table="t", game=game.id, host="h", commitment="", **size)
    shoe, random, updates = shoe_for(settings, f"secret {seed}"), Random(seed), TableUpdates()
    table = create(settings, 1, shoe).table
    while not table.rematch:
        decision = decide(table, *next_command(table, random), table.deadline or table.at, shoe)
        table, entry = decision.table, Entry(decision.table.seq, "7", decision.events, "", "", 0)
        viewers = [
            (seat, detail) for seat in (None, *range(len(table.seats))) for detail in ("view", "legal", "events")
        ]
        # Some of them, in any order: no frame may depend on which were encoded before it.
        for seat, detail in random.sample(viewers, random.randint(1, len(viewers))):
            ack, seen = random.choice([None, '"}']), view(table, seat)
            events = [game.redact(event, seat) for event in entry.events]
            expected = {"type": "update", "seq": entry.seq, "mark": "7", "events": events}
            expected |= {"view": {"view": seen}, "legal": {"legal": seen.legal}, "events": {}}[detail]
            plain = encode(expected | ({"ack": ack} if ack else {}))
            frame = updates.encode(table, entry, seat, detail, ack)
            assert (decode(frame), len(frame)) == (decode(plain), len(plain))
