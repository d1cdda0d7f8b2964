"""The reference solutions, what is expected of each, and which of them set the time limit."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from judge.errors import PackageError, suggestion
from judge.model import Expectation, Frozen, Group, Program, Solution, Verdict
from judge.packages.findings import parse_number, read_small
from judge.packages.icpc.fields import Fields
from judge.packages.icpc.globs import Glob
from judge.packages.icpc.package import Package, entries, language_ids
from judge.packages.paths import is_whole

_AC = frozenset({Verdict.AC})
_TLE = frozenset({Verdict.TLE})
# The format knows only AC, WA, TLE and RTE. MLE counts as RTE. Systems count OLE as either WA or RTE.
_WA = frozenset({Verdict.WA, Verdict.OLE})
_RTE = frozenset({Verdict.RTE, Verdict.MLE, Verdict.OLE})
_ANY = _AC | _WA | _TLE | _RTE
_VERDICTS = {"AC": _AC, "WA": _WA, "TLE": _TLE, "RTE": _RTE}

_FOLDERS = {
    "accepted": Expectation(_AC),
    "rejected": Expectation(_ANY, _ANY - _AC),
    "wrong_answer": Expectation(_AC | _WA, _WA),
    "time_limit_exceeded": Expectation(_AC | _TLE, _TLE),
    "run_time_error": Expectation(_AC | _RTE, _RTE),
    "brute_force": Expectation(_AC | _TLE | _RTE, _TLE | _RTE),
    "partially_accepted": Expectation(_ANY, below_full_score=True),
}
_LEGACY_FOLDERS = {
    **_FOLDERS,
    "time_limit_exceeded": Expectation(_AC | _WA | _TLE, _TLE),
    "run_time_error": Expectation(_ANY, _RTE),
    "partially_accepted": Expectation(_ANY, overall=_AC, below_full_score=True),
}
_DOMJUDGE_RESULTS = {
    "CORRECT": _AC, "ACCEPTED": _AC, "WRONG_ANSWER": _WA, "NO_OUTPUT": _WA, "TIMELIMIT": _TLE,
    "TIME_LIMIT_EXCEEDED": _TLE, "RUN_ERROR": _RTE, "RUN_TIME_ERROR": _RTE,
    "OUTPUT_LIMIT": frozenset({Verdict.OLE}), "COMPILER_ERROR": frozenset({Verdict.CE}),
}  # fmt: skip
_TAGLESS_FOLDERS = ("accepted", "wrong_answer", "time_limit_exceeded", "run_time_error")
_TAG = re.compile(rb"@EXPECTED_(RESULTS|SCORE)@:[ \t]*([\w., \t+-]*)", re.IGNORECASE)

_RULE_KEYS = ("permitted", "required", "score", "message", "use_for_time_limit")
_PROGRAM_KEYS = ("language", "entrypoint", "authors", "model_solution")
_TIMING = {"false": False, "upper": False, "lower": True, "true": None}


class _Rule(Frozen):
    expectation: Expectation
    timed: bool | None = None  # whether the time limit must leave room for it; None: if it forbids TLE

    @property
    def bounds_time_limit(self) -> bool:
        return Verdict.TLE not in self.expectation.permitted if self.timed is None else self.timed


class _Entry(Frozen):
    """One top-level key of submissions.yaml."""

    glob: Glob
    fields: Fields
    rules: tuple[_Rule, ...]


class Submissions(Frozen):
    solutions: tuple[Solution, ...]
    timed: tuple[Program, ...]  # the time limit is derived from these solutions
    partly_timed: tuple[tuple[Program, tuple[str, ...]], ...]  # and from these, on the named tests only
    main: Program | None


def read_submissions(package: Package, root: Group) -> Submissions:
    top = package.folder / "submissions"
    defaults = _LEGACY_FOLDERS if package.metadata.legacy else _FOLDERS
    listed = _read_entries(Fields.read(top / "submissions.yaml", package.findings), defaults, root)
    solutions, timed, partly_timed, models = [], [], [], []
    listing = entries if package.metadata.for_domjudge else package.entries  # DOMjudge takes any name
    for folder in listing(top):
        for path in filter(is_whole, listing(folder)):
            name = f"{folder.name}/{path.name}"
            matching = [entry for entry in listed.values() if entry.glob.covers(name)]
            program = _program(package, path, name, [entry.fields for entry in matching])
            if not (program.sources and (program.language or package.is_program(path))):
                continue
            rules = [rule for entry in matching for rule in entry.rules]
            if folder.name not in _TAGLESS_FOLDERS:
                rules += map(_Rule, _tagged(package, program, path))
            if folder.name in defaults and folder.name not in listed:
                # A legacy time limit follows from the accepted solutions alone.
                legacy_timed = folder.name == "accepted" if package.metadata.legacy else None
                rules.insert(0, _Rule(defaults[folder.name], legacy_timed))
            if not rules:
                cause = "has solutions that are left out, as nothing says which verdict they should get"
                package.findings.warn(folder, cause)
                continue
            solution = Solution(program, tuple(rule.expectation for rule in rules))
            solutions.append(solution)
            bounding = [rule.expectation for rule in rules if rule.bounds_time_limit]
            if any(each.test_names is None for each in bounding):
                timed.append(program)
            elif bounding:
                names = {name for each in bounding for name in each.test_names or ()}
                partly_timed.append((program, tuple(sorted(names))))
            if any(entry.fields.boolean("model_solution") for entry in matching):
                models.append(program)
    accepted = [each.program for each in solutions if each.is_accepted]
    return Submissions(tuple(solutions), tuple(timed), tuple(partly_timed), _main(package, accepted, models))


def _main(package: Package, accepted: list[Program], models: list[Program]) -> Program | None:
    """The solution that answers new inputs. A model solution is preferred, and then C or C++ for speed."""
    order = {"cpp": 0, "c": 0, "python": 1}
    languages = package.config.languages
    usable = [program for program in accepted if program.language in languages]
    usable = [each for each in usable if languages[each.language or ""].seems_installed()] or usable
    return min(usable, key=lambda each: (each not in models, order.get(each.language or "", 2)), default=None)


def _program(package: Package, path: Path, name: str, matching: list[Fields]) -> Program:
    code = next((fields.text("language") for fields in reversed(matching) if "language" in fields), None)
    entry = next((fields.text("entrypoint") for fields in reversed(matching) if "entrypoint" in fields), None)
    return package.program(path, name, language_ids(code)[0] if code else None, entry)


def _read_entries(file: Fields, defaults: Mapping[str, Expectation], root: Group) -> dict[str, _Entry]:
    listed = {}
    for pattern in file:
        fields = file.section(pattern)
        with file.findings.collecting(fields.place()):
            rules = []
            if pattern in defaults or any(key in fields for key in _RULE_KEYS):
                rules.append(_rule(fields, defaults.get(pattern, Expectation(_ANY))))
            for key in fields:
                if key in _RULE_KEYS or key in _PROGRAM_KEYS:
                    continue
                if isinstance(fields.raw(key), dict):
                    rules += _rules_for_tests(fields, key, root)
                else:
                    fields.fault(key, f"unknown key.{suggestion(key, (*_RULE_KEYS, *_PROGRAM_KEYS))}")
            listed[pattern] = _Entry(Glob(pattern), fields, tuple(rules))
    return listed


def _rules_for_tests(parent: Fields, pattern: str, root: Group) -> Iterator[_Rule]:
    fields = parent.section(pattern)
    fields.refuse_unknown(_RULE_KEYS)
    glob = Glob(pattern)
    names = frozenset(test.name for test in root.tests() if glob.covers(test.name))
    if not names:
        parent.warn(pattern, "matches no test")
        return
    rule = _rule(fields, Expectation(_ANY, tests=pattern, test_names=names))
    yield replace(rule, expectation=replace(rule.expectation, score=None))
    if score := rule.expectation.score:
        groups = [group for group in root.groups() if glob.matches(group.name)]
        if not groups:
            fields.fault("score", f"{pattern} matches no group")
        for group in groups:
            names = frozenset(test.name for test in group.tests())
            yield _Rule(Expectation(_ANY, score=score, tests=group.name, test_names=names))


def _rule(fields: Fields, default: Expectation) -> _Rule:
    expectation = replace(
        default,
        permitted=_verdicts(fields, "permitted") or default.permitted,
        required=_verdicts(fields, "required") or default.required,
        score=_score(fields),
        message=fields.text("message") or None,
    )
    return _Rule(expectation, fields.choice("use_for_time_limit", _TIMING))


def _verdicts(fields: Fields, key: str) -> frozenset[Verdict]:
    words = [word.upper() for word in fields.words(key) or ()]
    for word in words:
        if word not in _VERDICTS:
            fields.fault(key, f"{word} is not one of {', '.join(_VERDICTS)}")
    return frozenset(verdict for word in words for verdict in _VERDICTS.get(word, ()))


def _score(fields: Fields) -> tuple[Fraction, Fraction] | None:
    if words := fields.words("score"):
        with fields.findings.collecting(fields.place("score")):
            bounds = [parse_number(word) for word in words]
            if len(bounds) > 2 or bounds[0] > bounds[-1]:
                raise PackageError("expected a number, or [least, greatest]")
            return bounds[0], bounds[-1]
    return None


def _tagged(package: Package, program: Program, path: Path) -> Iterator[Expectation]:
    """The expectations in DOMjudge's @EXPECTED_RESULTS@ and @EXPECTED_SCORE@ comments."""
    for content in program.sources.values():
        try:
            tags = _TAG.findall(read_small(content))
        except PackageError:
            continue  # the build will report that it cannot be read
        for kind, raw in tags[:1]:
            text = raw.decode().strip()
            words = [word.strip().upper().replace("-", "_") for word in text.split(",")]
            if all(word in _DOMJUDGE_RESULTS for word in words):
                yield Expectation(
                    _ANY, overall=frozenset().union(*(_DOMJUDGE_RESULTS[word] for word in words))
                )
            elif kind.upper() == b"SCORE" and re.fullmatch(r"[0-9]{1,20}(\.[0-9]{1,20})?", text):
                yield Expectation(_ANY, score=(Fraction(text), Fraction(text)))
            else:
                package.findings.warn(path, f"the expected result {text!r} is not understood")
