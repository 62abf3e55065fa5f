"""`threerows play` against a real server, from scripts and from a terminal."""

import re
import signal
import termios

import httpx
import pytest

from tests.clients.cli.terminals import invoke
from tests.support.waiting import wait_until
from threerows_cli.terminal.games import open_face_draft
from threerows_cli.terminal.games.chinese_poker_draft import cards_of, edited
from threerows_domain.games.chinese_poker.model import Setting
from threerows_domain.games.open_face.model import Board, SetCards
from threerows_domain.refusal import Refusal

LINK = r"http://[\d.:]+/t/\w+"
EVERY_ROW = "".join(f"{row}\n" * 4 for row in "123")


def view(link):
    return httpx.get(link.replace("/t/", "/v1/tables/")).json()


def test_two_scripts_that_ask_for_the_same_table_meet_and_play_it_out(terminal, server):
    table = ["east-west", "--server", server.url, "--rule", "ace-low-straight", "--turn-seconds", 777]
    west = terminal("play", *table, "--name", "[bold]West", script="7\n\n1\n" + EVERY_ROW)
    link = west.expect(LINK)[0]
    east = terminal("play", *table, "--name", "East", script=EVERY_ROW.replace("\n", "\r\n").rstrip())
    assert (west.exit_status(), east.exit_status()) == (0, 0)
    ended = view(link)
    assert (ended["reason"], ended["options"]["ace_low_straight"]) == ("completed", True)
    for said in ("'7' is no row", "already has four cards", "Final score: [bold]West", "777 s clock"):
        assert said in west.text
    assert re.search(r"\d+:\d\d left", west.text)
    assert all(row["label"] in east.text for side in ended["result"]["rows"] for row in side)
    assert "1 hand proved" in invoke("verify", link).output
    assert re.match(r" +9 +\S+ draws", invoke("replay", f"{link}?at=9").output)
    wait_until(lambda: link in invoke("history", "--server", server.url, "--name", "East").output, "the history")


def test_a_script_plays_chinese_poker_with_bots_under_house_rules(terminal, server):
    table = ["--bot", "easy", "--bot-pace", "instant", "--seats", 3, "--hands", 2, "--rule", "surrender=2", "--private"]
    script = "declare\nback zz\nhint\nok\nsurrender\n"
    player = terminal("play", "chinese-poker", *table, "--name", "Ann", "--server", server.url, script=script)
    assert player.exit_status() == 0
    causes = ("do not count naturals", "'zz' is not a card")
    for said in (*causes, "Easy bot (2)", "Easy bot (3)", "The strong bot would", "Surrendered", "Final score"):
        assert said in player.text
    ended = view(player.expect(LINK)[0])
    assert ([seat["bot"] for seat in ended["seats"]], ended["private"]) == ([None, "easy", "easy"], True)
    assert ended["result"]["seats"][0]["status"] == "surrendered"


def test_a_script_plays_pineapple_by_letters_and_by_hints_and_the_replay_analyses_it(terminal, server):
    table = ["--bot", "easy", "--bot-pace", "instant", "--rule", "fantasyland=none", "--seats", 2]
    script = "bb\nffffb\nback zz\nok\nbbbbb\nbmx\n" + "hint\nok\n" * 4
    player = terminal("play", "pineapple", *table, "--name", "Ann", "--server", server.url, script=script)
    assert player.exit_status() == 0
    causes = ("5, not 2", "room for 3", "'zz' is not a card", "5 cards this turn, not 0", "back is full")
    for said in (*causes, "discarded", "Final score"):
        assert said in player.text
    replay = invoke("replay", player.expect(LINK)[0], "--analyse").stdout
    assert len(re.findall(r"Worth \S+ points \(foul \d+%, Fantasyland 0%\)", replay)) == 10


def test_on_a_terminal_a_draft_is_warned_of_a_showdown_waits_and_a_rematch_follows(terminal, server):
    table = ["--seats", 2, "--hands", 2, "--new", "--bot-pace", "instant"]
    player = terminal("play", "chinese-poker", *table, "--server", server.url)
    player.expect("Your name")
    player.press("Ann\n")
    first = player.expect(LINK)[0]
    player.press("bot eax\x7fsy\n")
    cards = re.findall(r"\w+[♣♦♥♠]", player.expect(r"> Ann 0 \(you\)\s+((?:\w+[♣♦♥♠]\s+){13})")[1])
    player.press(f"middle {' '.join(cards[8:])}\n")
    player.expect("Foul: The back")
    player.press(", ".join(cards) + "\nok\n")
    player.expect("hand 1 of 2.*this hand.*Press Enter")
    player.press("\n")
    player.expect("hand 2 of 2.*Your turn")
    player.press("resign\n")
    player.expect("Type rematch")
    player.press("rematch\n")
    second = player.expect(f"hand 1 of 2.*?({LINK})\\s+Your turn")[1]
    assert second.endswith(view(first)["rematch"])
    player.process.send_signal(signal.SIGINT)
    player.expect("Your seat is kept")
    assert player.exit_status() == 1
    assert termios.tcgetattr(player.end)[3] & termios.ECHO


@pytest.fixture(scope="module")
def own_server(start_module_server):
    """One that may be restarted, and at which nobody else seeks a game."""
    return start_module_server()


def test_play_carries_on_through_a_restart_and_takes_a_row_by_one_key(terminal, own_server):
    server = own_server
    player = terminal(
        "play", "east-west", "--bot", "easy", "--bot-pace", "instant", "--name", "Ann", "--server", server.url
    )
    player.expect("Your turn")
    server.kill()
    player.expect("Connection lost")
    player.press("2")
    server.start()
    player.expect("Ann puts .{4} in row 2")
    assert len(view(player.expect(LINK)[0])["play"]["rows"][0][1]) == 1


