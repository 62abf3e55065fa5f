"""A table played in memory, by hand or at random, for tests of anything that reads the rules' output."""

import json
from hashlib import sha256
from random import Random
from typing import get_args, get_type_hints

from msgspec.json import encode

from tests.domain.habits import HABITS
from threerows_domain.games import GAMES, read_options
from threerows_domain.messages import SERVER, Actor
from threerows_domain.refusal import Refusal
from threerows_domain.shuffle import SecretShoe
from threerows_domain.table import commands
from threerows_domain.table.dealing import shoe_for
from threerows_domain.table.decide import create, decide
from threerows_domain.table.decision import first_legal
from threerows_domain.table.events import TableCreated
from threerows_domain.table.view import view

START = 1_700_000_000_000
PLAYERS = [Actor(f"p{seat}", name) for seat, name in enumerate(["Ann", "Bo", "Cy", "Di", "Ed"])]
HOST = Actor("host", "Host")


def choices(kind):
    """Values for a house rule, from its type."""
    return {bool: [False, True], int: [0, 2]}.get(kind) or list(get_args(kind))


HOUSE_RULES = {
    game.id: {name: choices(kind) for name, kind in get_type_hints(game.options_type).items()}
    for game in GAMES.values()
}


class StackedShoe(SecretShoe):
    """Deals the given cards first, for each purpose, and then the rest of the deck."""

    def __init__(self, hands=1, **tops):
        super().__init__("0" * 64, hands)
        self.tops = {purpose: tuple(cards.split()) for purpose, cards in tops.items()}

    def deck(self, cards, hand, mix, purpose):
        top = self.tops.get(purpose, ())
        return top + tuple(card for card in cards if card not in top)


class Sitting:
    """One table, its whole log with nothing hidden, and the live state after each decision."""

    def __init__(self, game="east-west", *, seats=2, hands=1, options=None, shoe=None, bots=None, seed=0, **settings):
        self.stand_in = first_legal
        self.now = START
        self.events, self.states, self.refusals = [], [], []
        created = TableCreated(
            table=f"table-{seed}",
            game=game,
            seats=seats,
            hands=hands,
            options=read_options(GAMES[game], options),
            host=HOST.id,
            commitment="",
            **settings,
        )
        self.shoe = shoe or shoe_for(created, sha256(str(seed).encode()).hexdigest())
        self.shoes = {0: self.shoe}
        """Each shoe, by the hand after which it deals."""
        self._keep(create(created, self.now, self.shoe, bots))

    def send(self, who, command):
        """The events that a command causes. `who` is an actor, or the seat of one."""
        actor = Actor(self.table.occupant(who).player) if isinstance(who, int) else who
        return self._keep(decide(self.table, actor, command, self.now, self.shoe, self.stand_in))

    def refusal(self, who, command):
        """The code with which a command is refused; `None` if it was accepted."""
        try:
            self.send(who, command)
        except Refusal as refusal:
            self.refusals.append((self.table, who, command, refusal))
            return refusal.code
        return None

    def fill(self):
        for seat, occupant in enumerate(self.table.seats):
            if occupant is None:
                self.send(PLAYERS[seat], commands.Join(seat=seat, entropy=f"luck-{seat}"))
        return self

    def move(self, seat=None):
        seat = self.table.to_act[0] if seat is None else seat
        return self.send(seat, view(self.table, seat).legal[0])

    def finish(self):
        while self.table.status == "playing":
            self.now += 1000
            self.move()
        return self

    def time_out(self):
        self.now = self.table.deadline
        return self.send(SERVER, commands.TimeOut())

    def replace_deck(self):
        secret = sha256(f"{self.table.id}|{self.table.seq}".encode()).hexdigest()
        hand, events = self.table.hand, self.send(SERVER, commands.ReplaceDeck(secret=secret))
        self.shoe = self.shoes[hand] = shoe_for(self.table.settings, secret, self.table.redeals)
        return events

    def shoe_of(self, hand):
        return self.shoes[max(after for after in self.shoes if after < hand)]

    def deck(self, table):
        return self.shoe_of(table.hand).deck(table.game.deck, table.hand, ",".join(table.entropies), "deal")

    def log(self, seat=None):
        """The log as a seat, or a spectator, gets it: decoded JSON."""
        return [json.loads(encode(self.table.game.redact(event, seat))) for event in self.events]

    def _keep(self, decision):
        self.table = decision.table
        self.events += decision.events
        self.states.append(self.table)
        return decision.events


def random_sitting(seed, game=None, hands=None):
    """A whole table under random house rules, with comings and goings, bots, clocks, mistakes, resignations and
    new decks."""
    random = Random(seed)
    game = game or random.choice(list(GAMES))
    seats = random.choice(GAMES[game].seats)
    rematch = random.random() < 0.15
    sitting = Sitting(
        game,
        seats=seats,
        hands=hands or random.randint(1, HABITS[game].most_hands),
        options={option: random.choice(values) for option, values in HOUSE_RULES[game].items()},
        seed=seed,
        turn_seconds=random.choice([None, 30]),
        invited=tuple(player.id for player in PLAYERS) if rematch else None,
        bots={random.randrange(seats): "medium"} if rematch else None,
    )
    sitting.stand_in = lambda seen: random.choice(seen.legal)
    absent = random.choice([0, 0.1, 0.6])
    mishaps = Random(f"decks {seed}")
    losses = set(mishaps.sample(range(2 * HABITS[game].moves_a_hand), mishaps.choice([0, 0, 1, 3])))
    while sitting.table.status != "ended":
        sitting.now += random.randrange(2000)
        if len(sitting.states) in losses:
            sitting.replace_deck()
        elif sitting.table.status == "waiting":
            _gather(sitting, random)
        else:
            _play(sitting, random, absent)
    for player in random.sample(PLAYERS, 2):
        sitting.refusal(player, commands.Rematch())
    return sitting


def _gather(sitting, random):
    join = commands.Join(seat=random.choice([None, 0, 1, 3]), entropy=random.choice([None, random.randbytes(6).hex()]))
    choices = [(random.choice(PLAYERS), join), (random.choice(PLAYERS), commands.Leave())]
    choices += [(HOST, commands.AddBot(level="easy")), (SERVER, commands.Abandon())]
    choices += [(HOST, commands.Remove(seat=1)), (PLAYERS[-1], commands.Decline())]
    sitting.refusal(*random.choices(choices, [70, 20, 9, 1, 5, 15])[0])


def _play(sitting, random, absent):
    table, luck = sitting.table, random.random()
    seat, anyone = random.choice(table.to_act), random.randrange(len(table.seats))
    seen = view(table, seat)
    habits = HABITS[table.settings.game]
    if luck < 0.24 / habits.moves_a_hand:
        sitting.refusal(*random.choice([(anyone, commands.Resign())] * 3 + [(SERVER, commands.Abandon())]))
    elif table.deadline and random.random() < absent:
        sitting.time_out()
    elif table.deadline and luck < 0.1:
        sitting.send(SERVER, commands.ExtendClock(deadline=table.deadline + 5000))
    else:
        move = habits.attempt(seen, sitting.deck(table), random)
        sitting.refusal(anyone if luck > 0.9 else seat, move)
