"""Measured figures, their targets, and the file that keeps the current ones."""

import operator
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Literal

from msgspec import Struct, json

from benchmarks.toolchains import IMAGE_PYTHON

RESULTS = Path(__file__).with_name("results.json")
OURS, BOARDGAME, COLYSEUS = "Three Rows", "boardgame.io", "Colyseus"
STORING_COLYSEUS = "Colyseus + Redis"
OURS_LEGAL = f"{OURS}, legal"
ON_IMAGE, LEGAL_ON_IMAGE = (f"{name}, Python {IMAGE_PYTHON}" for name in (OURS, OURS_LEGAL))

_RELATIONS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}


class Goal(Struct, frozen=True):
    relation: Literal["at least", "at most", "under"]
    bound: float


class Figure(Struct, frozen=True, omit_defaults=True):
    """One sample a round. `server` is set where several servers are compared on the same `measure`."""

    measure: str
    unit: str
    samples: list[float]
    goal: Goal | None = None
    server: str | None = None

    @property
    def value(self) -> float:
        return median(self.samples)

    @property
    def met(self) -> bool | None:
        return _RELATIONS[self.goal.relation](self.value, self.goal.bound) if self.goal else None

    @property
    def shown(self) -> str:
        """The median, with its unit."""
        return self._with_unit(rounded(self.value))

    def row(self) -> tuple[str, str, str, str, str]:
        """Measure, target, median, spread and verdict, in words."""
        return (
            f"{self.measure}: {self.server}" if self.server else self.measure,
            self._with_unit(f"{self.goal.relation} {self.goal.bound:g}") if self.goal else "",
            self.shown,
            f"{rounded(min(self.samples))} to {rounded(max(self.samples))}" if len(self.samples) > 1 else "one run",
            {True: "met", False: "missed", None: ""}[self.met],
        )

    def _with_unit(self, number: str) -> str:
        return number + self.unit if self.unit in ("", "×", "%") else f"{number} {self.unit}"


class Outcome(Struct, frozen=True):
    """What one scenario found, and on what."""

    title: str
    hardware: str
    software: str
    rounds: int
    seconds: float
    figures: list[Figure]
    took: int | None = None
    """The seconds that the whole scenario ran for."""


def ratios(above: Sequence[float], below: Sequence[float]) -> list[float]:
    """Round by round, so that a slow spell of the machine cancels out."""
    return [a / b for a, b in zip(above, below, strict=True)]


def rounded(value: float) -> str:
    """About three significant digits."""
    return f"{value:,.{0 if abs(value) >= 100 or value == int(value) else 1 if abs(value) >= 10 else 2}f}"


def load(path: Path) -> dict[str, Outcome]:
    return json.decode(path.read_bytes(), type=dict[str, Outcome]) if path.exists() else {}


def save(path: Path, outcomes: dict[str, Outcome]) -> None:
    path.write_bytes(json.format(json.encode(outcomes), indent=1) + b"\n")
