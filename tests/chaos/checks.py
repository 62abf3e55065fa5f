"""Weighing what one table's clients were told against its final log. Pure."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tests.chaos.history import Json, Player, TableHistory
from threerows_domain.audit import audit
from threerows_domain.games.chinese_poker.model import HandSet
from threerows_domain.games.east_west.model import CardPlaced
from threerows_domain.games.open_face.model import BOARD_SIZE, CardsSet
from threerows_domain.messages import Event
from threerows_domain.table.events import HandStarted, PlayerJoined, PlayerLeft

Deed = tuple[object, ...]
"""Who did what, in a form that a command and its event share."""


def check_table(table: TableHistory, logs: Mapping[Player | None, list[Json]]) -> list[str]:
    """Every violation. `logs` holds the final log as each witness may see it, and as a spectator (`None`) does."""
    checked = audit(logs[None])
    found = [*_witnesses_saw_the_log(table, logs)]
    if checked.fault:
        found.append(f"the log does not verify: {checked.fault}")
    else:
        found += [] if checked.ended else ["it did not finish"]
        found += ["its deck was replaced, so the server saw a loss"] if checked.replaced_from else []
        found += _each_command_is_there_once(table, checked.events)
    return [f"table {table.id}: {violation}" for violation in found]


def _witnesses_saw_the_log(table: TableHistory, logs: Mapping[Player | None, list[Json]]) -> Iterator[str]:
    for witness in table.witnesses:
        log = logs[witness.player]
        if witness.events != log:
            pairs = enumerate(zip(witness.events, log, strict=False))
            agreed = next((count for count, (seen, logged) in pairs if seen != logged), -1)
            where = f"differs from the log at seq {agreed + 1}" if agreed >= 0 else f"stops at {len(witness.events)}"
            yield f"what {witness.player.id if witness.player else 'a spectator'} saw {where} (of {len(log)})"


def _each_command_is_there_once(table: TableHistory, events: Sequence[Event]) -> Iterator[str]:
    logged = _logged_deeds(events)
    answers = defaultdict(set)
    deeds: dict[tuple[str, str], Deed] = {}
    for told in table.acknowledged:
        answers[told.player.id, told.command["id"]].add(told.seq)
        deeds[told.player.id, told.command["id"]] = _deed(told.player.id, told.command)
    for command, deed in deeds.items():
        if len(logged[deed]) != 1:
            yield f"{deed} was acknowledged, and is in the log {len(logged[deed])} times"
        elif len(answers[command]) != 1 or min(answers[command]) not in logged[deed][0]:
            yield f"{deed} was acknowledged as seq {sorted(answers[command])}, but its events are {logged[deed][0]}"
    # Clients resend until they are answered, so whatever else is there was refused and applied all the same.
    acknowledged = Counter(deeds.values())
    for deed, places in logged.items():
        if places and acknowledged[deed] != 1:
            yield f"{deed} is in the log at seq {places[0].start}, and was acknowledged {acknowledged[deed]} times"


def _deed(player: str, command: Json) -> Deed:
    match command:
        case {"type": "place", "hand": hand, "card": card, "row": row}:
            return player, "place", hand, card, row
        case {"type": "arrange", "hand": hand}:
            return player, "arrange", hand, *(frozenset(command[row]) for row in ("front", "middle", "back"))
        case {"type": "set_cards", "hand": hand}:
            return _cards_set(player, hand, [command.get(row, ()) for row in ("front", "middle", "back")])
        case {"type": "join", "entropy": entropy}:
            return player, "join", entropy
    return player, command["type"]


def _cards_set(player: str, hand: int, rows: Sequence[Sequence[str] | None]) -> Deed:
    """A board set whole, in Fantasyland, is hidden from spectators. A seat sets only one in a hand."""
    whole = None in rows or sum(map(len, rows)) == BOARD_SIZE
    return player, "set_cards", hand, *(() if whole else map(frozenset, rows))


def _logged_deeds(events: Sequence[Event]) -> defaultdict[Deed, list[range]]:
    """Each deed that a client's command must have caused, with the seqs from its event up to the next such."""
    created, hand = events[0], 0
    seated: dict[int, PlayerJoined] = {}
    starts: list[tuple[int, Deed | None]] = []
    for event in events:
        match event:
            case HandStarted():
                hand = event.hand
            case PlayerJoined():
                seated[event.seat] = event
                deed = (created.host, "add_bot") if event.bot else (event.player, "join", event.entropy)
                starts.append((event.seq, None if created.quick_match or (event.bot and created.tournament) else deed))
            case PlayerLeft():
                starts.append((event.seq, (seated[event.seat].player, "leave")))
            case CardPlaced() | HandSet() | CardsSet() if event.auto or seated[event.seat].bot:
                starts.append((event.seq, None))
            case CardPlaced():
                starts.append((event.seq, (seated[event.seat].player, "place", hand, event.card, event.row)))
            case CardsSet():
                rows = event.front, event.middle, event.back
                starts.append((event.seq, _cards_set(seated[event.seat].player, hand, rows)))
            case HandSet() if event.setting:
                rows = map(frozenset, event.setting.rows)
                starts.append((event.seq, (seated[event.seat].player, "arrange", hand, *rows)))
    logged = defaultdict(list)
    for (start, deed), (stop, _) in zip(starts, [*starts[1:], (len(events) + 1, None)], strict=False):
        if deed:
            logged[deed].append(range(start, stop))
    return logged
