"""FPS, the XML in which HUSTOJ exports problems. A file holds many, and `items.py` takes one out."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from html import escape
from pathlib import Path

from judge.config import Config
from judge.errors import PackageError
from judge.model import (
    Checker,
    Comparison,
    Content,
    Convention,
    Limits,
    Markup,
    Problem,
    Scale,
    Solution,
    StandardChecker,
    Statement,
    TestCase,
    Tool,
)
from judge.model.problem import MAX_SIZE_MIB, MAX_TIME_S
from judge.packages.findings import PYTHON_2, Findings, parse_positive, read_small
from judge.packages.fps.items import Part, picture_names, read_parts
from judge.packages.plain import one_group
from judge.packages.samples import samples_of
from judge.packages.site_data import TestNames, accepted_solutions, check_counts, language_of, tool_program
from judge.packages.testlib import includes_testlib

# A language is given by its name or its extension. Any other is judge's id for it, in small letters.
_LANGUAGES = {
    "clang": "c", "c++": "cpp", "clang++": "cpp", "python3": "python", "c#": "csharp",
    "cc": "cpp", "py": "python", "pas": "pascal", "cs": "csharp", "js": "javascript", "rb": "ruby",
}  # fmt: skip
_HEADINGS = {
    "en": {"description": "", "input": "Input", "output": "Output", "hint": "Notes"},
    "zh": {"description": "", "input": "输入", "output": "输出", "hint": "提示"},
}
# Each limit's units, as multiples of judge's own. The first is the default.
_UNITS = {
    "time_limit": {"s": Fraction(1), "ms": Fraction(1, 1000)},
    "memory_limit": {"mb": Fraction(1), "kb": Fraction(1, 1024)},
}


def load(folder: Path, config: Config) -> Problem:
    item = _Item(folder, config)
    interactor = item.tool("interactor")
    checker: Checker | None = item.tool("tpj") or item.tool("spj")
    samples = [*item.tests("sample", needs_answers=not (interactor or checker))]
    secret = [*item.tests("test", needs_answers=not (interactor or checker))]
    tests = (*samples, *secret)
    site = f", as its tests are on the site {remote[:40]}" if (remote := item.text("remote_oj")) else ""
    if not tests:
        raise PackageError(f"{folder}: there are no tests{site}")
    check_counts(folder, len(tests), 1)
    if not secret:
        item.findings.warn(folder, f"only the sample is judged{site}")
    statement, solutions = item.statement(), item.solutions()
    time_s = item.limit("time_limit", config.limits.time_s, MAX_TIME_S)
    memory_mib = math.ceil(item.limit("memory_limit", config.limits.memory_mib, MAX_SIZE_MIB))
    return Problem(
        folder.name,
        folder,
        "FPS",
        one_group(tests),
        titles={statement.language: title} if (title := " ".join(item.text("title").split())) else {},
        source=" ".join(item.text("source").split()),
        limits=Limits(time_s, memory_mib, config.limits.output_mib),
        states_time_limit=item.states("time_limit"),
        statements=(statement,),
        samples=samples_of(samples),
        checkers=(checker or StandardChecker(Comparison.LINES),),
        main_solution=solutions[0].program if solutions else None,
        solutions=solutions,
        interactor=interactor,
        wrappers=item.wrappers(),
        warnings=item.findings.conclude(),
    )


def _own_language(theirs: str) -> str:
    return _LANGUAGES.get(theirs.lower(), theirs.lower())


class _Item:
    def __init__(self, folder: Path, config: Config) -> None:
        self._folder, self._config = folder, config
        self._parts = read_parts(folder)
        self._names = TestNames()
        self.findings = Findings()

    def text(self, tag: str) -> str:
        return read_small(self._parts[tag][0].content).decode().strip() if tag in self._parts else ""

    def states(self, limit: str) -> bool:
        return self.text(limit) not in ("", "0")

    def limit(self, tag: str, default: float, most: int) -> float:
        units = _UNITS[tag]
        if not self.states(tag):
            ours = "s" if tag == "time_limit" else "MiB"
            self.findings.warn(self._folder, f"there is no <{tag}>, so it is {default:g} {ours}")
            return default
        with self.findings.collecting(f"{self._folder}: <{tag}>"):
            unit = self._parts[tag][0].attributes.get("unit", "").lower() or next(iter(units))
            if unit not in units:
                raise PackageError(f"the unit must be {' or '.join(units)}, not {unit}")
            return float(parse_positive(self.text(tag), int(most / units[unit])) * units[unit])
        return default

    def tests(self, kind: str, *, needs_answers: bool) -> Iterator[TestCase]:
        """An input and an output pair by their name, or else by their order."""
        inputs, answers = (self._by_name(kind, role) for role in ("input", "output"))
        for name in {**inputs, **answers}:
            input, answer = inputs.get(name), answers.get(name)
            if kind == "sample" and not any(
                isinstance(each, Path) or (each or b"").strip() for each in (input, answer)
            ):
                continue  # every problem is exported with these elements
            if kind == "test" and (input is None or (answer is None and needs_answers)):
                self.findings.warn(
                    self._folder,
                    f"{name} is left out, as it has no <test_{'input' if input is None else 'output'}>",
                )
                continue
            yield TestCase(
                self._names.name(name, (kind, name)), input or b"", answer or b"", kind == "sample"
            )

    def _by_name(self, kind: str, role: str) -> dict[str, Content]:
        found: dict[str, Content] = {}
        for number, part in enumerate(self._parts.get(f"{kind}_{role}", ()), 1):
            name = (
                re.sub(r"[^\w.\[\]-]", "_", part.attributes.get("name", "")).strip(".") or f"{kind}{number}"
            )
            found[f"{name}-{number}" if name in found else name] = part.content
        return found

    def tool(self, tag: str) -> Tool | None:
        if not self.text(tag):
            return None
        part = self._parts[tag][0]
        theirs = part.attributes.get("language", "C++")
        with self.findings.collecting(f"{self._folder}: <{tag}>"):
            language = _own_language(theirs)
            if language not in self._config.languages or language == "text":
                raise PackageError(f"its language, {theirs}, is not supported")
            sources = {tag + self._config.languages[language].extensions[0]: part.content}
            program = tool_program(sources, (self._folder,), self._config, language=language)
            if tag == "interactor" or not includes_testlib(part.content):
                return Tool(program, Convention.HUSTOJ)
            # The real testlib takes the output before the answer. HUSTOJ gives a partial score nothing.
            return Tool(program, Convention.TESTLIB, (), Scale.NOTHING, Scale.NOTHING)
        return None

    def solutions(self) -> tuple[Solution, ...]:
        sources = (
            (f"solution{number}{self._config.languages[language].extensions[0]}", part.content, language)
            for number, (language, part) in enumerate(self._code("solution"), 1)
        )
        return accepted_solutions(self._config, *sources)

    def wrappers(self) -> dict[str, tuple[bytes, bytes]]:
        before, after = (
            {language: read_small(part.content) for language, part in self._code(tag)}
            for tag in ("prepend", "append")
        )
        return {
            language: (
                before[language] + b"\n" if language in before else b"",
                b"\n" + after.get(language, b""),
            )
            for language in {**before, **after}
        }

    def _code(self, tag: str) -> Iterator[tuple[str, Part]]:
        """The parts that hold code in one of judge's languages."""
        for part in self._parts.get(tag, ()):
            theirs = part.attributes.get("language", "")
            language = _own_language(theirs)
            if language == "python" and PYTHON_2.match(read_small(part.content).lstrip()):
                language, theirs = "python2", "Python 2"
            if language not in self._config.languages:
                self.findings.warn(
                    self._folder,
                    f"its code in {theirs or 'no named language'} is left out, as that is not supported",
                )
            elif read_small(part.content).strip():
                yield language, part

    def statement(self) -> Statement:
        language = language_of(self.text("title") + self.text("description"))
        html = ""
        for tag, heading in _HEADINGS[language].items():
            html += "<p>{{samples}}</p>\n" * (tag == "hint")
            if text := self.text(tag):
                html += (f"<h2>{heading}</h2>\n" if heading else "") + f"<div>{text}</div>\n"
        for known, part in self._code("template"):
            code = escape(read_small(part.content).decode())
            html += f"<h2>{self._config.languages[known].name}</h2>\n<pre>{code}</pre>\n"
        names = {address: name for (_, address), name in picture_names(self._parts).items()}
        html = re.sub(
            r"""(?<=src=)(["']?)([^"'<>]*)\1""",
            lambda src: f'"{names[src[2]]}"' if src[2] in names else src[0],
            html,
        )
        return Statement(language, Markup.HTML, html.encode(), self._folder)
