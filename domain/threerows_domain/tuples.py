"""Working with the by-seat tuples that frozen state is made of."""

from typing import TypeVar

T = TypeVar("T")


def with_item(items: tuple[T, ...], place: int, item: T) -> tuple[T, ...]:
    return (*items[:place], item, *items[place + 1 :])


def only(items: tuple[T, ...], place: int | None) -> tuple[T | None, ...]:
    """The item at `place`, and `None` for every other."""
    return tuple(item if here == place else None for here, item in enumerate(items))
