"""Every scenario by name, in the order of a full run. The first line of its docstring is its title."""

from collections.abc import Awaitable, Callable

from benchmarks.figures import Figure
from benchmarks.rig import Rig
from benchmarks.scenarios import (
    archive,
    bots,
    clocks,
    compared,
    floods,
    footprint,
    frames,
    journal,
    lists,
    long_match,
    one_address,
    pages,
    scaling,
    study,
    tournaments,
)

SCENARIOS: dict[str, Callable[[Rig], Awaitable[list[Figure]]]] = {
    "throughput": compared.throughput,
    "latency": compared.latency,
    "spectators": compared.spectators,
    "idle-sockets": compared.idle_sockets,
    "frames": frames.frames,
    "many-tables": scaling.many_tables,
    "quick-matches": scaling.quick_matches,
    "one-socket": scaling.one_socket,
    "two-nodes": scaling.two_nodes,
    "long-match": long_match.long_match,
    "cold-table": long_match.cold_table,
    "replay": long_match.replay,
    "pages": pages.pages,
    "floods": floods.floods,
    **one_address.SCENARIOS,
    "bots": bots.bots,
    "pineapple-bots": bots.pineapple_bots,
    "bot-crowd": bots.bot_crowd,
    "study": study.study,
    "tournaments": tournaments.tournaments,
    "clocks": clocks.clocks,
    "storage": footprint.storage,
    "startup": footprint.startup,
    "journal": journal.journal,
    "journal-serial": journal.serial_part,
    "archived": archive.archived,
    "lists": lists.lists,
}
