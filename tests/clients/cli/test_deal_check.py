"""The terminal holds a table to the commitment that it first saw and the entropy that it sent."""

import json

from tests.clients.cli.terminals import invoke, saved
from tests.clients.cli.test_play import EVERY_ROW, LINK
from tests.domain.playing import Sitting


def test_a_match_is_checked_as_it_ends_and_what_was_kept_outlasts_the_run(terminal, server, config_dir, tmp_path):
    table = ["east-west", "--bot", "easy", "--bot-pace", "instant", "--name", "Ann", "--server", server.url]
    first = terminal("play", *table, script="quit\n")
    assert first.exit_status() == 0
    link = first.expect(LINK)[0]
    (file,) = config_dir.glob("receipts/*.json")
    kept = file.read_text()

    # A receipt that differs from the log is what a server that had replaced the entropy would leave.
    file.write_text(json.dumps(json.loads(kept) | {"entropy": "another"}))
    for command in ("play", "verify"):
        result = invoke(command, link)
        assert (result.exit_code, "does not have the entropy that was sent" in result.output) == (1, True)

    file.write_text(kept)
    second = terminal("play", link, script=EVERY_ROW)
    assert second.exit_status() == 0
    assert "1 hand checked, with the commitment that you first saw and your own entropy." in second.text
    assert "as this machine saw and sent them" in invoke("verify", link).output

    forged = Sitting().fill().finish().log()
    forged[0]["table"] = link.rpartition("/")[2]
    result = invoke("verify", saved(tmp_path, forged))
    assert (result.exit_code, "commitment is not the one first seen" in result.output) == (1, True)
