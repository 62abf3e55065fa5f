"""A command on its way through a table's queue."""

from collections.abc import Callable

from threerows_domain.messages import Command
from threerows_domain.table.commands import Actor
from threerows_services.eventstore.checkpoints import Receipt, receipt_name
from threerows_services.eventstore.entry import fingerprint

Reply = Callable[[int | Exception], None]
"""Called once: with the `seq` of the command's last event, or with a `Refusal`. Any other exception is a bug."""


class Order:
    __slots__ = ("actor", "command", "fingerprint", "name", "older", "only_at", "reply", "sender", "tries")

    def __init__(
        self, actor: Actor, command: Command, reply: Reply, sender: object = None, only_at: int | None = None
    ) -> None:
        self.actor = actor
        self.command = command
        self.reply = reply
        self.sender = sender
        """The socket that it came from, which gets its ack on the update."""
        self.only_at = only_at
        """For the server's own commands: the `seq` that they were meant for, and at which alone they apply."""
        self.name = receipt_name(actor.id, command.id)
        self.fingerprint = fingerprint(command)
        self.older: Receipt | None = None
        self.tries = 0
