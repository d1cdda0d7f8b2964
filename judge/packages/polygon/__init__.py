"""Codeforces Polygon packages: full ones, and standard ones whose tests must be generated."""

import math
import re
from pathlib import Path
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from judge.config import Config
from judge.errors import PackageError
from judge.model import (
    MIB,
    Convention,
    Expectation,
    Limits,
    Problem,
    Program,
    Scale,
    SecondRun,
    Solution,
    Tool,
    Verdict,
)
from judge.model.problem import MAX_SIZE_MIB, MAX_TIME_S
from judge.packages.findings import (
    ACCEPTED,
    MUST_FAIL,
    MUST_PASS,
    as_tags,
    must_get,
    parse_positive,
    read_small,
)
from judge.packages.paths import plain_name
from judge.packages.polygon.manifest import Manifest
from judge.packages.polygon.statements import read_editorials, read_samples, read_statements, read_titles
from judge.packages.polygon.testset import Listed, build_groups, read_tests

_TAGS = {
    "main": MUST_PASS,
    "accepted": MUST_PASS,
    "wrong-answer": must_get(Verdict.WA),
    "presentation-error": must_get(Verdict.WA),
    "time-limit-exceeded": must_get(Verdict.TLE),
    "memory-limit-exceeded": must_get(Verdict.MLE),
    "time-limit-exceeded-or-accepted": Expectation(ACCEPTED | {Verdict.TLE}),
    "time-limit-exceeded-or-memory-limit-exceeded": must_get(Verdict.TLE, Verdict.MLE),
    "rejected": MUST_FAIL,
    "failed": Expectation(frozenset(Verdict), frozenset(Verdict) - ACCEPTED),
}
_GIVES_POINTS = re.compile(rb"\bquitp\s*\(", re.IGNORECASE)
_ASKS_FOR_GROUP = re.compile(rb"\bchecker\s*\.\s*(group|testset)\s*\(")


def load(folder: Path, config: Config) -> Problem:
    manifest = Manifest(folder, config)
    judging, testset = _judging(manifest)
    percent = judging.get("treat-points-from-checker-as-percent") == "true"
    checkers = _tools(manifest, "assets/checker", percent)
    interactor = next(iter(_tools(manifest, "assets/interactor", percent)), None)
    validators = _tools(manifest, "assets/validators/validator", needed=False)
    validators += _tools(manifest, "assets/validator", needed=False)
    if manifest.root.find("assets/checker") is None:
        manifest.fault("there is no <checker>")

    # Only a checker that asks for its group is told it: old testlib takes that argument for a file's name.
    told_checkers = checkers if _mentions(checkers, _ASKS_FOR_GROUP) else ()
    testset_args = ("--testset", testset.get("name", "tests"))
    validators = _with_args(validators, testset_args)
    listed = _told_their_group(
        read_tests(manifest, testset), validators, _with_args(told_checkers, testset_args)
    )
    tests = [test for test, _ in listed]
    solutions, main = _solutions(manifest, needed=any(test.answer is None for test in tests))
    scorers = (*checkers, *filter(None, [interactor]))
    return Problem(
        name=plain_name(manifest.root.get("short-name")) or folder.resolve().name,
        folder=folder,
        format="polygon",
        root=build_groups(manifest, testset, listed, not percent and _mentions(scorers, _GIVES_POINTS)),
        titles=read_titles(manifest),
        tags=as_tags(tag.get("value", "") for tag in manifest.root.iterfind("tags/tag")),
        limits=_limits(manifest, testset),
        statements=read_statements(manifest),
        editorials=read_editorials(manifest),
        samples=read_samples(manifest, tests),
        checkers=checkers,
        validators=validators,
        main_solution=main,
        solutions=solutions,
        interactor=interactor,
        second_run=_second_run(manifest, judging),
        input_file=_named_file(manifest, judging, "input-file", "stdin"),
        output_file=_named_file(manifest, judging, "output-file", "stdout"),
        included=manifest.graders(),
        submission_stem="solution",  # what a grader imports
        warnings=manifest.findings.conclude(),  # last, as it raises the faults found above
    )


