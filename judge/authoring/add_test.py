"""Adds an input to a problem's tests, once it has proved valid and new."""

import hashlib
import os
import re
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

import yaml

from judge.atomic_write import write_atomically
from judge.authoring.editing import encode_hashes, require_editable, why_not_editable
from judge.checking import validate_input
from judge.checking.ruling import content_size
from judge.errors import JudgeError, ToolError, UsageError, suggestion
from judge.folders import cache_folder
from judge.grading import Judge, Options
from judge.model import Content, Frozen, Generated, Group, Problem, Program, TestCase, Verdict, read_content
from judge.naming import storable
from judge.packages import load_problem
from judge.packages.formats import PLAIN, format_of
from judge.packages.native import HASHES_FILE
from judge.packages.native.groups import SAMPLE_GROUP
from judge.testdata import TestStore, clean_text

FOLDER = "added"
_NAME = re.compile(r"\w[\w.-]{0,79}")


class RefusedTest(JudgeError):
    """The input is invalid or a duplicate, or the solutions do not behave on it as required."""

    exit_code = 1


class AddedTest(Frozen):
    test: str
    files: tuple[Path, ...]  # those written


def add_test(
    judge: Judge,
    problem: Problem,
    input: Content,
    answer: Content | None = None,
    *,
    name: str | None = None,
    group: str | None = None,
    breaks: Program | None = None,
) -> AddedTest:
    """Changes nothing unless it succeeds. Without `group`, the test joins the last one that it fits."""
    if not takes_new_tests(problem):
        require_editable(problem)
    if name is not None and not _NAME.fullmatch(name):
        raise UsageError(f"--name {name}: a name is made of at most 80 letters, digits and . - _")
    groups = _groups(problem, group)
    text, chosen = _valid_text(judge, problem, read_content(clean_text(input)), groups)
    _require_new(TestStore(judge.toolbox, problem), problem, text)
    if answer is not None:
        answer = read_content(clean_text(answer))
    elif not problem.checks_new_inputs():
        raise UsageError(f"{problem.name} has no solution to answer the input: put its .ans file beside it")
    _check_solutions(judge, problem, Options(input=text, answer=answer), breaks)
    if format_of(problem) is PLAIN and answer is not None:
        return _add_to_plain_folder(problem, text, answer, name)

    has_groups = sum(each.name != SAMPLE_GROUP for each in problem.root.groups()) > 1
    folder = Path(FOLDER, chosen.name) if has_groups else Path(FOLDER)
    path = _new_path(problem.folder / folder, name)
    with ExitStack() as undo:
        written = [_write(path, text, undo)]
        if answer is not None:
            written.append(_write(path.with_suffix(".ans"), answer, undo))
        grown = load_problem(problem.folder, judge.config, needs_answers=False)
        if _test_at(grown, chosen.name, path) is None:
            settings = problem.folder / "problem.yaml"
            listed = with_test_line(settings.read_bytes(), chosen.name, f"{folder.as_posix()}/*.in")
            written.append(_write(settings, listed, undo))
            grown = load_problem(problem.folder, judge.config, needs_answers=False)
        test = _test_at(grown, chosen.name, path)
        if test is None:
            raise UsageError(f"{problem.folder}/problem.yaml: add the line {folder}/*.in to `tests` first")
        if (problem.folder / HASHES_FILE).exists():
            hashes = _carried_hashes(problem, grown, TestStore(judge.toolbox, grown).hashes(test))
            written.append(_write(problem.folder / HASHES_FILE, encode_hashes(hashes), undo))
        undo.pop_all()
    return AddedTest(test.name, tuple(written))


def takes_new_tests(problem: Problem) -> bool:
    is_plain_folder = format_of(problem) is PLAIN and not problem.folder.is_relative_to(cache_folder())
    return is_plain_folder or why_not_editable(problem) is None


def _add_to_plain_folder(problem: Problem, text: bytes, answer: bytes, name: str | None) -> AddedTest:
    """It goes beside the last test. Where problems share a folder, its name starts with its source's."""
    beside = (
        test.input.parent
        for test in reversed(problem.tests())
        if isinstance(test.input, Path)
        and isinstance(test.answer, Path)
        and test.input.parent == test.answer.parent
    )
    folder = next(beside, problem.folder)
    is_shared = problem.name != storable(problem.folder.name)  # it is then named after its source
    path = _new_path(folder, name, f"{problem.name}_" if is_shared and folder.name != problem.name else "")
    with ExitStack() as undo:
        written = _write(path.with_suffix(".ans"), answer, undo), _write(path, text, undo)
        undo.pop_all()
    return AddedTest(path.relative_to(problem.folder).with_suffix("").as_posix(), written[::-1])


def with_test_line(settings: bytes, group: str, line: str) -> bytes:
    """`problem.yaml` with a last line added to the group's tests. Every other byte stays as it is."""
    text = settings.decode(errors="surrogateescape")
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError:
        raise UsageError("problem.yaml is not UTF-8 text; save it as UTF-8") from None
    groups = _value(root, "groups")
    named = (
        each
        for each in (groups.value if groups else ())
        if (name := _value(each, "name")) and name.value == group
    )
    tests = _value(next(named, root), "tests")
    if not isinstance(tests, yaml.SequenceNode) or not tests.value:
        return settings
    end = tests.value[-1].end_mark.index
    if tests.flow_style:
        addition = f", {line}"
    else:
        end = len(text[:end].rstrip())
        end += len(re.split(r"[\r\n]", text[end:], maxsplit=1)[0])  # past any comment
        dash = re.findall(r"(?m)^ *- +", text[: tests.value[-1].start_mark.index])
        newline = "\r\n" if "\r\n" in text else "\n"
        addition = f"{newline}{dash[-1] if dash else '- '}{line}"
    return (text[:end] + addition + text[end:]).encode(errors="surrogateescape")


