"""A command on its way through a stream's inbox."""

from collections.abc import Callable

from msgspec import Struct

from threerows_domain.messages import Actor, Command
from threerows_services.eventstore.entry import Entry, fingerprint
from threerows_services.eventstore.receipts import digest_of

Reply = Callable[[int | Exception], None]
"""Called once: with the `seq` of the command's last event, or with a `Refusal`. Any other exception is a bug."""


class PendingCommand(Struct, gc=False):
    """A command, who sent it, and where its answer goes."""

    actor: Actor
    command: Command
    reply: Reply
    sender: object = None
    """The subscription that it came from, which gets its ack on the update."""
    payer: object = None
    """Whom the limits charge for storing it."""
    expected_seq: int | None = None
    """For the server's own commands: the only `seq` at which they apply."""
    digest: int = 0
    fingerprint: int = 0
    checked: bool = False
    """Whether the log has been read for this command, so that even an answer that writes nothing can be trusted."""
    earlier: Entry | None = None
    """The entry that this player's command with this id already has, if the check found one."""
    tries: int = 0

    def __post_init__(self) -> None:
        self.digest, self.fingerprint = digest_of(self.actor.id, self.command.id), fingerprint(self.command)
