"""The files of a loaded problem, and the samples among them that must not be shown."""

import os
from pathlib import Path

import msgspec
from msgspec.structs import replace

from judge.model import Group, Problem, Sample, TestCase
from judge.packages.links import is_linked, is_public
from judge.packages.paths import NOT_SHOWN


def files_of(value: object) -> set[Path]:
    """Every path that a problem, or a part of one, refers to."""
    found: set[Path] = set()
    msgspec.to_builtins(
        value,
        builtin_types=(bytes,),
        enc_hook=lambda each: found.add(Path(os.path.normpath(each))) if isinstance(each, Path) else None,
    )
    return found


def without_private_samples(problem: Problem) -> Problem:
    """A sample that links to a private file, such as a secret test, is still judged but is not shown."""
    folder, tests = problem.folder, problem.tests()
    shown = {file for sample in problem.samples for file in _data(sample)}
    shown |= {file for test in tests if test.sample for file in _data(test)}
    links = {file for file in shown if is_linked(file, folder)}
    if not links:
        return problem
    secret = {file.resolve() for test in tests if not test.sample for file in _data(test)}
    secret -= {file.resolve() for file in shown - links}  # a secret test may link to a sample
    withheld = {file for file in links if file.resolve() in secret or not is_public(file, folder)}

    def hidden(group: Group) -> Group:
        children = (
            hidden(child)
            if isinstance(child, Group)
            else replace(child, sample=child.sample and withheld.isdisjoint(_data(child)))
            for child in group.children
        )
        return replace(group, children=tuple(children))

    return replace(
        problem,
        root=hidden(problem.root),
        samples=tuple(each for each in problem.samples if withheld.isdisjoint(_data(each))),
        withheld=tuple(sorted(withheld)),
        warnings=(*problem.warnings, *(f"{file}: {NOT_SHOWN}" for file in sorted(withheld))),
    )


def _data(item: Sample | TestCase) -> list[Path]:
    rest = (item.output, item.interaction) if isinstance(item, Sample) else (item.answer,)
    return [each for each in (item.input, *rest) if isinstance(each, Path)]