def _value(node: yaml.Node | None, key: str) -> yaml.Node | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((value for name, value in pairs if name.value == key), None)


def _groups(problem: Problem, wanted: str | None) -> list[Group]:
    """The groups that the test may join, in order of preference."""
    groups = {each.name: each for each in problem.root.groups() if each.name != SAMPLE_GROUP}
    if wanted is not None and wanted not in groups:
        hint = suggestion(wanted, groups) or f" Tests can be added to {', '.join(groups)}."
        raise UsageError(f"{problem.name} has no such group as '{wanted}'.{hint}")
    return [groups[wanted]] if wanted else list(reversed(groups.values()))


def _valid_text(judge: Judge, problem: Problem, given: bytes, groups: list[Group]) -> tuple[bytes, Group]:
    """Returns the input and the first group that it is valid for.

    If the validator rejects the input as it is, trailing blanks are removed and it is tried again.
    """
    tidy = b"".join(line.rstrip() + b"\n" for line in given.rstrip().splitlines())
    refusals = []
    for group in groups:
        for text in dict.fromkeys((given, tidy)):
            validation = validate_input(judge.toolbox, problem, text, _widest_test(problem, group))
            if validation.valid:
                return text, group
        refusals.append(
            f"the input is not valid for {problem.name}'s group {group.name}: {validation.message}"
        )
    raise RefusedTest(refusals[0])


def _widest_test(problem: Problem, group: Group) -> TestCase:
    """A test that has only this group's constraints, if possible. A shared test has those of every group."""
    others = {test.name for each in problem.root.groups() if each is not group for test in each.tests()}
    return min(group.tests(), key=lambda test: test.name in others, default=TestCase("", b""))


def _require_new(store: TestStore, problem: Problem, text: bytes) -> None:
    digest = hashlib.sha256(text).hexdigest()
    for test in problem.tests():
        if isinstance(test.input, Generated):
            key = f"{test.name}.in"
            is_same = digest == (problem.hashes.get(key) or store.hashes(test)[key])
        else:
            is_same = content_size(test.input) <= 2 * len(text) + 3 and (
                read_content(clean_text(test.input)) == text
            )
        if is_same:
            raise RefusedTest(f"{problem.name} has this input already, as the test {test.name}")


def _check_solutions(judge: Judge, problem: Problem, options: Options, breaks: Program | None) -> None:
    main = problem.main_solution
    for program in filter(None, (main, breaks)):
        result = judge.run(problem, program, options)
        if result.verdict is Verdict.JE:
            raise ToolError(result.cause)
        if program is main and result.verdict is not Verdict.AC:
            raise RefusedTest(f"the main solution {program.name} gets {result.verdict} on it: {result.cause}")
        if program is breaks and result.verdict in (Verdict.AC, Verdict.CE):
            raise RefusedTest(f"the input does not break {program.name}, which gets {result.verdict}")


def _new_path(folder: Path, name: str | None, prefix: str = "") -> Path:
    def taken(path: Path) -> Path | None:
        return next(filter(os.path.lexists, (path, path.with_suffix(".ans"), path.with_suffix(".out"))), None)

    if name is None:
        return next(path for number in count(1) if not taken(path := folder / f"{prefix}hack-{number}.in"))
    path = folder / f"{prefix}{name.removeprefix(prefix).removesuffix('.in')}.in"
    if existing := taken(path):
        raise UsageError(f"{existing} exists: choose another --name")
    return path


def _write(path: Path, content: bytes, undo: ExitStack) -> Path:
    if path.exists():
        undo.callback(write_atomically, path, path.read_bytes())
    else:
        for folder in reversed([each for each in path.parents if not each.exists()]):
            undo.callback(_remove_folder, folder)
        undo.callback(path.unlink, missing_ok=True)
    write_atomically(path, content)
    return path


def _remove_folder(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _test_at(problem: Problem, group: str, path: Path) -> TestCase | None:
    tests = (test for each in problem.root.groups() if each.name == group for test in each.tests())
    return next((test for test in tests if test.input == path), None)


def _carried_hashes(before: Problem, after: Problem, new: dict[str, str]) -> dict[str, str]:
    """Moves the recorded hashes to their tests' new names, since a new test renumbers those after it.

    No hash is computed again, because that would hide a test that has changed.
    """

    def origin(test: TestCase) -> object:
        source = test.input
        return (
            (source.generator.program.name, source.args, source.repeat)
            if isinstance(source, Generated)
            else source
        )

    old_names = {origin(test): test.name for test in before.tests()}
    hashes = {}
    for test in after.tests():
        for suffix in ("in", "ans"):
            key = f"{test.name}.{suffix}"
            if value := new.get(key) or before.hashes.get(f"{old_names.get(origin(test))}.{suffix}"):
                hashes[key] = value
    return hashes
