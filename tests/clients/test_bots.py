"""`threerows bot` and both SDKs' loop, each as a process against a real server."""

import json
import re
import shutil
import signal
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.support.processes import Process
from tests.support.servers import THREEROWS, environment
from tests.support.shared_redis import ROOT
from tests.support.waiting import wait_until
from threerows_cli.bot import bot as bot_command
from threerows_client.messages import AddBotEntrant, CardPlaced, Resign, StartTournament
from threerows_client.sync import Client

MYBOT = """
import sys, threading

moves = 0

def play(view):
    global moves
    moves += 1
    if moves == 2:
        raise ValueError("A slip of the author's")
    return view.legal[-1]

def hang(view):
    global moves
    moves += 1
    if moves == 1:
        threading.Event().wait()
    return view.legal[-1]

def leave(view):
    sys.exit(3)
"""
FLAGS = {"games": "game", "tournaments": "tournament"}


@pytest.fixture
def launch(tmp_path):
    """`launch(*command)` starts a process in a folder that has mybot.py, and ends it with the test."""
    (tmp_path / "mybot.py").write_text(MYBOT)
    started = []

    def launch(*command):
        folder = tmp_path / str(len(started))
        folder.mkdir()
        in_folder = ["sh", "-c", f'cd "{tmp_path}" && exec "$@"', "sh", *map(str, command)]
        started.append(Process(in_folder, folder, environment({"config_dir": tmp_path / "config"})))
        started[-1].launch()
        return started[-1]

    yield launch
    for process in started:
        process.close()


@pytest.fixture
def bot(launch):
    """`bot(language, server, **options)` gives the process, once it is online, and its player's id."""

    def start(language, server, function="play", **options):
        if language == "python":
            listed = {name: value if isinstance(value, list) else [value] for name, value in options.items()}
            flags = [f"--{FLAGS.get(name, name).replace('_', '-')}={each}" for name in listed for each in listed[name]]
            process = launch(*THREEROWS, "bot", f"mybot:{function}", "--server", server.url, *flags)
        else:
            if not shutil.which("node"):
                pytest.skip("The JavaScript SDK's tests need Node")
            camel = {re.sub("_(.)", lambda letter: letter[1].upper(), name): each for name, each in options.items()}
            task = json.dumps({"server": server.url, "tokenFile": "javascript.token", "choose": function, **camel})
            script = Path(__file__).parent / "javascript/bot.mjs"
            process = launch("node", "--experimental-websocket", "--no-warnings", script, task)
        return process, online(process)

    return start


def online(process):
    def found():
        assert process.alive or "is online" in process.output(), process.logs()
        return re.search(r"is online: \S+/p/(\S+)\n", process.output())

    return wait_until(found, "the bot to come online", 90)[1]


@pytest.fixture
def ann(server):
    with Client(server.url) as client:
        client.register("Ann")
        yield client


@pytest.mark.parametrize("language", ["python", "javascript"])
def test_a_bot_keeps_to_its_bounds_outlives_a_slip_and_a_crash_and_stops_cleanly(server, ann, bot, language):
    options = {"name": "Eager", "games": ["east-west", "pineapple"], "max_hands": 3, "max_per_challenger": 2}
    process, player = bot(language, server, **options)
    wait_until(lambda: [each for each in ann.available_players("east-west").players if each.id == player])
    assert ann.player(player).program

    def is_declined(game, **settings):
        with ann.connect(ann.create_table(game, invited=[player], **settings).table) as table:
            return table.wait_for(lambda view: view.declined or any(view.seats)).declined == (player,)

    assert is_declined("chinese-poker", seats=2)
    assert is_declined("east-west", hands=4)
    assert is_declined("east-west", turn_seconds=4)

    with ann.connect(ann.challenge(player, "east-west").table, after=0) as table:
        for number, view in enumerate(table.turns()):
            if number == 3:
                assert "A slip of the author's" in process.output()
                process.kill()
                process, again = bot(language, server, **options)
                assert again == player
                assert [is_declined("pineapple", seats=2) for _ in range(2)] == [False, True]
            table.send(view.legal[0])
        assert table.view.reason == "completed"
        placed = [event for event in table.events if isinstance(event, CardPlaced) and event.seat != table.view.seat]
        assert [(event.row, event.auto) for event in placed[:3]] == [(2, False), (0, False), (2, False)]

    process.signal(signal.SIGTERM)
    assert (process.wait(), process.logs()) == (0, "")
    assert [summary for summary in ann.me().tables if any(summary.seats)] == []


