"""testdata.yaml, test_group.yaml and a test's own YAML file.

Packages in use mix the names and keys of all versions, so each is understood wherever it is found.
"""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from judge.errors import PackageError
from judge.model import Aggregation, Frozen
from judge.packages.findings import parse_number
from judge.packages.icpc.fields import Fields
from judge.packages.icpc.package import Package

GROUP_FILES = ("test_group.yaml", "testdata.yaml")
LEGACY_GRADING_KEYS = ("on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range")
SCORING_KEYS = ("max_score", "score_aggregation", "require_pass", "scoring")
EVERY_VALIDATOR = ""

_TEST_KEYS = (
    "args", "input_validator_args", "input_validator_flags", "output_validator_args",
    "output_validator_flags", "full_feedback", "hint", "description", "desc", "input_visualizer_args",
    "output_visualizer_args", "test_case_visualizer_args", "answer_validator_args",
)  # fmt: skip
_STATIC_KEYS = ("static_validation_score", "static_validator_args", "static_validation")
_AGGREGATIONS = {"pass-fail": Aggregation.ALL, "sum": Aggregation.SUM, "min": Aggregation.MIN}

# Arguments by the name of the validator that gets them.
ValidatorArgs = tuple[tuple[str, tuple[str, ...]], ...]


class Settings(Frozen):
    """The settings that groups and tests inherit from the folders above them, each key by itself."""

    args: tuple[str, ...] = ()
    input_validator_args: ValidatorArgs = ()
    output_validator_args: ValidatorArgs = ()
    output_validator_place: str = ""  # the file that set those arguments
    full_feedback: bool | None = None

    # Legacy grading.
    break_on_reject: bool = True
    custom_grader: bool = False
    grader_flags: tuple[str, ...] = ()
    grader_place: str = ""
    accept_score: Fraction = Fraction(1)
    reject_score: Fraction = Fraction(0)
    greatest_score: Fraction | None = None


class Scoring(Frozen):
    """A group's scoring keys in 2025-09. Unlike `Settings`, they are not inherited."""

    max_score: Fraction | None = None
    unbounded: bool = False
    aggregation: Aggregation | None = None
    require_pass: tuple[str, ...] = ()


def read_group_file(package: Package, folder: Path) -> Fields | None:
    paths = [folder / name for name in GROUP_FILES if (folder / name).exists()]
    if not paths:
        return None
    if len(paths) > 1:
        package.findings.fault(folder, f"has both {' and '.join(GROUP_FILES)}; keep one")
    return check_group_keys(Fields.read(paths[0], package.findings, package.fill))


def check_group_keys(fields: Fields) -> Fields:
    fields.refuse_unknown((*_TEST_KEYS, *LEGACY_GRADING_KEYS, *SCORING_KEYS, *_STATIC_KEYS))
    for key in _STATIC_KEYS:
        if key in fields and fields.raw(key) != "false":
            fields.fault(key, "static validation is not supported")
    return fields


def read_test_file(package: Package, path: Path) -> Fields:
    return check_test_keys(Fields.read(path, package.findings))


def check_test_keys(fields: Fields) -> Fields:
    fields.refuse_unknown(_TEST_KEYS)
    return fields


def inherit(parent: Settings, fields: Fields | None) -> Settings:
    if fields is None:
        return parent
    changes: dict[str, Any] = {
        "args": fields.words("args"),
        "input_validator_args": _validator_args(fields, "input_validator"),
        "output_validator_args": _validator_args(fields, "output_validator"),
        "full_feedback": fields.boolean("full_feedback"),
        "break_on_reject": fields.choice("on_reject", {"break": True, "continue": False}),
        "custom_grader": fields.choice("grading", {"default": False, "custom": True}),
        "grader_flags": fields.words("grader_flags"),
        "accept_score": fields.number("accept_score"),
        "reject_score": fields.number("reject_score"),
    }
    changes = {key: value for key, value in changes.items() if value is not None}
    if "output_validator_args" in changes:
        changes["output_validator_place"] = str(fields.path)
    if "grader_flags" in changes or "custom_grader" in changes:
        changes["grader_place"] = str(fields.path)
    if "range" in fields:
        changes["greatest_score"] = fields.parsed("range", _greatest_of_range)
    return replace(parent, **changes)


def read_scoring(fields: Fields | None) -> Scoring:
    if fields is None:
        return Scoring()
    score_key, aggregation_key = "max_score", "score_aggregation"
    require_pass = fields.words("require_pass") or ()
    if "scoring" in fields:  # as the drafts spelled it
        for key in (score_key, aggregation_key):
            if key in fields:
                fields.fault(key, "cannot be given beside `scoring`")
        fields, score_key, aggregation_key = fields.section("scoring"), "score", "aggregation"
        fields.refuse_unknown((score_key, aggregation_key, "require_pass", "require-pass"))
        require_pass += fields.words("require_pass") or fields.words("require-pass") or ()
    unbounded = fields.raw(score_key) == "unbounded"
    max_score = None if unbounded else fields.number(score_key)
    if max_score is not None and max_score < 0:
        fields.fault(score_key, "cannot be negative")
    return Scoring(max_score, unbounded, fields.choice(aggregation_key, _AGGREGATIONS), require_pass)


def _validator_args(fields: Fields, role: str) -> ValidatorArgs | None:
    key = f"{role}_args" if f"{role}_args" in fields else f"{role}_flags"
    if not isinstance(fields.raw(key), Mapping):
        words = fields.words(key)
        return None if words is None else ((EVERY_VALIDATOR, words),)
    by_name = fields.section(key)
    if isinstance(by_name.raw("name"), str) and set(by_name) <= {"name", "flags"}:
        return ((by_name.text("name") or EVERY_VALIDATOR, by_name.words("flags") or ()),)
    return tuple((name, by_name.words(name) or ()) for name in by_name)


def _greatest_of_range(text: str) -> Fraction | None:
    bounds = text.split()
    if len(bounds) != 2:
        raise PackageError(f"expected two numbers such as `0 100`, found {text!r}")
    least, greatest = (None if bound.lstrip("+-") == "inf" else parse_number(bound) for bound in bounds)
    if least is not None and greatest is not None and least > greatest:
        raise PackageError(f"the least score comes first, but found {text!r}")
    return greatest
