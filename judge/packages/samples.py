"""A problem's samples and attachments, with private files kept out of them, whatever the package's format."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from judge.model import Generated, Problem, Sample, TestCase, Tool, read_content
from judge.packages.links import is_linked, is_public
from judge.packages.paths import NOT_SHOWN, files_below, files_of, may_show


def samples_of(tests: Iterable[TestCase]) -> tuple[Sample, ...]:
    """For a format that shows its sample tests as they are. One that is yet to be generated is left out."""
    return tuple(
        Sample(test.name, test.input, test.answer)
        for test in tests
        if test.sample and not isinstance(test.input, Generated)
    )


def read_attachments(package: Path, subfolder: str = "attachments") -> dict[str, Path]:
    """The files that a package hands to contestants, by their relative names, such as a testing tool."""
    files = files_below(package / subfolder, needed=())
    return {name: path for name, path in files.items() if may_show(path, package)}


def without_interactor_files(problem: Problem) -> Problem:
    """An interactive test's input and answer hold what the solution has to find out.

    So its sample is shown only if the package has a dialogue, or a text written for the statement.
    """
    if problem.interactor is None:
        return problem
    tests = {test.name: test for test in problem.tests()}
    shown = (_public(each, tests[each.name]) if each.name in tests else each for each in problem.samples)
    return replace(problem, samples=tuple(filter(None, shown)))


def _public(sample: Sample, test: TestCase) -> Sample | None:
    # Polygon's examples are copies of the tests, so the contents are compared and not the paths.
    if (
        sample.input is not None
        and not isinstance(test.input, Generated)
        and read_content(sample.input).split() == read_content(test.input).split()
    ):
        return replace(sample, input=None, output=None) if sample.interaction else None
    return replace(sample, output=None) if sample.output == test.answer else sample


def without_private_links(problem: Problem) -> Problem:
    """Hides each sample and attachment that links to a secret test, a program or another private file.

    Such a sample is still judged.
    """
    folder, tests = problem.folder, problem.tests()
    shown = {file for sample in problem.samples for file in _data(sample)}
    shown |= {file for test in tests if test.sample for file in _data(test)}
    inputs = (test.input for test in tests if problem.output_only and isinstance(test.input, Path))
    shown |= set(problem.attachments.values()).difference(inputs)  # an output-only problem hands these out
    links = {file for file in shown if is_linked(file, folder)}
    if not links:
        return problem
    secret = {file.resolve() for test in tests if not test.sample for file in _data(test)}
    tools = (each for each in (*problem.checkers, problem.interactor) if isinstance(each, Tool))
    sources = [each.program.sources for each in problem.solutions] + [each.program.sources for each in tools]
    secret |= {file.resolve() for file in files_of(sources)}
    secret -= {file.resolve() for file in shown - links}  # a secret test may link to a sample
    withheld = {file for file in links if file.resolve() in secret or not is_public(file, folder)}

    def hidden(test: TestCase) -> TestCase:
        return replace(test, sample=test.sample and withheld.isdisjoint(_data(test)))

    return replace(
        problem,
        root=problem.root.with_tests(hidden),
        samples=tuple(each for each in problem.samples if withheld.isdisjoint(_data(each))),
        attachments={name: file for name, file in problem.attachments.items() if file not in withheld},
        withheld=tuple(sorted(withheld)),
        warnings=(*problem.warnings, *(f"{file}: {NOT_SHOWN}" for file in sorted(withheld))),
    )


def _data(item: Sample | TestCase) -> list[Path]:
    rest = (item.output, item.interaction) if isinstance(item, Sample) else (item.answer,)
    return [each for each in (item.input, *rest) if isinstance(each, Path)]