def is_listed(client, player):
    return player in [each.id for each in client.available_players("east-west", limit=100).players]


def answer(client, player, **settings):
    """The view of a challenge, once it has started or been declined."""
    with client.connect(client.challenge(player, "east-west", **settings).table) as table:
        return table.wait_for(lambda view: view.status != "waiting")


@pytest.mark.parametrize("language", ["python", "javascript"])
def test_a_call_that_hangs_costs_one_poor_move(server, ann, bot, language):
    process, player = bot(language, server, "hang", think_seconds=1)
    rows = []
    for _ in range(2):
        with ann.connect(ann.challenge(player, "east-west", turn_seconds=60).table, after=0) as table:
            for view in table.turns():
                table.send(view.legal[0])
            placed = [each for each in table.events if isinstance(each, CardPlaced) and each.seat != table.view.seat]
            assert not any(each.auto for each in placed)
            rows.append([each.row for each in placed[:2]])
    assert rows == [[0, 2], [2, 2]]
    assert process.output().count("The function did not answer") == 1
    assert language == "javascript" or re.search(r'mybot.py", line \d+, in hang', process.output())
    assert (process.stop(), process.logs()) == (0, "")


def test_a_function_that_exits_ends_the_bot_with_its_status(server, ann, bot):
    process, player = bot("python", server, "leave")
    with ann.connect(ann.challenge(player, "east-west").table) as table:
        if table.wait_for(lambda view: view.status == "playing").legal:
            table.send(table.view.legal[0])
        assert (process.wait(), process.logs()) == (3, "")
    assert "the function called sys.exit, so the bot stops" in process.output()
    wait_until(lambda: not is_listed(ann, player))


@pytest.mark.parametrize("language", ["python", "javascript"])
def test_a_full_bot_is_not_listed_and_says_why_and_idle_games_do_not_fill_it(server, ann, bot, language):
    process, player = bot(language, server, max_tables=1, idle_seconds=1)
    timed = answer(ann, player, turn_seconds=600)
    wait_until(lambda: not is_listed(ann, player), "the bot to be full")
    wait_until(lambda: is_listed(ann, player), "the game to go idle")
    assert [timed.status, answer(ann, player).status] == ["playing"] * 2
    assert [note.reason for note in answer(ann, player, hands=101).decline_notes] == ["too_long"]
    assert process.alive


@pytest.mark.parametrize("language", ["python", "javascript"])
def test_a_bot_with_one_table_takes_a_challenge_while_it_seeks_and_never_plays_two(server, ann, bot, language):
    games = ["east-west", "pineapple"]
    process, player = bot(language, server, max_tables=1, seek=games)

    def seeks():
        return [queue.game for queue in ann.queues() for _ in range(queue.programs)]

    wait_until(seeks)
    challenge = answer(ann, player)
    assert (challenge.status, seeks()) == ("playing", [])
    assert [note.reason for note in answer(ann, player).decline_notes] == ["busy"]

    with Client(server.url) as rival:
        rival.register("Rival", program=True)
        with rival.socket():
            tables = [rival.quick_match(game, seats=2).table for game in games]
            ann.send(challenge.table, Resign())
            wait_until(lambda: any(rival.view(table).hand for table in tables))
            wait_until(lambda: not is_listed(ann, player), "the bot to be full")
            assert sorted(rival.view(table).status for table in tables) == ["playing", "waiting"]
        rival.delete_me()
    wait_until(seeks, "the bot to seek again")
    assert (process.stop(), seeks()) == (0, [])


