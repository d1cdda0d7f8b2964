"""problem.yaml of every version, and DOMjudge's files beside it, as one record."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path

from judge.config import Config
from judge.errors import suggestion
from judge.model import Frozen
from judge.model.problem import MAX_SIZE_MIB, MAX_TIME_S
from judge.packages.findings import Findings, as_tags, parse_positive, read_small_text
from judge.packages.icpc.fields import Fields

_LEGACY_VERSIONS = ("legacy", "legacy-icpc")
_DRAFT_VERSIONS = ("2023-07-draft", "2023-07")
_VERSIONS = (*_LEGACY_VERSIONS, *_DRAFT_VERSIONS, "2025-09", "2025-09-draft")
_TYPES = ("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer")
_VALIDATIONS = ("default", "custom", "interactive", "score", "multi-pass")

_JUDGING_KEYS = (
    "problem_format_version", "type", "validation", "validator_flags", "grading", "scoring", "limits",
    "languages", "constants", "allow_file_writing",
)  # fmt: skip
_OTHER_KEYS = (
    "name", "uuid", "version", "author", "credits", "source", "source_url", "license", "rights_owner",
    "keywords", "embargo_until", "embargo-until", "libraries", "verified", "comment", "ans_is_output",
)  # fmt: skip
_LIMIT_KEYS = (
    "time_limit", "time_resolution", "time_multipliers", "time_multiplier", "time_safety_margin", "memory",
    "output", "code", "validation_passes", "compilation_time", "compilation_memory", "validation_time",
    "validation_memory", "validation_output", "generator_time", "visualizer_time",
)  # fmt: skip
_GROUP_KEYS = ("output_validator_args", "output_validator_flags", "validator", "float_tolerance")

_MAX_PASSES = 1000
_MAX_MULTIPLIER = 1000
_MAX_CONSTANT_LENGTH = 4096
_INI_LINE = re.compile(r"""^[ \t]*([\w-]+)[ \t]*=[ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^;\n]*))""", re.MULTILINE)


class Metadata(Frozen):
    legacy: bool
    draft: bool  # a draft of 2025-09, which had other rules for scores
    for_domjudge: bool  # it has a domjudge-problem.ini
    kinds: frozenset[str]  # the words of `type` and of `validation`
    validation_given: bool
    validator_flags: tuple[str, ...]
    titles: Mapping[str, str]
    source: str
    tags: tuple[str, ...]
    time_s: float | None
    time_multiplier: float
    time_resolution_s: float
    memory_mib: int | None
    output_mib: int | None
    code_kib: int | None
    allows_file_writing: bool
    max_passes: int
    answer_is_output: bool  # a test's answer is what a right solution prints, as BAPCtools assumes
    languages: tuple[str, ...] | None
    constants: Mapping[str, str]  # by "name" and "name.variant"
    server_programs: tuple[str, ...]  # the DOMjudge keys that name a program kept on its server


def read_metadata(folder: Path, config: Config, findings: Findings) -> Metadata:
    fields = Fields.read(folder / "problem.yaml", findings)
    ini = _read_ini(folder / "domjudge-problem.ini", findings)
    version = fields.text("problem_format_version") or "legacy"
    if version not in _VERSIONS:
        fields.fault("problem_format_version", f"{version} is not supported; use legacy or 2025-09")
    legacy = version in _LEGACY_VERSIONS
    _check_keys(fields)
    limits = fields.section("limits")
    limits.refuse_unknown(_LIMIT_KEYS)
    _check_guarantees(limits, config)
    multipliers = limits.section("time_multipliers")
    multipliers.refuse_unknown(("ac_to_time_limit", "time_limit_to_tle"))
    multiplier = (
        multipliers.positive("ac_to_time_limit", _MAX_MULTIPLIER)
        or limits.positive("time_multiplier", _MAX_MULTIPLIER)
        or (5 if legacy else 2)
    )
    kinds = _kinds(fields)
    passes = _whole(limits.positive("validation_passes", _MAX_PASSES)) or 2
    if "multi-pass" in kinds and passes < 2:
        limits.fault("validation_passes", "a multi-pass problem needs at least 2")
    languages = fields.words("languages")
    writes = fields.boolean("allow_file_writing")
    if writes is None:  # the legacy format has no rule: problemtools allows it, and DOMjudge does not
        writes = legacy and not (ini.path.exists() or (folder / ".timelimit").exists())
    return Metadata(
        legacy=legacy,
        draft=version in _DRAFT_VERSIONS,
        for_domjudge=ini.path.exists(),
        kinds=kinds,
        validation_given="validation" in fields,
        validator_flags=fields.words("validator_flags") or (),
        titles=_titles(fields) or _titles(ini),
        source=_source(fields.raw("source")),
        tags=_tags(fields.raw("keywords")),
        time_s=_time_limit(folder, limits, ini),
        time_multiplier=float(multiplier),
        time_resolution_s=float(limits.positive("time_resolution", MAX_TIME_S) or 1),
        memory_mib=_whole(limits.positive("memory", MAX_SIZE_MIB)),
        output_mib=_whole(limits.positive("output", MAX_SIZE_MIB)),
        code_kib=_whole(limits.positive("code", MAX_SIZE_MIB)),
        allows_file_writing=writes,
        max_passes=passes if "multi-pass" in kinds else 1,
        answer_is_output=not kinds & {"interactive", "multi-pass"}
        and fields.boolean("ans_is_output") is not False,
        languages=None if not languages or "all" in languages else languages,
        constants=_constants(fields.section("constants")),
        server_programs=tuple(
            key for key in ("special_compare", "special_run") if ini.text(key) not in (None, "compare", "run")
        ),
    )


def _whole(number: Fraction | None) -> int | None:
    return None if number is None else math.ceil(number)


def _check_keys(fields: Fields) -> None:
    """Tools add keys of their own, so an unknown one is a fault only if it looks meant to affect judging."""
    for key in fields:
        if key in _JUDGING_KEYS or key in _OTHER_KEYS:
            continue
        if _resembles(key, _JUDGING_KEYS):
            fields.fault(key, f"unknown key.{suggestion(key, _JUDGING_KEYS)}")
        elif _resembles(key, (*_LIMIT_KEYS, "memory_limit", "output_limit")):
            fields.fault(key, "unknown key; limits go under `limits`, as time_limit, memory and output")
        elif key in _GROUP_KEYS or key in _TYPES:
            fields.fault(key, "unknown key; see `type`, and output_validator_args in test_group.yaml")
        else:
            fields.warn(key, "unknown key, ignored")
    for key in ("grading", "scoring"):
        grading = fields.section(key)
        grading.refuse_unknown(("objective", "show_test_data_groups"))
        if grading.choice("objective", {"max": False, "min": True}):
            grading.fault("objective", "min is not supported: a higher score always ranks higher")


def _check_guarantees(limits: Fields, config: Config) -> None:
    """Warns if the package asks for more time or memory for its programs than config.yaml gives."""
    for stage, setting, own in (
        ("compilation", "compile_limits", config.compile_limits),
        ("validation", "checker_limits", config.checker_limits),
    ):
        for key, given in ((f"{stage}_time", own.time_s), (f"{stage}_memory", own.memory_mib)):
            if (limits.number(key) or 0) > given:
                limits.warn(key, f"judge allows only {given:g}; to allow more, set {setting} in config.yaml")


def _resembles(key: str, known: tuple[str, ...]) -> bool:
    import difflib

    return bool(difflib.get_close_matches(key.lower(), known, cutoff=0.75))


def _kinds(fields: Fields) -> frozenset[str]:
    kinds = set()
    for key, known in (("type", _TYPES), ("validation", _VALIDATIONS)):
        for word in _kind_words(fields, key):
            if word.lower() not in known:
                fields.fault(key, f"{word} is not one of {', '.join(known)}")
            kinds.add(word.lower())
    for first, second in (
        ("pass-fail", "scoring"),
        ("submit-answer", "interactive"),
        ("submit-answer", "multi-pass"),
        ("default", "custom"),
    ):
        if first in kinds and second in kinds:
            fields.fault("type" if first in _TYPES else "validation", f"cannot be both {first} and {second}")
    return frozenset(kinds)


def _kind_words(fields: Fields, key: str) -> tuple[str, ...]:
    if not isinstance(fields.raw(key), dict):
        return fields.words(key) or ()
    switches = fields.section(key)  # an early draft: `validation: {interactive: true}`
    chosen = [word for word in switches if switches.boolean(word)]
    return ("custom", *({"scoring": "score", "multipass": "multi-pass"}.get(word, word) for word in chosen))


def _titles(fields: Fields) -> dict[str, str]:
    name = fields.raw("name")
    names = name if isinstance(name, dict) else {"en": name}
    return {language: title for language, title in names.items() if title and isinstance(title, str)}


def _source(value: object) -> str:
    sources = value if isinstance(value, list) else [value]
    names = (source.get("name") if isinstance(source, dict) else source for source in sources)
    return ", ".join(name for name in names if isinstance(name, str))


def _tags(keywords: object) -> tuple[str, ...]:
    if isinstance(keywords, str):
        keywords = keywords.split("," if "," in keywords else None)
    return as_tags(word for word in keywords if isinstance(word, str)) if isinstance(keywords, list) else ()


def _constants(fields: Fields) -> dict[str, str]:
    constants = {}
    for name in fields:
        if not re.fullmatch(r"[a-zA-Z_][a-zA-Z0-9_]*", name):
            fields.fault(name, "a constant's name has only letters, digits and _")
        if isinstance(fields.raw(name), dict):
            section = fields.section(name)
            variants = {variant: section.text(variant) or "" for variant in section}
        else:
            variants = {"value": fields.text(name) or ""}
        if "value" not in variants:
            fields.fault(name, "has no `value`")
        if any(len(text) > _MAX_CONSTANT_LENGTH for text in variants.values()):
            fields.fault(name, f"is longer than {_MAX_CONSTANT_LENGTH:,} characters")
            continue
        constants[name] = variants.get("value", "")
        constants.update((f"{name}.{variant}", text) for variant, text in variants.items())
    return constants


def _read_ini(path: Path, findings: Findings) -> Fields:
    values = {}
    if path.exists():
        with findings.collecting():
            lines = _INI_LINE.findall(read_small_text(path))
            values = {key.lower(): "".join(value).strip() or None for key, *value in lines}
    return Fields(values, path, findings)


def _time_limit(folder: Path, limits: Fields, ini: Fields) -> float | None:
    given = {
        "problem.yaml": limits.positive("time_limit", MAX_TIME_S),
        "domjudge-problem.ini": ini.positive("timelimit", MAX_TIME_S),
    }
    if (path := folder / ".timelimit").exists():
        with limits.findings.collecting():
            text = read_small_text(path)
            with limits.findings.collecting(path):
                given[path.name] = parse_positive(text, MAX_TIME_S)
    seconds = {name: float(value) for name, value in given.items() if value}
    if len(set(seconds.values())) > 1:
        listed = ", ".join(f"{value:g} s in {name}" for name, value in seconds.items())
        limits.findings.fault(folder, f"the time limits disagree: {listed}; keep one")
    return next(iter(seconds.values()), None)
