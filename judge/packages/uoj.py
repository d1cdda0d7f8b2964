"""The problems of UOJ and QOJ: problem.conf, with numbered tests beside it."""

import math
import re
from bisect import bisect_left
from fractions import Fraction
from itertools import takewhile
from pathlib import Path

from msgspec.structs import replace

from judge.config import Config
from judge.errors import PackageError, suggestion
from judge.model import (
    Aggregation,
    Checker,
    Content,
    Convention,
    Group,
    Limits,
    Problem,
    Program,
    Scale,
    ScoreRule,
    StandardChecker,
    TestCase,
    Tool,
)
from judge.model.problem import MAX_SIZE_MIB, MAX_TIME_S
from judge.packages.findings import (
    FULL_SCORE,
    HEADER_SUFFIXES,
    MAX_GROUPS,
    MAX_TESTS,
    Findings,
    is_number,
    read_small_text,
    summed,
)
from judge.packages.hosted import STOCK_NAMES, stock_checker
from judge.packages.paths import files_below
from judge.packages.samples import read_attachments, samples_of
from judge.packages.site_data import (
    Files,
    Limit,
    accepted_solutions,
    check_counts,
    greatest,
    loose_statements,
    tool_program,
    with_limits,
)

MAX_KEYS = 500_000
_EXTRA_PENALTY = 3
_KNOWN_KEYS = re.compile(
    r"n_(ex_|sample_)?tests|n_subtasks|(in|out)put_(pre|suf)|use_builtin_(judger|checker)|submit_answer|token"
    r"|with_implementer|interaction_mode|score_type|validate_input_before_test|\w+_unit_name|show_\w+"
    r"|check_existence_only_in_sample_test|(point_score|subtask_(end|score|type|used_time_type|dependence)"
    r"|((checker|validator|interactor|standard|judger|test|subtask)_)?(time|memory|output|stack)_limit)(_-?\d+)*"
)
# UOJ ignores a key that it does not know. These look like the switches of its forks.
_SWITCHES = re.compile(r"twice|pass|process|communicat|grader|manager|run_type|file|subtask|score")


class _Settings:
    """Each line is a key and a value. A numbered key, such as `time_limit_3`, falls back on the bare one."""

    def __init__(self, path: Path, findings: Findings) -> None:
        self.path = path
        self.values: dict[str, str] = {}
        lines = read_small_text(path).splitlines()
        if len(lines) > MAX_KEYS:
            raise PackageError(f"{path}: may have at most {MAX_KEYS:,} lines")
        for number, line in enumerate(lines, 1):
            words = re.split(r"(?:^|\s)(?:#|//)", line, maxsplit=1)[0].split()
            if len(words) % 2:
                raise PackageError(f"{path}:{number}: expected a key and one value")
            for key, value in zip(words[::2], words[1::2], strict=True):
                self.values[key] = value
                if _KNOWN_KEYS.fullmatch(key):
                    continue
                if value != "off" and (value == "on" or _SWITCHES.search(key)):
                    findings.fault(f"{path}:{number}", f"the key {key[:80]} is not supported")
                else:
                    findings.warn(f"{path}:{number}", f"the key {key[:80]} is unknown, and is ignored")

    def is_on(self, key: str) -> bool:
        return self.values.get(key) == "on"

    def number(self, *keys: str, default: Fraction | int, most: int, least: float = 0) -> Fraction:
        """The value of the first of `keys` that is given."""
        for key in keys:
            if (text := self.values.get(key)) is not None:
                if not is_number(text) or not least <= Fraction(text) <= most:
                    raise self.fault(
                        key, f"expected a number from {least:g} to {most:,}, found {text[:40]!r}"
                    )
                return Fraction(text)
        return Fraction(default)

    def whole(self, key: str, default: int, most: int, least: int = 0) -> int:
        return int(self.number(key, default=default, most=most, least=least))

    def fault(self, key: str, cause: str) -> PackageError:
        return PackageError(f"{self.path}: {key}: {cause}")


def load(folder: Path, config: Config) -> Problem:
    findings, files = Findings(), Files(folder)
    settings = _Settings(folder / "problem.conf", findings)
    has_judger = any(re.fullmatch(r"judger(\.\w+)?|Makefile", name) for name in files.listed)
    if settings.values.get("use_builtin_judger", "off" if has_judger else "on") != "on":
        raise settings.fault("use_builtin_judger", "is not on, and a package's own judger is not supported")
    reader = _Tests(settings, files, findings)
    programs = _Programs(settings, files, findings, config)
    interacts = settings.is_on("interaction_mode")
    solutions = accepted_solutions(config, (std.name, std, None)) if (std := programs.source("std")) else ()
    included = programs.included()
    token = settings.values.get("token")
    if token and interacts:
        raise settings.fault("token", "is not supported together with interaction_mode")
    return Problem(
        folder.name,
        folder,
        "UOJ",
        reader.root(),
        limits=reader.limits,
        languages=tuple(included) if settings.is_on("with_implementer") else None,
        statements=loose_statements(folder),
        samples=samples_of(reader.samples),
        checkers=(StandardChecker(),) if interacts else programs.checkers(),
        validators=programs.validators(),
        interactor=programs.judge("interactor") if interacts else None,
        main_solution=solutions[0].program if solutions else None,
        solutions=solutions,
        attachments=read_attachments(folder, "download"),
        output_only=settings.is_on("submit_answer"),
        included=included,
        submission_stem="answer",
        output_token=token.encode() if token and not settings.is_on("submit_answer") else None,
        warnings=findings.conclude(),
    )


