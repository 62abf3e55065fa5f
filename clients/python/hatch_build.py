"""Adds the structs that the SDK shares with the server. A source archive holds them already."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_SHARED = ("../../domain/threerows_domain", "../../api/threerows_protocol")


class SharedPackages(BuildHookInterface):  # type: ignore[type-arg]
    """Hatch's `force-include`, but only when building in the repository."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for package in map(Path(self.root).joinpath, _SHARED):
            if not Path(self.root, package.name).exists():
                build_data["force_include"][str(package)] = package.name
