"""Saying where a logged event departs from the one that the rules give."""

from collections.abc import Iterator
from json import dumps

from msgspec import to_builtins

from threerows_domain.messages import Event, tag_of

_LONGEST = 100


def difference(logged: Event, due: Event) -> tuple[str, str, str]:
    """The path of the first field that differs, its logged value and its due one, as short and printable JSON."""
    if type(logged) is not type(due):
        return "type", tag_of(logged), tag_of(due)
    path, found, wanted = next(_differences("", to_builtins(logged), to_builtins(due)))
    return path.removeprefix("."), _short(found), _short(wanted)


def _differences(path: str, found: object, wanted: object) -> Iterator[tuple[str, object, object]]:
    if isinstance(found, dict) and isinstance(wanted, dict) and found.keys() == wanted.keys():
        for field in wanted:
            yield from _differences(f"{path}.{field}", found[field], wanted[field])
    elif isinstance(found, tuple) and isinstance(wanted, tuple) and len(found) == len(wanted):
        for place, pair in enumerate(zip(found, wanted, strict=True)):
            yield from _differences(f"{path}[{place}]", *pair)
    elif found != wanted:
        yield path, found, wanted


def _short(value: object) -> str:
    text = dumps(value).replace("\x7f", "\\u007f")
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"
