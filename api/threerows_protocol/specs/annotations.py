"""Looking inside type annotations, for what msgspec's schemas leave out: an alias's name, and an enum's order."""

import sys
from collections.abc import Iterator
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from msgspec import Struct


def struct_class(annotation: Any) -> type[Struct] | None:
    """The class of `SomeStruct` or of `SomeStruct[Parameters]`."""
    cls = get_origin(annotation) or annotation
    return cls if isinstance(cls, type) and issubclass(cls, Struct) else None


def is_literal(annotation: Any) -> bool:
    return get_origin(annotation) is Literal


def union_members(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else ()


def named_parts(annotation: Any) -> Iterator[Any]:
    """The structs and literals in an annotation, without those inside them."""
    if struct_class(annotation) or is_literal(annotation):
        yield annotation
    else:
        for argument in get_args(annotation)[: 1 if get_origin(annotation) is Annotated else None]:
            yield from named_parts(argument)


def alias_of(annotation: Any) -> str | None:
    """The name that the rules or the protocol give to a literal or a union, as in `Level = Literal[…]`."""
    modules = (module for name, module in list(sys.modules.items()) if name.startswith(_PACKAGES))
    names = (
        name
        for module in modules
        for name, value in vars(module).items()
        if name[0].isupper() and type(value) is type(annotation) and value == annotation
    )
    return min(names, default=None)


_PACKAGES = ("threerows_domain.", "threerows_protocol.")