class _Tests:
    def __init__(self, settings: _Settings, files: Files, findings: Findings) -> None:
        self._settings, self._files, self._findings = settings, files, findings
        count = settings.whole("n_tests", 10, MAX_TESTS, 1)
        extra = 0 if settings.is_on("submit_answer") else settings.whole("n_ex_tests", 0, MAX_TESTS - count)
        self._ends = [0]  # the last test of each subtask
        subtasks = settings.whole("n_subtasks", 0, MAX_GROUPS - 3)
        for number in range(1, subtasks + 1):
            end = settings.whole(f"subtask_end_{number}", count if subtasks == 1 else 0, count)
            if end <= self._ends[-1] or (number == subtasks and end != count):
                raise settings.fault(
                    f"subtask_end_{number}", "the ends must rise, and the last must be n_tests"
                )
            self._ends.append(end)
        self._rounds = settings.values.get("score_type", "int") == "int"
        limits = self._limits([*range(1, count + 1), *range(-1, -extra - 1, -1)])
        most = greatest(set(limits.values()))
        output_mib = settings.whole("output_limit", 64, MAX_SIZE_MIB, 1)
        self.limits = Limits(float(most[0]), math.ceil(most[1]), output_mib)
        shown = settings.whole("n_sample_tests", 0, MAX_TESTS)
        tests = [with_limits(self._test(n, 0 < -n <= shown), own, most) for n, own in limits.items()]
        self._main, self._extra = tests[:count], tests[count:]
        self.samples = self._extra[:shown]

    def _limits(self, numbers: list[int]) -> dict[int, Limit]:
        """Each test's time and memory limit. An extra test has a negative number."""
        settings = self._settings

        def read(*forms: str) -> Limit:
            times, memories = (
                [form.format(kind) for form in (*forms, "{}_limit")] for kind in ("time", "memory")
            )
            return (
                settings.number(*times, default=1, least=0.001, most=MAX_TIME_S),
                settings.number(*memories, default=256, least=1, most=MAX_SIZE_MIB),
            )

        if not any(re.search(r"(time|memory)_limit_", key) for key in settings.values):
            return dict.fromkeys(numbers, read())
        return {
            n: read(
                f"{{}}_limit_{n}", f"test_{{}}_limit_{n}", f"subtask_{{}}_limit_{bisect_left(self._ends, n)}"
            )
            for n in numbers
        }

    def _test(self, number: int, is_sample: bool) -> TestCase:
        values, start = self._settings.values, "ex_" * (number < 0)

        def file(role: str) -> Content:
            name = f"{start}{values.get(f'{role}_pre', role)}{abs(number)}.{values.get(f'{role}_suf', 'txt')}"
            return self._files.test_file(name, self._findings, self._settings.path)

        rule = ScoreRule.WHOLE if self._rounds else ScoreRule.BOUNDED
        return TestCase(f"{start}{abs(number)}", file("input"), file("output"), is_sample, score_rule=rule)

    def root(self) -> Group:
        groups = self._subtasks() if len(self._ends) > 1 else [self._by_test()]
        # A submission that passes every test gets 100, even where the parts add up to less.
        if (rest := FULL_SCORE - sum(group.max_score or 0 for group in groups)) > 0:
            groups.append(Group("all", _worth(self._main, rest), rest, Aggregation.ALL))
        elif rest:
            self._findings.warn(
                self._settings.path, f"the points add up to {float(FULL_SCORE - rest):g}, not 100"
            )
        if self._extra:
            penalty = Fraction(-_EXTRA_PENALTY)
            tests = (
                replace(test, reject_points=penalty, score_rule=ScoreRule.IGNORED) for test in self._extra
            )
            needed = tuple(group.name for group in groups)
            groups.append(Group("extra", tuple(tests), depends_on=needed, break_on_reject=True))
        if self.samples:  # UOJ too lets a contestant try these before the main tests
            groups.insert(0, Group("samples", tuple(self.samples), counts=False))
        return summed("", groups)

    def _by_test(self) -> Group:
        usual = self._settings.number("point_score", default=100 // len(self._main), most=100)
        tests = [
            replace(test, points=self._settings.number(f"point_score_{n}", default=usual, most=100))
            for n, test in enumerate(self._main, 1)
        ]
        return summed("tests", tests)

    def _subtasks(self) -> list[Group]:
        settings, count = self._settings, len(self._ends) - 1
        groups: list[Group] = []
        reach: dict[int, set[int]] = {}  # each subtask, with all those that it depends on
        places = 0
        for number in range(1, count + 1):
            kind = settings.values.get(f"subtask_type_{number}", "packed")
            points = settings.number(
                f"subtask_score_{number}", "subtask_score", default=100 // count, most=100
            )
            needed = self._dependencies(number)
            reach[number] = {number}.union(*(reach[each] for each in needed))
            # A `min` subtask gets the least share of any test that it depends on, so it holds those too.
            parts = sorted(reach[number]) if kind == "min" else [number]
            tests = [test for part in parts for test in self._main[self._ends[part - 1] : self._ends[part]]]
            check_counts(settings.path, places := places + len(tests), count)
            if kind == "min":
                groups.append(Group(f"subtask{number}", _worth(tests, points), points))
            elif kind == "packed":
                points = FULL_SCORE if count == 1 else points
                depends_on = tuple(f"subtask{each}" for each in needed)
                groups.append(
                    Group(f"subtask{number}", _worth(tests, points), points, Aggregation.ALL, depends_on)
                )
            else:
                raise settings.fault(
                    f"subtask_type_{number}", f"{kind[:40]} is not supported, only packed and min"
                )
        return groups

    def _dependencies(self, number: int) -> list[int]:
        settings, key = self._settings, f"subtask_dependence_{number}"
        match settings.values.get(key, "none"):
            case "none":
                return []
            case "strict":
                return list(range(1, number))
            case "many":
                listed = (settings.whole(f"{key}_{place}", 0, number - 1) for place in range(1, MAX_GROUPS))
                return list(takewhile(bool, listed))
        return list(filter(None, [settings.whole(key, 0, number - 1)]))


def _worth(tests: list[TestCase], points: Fraction) -> tuple[TestCase, ...]:
    return tuple(replace(test, points=points) for test in tests)


class _Programs:
    def __init__(self, settings: _Settings, files: Files, findings: Findings, config: Config) -> None:
        self._settings, self._files, self._findings, self._config = settings, files, findings, config
        self._required = files_below(files.folder / "require", needed=())

    def source(self, stem: str) -> Path | None:
        """Such as chk.cpp. A number before the dot names the language's version."""
        named = re.compile(rf"{stem}\d*\.\w+").fullmatch
        found = (path for name, path in self._files.listed.items() if name.startswith(stem) and named(name))
        return next((path for path in found if self._config.is_code(path.name)), None)

    def checkers(self) -> tuple[Checker, ...]:
        if (name := self._settings.values.get("use_builtin_checker")) is None:
            return tuple(filter(None, [self.judge("chk")]))
        if name not in STOCK_NAMES:
            raise self._settings.fault(
                "use_builtin_checker", f"{name[:40]} is not supported.{suggestion(name, STOCK_NAMES)}"
            )
        return (stock_checker(name),)

    def judge(self, stem: str) -> Tool | None:
        with self._findings.collecting(self._settings.path):
            if (source := self.source(stem)) is None:
                raise PackageError(
                    f"{stem}.cpp is missing" + "; add it, or set use_builtin_checker" * (stem == "chk")
                )
            return Tool(self._program(source), Convention.UOJ, (), Scale.SHARE, Scale.NOTHING)
        return None

    def validators(self) -> tuple[Tool, ...]:
        if source := self.source("val"):
            with self._findings.tolerating(self._settings.path, "inputs are not validated: "):
                return (Tool(self._program(source), Convention.TESTLIB),)
        return ()

    def included(self) -> dict[str, Program]:
        required = self._required
        support = {
            name: path for name, path in required.items() if not re.match(r"implementer\.(c|cpp|pas)$", name)
        }
        if not self._settings.is_on("with_implementer"):
            return {"default": Program("require", {}, support)} if support else {}
        found = {
            language: Program("implementer", {name: required[name]}, support, from_package=True)
            for language in ("c", "cpp")
            if (name := f"implementer.{language}") in required
        }
        if not found:
            raise self._settings.fault(
                "with_implementer", "needs require/implementer.cpp or require/implementer.c"
            )
        return found

    def _program(self, source: Path) -> Program:
        near = {**self._required, **self._files.listed}
        headers = {name: path for name, path in near.items() if name.endswith(HEADER_SUFFIXES)}
        return tool_program({source.name: source}, (self._files.folder,), self._config, support=headers)
