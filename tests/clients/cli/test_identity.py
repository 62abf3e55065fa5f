"""What the terminal does with a token that the server no longer takes."""

from tests.clients.cli.terminals import invoke
from tests.maintenance.room import store_of, tool
from threerows_cli.terminal.identity import remembered
from threerows_client.sync import Client


def test_a_banned_player_is_told_and_stopped_and_a_deleted_one_starts_afresh(server, config_dir):
    def play():
        return invoke("play", "east-west", "--bot", "easy", "--name", "Eve", "--server", server.url, input="quit\n")

    assert play().exit_code == 0
    eve = remembered(server.url)
    assert tool("admin", "ban", eve.id, **store_of(server)).returncode == 0
    refused = play()
    assert refused.exit_code == 1
    assert refused.output == f"Error: You are banned at {server.url} as Eve.\n"
    assert remembered(server.url) == eve

    assert tool("admin", "ban", eve.id, "--lift", **store_of(server)).returncode == 0
    with Client(server.url, token=eve.token) as client:
        client.delete_me()
    assert "Eve has been deleted, so you start afresh" in play().output
    assert remembered(server.url).id != eve.id
