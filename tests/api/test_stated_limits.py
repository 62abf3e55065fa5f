"""What the docs say may be sent is taken at its largest, under the default limits, and one more is refused."""

import re
from pathlib import Path

import pytest

from tests.api.wire import body, command, play_out, refusal
from threerows_domain.tournament.decide import MAX_ENTRANTS
from threerows_services.limits.rates import DEFAULTS

WIDE = "🂡"
WEEK = 604_800
TABLE = {"game": "pineapple"}
TOURNAMENT = TABLE | {"name": "Cup"}


@pytest.fixture
def node(tight_node, door):
    return door(tight_node)


def test_the_manual_gives_every_default_limit():
    manual = (Path(__file__).parents[2] / "docs/operations.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)` \|[^|]+\|([^|]+)\|([\d, ]+)\|([\d, ]+)\|$", manual, re.MULTILINE)
    windows = {"": 0, "10 s": 10, "30 s": 30, "1 min": 60, "10 min": 600, "1 h": 3600, "1 day": 86_400}
    stated = {
        name: (windows[window.strip()], *(int(most.replace(",", "").strip() or 0) for most in numbers))
        for name, window, *numbers in rows
    }
    assert stated == {name: limit[1:] for name, limit in DEFAULTS.items()}


@pytest.mark.parametrize(
    ("path", "sent", "most"),
    [
        ("/v1/players", lambda n: {"name": WIDE * n}, 40),
        ("/v1/tables", lambda n: TABLE | {"title": WIDE * n}, 80),
        ("/v1/tables", lambda n: TABLE | {"hands": n}, 1000),
        ("/v1/tables", lambda n: TABLE | {"turn_seconds": n}, WEEK),
        ("/v1/tables", lambda n: b'{"game": "pineapple"}'.ljust(n), 64 * 1024),
        ("/v1/tournaments", lambda n: TOURNAMENT | {"name": WIDE * n}, 80),
        ("/v1/tournaments", lambda n: TOURNAMENT | {"rounds": n}, 30),
        ("/v1/tournaments", lambda n: TOURNAMENT | {"show_seconds": n}, WEEK),
        ("/v1/rank", lambda n: b'{"game": "pineapple", "hands": []}'.ljust(n), 64 * 1024),
        ("{table}/chat", lambda n: {"id": WIDE * 64, "text": WIDE * n}, 280),
        ("{table}/commands", lambda n: {"type": "join", "id": WIDE * n}, 64),
        ("{table}/commands", lambda n: command("join", entropy="e" * n), 64),
    ],
)
async def test_the_largest_body_is_taken(node, path, sent, most):
    player = await node.player()
    path = path.format(table=f"/v1/tables/{await node.table(player)}")
    assert refusal(await node.post(path, sent(most + 1), player))[0] in (400, 413)
    assert (await node.post(path, sent(most), player)).is_success


async def test_twenty_may_be_invited(node):
    host, *guests = await node.players(22)
    ids = [guest.id for guest in guests]
    assert refusal(await node.post("/v1/tables", TABLE | {"invited": ids}, host)) == (400, "bad_request")
    await node.table(host, invited=ids[:20])


async def test_a_players_first_verify_may_be_16_mib(node):
    table, players = await node.started("chinese-poker")
    await play_out(table, players, node)
    largest = (await node.get(f"/v1/tables/{table}/log")).content.ljust(16 * 2**20)
    assert refusal(await node.post("/v1/verify", largest + b" ", players[0])) == (413, "too_large")
    assert body(await node.post("/v1/verify", largest, players[0]))["hands_proved"] == 1
    assert refusal(await node.post("/v1/verify", b"{}", players[0])) == (429, "rate_limited")  # it has been paid for


async def test_every_hand_that_fantasyland_can_add_may_be_analysed(node):
    table, _ = await node.started("pineapple", hands=1000)
    answers = [refusal(await node.get(f"/v1/tables/{table}/analysis", hand=hand)) for hand in (1001, 11_100, 11_101)]
    assert answers == [(409, "wrong_status"), (409, "wrong_status"), (400, "bad_request")]


def test_the_largest_tournament_fits_its_hosts_open_tables():
    assert max(MAX_ENTRANTS.values()) / 2 <= DEFAULTS["open_tables"].player
