"""The ICPC/Kattis problem package format: legacy, 2025-09 and its drafts, with DOMjudge's additions."""

from pathlib import Path

from judge.config import Config
from judge.model import MIB, Generated, Limits, OutputRule, Problem, Program, TimeRule
from judge.packages.icpc.data import DataReader, Folder
from judge.packages.icpc.groups import build_groups
from judge.packages.icpc.package import Package, entries, language_ids
from judge.packages.icpc.side_file import SIDE_FILE, with_side_file
from judge.packages.icpc.statements import read_editorials, read_statements, titles_in
from judge.packages.icpc.submissions import Submissions, read_submissions
from judge.packages.samples import read_attachments

# The format's typical defaults, which packages that state no limits were tested under.
_USUAL_MEMORY_MIB = 2048
_USUAL_OUTPUT_MIB = 8
_DOMJUDGE_TIME_S = 10.0


def load(folder: Path, config: Config) -> Problem:
    package = Package(folder, config)
    metadata = package.metadata
    reader = DataReader(package)
    data = reader.read()
    _check_data(package, data)
    root = build_groups(package, data)
    submissions = read_submissions(package, root)
    main_solution = reader.main_solution or submissions.main
    if main_solution is None and reader.is_generated:
        _require_answers(package, data)
    statements = read_statements(package)
    time_rule = _time_rule(package, submissions)
    problem = Problem(
        name=folder.resolve().name,
        folder=folder,
        format="icpc",
        root=root,
        titles={**titles_in(statements), **metadata.titles},
        source=metadata.source,
        tags=metadata.tags,
        limits=Limits(
            metadata.time_s or (config.limits.time_s if time_rule else _fallback_time_s(package)),
            metadata.memory_mib or _USUAL_MEMORY_MIB,
            metadata.output_mib or _USUAL_OUTPUT_MIB,
        ),
        output_rule=_output_rule(package, data),
        time_rule=time_rule,
        states_time_limit=metadata.time_s is not None,
        source_limit_kib=metadata.code_kib,
        languages=metadata.languages
        and tuple(each for code in metadata.languages for each in language_ids(code)),
        statements=statements,
        editorials=read_editorials(package),
        attachments=read_attachments(folder),
        samples=tuple(reader.samples),
        checkers=reader.checkers,
        validators=reader.validators,
        main_solution=main_solution,
        solutions=submissions.solutions,
        interactor=reader.interactor,
        max_passes=metadata.max_passes,
        output_only="submit-answer" in metadata.kinds,
        included=_included(package),
        shows_submitted_files=True,
        allows_file_writing=metadata.allows_file_writing,
        warnings=package.findings.conclude(),  # last, as the lines above can still find faults
    )
    return with_side_file(problem) if (folder / SIDE_FILE).is_file() else problem


def _check_data(package: Package, data: Folder) -> None:
    if not any(test.name.startswith("secret/") for test in data.tests()):
        if any(data.tests()) and "scoring" not in package.metadata.kinds:
            package.findings.warn(data.path / "secret", "holds no tests, so only the samples are judged")
        else:
            package.findings.fault(data.path / "secret", "holds no tests; each is a NAME.in with a NAME.ans")
    if package.is_program(static := package.folder / "static_validator"):
        package.findings.fault(static, "static validators are not supported")


def _require_answers(package: Package, data: Folder) -> None:
    """Only a generator's test can still get an answer, since a generator may write one."""
    for test in data.tests():
        if test.answer is None and test.answered_by is None and not isinstance(test.input, Generated):
            cause = f"{test.name} has no answer; give it `ans`, or name a `solution`"
            package.findings.fault(package.folder / "generators/generators.yaml", cause)


def _output_rule(package: Package, data: Folder) -> OutputRule:
    """A limit that the package states is enforced exactly. Only 2025-09 counts more than standard output."""
    limit_mib = package.metadata.output_mib
    if limit_mib is None:
        return OutputRule.ROOMY
    answers = (test.answer for test in data.tests() if isinstance(test.answer, Path))
    if large := next((path for path in answers if path.stat().st_size > limit_mib * MIB), None):
        cause = f"is larger than the output limit of {limit_mib} MiB, so a right solution may get OLE"
        package.findings.warn(large, f"{cause}; raise limits.output in problem.yaml")
    return OutputRule.EXACT if package.metadata.legacy else OutputRule.TOTAL


def _time_rule(package: Package, submissions: Submissions) -> TimeRule | None:
    metadata, languages = package.metadata, package.config.languages
    timed = tuple(program for program in submissions.timed if program.language in languages)
    partly = tuple(each for each in submissions.partly_timed if each[0].language in languages)
    if metadata.time_s is not None or not (timed or partly):
        return None
    return TimeRule(timed, metadata.time_multiplier, metadata.time_resolution_s, partly=partly)


def _fallback_time_s(package: Package) -> float:
    seconds = _DOMJUDGE_TIME_S if package.metadata.for_domjudge else package.config.limits.time_s
    package.findings.warn(
        package.folder,
        f"has no time limit, and no accepted solution to derive one from; the default is {seconds:g} s",
    )
    return seconds


def _included(package: Package) -> dict[str, Program]:
    included = {}
    for folder in package.entries(package.folder / "include"):
        if not folder.is_dir():
            package.findings.warn(
                folder, "is ignored: included files go in a folder named for their language"
            )
        elif entries(folder):
            included.update(dict.fromkeys(language_ids(folder.name), package.included(folder)))
    return included
