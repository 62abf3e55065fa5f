"""A private club, from both SDKs and the terminal."""

import json

import pytest

from tests.maintenance.room import store_of, tool
from threerows_client import Client, ThreeRowsError
from threerows_client.messages import Join


@pytest.fixture(scope="module")
def club(start_module_server):
    return start_module_server(members_only=True)


def admin(club, *words):
    return tool("admin", *words, **store_of(club)).stdout.strip()


async def test_python_has_every_route(club):
    async with Client(club.url) as mod, Client(club.url) as ann, Client(club.url) as phone:
        assert (await mod.server()).members_only
        admin(club, "grant", (await mod.register("Mod", signup_code=admin(club, "signup-code"))).id)
        code = await mod.create_signup_code(2)
        id = (await ann.register("Python Ann", signup_code=code.code, label="Desk")).id
        await mod.revoke_signup_code(code.id)
        assert code.id not in [each.id for each in (await mod.signup_codes()).codes]
        link = await ann.sign_in_link()
        assert (await phone.preview_link(link.url)).id == (await phone.sign_in(link.url, label="Phone")).id == id
        await ann.end_token(next(each.id for each in await ann.tokens() if each.label == "Phone"))
        assert ([each.label for each in await ann.tokens()], await ann.passkeys()) == (["Desk"], ())

        table = (await ann.create_table("east-west", title="Rude", private=True)).table
        await ann.send(table, Join())
        line = await ann.say(table, "Ruder")
        report = await mod.report(id, "See the chat", table=table)
        await mod.block(id)
        assert json.loads(await mod.export_me())["blocks"] == [id]
        await mod.unblock(id)
        assert (await mod.reports(player=id)).reports[0].chat == (line,)
        await mod.delete_line(table, id, line.id)
        await mod.retitle(table, "Polite")
        assert [each.title for each in (await mod.tables(all=True, player=id)).tables] == ["Polite"]
        await mod.end_game(table)
        await mod.close_report(report.id)
        await mod.rename_member(id, "Python Anne")
        assert (await mod.ban(id, "Rude")).ban.reason == "Rude"
        with pytest.raises(ThreeRowsError, match="Reason: Rude"):
            await ann.me()
        await mod.lift_ban(id)
        await phone.sign_in((await mod.help_sign_in(id)).code)
        assert (await mod.members("python anne")).players == (await mod.member(id),)
        assert len((await mod.moderation_log(player=id)).actions) == 7
        assert (await mod.server_state()).nodes == 1


async def test_javascript_has_every_route(club, node):
    async with Client(club.url) as mod:
        admin(club, "grant", (await mod.register("Mod", signup_code=admin(club, "signup-code"))).id)
        assert await node("club.mjs", club.url, mod.token) == "7 acts\n"


def test_the_terminal_joins_signs_in_and_looks_after_its_account(club, tmp_path):
    def run(machine, *words):
        done = tool(*words, config_dir=tmp_path / machine, server=club.url)
        return done.stdout + done.stderr

    assert "run: threerows login LINK" in run("desk", "leaderboard", "east-west")
    join = f"{club.url}/join#{admin(club, 'signup-code', '--uses', 2)}"
    assert run("desk", "login", join, "--name", "Tess") == f"You are now Tess at {club.url}.\n"
    assert "Error" not in run("desk", "leaderboard", "east-west")
    run("laptop", "login", join, "--name", "Uma")
    link = run("desk", "account", "link").strip()
    assert "Uma is still kept here" in run("laptop", "login", f"<{link}>")
    assert "has been used" in run("laptop", "login", link)
    assert "not a sign-in link" in run("laptop", "login", f"{club.url}/t/abc")

    uma = admin(club, "players", "uma").split()[0]
    assert run("laptop", "account", "block", uma) == f"{uma}  Uma\n"
    assert run("desk", "account", "report", uma, "Rude") == "The moderators have your report.\n"
    assert json.loads(run("desk", "account", "export"))["reports"][0]["text"] == "Rude"
    other = next(line for line in run("desk", "account", "devices").splitlines() if "last used" in line)
    assert run("desk", "account", "devices", "--end", other.split()[0]).endswith("  Terminal, this one\n")
    assert "not valid" in run("laptop", "whoami")
    admin(club, "ban", uma, "--reason", "Rude", "--days", 1)
    assert "UTC. Reason: Rude" in run("laptop", "whoami", "--name", "Uma")
