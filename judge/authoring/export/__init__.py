"""Writes any problem as a self-contained package in the ICPC format."""

import re
import uuid
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path

from msgspec import structs

from judge.authoring.export.bundle import (
    TIME_LIMIT_FILE,
    Bundle,
    Version,
    check_destination,
    language_code,
    write,
)
from judge.authoring.export.data import DataWriter
from judge.authoring.export.solutions import add_included, add_solutions
from judge.authoring.export.statements import add_editorials, add_handouts, add_statements
from judge.authoring.export.subtasks import Plan, make_plan
from judge.authoring.export.tools import Tools
from judge.checking.ruling import content_size
from judge.errors import UsageError
from judge.grading import Judge
from judge.grading.options import Listener, ignore
from judge.model import MIB, Content, Convention, Frozen, Group, OutputRule, Problem, TestCase, Tool
from judge.packages.icpc import side_file
from judge.packages.icpc.side_file import CARRIED, SIDE_FILE, GroupRecord, Original, SideFile, TestRecord

__all__ = ["SIDE_FILE", "Exported", "Version", "export", "package_files"]

_USUAL_CODE_KIB = 128


class Exported(Frozen):
    tests: int
    solutions: int
    side_notes: tuple[str, ...]  # features that only judge.json, the side file, can describe
    notes: tuple[str, ...]


def export(
    judge: Judge,
    problem: Problem,
    out: Path,
    version: Version,
    *,
    replace: bool = False,
    pdfs: Mapping[str, bytes] = {},
    listen: Listener = ignore,
) -> Exported:
    """`out` is a folder, or ends in .zip. Raises UsageError for a problem that the version cannot hold."""
    if problem.folder.is_relative_to(out.resolve()):
        # A problem is looked up as a folder first, so an earlier export can be loaded in its place.
        hint = ", or give the original by its path" * (problem.folder / SIDE_FILE).is_file()
        raise UsageError(f"{out} holds the problem itself: choose another path{hint}")
    check_destination(out, replace=replace)
    files, done = package_files(judge, problem, version, pdfs, listen)
    write(files, out)
    if re.fullmatch(r"[a-z0-9]+(\.zip|\.kpp)?", out.resolve().name):
        return done
    note = "The format allows only a-z and 0-9 in a package's name, and problemtools insists."
    return structs.replace(done, notes=(*done.notes, note))


def package_files(
    judge: Judge, problem: Problem, version: Version, pdfs: Mapping[str, bytes], listen: Listener
) -> tuple[dict[str, Content], Exported]:
    """`pdfs` holds the typeset statements by language. DOMjudge shows the first."""
    bundle = Bundle(problem, version)
    if problem.unit_tests:
        raise bundle.refusal("unit tests (`unit_tests` in problem.yaml)")
    if bundle.legacy and (problem.max_passes > 1 or problem.output_only):
        kind = "output-only" if problem.output_only else "multi-pass"
        raise bundle.refusal(f"{kind} problems", legacy_only=True)
    if problem.interactor and problem.interactor.convention is Convention.CMS:
        raise bundle.refusal("a manager that talks to the solution over named pipes")
    if problem.second_run:
        raise bundle.refusal("a second run of the solution on each test")
    if problem.wrappers:
        raise bundle.refusal("code that is put around a submission's source")
    if problem.output_token:
        raise bundle.refusal("a secret token ahead of the output")
    if any(min(each.time_share, each.memory_share) < 1 for each in problem.tests()):
        raise bundle.refusal("limits that differ from test to test")
    tools = Tools(bundle, judge.config)
    plan = make_plan(bundle, partial_credit=tools.partial_credit)
    data = DataWriter(bundle, plan, tools, judge.generate(problem, listen))
    data.write()
    samples = tuple(data.add_sample(number, sample) for number, sample in enumerate(problem.samples, 1))
    add_handouts(bundle, pdfs)
    add_editorials(bundle)
    solutions = add_solutions(bundle, plan, judge, listen)
    time_s = judge.limits(problem, "", listen=listen).time_s
    _add_metadata(bundle, plan, tools, add_statements(bundle), time_s)

    below_data = {name[5:]: content for name, content in bundle.files.items() if name.startswith("data/")}
    root = _group_record(problem.root, data.cases)
    carried = {key: getattr(problem, key) for key in CARRIED}
    carried["submission_stem"] = problem.submission_stem if problem.included else None
    original = Original(side_file.layout_digest(below_data), root, samples, solutions, tools.record)
    side = SideFile(format=1, included=add_included(bundle), original=original, **carried)
    bundle.files[SIDE_FILE] = side_file.encode(side)
    side_notes = (*_side_notes(problem, plan, time_s), *bundle.side_notes)
    return bundle.files, Exported(len(data.cases), len(solutions), side_notes, tuple(bundle.notes))


