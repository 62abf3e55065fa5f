"""A command on its way through a stream's inbox."""

from collections.abc import Callable

from threerows_domain.messages import Command
from threerows_domain.table.commands import Actor
from threerows_services.eventstore.entry import Entry, fingerprint
from threerows_services.eventstore.receipts import digest_of

Reply = Callable[[int | Exception], None]
"""Called once: with the `seq` of the command's last event, or with a `Refusal`. Any other exception is a bug."""


class PendingCommand:
    """A command, who sent it, and where its answer goes."""

    __slots__ = (
        "actor",
        "checked",
        "command",
        "digest",
        "earlier",
        "expected_seq",
        "fingerprint",
        "reply",
        "sender",
        "tries",
    )

    def __init__(
        self, actor: Actor, command: Command, reply: Reply, sender: object = None, expected_seq: int | None = None
    ) -> None:
        self.actor = actor
        self.command = command
        self.reply = reply
        self.sender = sender
        """The subscription that it came from, which gets its ack on the update."""
        self.expected_seq = expected_seq
        """For the server's own commands: the only `seq` at which they apply."""
        self.digest = digest_of(actor.id, command.id)
        self.fingerprint = fingerprint(command)
        self.checked = False
        """Whether the log has been read for this command, so that even an answer that writes nothing can be trusted."""
        self.earlier: Entry | None = None
        """The entry that this player's command with this id already has, if the check found one."""
        self.tries = 0
