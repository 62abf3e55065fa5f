"""Challenges from the terminal."""

import re

from tests.clients.cli.terminals import invoke
from tests.clients.cli.test_play import EVERY_ROW, LINK, view
from tests.support.waiting import wait_until


def test_a_player_waits_declines_one_challenge_and_plays_the_next_rated(terminal, server):
    at = ["--server", server.url]
    guest = terminal("play", "east-west", "--wait", "--name", "Guest", *at)
    id = guest.expect(r"--challenge (\w+)\s")[1]
    wait_until(lambda: re.search(rf"Guest +person +- +{id}", invoke("players", "east-west", *at).output))
    assert "--bot does not go with --rated" in invoke("play", "east-west", "--rated", "--bot", "easy", *at).output

    challenge = ["play", "east-west", "--challenge", f"{server.url}/p/{id}", "--name", "Host", *at]
    refused = terminal(*challenge, script="")
    link = guest.expect(f"Host's challenge.*?({LINK}).*?Accept")[1]
    assert f"Host's challenge: East-West, 1 hand, {link}" in invoke("whoami", "--name", "Guest", *at).output
    guest.press("n\n")
    assert (refused.exit_status(), view(link)["declined"]) == (0, [id])
    assert "has ended" in invoke("decline", link, "--name", "Guest").output

    host = terminal(*challenge, "--rated", "--title", "Lunch", script=EVERY_ROW)
    guest.expect("rated.*?Lunch.*?Accept")
    guest.press("\n")
    guest.expect("Your turn")
    guest.press("resign\n")
    guest.expect("resign(s|ed)")  # a terminal that nobody reads would block its program
    assert host.exit_status() == 0
    wait_until(
        lambda: re.search(r"Host +1611\? +1 +1 ", invoke("leaderboard", "east-west", "--limit", 100, *at).output)
    )
