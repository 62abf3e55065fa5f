"""`threerows replay`, and how tables are drawn."""

import re

import pytest

from tests.clients.cli.terminals import FIXTURES, invoke, saved
from tests.domain.playing import Sitting, random_sitting

EAST_WEST, CHINESE_POKER = FIXTURES / "east-west.jsonl", FIXTURES / "chinese-poker.jsonl"
LEFT, RIGHT, UP, DOWN, END = "\x1b[D", "\x1b[C", "\x1b[A", "\x1bOB", "\x1b[4~"


def squeezed(text):
    return re.sub(" +", " ", text)


def test_an_east_west_log_of_format_1_replays_with_the_board_in_the_middle_and_the_hands_named():
    output = squeezed(invoke("replay", EAST_WEST).output)
    assert "1 Q♦ A♥ Q♥ 9♣ K♠ J♣ J♥ 8♥ 8♣ \n Pair of queens >> Two pair, jacks and eights" in output
    assert "(The server moved for them.)" in output
    assert "West wins by resignation. Final score: West +1, East -1." in output


def test_a_chinese_poker_log_of_format_1_replays_with_each_point_itemised():
    output = squeezed(invoke("replay", CHINESE_POKER, "--hand", 2).output)
    assert "North wins 6 from East: front +1, middle +1, back +1, all three rows +3" in output
    assert "East wins 2 from West: surrender +2" in output
    assert "East 0 (-2 this hand, foul)" in output
    assert "Hand 1" not in output


def test_a_moment_of_an_ended_hand_shows_all_cards_and_one_of_an_open_hand_shows_none():
    assert "##" not in invoke("replay", CHINESE_POKER, "--at", 22).output
    open_hand = b"\n".join(CHINESE_POKER.read_bytes().splitlines()[:22])
    output = invoke("replay", "-", "--at", 22, input=open_hand).output
    assert output.count("##") == 52
    assert re.findall("^> (\\w+)", output, re.MULTILINE) == ["East", "North"]


@pytest.mark.parametrize("seed", range(12))
def test_any_honest_log_replays_to_its_end(seed, tmp_path):
    sitting = random_sitting(seed)
    result = invoke("replay", saved(tmp_path, sitting.log(0)))
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.count(" starts.") == sitting.table.hand
    assert re.search("Final score|abandoned", result.stdout)


def test_a_name_stays_text(tmp_path):
    log = Sitting().fill().finish().log()
    log[1]["name"], log[2]["name"] = "[/b][red]:smile:", "\x1b[2J\u202e\n"
    for command in ("replay", "verify"):
        output = invoke(command, saved(tmp_path, log)).output
        assert "[/b][red]:smile:" in output
        assert r"\x1b[2J\u202e\n" in output


def test_a_terminal_without_unicode_gets_suits_as_letters(terminal, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    replay = terminal("replay", EAST_WEST, "--at", 8, script="")
    assert replay.exit_status() == 0
    assert "West deals Ks 8s 10h" in squeezed(replay.text)


def test_a_log_scored_under_other_rules_replays_as_it_was_with_a_warning(tmp_path):
    log = Sitting().fill().finish().log()
    log[-2]["result"]["points"] = log[-1]["scores"] = [5, -5]
    result = invoke("replay", saved(tmp_path, log))
    assert (result.exit_code, "Final score: Ann +5, Bo -5" in result.stdout) == (0, True)
    assert result.stderr.startswith("This log does not verify: seq 55")


def test_an_event_from_a_later_version_is_stepped_over(tmp_path):
    log = Sitting().fill().finish().log()
    log.insert(9, {"type": "chat", "at": log[8]["at"], "text": "hello"})
    result = invoke("replay", saved(tmp_path, [event | {"seq": seq} for seq, event in enumerate(log, start=1)]))
    assert (result.exit_code, "Final score" in result.stdout) == (0, True)


@pytest.mark.parametrize(("flag", "cause"), [("--at", "its last is 64"), ("--hand", "it holds 2 hands")])
def test_a_place_that_the_log_lacks_is_refused(flag, cause):
    result = invoke("replay", EAST_WEST, flag, 99)
    assert (result.exit_code, cause in result.output) == (1, True)


def test_the_keys_step_both_ways_and_the_cards_are_coloured(terminal):
    replay = terminal("replay", EAST_WEST, "--at", 8)
    replay.expect("seq 8/64")
    assert re.search(r"\x1b\[1;38;5;160;48;5;231m10♥", replay.raw.decode())
    assert re.search(r"\x1b\[1;38;5;16;48;5;231m K♠", replay.raw.decode())
    for keys, seq in [(RIGHT, 9), (LEFT * 2, 7), (DOWN, 57), (UP, 6), (END + RIGHT, 64), ("g" + LEFT, 1), (" ", 3)]:
        replay.press(keys)
        replay.expect(f"seq {seq}/64")
    replay.press("q")
    assert replay.exit_status() == 0


def test_analysis_of_east_west_gives_chances_mistakes_and_luck_that_adds_up_with_skill():
    result = invoke("replay", EAST_WEST, "--analyse", "--hand", 1)
    assert "24/24" in result.stderr
    chances = re.findall(r"West +(\d+)% [#-]{20}( exact)?", result.stdout)
    assert (len(chances), chances[-1]) == (24, ("100", " exact"))
    assert re.search(r"Mistake\. Row \d was \d\.\d\d better", result.stdout)
    luck, skill = re.search(r"West gave up .*luck (\S+), skill (\S+)\.", result.stdout).groups()
    assert float(luck) + float(skill) == pytest.approx(1, abs=0.011)


def test_analysis_of_chinese_poker_calls_a_foul_a_blunder():
    output = invoke("replay", CHINESE_POKER, "--analyse", "--at", 23).stdout
    assert re.search(r"East is ready\.\n +Blunder\. Worth -\d.*better", output)


def test_a_hand_that_has_not_ended_is_not_analysed(tmp_path):
    result = invoke("replay", saved(tmp_path, Sitting().fill().log()), "--analyse")
    assert (result.exit_code, "has ended" in result.output) == (1, True)