def _judging(manifest: Manifest) -> tuple[Element, Element]:
    judging = manifest.root.find("judging")
    testsets = [] if judging is None else judging.findall("testset")
    if judging is None or not testsets:
        raise PackageError(f"{manifest.path}: there is no <testset> in <judging>")
    chosen = next((each for each in testsets if each.get("name") == "tests"), testsets[0])
    for other in testsets:
        if other is not chosen:
            manifest.warn(f"the testset {other.get('name')} is not judged, only {chosen.get('name')}")
    if manifest.root.find("assets/scorer") is not None:
        manifest.fault("a <scorer> program is not supported")
    return judging, chosen


def _second_run(manifest: Manifest, judging: Element) -> SecondRun | None:
    count = judging.get("run-count", "1").strip()
    interactive = sorted(
        (each.text or "").strip() for each in manifest.root.iterfind("assets/interactor/runs/run")
    )
    if count == "1":
        return None
    if count != "2":
        manifest.fault(f'run-count="{count}": only one or two runs are supported')
    elif manifest.root.find("assets/interactor") is None:
        manifest.fault("run-twice problems without an interactor are not supported")
    elif interactive not in ([], ["1"], ["1", "2"]):
        manifest.fault("the interactor's <runs> must be 1, or 1 and 2")
    return SecondRun.INTERACTIVE if "2" in interactive else SecondRun.PLAIN


def _limits(manifest: Manifest, testset: Element) -> Limits:
    def read(tag: str, greatest: int) -> float:
        return float(
            manifest.parsed(f"<{tag}>", testset.findtext(tag), lambda text: parse_positive(text, greatest))
            or 1
        )

    time_ms, memory_bytes = read("time-limit", MAX_TIME_S * 1000), read("memory-limit", MAX_SIZE_MIB * MIB)
    return Limits(time_ms / 1000, math.ceil(memory_bytes / MIB), manifest.config.limits.output_mib)


def _named_file(manifest: Manifest, judging: Element, key: str, stream: str) -> str | None:
    name = judging.get(key, "").strip()
    if name in ("", stream):
        return None
    if not plain_name(name):
        manifest.fault(f"{key} must be a file's name, not {name!r}")
    return name


def _tools(manifest: Manifest, path: str, percent: bool = False, *, needed: bool = True) -> tuple[Tool, ...]:
    tools = []
    for element in manifest.root.iterfind(path):
        if element.tag == "checker" and element.get("type", "testlib") != "testlib":
            manifest.fault(f"a checker of the type {element.get('type')} is not supported, only testlib")
        if program := manifest.tool(element, needed=needed):
            quitp_scale = Scale.PERCENT if percent else Scale.POINTS
            tools.append(Tool(program, Convention.TESTLIB, (), quitp_scale, Scale.OUT_OF_200))
    return tuple(tools)


def _mentions(tools: tuple[Tool, ...], pattern: re.Pattern[bytes]) -> bool:
    sources = (source for tool in tools for source in tool.program.sources.values())
    return any(pattern.search(read_small(source)) for source in sources)


def _with_args(tools: tuple[Tool, ...], args: tuple[str, ...]) -> tuple[Tool, ...]:
    return tuple(replace(tool, args=(*tool.args, *args)) for tool in tools)


def _told_their_group(
    listed: list[Listed], validators: tuple[Tool, ...], checkers: tuple[Tool, ...]
) -> list[Listed]:
    changes = {}
    for group in {group for _, group in listed}:
        args = ("--group", group) if group else ()
        changes[group] = {
            "validators": _with_args(validators, args) if group else None,
            "checkers": _with_args(checkers, args) or None,
        }
    return [(replace(test, **changes[group]), group) for test, group in listed]


def _solutions(manifest: Manifest, needed: bool) -> tuple[tuple[Solution, ...], Program | None]:
    """All the solutions, and the main one. If it is `needed` to make answers, its absence is a fault."""
    solutions, main = [], None
    for element in manifest.root.iterfind("assets/solutions/solution"):
        tag = element.get("tag", "")
        if tag == "do-not-run" or not (
            program := manifest.solution(element, needed=needed and tag == "main")
        ):
            continue
        if tag not in _TAGS:
            manifest.warn(f"{program.name} is left out, as its tag {tag!r} is unknown")
            continue
        if element.find("extra-tags") is not None:
            manifest.warn(f"{program.name}: its tags for single groups are not checked")
        solutions.append(Solution(program, (_TAGS[tag],)))
        if tag == "main" and program.language in manifest.config.languages:
            main = program
    if needed and main is None:
        manifest.fault(
            "answers are missing, and there is no main solution that can be run; download the full package"
        )
    return tuple(solutions), main
