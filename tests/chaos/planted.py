"""Bugs to plant in a server, to prove that the checks can fail: `python planted.py BUG serve`."""

import asyncio
import sys
from collections.abc import Sequence

from threerows_cli.main import main
from threerows_services.eventstore.log import Log
from threerows_services.tables.live import LiveTable


def forget_command_ids() -> None:
    """A command that is sent again is decided again."""
    decide = LiveTable._decide

    def forgetfully(self, order):
        self.head.receipts.pop(order.name, None)
        return decide(self, order)

    LiveTable._decide = forgetfully


def trust_lost_appends() -> None:
    """A move whose append failed is acknowledged all the same."""
    append = Log.append

    def trustingly(self, place, after, entry, effects, done, **options):
        def hear(reply):
            asyncio.get_running_loop().call_soon(done, 1 if isinstance(reply, Exception) and not effects else reply)

        append(self, place, after, entry, effects, hear, **options)

    Log.append = trustingly


BUGS = {bug.__name__: bug for bug in (forget_command_ids, trust_lost_appends)}


def program_with(bug: str | None) -> Sequence[str]:
    return (sys.executable, "-P", __file__, bug) if bug else (sys.executable, "-m", "threerows_cli")


if __name__ == "__main__":
    BUGS[sys.argv.pop(1)]()
    main()
