"""Loading an author's function, named as `module:function` or `file.py:function`."""

import sys
import traceback
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

from threerows_cli.terminal.text import Failure
from threerows_domain.refusal import quoted

_set_aside: dict[Path, dict[str, ModuleType]] = {}
"""By folder, the modules that have made way for another's. The last folder is the one in use."""


def load_function(function: str) -> Any:
    named, _, attribute = function.rpartition(":")
    if not (named and attribute):
        raise Failure(f"{quoted(function)} names no function. For `play` in mybot.py, write mybot:play.")
    module = Path(named).stem if named.endswith(".py") else named
    missing = Failure(f"There is no module {quoted(named)} in this folder or among those installed.")
    if module.startswith(".") or (module != named and not Path(named).is_file()):
        raise missing
    look_in(folder_of(function))
    try:
        loaded: Any = import_module(module)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            raise missing from None
        traceback.print_exception(error)
        raise Failure(f"Importing {quoted(module)} failed, as shown above.") from None
    for part in attribute.split("."):
        loaded = getattr(loaded, part, None)
    if not callable(loaded):
        raise Failure(f"{quoted(module)} has no function {quoted(attribute)}.")
    return loaded


def folder_of(function: str) -> Path:
    named = function.rpartition(":")[0]
    return Path(named).resolve().parent if named.endswith(".py") else Path.cwd()


def look_in(folder: Path) -> None:
    """Import from here first. Two versions of a program have the same module names, and each must get its own."""
    if (previous := next(reversed(_set_aside), None)) == folder:
        return
    if previous:
        shared = _modules_in(previous) & _modules_in(folder)
        names = [name for name in sys.modules if name.partition(".")[0] in shared] if shared else []
        _set_aside[previous] = {name: sys.modules.pop(name) for name in names}
    sys.modules.update(_set_aside.pop(folder, {}))
    _set_aside[folder] = {}
    sys.path[:] = [str(folder), *(each for each in sys.path if each != str(folder))]


@cache
def _modules_in(folder: Path) -> set[str]:
    return {module.name for module in iter_modules([str(folder)])}