def test_the_tutorials_15_lines_get_a_rating_against_a_built_in_bot(server, launch, tmp_path):
    tutorial = ROOT / "clients/python/examples/bot.py"
    assert len(tutorial.read_text("utf-8").splitlines()) <= 15
    process = launch(sys.executable, tutorial, server.url)
    player = online(process)
    flags = ["--server", server.url, "--name", "Easy engine", "--seek", "east-west", "--matches", "1"]
    engine = launch(*THREEROWS, "bot", "threerows_engine.programs:easy", *flags)
    assert (engine.wait(90), engine.logs()) == (0, "")
    with Client(server.url) as client:

        def leaders(program):
            return {leader.id for leader in client.leaderboard("east-west", program=program, limit=100).players}

        wait_until(lambda: leaders(program=True) >= {player, online(engine)})
        assert client.player(player).records[0].rating
        assert player not in leaders(program=False)
        wait_until(lambda: any(queue.programs for queue in client.queues()), "the bot to seek again")
        process.signal(signal.SIGINT)
        assert (process.wait(), process.logs()) == (0, "")
        assert not any(queue.programs for queue in client.queues())
    assert "instead" not in process.output() + engine.output()
    assert (tmp_path / "gatherer.token").stat().st_mode & 0o077 == 0


@pytest.mark.slow
def test_both_sdks_seek_each_other_and_ride_out_a_restart(start_server, bot):
    server = start_server()
    bots = [bot(language, server, seek=["pineapple"], matches=20)[0] for language in ("python", "javascript")]
    wait_until(lambda: "Ended" in bots[0].output())
    server.kill()
    server.start()
    played = bots[0].output().count("Ended")
    wait_until(lambda: bots[0].output().count("Ended") >= min(played + 2, 20), timeout=90)
    assert played < 20
    for process in bots:
        process.signal(signal.SIGTERM)
    assert [(process.wait(), process.logs()) for process in bots] == [(0, "")] * 2


def test_both_sdks_play_a_round_robin_and_stop_when_it_ends(server, ann, bot):
    id = ann.create_tournament("Night", "chinese-poker", format="round-robin", bot_pace="instant").tournament
    with ann.follow_tournament(id, after=0) as tournament:
        python, _ = bot("python", server, tournaments=[f"{server.url}/tournaments/{id}"], games=["east-west"])
        javascript, _ = bot("javascript", server, tournaments=[id])
        tournament.wait_for(lambda view: view.entrants == 2)
        ann.send_to_tournament(id, AddBotEntrant(level="easy"))
        ann.send_to_tournament(id, StartTournament())
        view = tournament.wait_for(lambda view: view.status == "ended")
        assert list(tournament.events) == list(ann.tournament_events(id).events)
    assert [ann.view(table).reason for tables in view.tables for table in tables] == ["completed"] * 3
    assert [(process.wait(), process.logs()) for process in (python, javascript)] == [(0, "")] * 2
    assert id in [summary.tournament for summary in ann.tournaments(mine=True).tournaments]


def test_the_command_names_what_is_wrong(server, ann, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("THREEROWS_CONFIG_DIR", str(tmp_path))
    (tmp_path / "sound_bot.py").write_text(MYBOT)
    (tmp_path / "broken_bot.py").write_text("import no_such_library")
    (tmp_path / "stale.token").write_text("\ufeffstale\r\n", "utf-8")
    for arguments, cause in [
        ("sound_bot", "names no function"),
        ("nowhere:play", "There is no module 'nowhere'"),
        ("broken_bot:play", "no_such_library"),
        ("sound_bot.py:moves", "has no function 'moves'"),
        ("sound_bot:play --seek snap", "There is no game 'snap'"),
        ("sound_bot:play --seek east-west --seats 3", "for 2 players"),
        ("sound_bot:play --tournament nowhere", "no such tournament"),
        (f"sound_bot:play --token={ann.token}", "a person's"),
        ("sound_bot:play --token-file stale.token", "stale.token must hold"),
        ("sound_bot:play --token-file no/folder.token", "Cannot keep the token"),
    ]:
        result = CliRunner().invoke(bot_command, [*arguments.split(), "--server", server.url])
        assert (result.exit_code, type(result.exception)) == (1, SystemExit), arguments
        assert cause in result.output, arguments
