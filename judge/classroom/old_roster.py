"""Who is in a class and what they handed in. Each module in `readers` makes one from a kind of download."""

from collections import defaultdict
from collections.abc import Iterator

from judge.model import Frozen, Problem
from judge.naming import natural_order
from judge.records.batch import Entry


class Unplaced(Frozen):
    """A file that is not judged, usually because its student or its problem is unknown."""

    file: str  # its path in the class's folder
    reason: str
    student: str | None = None


class Roster(Frozen):
    students: tuple[str, ...]  # including those who have only unplaced files
    entries: tuple[Entry, ...]
    unplaced: tuple[Unplaced, ...]

    def problems(self) -> list[Problem]:
        """The problems for which someone handed in a submission."""
        by_name = {entry.problem.name: entry.problem for entry in self.entries}
        return [by_name[name] for name in sorted(by_name, key=natural_order)]

    def warnings(self) -> Iterator[str]:
        for problem in self.problems():
            yield from (f"{problem.name}: {warning}" for warning in problem.warnings)
        files = defaultdict(list)
        for entry in self.entries:
            files[entry.who, entry.problem.name].append(entry.program.name)
        for (who, name), own in files.items():
            if len(own) > 1:
                yield f"{who} has {len(own)} submissions for {name}, and the best counts: {', '.join(own)}"
