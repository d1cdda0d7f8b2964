"""Problems' own solutions as the rows of a scoreboard, to show reports with no class at hand."""

from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath

from msgspec.structs import replace

from judge.errors import UsageError
from judge.grading import Judge
from judge.grading.admission import admit
from judge.model import Problem, Verdict
from judge.records.batch import Entry


def reference_entries(
    judge: Judge, problems: Iterable[Problem], *, every: bool
) -> tuple[list[Entry], list[tuple[str, str]]]:
    """The solutions to judge, and those that cannot run here with the reason.

    A row is named for a folder of solutions and a language, such as "wrong answer · C++", and holds one
    solution to each problem. `every` adds the rest, in rows with a number, and those meant to time out.
    """
    entries, skipped = [], []
    for problem in problems:
        taken = Counter[str]()
        for solution in sorted(problem.solutions, key=lambda each: each.program != problem.main_solution):
            program = solution.program
            if not every and any(rule.required == {Verdict.TLE} for rule in solution.expectations):
                continue
            try:
                language_id = admit(problem, program, judge.config).language or ""
                language = judge.config.languages.get(language_id)
                if language and not language.is_output:
                    judge.toolbox.builder.toolchain(language)
            except UsageError as error:
                skipped.append((f"{problem.name}/{program.name}", str(error)))
                continue
            kind = PurePosixPath(program.name).parent.name.replace("_", " ") or "solution"
            row = f"{kind} · {language.name if language else language_id}"
            taken[row] += 1
            if taken[row] > 1 and not every:
                continue
            who = row if taken[row] == 1 else f"{row} ({taken[row]})"
            known = replace(program, language=language_id) if language else program
            entries.append(Entry(who, problem, str(problem.folder), known))
    return entries, skipped
