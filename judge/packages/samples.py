"""Keeps an interactor's files out of the statement, whatever the package's format."""

from msgspec.structs import replace

from judge.model import Generated, Problem, Sample, TestCase, read_content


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