def _add_metadata(bundle: Bundle, plan: Plan, tools: Tools, languages: list[str], time_s: float) -> None:
    problem = bundle.problem
    answer_bytes = max(
        content_size(content) for name, content in bundle.files.items() if name.endswith(".ans")
    )
    seconds = int(time_s) if time_s == int(time_s) else time_s
    room_mib = 2 * answer_bytes // MIB + 1 if problem.output_rule is OutputRule.ROOMY else 0
    limits: dict[str, float] = {
        "memory": problem.limits.memory_mib,
        "output": max(problem.limits.output_mib, room_mib),
    }
    # Other judges count a solution's headers too, such as Polygon's testlib.h.
    programs = ({**each.program.sources, **each.program.support} for each in problem.solutions)
    code_kib = max((sum(map(content_size, files.values())) // 1024 + 1 for files in programs), default=0)
    if problem.source_limit_kib or code_kib > _USUAL_CODE_KIB:
        limits["code"] = problem.source_limit_kib or code_kib
    kinds = ["scoring" if plan.is_scoring else "pass-fail"]
    metadata: dict[str, object] = {
        "problem_format_version": bundle.version.value,
        # The same problem keeps its id from one export to the next.
        "uuid": str(uuid.uuid5(uuid.NAMESPACE_OID, ascii((problem.name, problem.title(), problem.source)))),
        **({"source": problem.source} if problem.source else {}),
        "limits": limits,
    }
    if problem.tags:
        spaceless = (tag.replace(" ", "-") for tag in problem.tags)
        metadata["keywords"] = " ".join(spaceless) if bundle.legacy else list(problem.tags)
    if bundle.legacy:
        validation = (
            ["custom"] + ["interactive"] * bool(problem.interactor) + ["score"] * tools.partial_credit
        )
        metadata |= {"name": problem.title()} if "en" in languages else {}
        metadata |= {"type": kinds[0], "validation": " ".join(validation) if tools.is_custom else "default"}
        metadata |= {"grading": {"show_test_data_groups": True}} if plan.is_scoring else {}
        metadata |= {"validator_flags": bundle.flags(tools.shared_args)} if tools.shared_args else {}
        if problem.interactor and tools.partial_credit:
            bundle.notes.append("DOMjudge does not know `custom interactive score`: remove `score` for it.")
        bundle.files[TIME_LIMIT_FILE] = f"{seconds}\n".encode()
        bundle.notes.append(
            f"The time limit of {seconds} s is in .timelimit, which DOMjudge reads; Kattis derives its own."
        )
    else:
        kinds += ["interactive"] * bool(problem.interactor) + ["multi-pass"] * (problem.max_passes > 1)
        kinds += ["submit-answer"] * problem.output_only
        # DOMjudge cannot read a list of types, and pass-fail goes without saying.
        kinds = [kind for kind in kinds if kind != "pass-fail"] or kinds
        metadata["name"] = {language: problem.title(language) for language in languages}
        metadata["type"] = kinds if len(kinds) > 1 else kinds[0]
        limits |= {"time_limit": seconds} | ({} if isinstance(seconds, int) else {"time_resolution": seconds})
        limits |= {"validation_passes": problem.max_passes} if problem.max_passes > 1 else {}
    if problem.languages is not None and not bundle.legacy:
        metadata["languages"] = list(dict.fromkeys(map(language_code, problem.languages)))
    elif problem.languages is not None:
        raise bundle.refusal("list of the languages allowed", legacy_only=True)
    bundle.add_yaml("problem.yaml", metadata)


def _side_notes(problem: Problem, plan: Plan, time_s: float) -> list[str]:
    notes = ["the names of the tests and groups, and the result expected of each solution"]
    if problem.time_limits_s:
        listed = ", ".join(f"{language} {seconds:g} s" for language, seconds in problem.time_limits_s.items())
        notes.append(f"time limits by language ({listed}); other judges give {time_s:g} s to all")
    if problem.accepts_text:
        notes.append("that a text file may be submitted in place of a program")
    if files := [name for name in (problem.input_file, problem.output_file) if name]:
        notes.append(f"that solutions use {' and '.join(files)}; other judges use standard input and output")
    if flags := dict.fromkeys(flag for each in problem.included.values() for flag in each.flags):
        notes.append(f"that solutions are compiled with {' or '.join(flags)}")
    if any(test.reject_points < 0 for test in problem.root.tests()):
        notes.append("that failing some tests costs points")
    if problem.root.decimals is not None:
        notes.append(f"that the score is rounded to {problem.root.decimals} decimal places")
    if plan.is_scoring:
        notes.append("the verdict that goes with a partial score, which other judges may call AC")
    return notes


def _group_record(group: Group, cases: dict[str, str]) -> GroupRecord:
    children = tuple(
        _group_record(child, cases) if isinstance(child, Group) else _test_record(child, cases[child.name])
        for child in group.children
    )
    fields = structs.asdict(group)
    fields.update(children=children, max_score=group.max_score or Fraction(0))
    del fields["grader"]  # a group that has one is never exported
    return GroupRecord(**fields)


def _test_record(test: TestCase, case: str) -> TestRecord:
    args = next((each.args for each in test.checkers or () if isinstance(each, Tool)), None)
    return TestRecord(test.name, case, test.points, test.reject_points, test.sample, test.score_rule, args)
