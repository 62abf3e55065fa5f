"""What a name may hold."""

import sys
import unicodedata

import pytest
import regex

from threerows_domain.names import require_name
from threerows_domain.refusal import Refusal

REAL = [
    "W",
    "e\u0301",
    "東西",
    "می\u200cخواهم",  # noqa: RUF001
    "क्\u200dष",
    "שרה\u200f",
    "👩\u200d👩\u200d👧",
    "❤\ufe0f",
    "1\ufe0f\u20e3",
    "⠁⠃",
    "…",
]
BLANK = [
    "\u3164",
    "\u2800",
    "\ufe0f",
    "\u115f\u1160",
    "\uffa0",
    "\u0301",
    "\U000e0041",
    "\ue000",
    "\U0001d159",
    " \u2800\u200d",
]


@pytest.mark.parametrize("name", [*REAL, "Strong Bob", "StrongBot", "my strong bot", "My bot 2"])
def test_a_real_name_is_taken(name):
    assert require_name(name) is None


@pytest.mark.parametrize("name", BLANK)
def test_a_name_must_draw_something(name):
    with pytest.raises(Refusal, match="visible character"):
        require_name(name)


def test_no_ignorable_or_blank_character_is_a_name():
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    blanks = regex.findall(r"[\p{Default_Ignorable_Code_Point}\p{White_Space}]", everything)
    assert len(blanks) > 4000
    for char in blanks:
        with pytest.raises(Refusal):
            require_name(char)


@pytest.mark.parametrize(
    "name",
    [
        "Strong bot",
        "Strong bot 12",
        "easy  BOT ",
        "Me\u200bdium\u3164bot",
        "Stro\u0301ng bot",
        unicodedata.lookup("FULLWIDTH LATIN CAPITAL LETTER E") + "asy bot",
        "deleted player",
    ],
)
def test_nobody_may_take_a_name_that_the_server_gives(name):
    with pytest.raises(Refusal, match="the server's own"):
        require_name(name)
