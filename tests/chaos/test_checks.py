"""Each check of a history can fail: an honest one is doctored in one way at a time."""

from copy import deepcopy
from dataclasses import replace

import pytest
from msgspec import json

from tests.chaos.checks import check_table
from tests.chaos.feed import check_feed
from tests.chaos.history import Acknowledged, FeedPage, Player, TableHistory, Witness
from tests.domain.playing import PLAYERS, Sitting
from threerows_domain.table.commands import Join
from threerows_domain.table.view import view


@pytest.fixture(params=["east-west", "chinese-poker"])
def honest(request):
    """A table's history, and its log."""
    sitting, history = Sitting(request.param, hands=2), TableHistory("table")

    def send(seat, command):
        sitting.send(PLAYERS[seat], command)
        sent = json.decode(json.encode(command)) | {"id": str(sitting.table.seq)}
        history.acknowledged.append(Acknowledged(Player(PLAYERS[seat].id, "", ""), sent, sitting.table.seq))

    for seat in (0, 1):
        send(seat, Join(entropy="luck"))
    while sitting.table.status == "playing":
        seat = sitting.table.to_act[0]
        send(seat, view(sitting.table, seat).legal[0])
    history.witnesses.append(Witness(None, deepcopy(sitting.log())))
    return history, sitting.log()


def violations(history, log):
    return "\n".join(check_table(history, {None: log}))


def test_an_honest_history_passes(honest):
    assert violations(*honest) == ""


def test_an_acknowledged_move_that_is_missing(honest):
    history, log = honest
    found = violations(history, log[: history.acknowledged[-2].seq])
    assert "was acknowledged, and is in the log 0 times" in found
    assert "did not finish" in found


def test_a_move_that_nobody_was_told_of(honest):
    history, log = honest
    del history.acknowledged[3]
    assert "was acknowledged 0 times" in violations(history, log)


def test_an_ack_with_the_wrong_seq(honest):
    history, log = honest
    history.acknowledged[3] = replace(history.acknowledged[3], seq=history.acknowledged[4].seq)
    assert "but its events are" in violations(history, log)


def test_a_client_that_saw_another_event(honest):
    history, log = honest
    history.witnesses[0].events[4]["at"] += 1
    assert "differs from the log at seq 5" in violations(history, log)


def test_a_client_that_was_left_behind(honest):
    history, log = honest
    del history.witnesses[0].events[6:]
    assert "stops at 6" in violations(history, log)


def test_a_log_with_the_wrong_scores(honest):
    history, log = honest
    log[-1]["scores"][0] += 1
    assert "does not verify" in violations(history, log)


@pytest.mark.parametrize(
    ("pages", "may_resync", "found"),
    [
        (["ab", "", "c"], False, []),
        (["ab", "!b", "ac"], True, []),
        (["ab", "!b", "ac"], False, ["the feed said resync, though the journal never went back"]),
        (["ab", "bc"], True, ["the feed repeated b with no resync"]),
        (["a", "!ab", "ac"], True, ["the feed repeated a with no resync"]),
        (["a", "!c"], True, ["the feed missed b"]),
        (["abcd"], False, ["the feed gave d, which no client was given"]),
    ],
)
def test_the_feed_gives_each_game_and_repeats_one_only_after_a_resync(pages, may_resync, found):
    """A letter is a game, and ! is a resync."""
    given = [FeedPage(list(page.lstrip("!")), "", "!" in page) for page in pages]
    assert list(check_feed(given, "abc", may_resync)) == found
