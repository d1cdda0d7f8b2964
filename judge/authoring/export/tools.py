"""A problem's validators, checker and interactor as ICPC validators that run without judge."""

import pprint
import re
import shlex
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path, PurePosixPath
from typing import Any

from judge import kit
from judge.authoring.export.bundle import Bundle, portable, program_record
from judge.checking.conventions import adapter_for
from judge.checking.validators import validators_of
from judge.config import Config
from judge.languages import detect_language
from judge.languages.layout import lay_out
from judge.languages.sources import sources_in
from judge.model import (
    Checker,
    Comparison,
    Content,
    Convention,
    Program,
    ScoreRule,
    StandardChecker,
    TestCase,
    Tool,
    read_content,
)
from judge.packages.icpc.checktestdata import SCRIPT
from judge.packages.icpc.side_file import JudgesRecord, ToolRecord

_COMPILERS = {"c": "gcc -std=gnu17", "cpp": "g++ -std=gnu++20"}
_BUILT = "program"
_PACKAGE = b'"""The part of judge that this program is written with."""\n'
_NO_VALIDATOR = b"# The problem has no validator, and the format needs one.\nraise SystemExit(42)\n"
_PARTIAL_ARGS = {ScoreRule.WHOLE: ("partial=whole",), ScoreRule.IGNORED: ("partial=no",)}
# The conventions that can be exported, and for each what shows in a source that it gives partial scores.
_GIVES_SCORES = {
    Convention.PYTHON: re.compile(rb"\bPartial\b"),
    Convention.TESTLIB: re.compile(rb"\b(quitp|_pc|_points)\b"),
    Convention.CMS: re.compile(rb""),  # any such checker may
    Convention.ICPC: re.compile(rb"score(_multiplier)?\.txt"),
    **dict.fromkeys((Convention.COCI, Convention.UOJ), re.compile(rb"\b(quitp|_pc|_?points|partial)\b")),
    **dict.fromkeys((Convention.PEG, Convention.LEMON, Convention.SYZOJ), re.compile(b"")),  # any may
    **dict.fromkeys((Convention.DMOJ, Convention.HUSTOJ), re.compile(b"(?!)")),  # none can
}


