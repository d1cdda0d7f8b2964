"""A native package while it is being loaded: its settings, the files that they name, and its faults."""

import os
import re
from fractions import Fraction
from pathlib import Path

from judge.config import Config
from judge.errors import PackageError, suggestion
from judge.packages.findings import read_small
from judge.packages.native.spec import Bounds, Points, ProblemSpec
from judge.packages.paths import check_tree, inside
from judge.yamlfile import Keys, YamlFile

_BOUND = re.compile(r"\{\{\s*(\w+)\.(min|max)\s*\}\}")
_POINTS = re.compile(r"\d{1,12}(\.\d{1,20})?( */ *[1-9]\d{0,11})?")


class Package:
    def __init__(self, folder: Path, config: Config) -> None:
        self.folder = folder
        self.config = config
        self._file = YamlFile(folder / "problem.yaml", read_small(folder / "problem.yaml"))
        self.spec = self._file.convert(ProblemSpec)
        self.faults: list[str] = []
        self.warnings: list[str] = []
        self.locate = self._file.fault
        self._roots = [folder]
        if folder.parent.name == "problems":
            collection = folder.parent.parent
            shared = (collection / "checkers", collection / "reference" / folder.name)
            self._roots += [each for each in shared if each.resolve() == each]

    def fault(self, keys: Keys, cause: str) -> None:
        self.faults.append(self.locate(keys, cause))

    def path(self, keys: Keys, relative: str) -> Path | None:
        """The file or folder that the value at `keys` names. If there is none, this records a fault."""
        causes = []
        for root in self._roots:
            try:
                # `..` is resolved first, so that the path that is checked is the path that is read.
                named = os.path.normpath(relative.replace("\\", "/"))
                path = Path(os.path.normpath(inside(root, named, start=self.folder)))
            except PackageError as error:
                causes.append(str(error))
                continue
            if not path.exists():
                near = [each.name for each in path.parent.iterdir()] if path.parent.is_dir() else []
                self.fault(keys, f"{relative} does not exist.{suggestion(path.name, near)}")
                return None
            if path.is_dir() and (root != self.folder or named.startswith(".")):
                check_tree(path, root)  # `checked_links` has not searched here
            return path
        self.fault(keys, causes[0])
        return None

    def points(self, keys: Keys, value: Points) -> Fraction:
        if not _POINTS.fullmatch(str(value)):
            self.fault(keys, f"expected a number of points such as 20, 12.5 or 100/3, got {value}")
            return Fraction(0)
        number, _, divisor = str(value).partition("/")
        return Fraction(number) / int(divisor or 1)

    def fill_bounds(self, text: str, bounds: Bounds) -> str:
        """Replaces `{{N.min}}` and `{{N.max}}`. Raises KeyError for a name that has no bounds."""
        return _BOUND.sub(lambda match: str(bounds[match[1]][match[2] == "max"]), text)

    def bounds(self, keys: Keys, declared: Bounds) -> Bounds:
        for name, (low, high) in declared.items():
            if not low <= high:
                self.fault((*keys, name), f"the least value comes first, but {low} is more than {high}")
        return {name: (_whole(low), _whole(high)) for name, (low, high) in declared.items()}


def _whole(value: float) -> float:
    """A bound such as 1e9 is meant as an integer."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