def test_quitting_while_waiting_frees_the_seat_and_quick_match_is_rated(terminal, own_server):
    server = own_server
    seeker = terminal("play", "east-west", "--quick", "--name", "Ann", "--server", server.url)
    link = seeker.expect(f"60 s clock, rated.*?({LINK})")[1]
    seeker.press("quit\n")
    assert seeker.exit_status() == 0
    assert view(link)["seats"] == [None, None]
    assert "Nobody is rated" in invoke("leaderboard", "east-west", "--server", server.url).output
    players = [
        terminal("play", "east-west", "--quick", "--name", name, "--server", server.url, script=EVERY_ROW)
        for name in ("Ann", "Bo")
    ]
    assert [player.exit_status() for player in players] == [0, 0]
    wait_until(lambda: re.search(r"Bo +\d+\? +1 ", invoke("leaderboard", "east-west", "--server", server.url).output))


def test_play_remembers_who_you_are_in_a_file_for_you_alone(server, config_dir):
    def lobby(*arguments):
        return invoke("play", "--server", server.url, *arguments).output

    assert "say who you are with --name" in lobby()
    assert "Play East-West with the computer" in lobby("--name", "Ann")
    ann = invoke("whoami", "--server", server.url).output
    assert "You are Bo" in lobby("--name", "Bo")
    assert "You are Bo" in lobby()
    assert "You are Ann" in lobby("--name", "Ann")
    assert invoke("whoami", "--server", server.url + "/").output == ann
    assert [oct(file.stat().st_mode & 0o777) for file in config_dir.rglob("*.json")] == ["0o600"] * 2
    assert "have not played at" in invoke("whoami", "--server", server.url + "/elsewhere").output


def test_a_token_from_elsewhere_is_taken_and_can_be_replaced(server, config_dir):
    def whoami(*arguments, **how):
        return invoke("whoami", "--server", server.url, *arguments, **how)

    elsewhere = httpx.post(f"{server.url}/v1/players", json={"name": "Cy"}).json()
    assert elsewhere["id"] in whoami("--token", "-", input=elsewhere["token"] + "\n").output
    assert whoami("--show-token").output == elsewhere["token"] + "\n"
    assert whoami("--new-token", "--show-token").output != elsewhere["token"] + "\n"
    assert whoami("--token", elsewhere["token"]).exit_code == 1
    assert elsewhere["id"] in whoami().output


def test_a_token_that_the_server_has_forgotten_is_reported_and_a_damaged_file_is_named(server, config_dir):
    invoke("play", "--server", server.url, "--name", "Ann")
    (file,) = config_dir.rglob("*.json")
    file.write_text(file.read_text().replace('"token":"', '"token":"x'))
    assert "Ann's token no longer works" in invoke("play", "--server", server.url).output
    assert invoke("whoami", "--server", server.url).exit_code == 0
    file.write_text("{")
    assert f"{file} should hold" in invoke("whoami", "--server", server.url).output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["eastwest"], "no table or game 'eastwest'"),
        (["east-west", "--rule", "royalties=casino"], "no house rule 'royalties'"),
        (["chinese-poker", "--rule", "scoring=9-9"], "'9-9'"),
        (["east-west", "--seats", 3], "for 2 players"),
        (["east-west", "--quick", "--bot", "easy"], "--bot does not go with --quick"),
        (["east-west", "--name", "Zo\udceb"], "not valid text"),
        (["abc", "--hands", 3], "--hands describes a new table"),
        (["east-west", "--server", "http://:x"], "not a server's address"),
    ],
)
def test_a_mistaken_command_says_why_and_registers_nobody(arguments, cause, server, config_dir):
    result = invoke("play", "--name", "Ann", "--server", server.url, *arguments)
    assert result.exit_code != 0
    assert cause in result.output
    assert not config_dir.exists()


def test_rules_lists_every_house_rule():
    output = invoke("rules").output
    assert len(re.findall(r"^  \w+=", output, re.MULTILINE)) == 14
    assert "surrender=1..100 (default 0)" in output


DRAFT = Setting(("2c", "3c", "4c"), ("5d", "6d", "7d", "8d", "9d"), ("Th", "Jh", "Qh", "Kh", "Ah"))


@pytest.mark.parametrize(
    ("line", "cards"),
    [
        ("2C, 10♥", "Th 3c 4c 5d 6d 7d 8d 9d 2c Jh Qh Kh Ah"),
        ("f ah 4c kh", "Kh Ah 4c 5d 6d 7d 8d 9d Th Jh Qh 2c 3c"),
        ("ah kh qh | jh th 9d 8d 7d | 6d 5d 4c 3c 2c", "Ah Kh Qh Jh Th 9d 8d 7d 6d 5d 4c 3c 2c"),
    ],
)
def test_a_draft_is_edited_by_naming_cards(line, cards):
    assert cards_of(edited(DRAFT, line)) == cards.split()


@pytest.mark.parametrize("line", ["2c", "2c 2c", "2c As", "front", "front 5d 6d 7d 8d", "2c 3c 4c", ","])
def test_an_edit_that_makes_no_sense_is_refused(line):
    with pytest.raises(Refusal):
        edited(DRAFT, line)


@pytest.mark.parametrize(
    ("line", "rows"),
    [("b 2c 3C", "Ah//2c 3c"), ("front 2c", "2c//"), ("x ah m ah 2c", "/Ah 2c/"), ("x ah", "//")],
)
def test_an_open_face_draft_gives_cards_back_to_make_room(line, rows):
    draft = open_face_draft.edited(SetCards(front=("Ah",)), Board(("Kd", "Kc"), (), ()), ("Ah", "2c", "3c"), line)
    assert "/".join(map(" ".join, (draft.front, draft.middle, draft.back))) == rows
