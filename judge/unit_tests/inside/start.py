"""Starts one side: `start.py tester|student SETTINGS`, where SETTINGS is a file that is then removed."""

# pathlib is slow to import, and the student's side has no use for it.
# ruff: noqa: PTH107, PTH123

import json
import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader

_PACKAGE = "_judge"


class _Finder:
    """Finds packages by their files. At level landlock, the folders that hold them cannot be listed."""

    def __init__(self, origins: dict[str, str]) -> None:
        self._origins = origins

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if (origin := self._origins.get(name)) is None:
            return None
        spec = ModuleSpec(name, SourceFileLoader(name, origin), origin=origin)
        spec.has_location = True
        if origin.endswith("/__init__.py"):
            spec.submodule_search_locations = [origin.rpartition("/")[0]]
        return spec


def main() -> None:
    _, side, path = sys.argv
    with open(path, "rb") as file:
        settings = json.load(file)
    os.remove(path)
    origins = {**settings.get("packages", {}), _PACKAGE: f"{__file__.rpartition('/')[0]}/__init__.py"}
    sys.meta_path.insert(0, _Finder(origins))
    del sys.path[0], sys.argv[1:]
    import_module(f"{_PACKAGE}.{side}").main(settings)


if __name__ == "__main__":
    main()
