"""Loading an author's function, named as `module:function` or `file.py:function`."""

import os
import sys
import traceback
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from threerows_cli.terminal.text import Failure
from threerows_domain.refusal import quoted

_folders: list[Path] = []
"""Where the functions so far were looked for."""


def load_function(function: str) -> Any:
    module, _, attribute = function.rpartition(":")
    if not (module and attribute):
        raise Failure(f"{quoted(function)} names no function. For `play` in mybot.py, write mybot:play.")
    is_file = module.endswith(".py")
    if is_file and not os.path.isfile(module):
        raise Failure(f"There is no module {quoted(module)} in this folder or among those installed.")
    _look_in(Path(module).resolve().parent if is_file else Path.cwd())
    module = Path(module).stem if is_file else module
    try:
        loaded = resolve_name(f"{module}:")
    except Exception as error:
        is_missing = isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}.")
        if is_missing or not module.replace(".", "_").isidentifier():
            raise Failure(f"There is no module {quoted(module)} in this folder or among those installed.") from None
        traceback.print_exception(error)
        raise Failure(f"Importing {quoted(module)} failed, as shown above.") from None
    for part in attribute.split("."):
        loaded = getattr(loaded, part, None)
    if not callable(loaded):
        raise Failure(f"{quoted(module)} has no function {quoted(attribute)}.")
    return loaded


def _look_in(folder: Path) -> None:
    """Two versions of a program have the same module names, so an earlier folder's modules make way for these."""
    for name, module in list(sys.modules.items()):
        top, file = name.partition(".")[0], Path(getattr(module, "__file__", None) or "")
        from_earlier = any(file.is_relative_to(each / top) or file == each / f"{top}.py" for each in _folders)
        if from_earlier and folder not in _folders and ((folder / top).is_dir() or (folder / f"{top}.py").exists()):
            del sys.modules[name]
    _folders.append(folder)
    sys.path.insert(0, str(folder))
