"""The built-in bots as functions of a view, to run on the ladder: `threerows bot threerows_engine.programs:strong`."""

from random import getrandbits

from threerows_domain.messages import Move
from threerows_domain.table.view import View
from threerows_engine.bots import choose


def easy(view: View) -> Move:
    return choose(view, "easy", getrandbits(64))


def medium(view: View) -> Move:
    return choose(view, "medium", getrandbits(64))


def strong(view: View) -> Move:
    return choose(view, "strong", getrandbits(64))
