"""A package being loaded: its files, kept within bounds, and the faults found so far."""

import re
from fractions import Fraction
from pathlib import Path

from judge.config import Config
from judge.errors import PackageError, suggestion
from judge.packages.native.spec import Bounds, Points, ProblemSpec
from judge.packages.paths import inside, tree_faults
from judge.yamlfile import Keys, YamlFile

_BOUND = re.compile(r"\{\{\s*(\w+)\.(min|max)\s*\}\}")
_POINTS = re.compile(r"\d{1,12}(\.\d{1,20})?( */ *[1-9]\d{0,11})?")


class Package:
    def __init__(self, folder: Path, config: Config) -> None:
        self.folder = folder
        self.config = config
        if faults := tree_faults(folder):
            raise PackageError(faults)
        self._file = YamlFile(folder / "problem.yaml")
        self.spec = self._file.convert(ProblemSpec)
        self.faults: list[str] = []
        self.warnings: list[str] = []
        self.locate = self._file.fault
        self._roots = [folder]
        if folder.parent.name == "problems":
            collection = folder.parent.parent
            self._roots += [collection / "checkers", collection / "reference" / folder.name]

    def fault(self, keys: Keys, cause: str) -> None:
        self.faults.append(self.locate(keys, cause))

    def path(self, keys: Keys, relative: str) -> Path | None:
        """The file or folder that the value at `keys` names; None once the fault is noted."""
        causes = []
        for root in self._roots:
            try:
                path = inside(root, relative, start=self.folder) if root.resolve() == root else None
            except PackageError as error:
                causes.append(str(error))
                continue
            if path is None:
                continue
            if not path.exists():
                near = [each.name for each in path.parent.iterdir()] if path.parent.is_dir() else []
                self.fault(keys, f"{relative} does not exist.{suggestion(path.name, near)}")
                return None
            faults = tree_faults(path, root) if path.is_dir() else []
            self.faults += faults
            return None if faults else path.parent.resolve() / path.name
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
    """1e9 is written for an integer."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
