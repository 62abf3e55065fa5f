"""A table played in this process by the real rules: a player gets only its view, and an illegal move is refused."""

from collections.abc import Sequence

from threerows_domain.games import game_named, read_options
from threerows_domain.messages import Actor, Command, Event, Seat
from threerows_domain.table.commands import Join
from threerows_domain.table.dealing import shoe_for
from threerows_domain.table.decide import create, decide
from threerows_domain.table.events import TableCreated
from threerows_domain.table.view import View, view


class LocalTable:
    """Dealt and ready to play, with no clock. The same `secret` gives each seat the same cards. Raises `Refusal`."""

    def __init__(
        self,
        game: str,
        secret: str,
        seats: int,
        hands: int,
        options: dict[str, object] | None,
        names: Sequence[str] = (),
        id: str = "local",
    ) -> None:
        rules = read_options(game_named(game), options)
        settings = TableCreated(table=id, game=game, seats=seats, hands=hands, options=rules, host="0", commitment="")
        self._shoe = shoe_for(settings, secret)
        created = create(settings, 0, self._shoe)
        self.table = created.table
        self.events: list[Event] = created.events
        self._actors = [Actor(str(seat), names[seat] if names else "") for seat in range(seats)]
        for seat in range(seats):
            self.send(seat, Join())

    def send(self, seat: Seat, command: Command) -> None:
        decision = decide(self.table, self._actors[seat], command, 0, self._shoe)
        self.table = decision.table
        self.events += decision.events

    def turn(self) -> View:
        """The view of the first seat that is to act."""
        return view(self.table, self.table.to_act[0])

    def public_log(self) -> list[Event]:
        """As a spectator sees it."""
        return [self.table.game.redact(event, None) for event in self.events]
