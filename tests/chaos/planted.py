"""Bugs to plant in a server, to prove that the checks can fail: `python planted.py BUG serve`."""

import sys
from collections.abc import Sequence

from threerows_cli.main import main
from threerows_services.eventstore.log import STORED, Log
from threerows_services.eventstore.receipts import Receipts


def forget_command_ids() -> None:
    """A command that is sent again is decided again."""
    Receipts.may_have = lambda *_: False


def trust_lost_appends() -> None:
    """A move whose append failed is acknowledged all the same."""
    append = Log.append

    def trustingly(self, request, done):
        def hear(reply):
            done(STORED if isinstance(reply, Exception) and not request.writes else reply)

        append(self, request, hear)

    Log.append = trustingly


BUGS = {bug.__name__: bug for bug in (forget_command_ids, trust_lost_appends)}


def program_with(bug: str | None) -> Sequence[str]:
    return (sys.executable, "-P", __file__, bug) if bug else (sys.executable, "-m", "threerows_cli")


if __name__ == "__main__":
    BUGS[sys.argv.pop(1)]()
    main()