class Tools:
    """Adds the programs to the bundle, and works out the arguments that each test gives them."""

    def __init__(self, bundle: Bundle, config: Config) -> None:
        self._bundle, self._config = bundle, config
        problem = self._problem = bundle.problem
        tests = problem.tests()
        judges = self._judges(tests[0])
        programs = [each.program for each in judges if isinstance(each, Tool)]
        for test in tests:
            if [each.program for each in self._judges(test) if isinstance(each, Tool)] != programs:
                raise bundle.refusal("different checkers for different tests")
        for tool in (*judges, *(each for test in tests for each in validators_of(problem, test))):
            if isinstance(tool, Tool) and tool.convention not in (*_GIVES_SCORES, Convention.CHECKTESTDATA):
                raise bundle.refusal(f"{tool.program.name}, a program of the {tool.convention} convention")
        first = judges[0]
        self._wrapped = (
            first.convention is not Convention.ICPC
            if isinstance(first, Tool)
            else first.comparison not in (Comparison.TOKENS, Comparison.SPACED_TOKENS)
        )
        self.is_custom = self._wrapped or bool(programs)
        rules = {test.score_rule for test in tests if test.points}
        self.partial_credit = bool(rules - {ScoreRule.IGNORED, ScoreRule.FORBIDDEN}) and any(
            _gives_scores(each) for each in judges if isinstance(each, Tool)
        )
        if self.partial_credit and not self._wrapped:
            if rules - {ScoreRule.BOUNDED, ScoreRule.STRICT}:
                raise bundle.refusal("an output validator that may give any score")
            if bundle.legacy:
                raise bundle.refusal(
                    "output validators that give a share of a test's points", legacy_only=True
                )
        # Flags in problem.yaml reach every test, even in DOMjudge, where a folder inherits none.
        flags = {tuple(self._output_args(test, None)) for test in tests}
        is_shared = bundle.legacy and len(flags) == 1 and not self.partial_credit
        self.shared_args = [*flags.pop()] if is_shared else []
        self._validators = self._add_validators(tests)
        self.record = self._add_judges(judges)

    def input_args(self, test: TestCase) -> list[str] | dict[str, list[str]]:
        bounds = [f"{name}={low}..{high}" for name, (low, high) in test.constraints.items()]
        by_name = {
            self._validators[tool.program.name]: (
                bounds
                if tool.convention is Convention.PYTHON
                else [*tool.args][: len(tool.args) - len(test.args)]
            )
            for tool in validators_of(self._problem, test)
            if tool.convention is not Convention.CHECKTESTDATA
        }
        first = next(iter(by_name.values()), [])
        if all(args == first for args in by_name.values()):
            return first
        if self._bundle.legacy:
            raise self._bundle.refusal("separate arguments for each input validator", legacy_only=True)
        return by_name

    def output_args(self, test: TestCase, worth: Fraction | None) -> list[str]:
        """The output validator's arguments after `shared_args`. `worth` is None for a sample."""
        return self._output_args(test, worth)[len(self.shared_args) :]

    def _output_args(self, test: TestCase, worth: Fraction | None) -> list[str]:
        judges = self._judges(test)
        if not self._wrapped:
            return _default_flags(judges[0]) if isinstance(judges[0], StandardChecker) else [*judges[0].args]
        args = [*judges[-1].args] if isinstance(judges[-1], Tool) else []
        if self.partial_credit and (worth is not None or self._bundle.legacy):
            file = "score.txt" if self._bundle.legacy else "score_multiplier.txt"
            args += [f"worth={float(worth or 0)}", f"score={file}", *_PARTIAL_ARGS.get(test.score_rule, ())]
        return args

    def _judges(self, test: TestCase) -> tuple[Checker, ...]:
        """The interactor and checkers that decide the test, in the order in which they run."""
        interactor = test.interactor or self._problem.interactor
        checkers = test.checkers or self._problem.checkers
        if interactor is None:
            return checkers
        return (
            (interactor, *checkers) if adapter_for(interactor.convention).interactor_output else (interactor,)
        )

    def _add_validators(self, tests: list[TestCase]) -> dict[str, str]:
        """Adds the input validators, and returns the name that each has in the export."""
        names: dict[str, str] = {}
        for tool in (tool for test in tests for tool in validators_of(self._problem, test)):
            if tool.program.name in names:
                continue
            name = names[tool.program.name] = portable(PurePosixPath(tool.program.name).stem, names.values())
            folder = f"input_validators/{name}"
            if tool.convention is Convention.CHECKTESTDATA:
                self._bundle.files[f"{folder}.ctd"] = tool.program.support[SCRIPT]
            elif tool.convention is Convention.ICPC:
                self._add_as_it_is(folder, tool.program)
            else:
                constraints = {name: list(bounds) for name, bounds in self._problem.constraints.items()}
                self._add_adapter(folder, {"validator": tool}, {"constraints": constraints})
        if not names:
            self._bundle.files["input_validators/accept_all.py"] = _NO_VALIDATOR
            self._bundle.notes.append("The problem has no validator, so the package's accepts every input.")
        return names

    def _add_judges(self, judges: tuple[Checker, ...]) -> JudgesRecord | None:
        bundle = self._bundle
        folder = "output_validators/checker" if bundle.legacy else "output_validator"
        if len(judges) > 1 + (self._problem.interactor is not None):
            raise bundle.refusal("several checkers")
        if not self._wrapped:
            if isinstance(judges[0], Tool):
                self._add_as_it_is(folder, judges[0].program)
            return None
        roles = dict(zip(("interactor", "checker")[self._problem.interactor is None :], judges, strict=False))
        tools = {role: each for role, each in roles.items() if isinstance(each, Tool)}
        checker = roles.get("checker")
        standard = checker if isinstance(checker, StandardChecker) else StandardChecker()
        has_tolerance = (standard.absolute_tolerance, standard.relative_tolerance) != (None, None)
        if has_tolerance or any(tool.convention is Convention.ICPC for tool in tools.values()):
            raise bundle.refusal("a testlib interactor with a checker of another kind")
        settings = {"checker": {"comparison": standard.comparison.value, "ignore_case": standard.ignore_case}}
        records = self._add_adapter(folder, tools, settings)
        return JudgesRecord(records.get("checker"), standard, records.get("interactor"))

    def _add_as_it_is(self, folder: str, program: Program) -> None:
        self._bundle.add_program(folder, program)
        # With several Python files, only a run script can say which one to start.
        if any(name.endswith(".py") for name in program.support):
            self._bundle.files[f"{folder}/run"] = _run_script(self._recipe(program)[0])

    def _add_adapter(
        self, folder: str, tools: dict[str, Tool], settings: dict[str, Any]
    ) -> dict[str, ToolRecord]:
        """Each tool is built in a folder named for its role, beside adapter.py and the kit."""
        records, build = {}, ["#!/bin/sh", "set -e"]
        for role, tool in tools.items():
            program = tool.program
            sources, support = (
                self._add_flat(folder, role, files, build) for files in (program.sources, program.support)
            )
            record = program_record(program, sources, support)
            records[role] = ToolRecord(record, tool.convention, tool.args, tool.quitp_scale, tool.pc_scale)
            entry, command = self._recipe(program)
            build += [f"(cd {role} && {command})"] if command else []
            settings[role] = {
                "convention": tool.convention.value,
                "folder": role,
                "entry": entry,
                "args": list(tool.args),
                "scales": [tool.quitp_scale.value, tool.pc_scale.value],
            }
        if tools:
            modules = sorted(path for path in Path(kit.__file__).parent.glob("*.py") if path.stem != "host")
            package: dict[str, Content] = {f"kit/{path.name}": path for path in modules}
            self._add_flat(folder, "judge", package | {"__init__.py": _PACKAGE}, build)
        ending = (
            f'\n\nSETTINGS = {pprint.pformat(settings)}\n\nif __name__ == "__main__":\n    main(SETTINGS)\n'
        )
        self._bundle.files |= {
            f"{folder}/main.py": Path(__file__).with_name("adapter.py").read_bytes() + ending.encode(),
            f"{folder}/build": "\n".join([*dict.fromkeys(build), ""]).encode(),
            f"{folder}/run": _run_script("main.py"),
        }
        return records

    def _add_flat(
        self, folder: str, subfolder: str, files: Mapping[str, Content], build: list[str]
    ) -> dict[str, str]:
        """Gives the files' paths in the package, and adds the lines that copy them into `subfolder`.

        DOMjudge drops the folders within a validator, and BAPCtools refuses them.
        """
        paths = {}
        for name, content in files.items():
            taken = [path.rpartition("/")[2] for path in self._bundle.files if path.startswith(f"{folder}/")]
            flat = portable(f"{subfolder}-{name.replace('/', '-')}", taken)
            paths[name] = f"{folder}/{flat}"
            self._bundle.files[paths[name]] = content
            place = PurePosixPath(subfolder, name)
            build += [shlex.join(["mkdir", "-p", str(place.parent)]), shlex.join(["cp", flat, str(place)])]
        return paths

    def _recipe(self, program: Program) -> tuple[str, str | None]:
        """The file to start, and the command that builds it."""
        identifier = detect_language(program, self._config)
        language = self._config.languages[identifier]
        sources = sources_in(language, program.sources)
        if ".py" in language.extensions:
            return sources[0] if len(sources) == 1 else lay_out(program, language).entry, None
        if identifier not in _COMPILERS:
            raise self._bundle.refusal(f"{program.name} in {language.name}, rather than in C, C++ or Python")
        words = ["-O2", "-I.", *program.flags, "-o", _BUILT, *(f"./{name}" for name in sources), "-lm"]
        return _BUILT, f"{_COMPILERS[identifier]} {shlex.join(words)}"


def _run_script(entry: str) -> bytes:
    return f'#!/bin/sh\nexec python3 "$(dirname "$0")"/{shlex.quote(entry)} "$@"\n'.encode()


def _gives_scores(tool: Tool) -> bool:
    files = {**tool.program.sources, **tool.program.support}
    own = (content for name, content in files.items() if not name.endswith((".h", ".hpp")))
    return any(_GIVES_SCORES[tool.convention].search(read_content(content)) for content in own)


def _default_flags(checker: StandardChecker) -> list[str]:
    flags = [] if checker.ignore_case else ["case_sensitive"]
    if checker.comparison is Comparison.SPACED_TOKENS:
        flags.append("space_change_sensitive")
    for kind, tolerance in (
        ("absolute", checker.absolute_tolerance),
        ("relative", checker.relative_tolerance),
    ):
        flags += [] if tolerance is None else [f"float_{kind}_tolerance", str(tolerance)]
    return flags
