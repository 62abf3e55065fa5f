"""What a tool has to tell the operator when it has finished."""

from collections import Counter
from typing import NamedTuple

from threerows_services.eventstore.errors import DamagedLog


class Report(NamedTuple):
    """How many sound streams of each kind, and players, it dealt with; and the logs that were damaged."""

    counts: Counter[str]
    damaged: list[DamagedLog]
