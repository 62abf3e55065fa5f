"""`threerows analyse`, `review` and `stats`."""

import json

import pytest

from tests.clients.cli.terminals import FIXTURES, invoke, saved
from threerows_client.messages import AddBot, Join
from threerows_client.sync import Client

POSITION = ["--mine", "Qs Qd / 2s / 7h 7c", "--theirs", "Kc / 5d 5s / Jh Th"]
THIRTEEN = "2c 3d 4h / 9c 9d Jh Qs Kc / Ac Ad Ah 7s 8s"


def analysed(game, *arguments):
    return json.loads(invoke("analyse", "--game", game, *arguments, "--json").stdout)["moves"]


@pytest.mark.parametrize(
    "typed",
    [
        ["Ah", "9c", "3d", *POSITION],
        ["ah9C3d", "--mine", "QsQd|2s|7h7c", "--theirs", " K♣️ / 5 ♦, 5♠ / J♥ 10♥ "],
        ["[Ah, 9c, 3d]", "--mine", "Qs Qd\r\n2s\r\n7h 7c\r\n", "--theirs", "Kc/5d\u00a05s/Jh Th"],
    ],
)
def test_a_position_is_read_as_people_type_one(typed):
    assert analysed("pineapple", *typed) == analysed("pineapple", "Ah 9c 3d", *POSITION)


def test_each_move_shows_its_chances_its_grade_and_its_discard():
    lines = invoke("analyse", "--game", "pineapple", "Ah 9c 3d", *POSITION, "--top", 2).stdout.splitlines()
    assert lines[0].split() == ["Points", "Foul", "FL", "Grade", "Move"]
    assert all(word in lines[1] for word in ("%", "Good", "middle", "A♥", "discard"))
    assert lines[3:] == ["The best 2 of 24. See --top."]


def test_every_game_has_a_way_to_type_it():
    assert len(analysed("east-west", "Ks", "--board", "Ah 7c Td", "--mine", "As / / Jd", "--theirs", "Kh/7d/-")) == 3
    assert len(analysed("open-face", "Ah", *POSITION, "--theirs", "fl13")) == 3
    assert len(analysed("pineapple", THIRTEEN.replace("/", ""), "5s 6s", "--rule", "fantasyland=progressive")) == 20
    last_round = analysed("pineapple", "Ah 3c 9s", "--mine", "Kc 2d / 6c 6d 5h 4s / Tc Td Th 8s 8d")
    assert len(last_round) == 6
    for typed in [THIRTEEN], [THIRTEEN.replace("/", ""), "--mine", THIRTEEN]:
        shown = invoke("analyse", "--game", "chinese-poker", *typed, "--top", 1).stdout
        assert shown.count("yours") == 1


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (["pineapple", "Ah 9c Qs", *POSITION], "Qs is given twice"),
        (["pineapple", "Ah 9c QQ", *POSITION], "'QQ' is not a card"),
        (["pineapple", "Ah 9c 3d", "--mine", "Qs Qd 2s 7h 7c"], "is not three rows"),
        (["pineapple", "Ah 9c 3d 4d 5d", "--theirs", "FL"], "as in fl14"),
        (["pineapple", "Qs Qd / 2s / 7h 7c"], "rows that you have set with --mine"),
        (["pineapple"], "needs 5 cards, not 0"),
        (["east-west", "Ks"], "The board needs 3 cards"),
        (["chinese-poker", THIRTEEN, "--board", "Ah"], "--board does not go with this game"),
    ],
)
def test_a_position_that_cannot_be_read_says_why(typed, cause):
    result = invoke("analyse", "--game", *typed)
    assert (result.exit_code, cause in result.stderr) == (1, True), result.stderr


def test_a_replay_names_the_cards_that_it_recommends_and_grades_as_a_review_does():
    log = FIXTURES.parent / "format-3" / "pineapple.jsonl"
    review = json.loads(invoke("review", log, "--json").stdout)
    printed = invoke("replay", log, "--analyse", "--print").stdout
    assert "Dealt" in printed and "and discarded" in printed
    for grade in ("inaccuracy", "mistake", "blunder"):
        assert printed.count(f"{grade.capitalize()}. ") == sum(each["grade"] == grade for each in review["mistakes"])
    assert f"--hand 1 --at {review['mistakes'][0]['seq']}" in invoke("review", log).stdout


def test_the_server_and_a_saved_log_give_the_same_review_and_stats_follow(server, config_dir, tmp_path):
    with Client(server.url) as client:
        me = client.register("Ann")
        table = client.create_table("chinese-poker", seats=2, bot_pace="instant").table
        client.send(table, Join())
        view = client.send(table, AddBot(level="easy")).view
        (best, *_) = client.analyse(view.game, view.seat, view.play, options=view.options, moves=view.legal)
        client.send(table, best.move)
        with client.connect(table) as live:
            for _ in live.turns():
                pass
        (tmp_path / "log.jsonl").write_bytes(client.log(table))
    from_server = invoke("review", f"{server.url}/t/{table}", "--json").stdout
    assert from_server == invoke("review", tmp_path / "log.jsonl", "--json").stdout
    assert json.loads(from_server)["seats"][0]["given_up"] == 0
    stats = invoke("stats", me.id, "--game", "chinese-poker", "--server", server.url).stdout
    assert "points a hand, over 1 hand." in stats and "royalties" in stats


def test_a_log_that_goes_wrong_part_way_is_not_reviewed_in_part(tmp_path):
    log = [json.loads(line) for line in (FIXTURES / "chinese-poker.jsonl").read_text().splitlines()]
    log[-1]["scores"][0] += 1
    result = invoke("review", saved(tmp_path, log))
    assert (result.exit_code, f"cannot be reviewed: seq {len(log)}" in result.stderr) == (1, True), result.stderr
