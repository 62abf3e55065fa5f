"""Why an invitation was declined. The reasons are a fixed list, since free text would stay in the log for good."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

DeclineReason = Literal[
    "busy",
    "too_many_tables",
    "game",
    "too_long",
    "too_fast",
    "too_slow",
    "rated_only",
    "unrated_only",
    "settings",
    "not_started",
    "stopping",
]
Limit = Annotated[int, Meta(ge=1, le=2**31 - 1)]

_WORDS: dict[DeclineReason, str] = {
    "busy": "They are busy with other games.",
    "too_many_tables": "The host has too many tables with them already{}.",
    "game": "They do not play this game.",
    "too_long": "The match has too many hands for them{}.",
    "too_fast": "The clock is too fast for them{}.",
    "too_slow": "They want a clock, or a faster one{}.",
    "rated_only": "They play only rated games.",
    "unrated_only": "They play only unrated games.",
    "settings": "They do not take a table like this one.",
    "not_started": "They waited too long for play to start.",
    "stopping": "They are going offline.",
}
_LIMITS: dict[DeclineReason, str] = {"too_fast": " (at least {} s a turn)", "too_slow": " (at most {} s a turn)"}


class DeclineNote(Struct, frozen=True, gc=False):
    """Why a player declined. `message` says it in words that the host could read."""

    player: str
    reason: DeclineReason
    message: str


def in_words(reason: DeclineReason, limit: int | None) -> str:
    """A reason from a later release reads as `settings`."""
    bound = _LIMITS.get(reason, " (at most {})").format(limit) if limit else ""
    return _WORDS.get(reason, _WORDS["settings"]).format(bound)
