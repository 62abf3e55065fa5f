"""A tournament played in memory, with results made up by the test."""

from random import Random

from threerows_domain.messages import SERVER, Actor
from threerows_domain.refusal import Refusal
from threerows_domain.tournament import commands
from threerows_domain.tournament.decide import create, decide
from threerows_domain.tournament.events import TournamentCreated
from threerows_domain.tournament.pairing import next_draw
from threerows_domain.tournament.view import view

START = 1_700_000_000_000
HOST = Actor("host", "Host")


def entrant(number):
    return Actor(f"p{number}", f"Player {number}")


class Contest:
    """One tournament and its whole log."""

    def __init__(self, entrants=0, *, seed=0, **settings):
        self.now, self.random, self.events = START, Random(seed), []
        settings = {"game": "chinese-poker", "options": {}, **settings}
        self._keep(create(TournamentCreated(tournament=f"cup-{seed}", name="Cup", host=HOST.id, **settings), self.now))
        for number in range(entrants):
            self.send(entrant(number), commands.JoinTournament())

    @property
    def view(self):
        return view(self.tournament)

    def send(self, actor, command):
        return self._keep(decide(self.tournament, actor, command, self.now))

    def refusal(self, actor, command):
        """The code with which a command is refused; `None` if it was accepted."""
        try:
            self.send(actor, command)
        except Refusal as refusal:
            return refusal.code
        return None

    def start(self):
        self.send(HOST, commands.StartTournament())
        return self

    def pair(self, draw=None):
        """Start the next round, and return its draw."""
        number, draw = self.tournament.round + 1, draw or next_draw(self.tournament)
        self.send(SERVER, commands.PairRound(round=number, as_of=self.tournament.seq, draw=draw))
        self.send(SERVER, commands.StartRound(round=number))
        return draw

    def finish_round(self, absent=()):
        """End every table: at random, or by forfeit for those who are `absent`."""
        results = []
        for pairing in self.tournament.unfinished:
            away = tuple(player for player in pairing.players if player in absent)
            scores = [-99 if player in away else self.random.randint(-4, 4) for player in pairing.players]
            beaten = [sum((own > other) + (own == other) / 2 for other in scores) - 0.5 for own in scores]
            points = tuple(
                0 if score == -99 else count / (len(scores) - 1) for count, score in zip(beaten, scores, strict=True)
            )
            results.append(commands.TableResult(pairing.table, points, tuple(scores), away))
        if results:
            self.send(SERVER, commands.RecordResults(results=tuple(results)))

    def _keep(self, decision):
        self.tournament = decision.tournament
        self.events += decision.events
        return decision.events
