"""What a contest file says, once it is read."""

from datetime import datetime, timedelta
from pathlib import Path

from msgspec.structs import replace

from judge.model import Frozen
from judge.naming import free_label
from judge.standings.model import Rules

MOST_MEMBERS = 20  # of a team


class Entrant(Frozen, forbid_unknown_fields=True):
    members: tuple[str, ...]  # user names
    name: str = ""  # of the team; empty for a person who enters alone

    @property
    def shown(self) -> str:
        return self.name or self.members[0]


class People(Frozen):
    managers: tuple[str, ...] = ()
    entrants: tuple[Entrant, ...] = ()


class ListedProblem(Frozen):
    name: str
    label: str  # empty: the next free letter
    path: Path
    color: str = ""  # of its balloon
    on_site: str = ""  # its name or number in the site's archive, which then stands in for `path`
    time_s: float | None = None  # for a package that states no time limit


class Settings(Frozen):
    """The contest's settings, under the names of the fields of the Contest model."""

    name: str
    description: str = ""
    start: datetime | None = None  # None: it starts when first served, or is practice if it has no duration
    duration: timedelta | None = None
    freeze_duration: timedelta | None = None
    thawed: datetime | None = None
    rules: str = Rules.ICPC.value
    penalty_min: int = 20
    feedback: str = "tests"
    registration_open: bool | None = None  # the site's `sign_up_open`; None: the file does not say
    languages: list[str] = []
    entry: str = "open"
    entry_code: str = ""
    team_size: int = 1
    window: timedelta | None = None
    rated: bool = False
    public: bool = True


class ContestFile(Frozen):
    id: str  # empty: it follows from the name
    path: str
    settings: Settings
    problems: tuple[ListedProblem, ...]
    people: People = People()

    def labelled(self) -> list[ListedProblem]:
        """The problems, each with a label."""
        taken, problems = {problem.label for problem in self.problems}, []
        for problem in self.problems:
            taken.add(label := problem.label or free_label(taken))
            problems.append(replace(problem, label=label))
        return problems
