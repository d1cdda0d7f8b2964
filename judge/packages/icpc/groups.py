"""Turns the tree of folders into groups, by the legacy graders or by the scoring of 2025-09."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from judge.model import Aggregation, Convention, Group, Program, ScoreRule, TestCase, Tool, VerdictRule
from judge.packages.findings import FULL_SCORE
from judge.packages.icpc.data import Folder
from judge.packages.icpc.package import Package
from judge.packages.icpc.settings import LEGACY_GRADING_KEYS, SCORING_KEYS, Scoring, read_scoring

ROOT_NAME = "data"

_ZERO = Fraction(0)
_SCORE_MODES = {
    "sum": Aggregation.SUM,
    "avg": Aggregation.AVERAGE,
    "min": Aggregation.MIN,
    "max": Aggregation.MAX,
}
_VERDICT_MODES = {
    "worst_error": VerdictRule.WORST_ERROR,
    "no_errors": VerdictRule.WORST_ERROR,
    "first_error": VerdictRule.FIRST_ERROR,
    "always_accept": VerdictRule.ALWAYS_ACCEPT,
}
_GRADER_FLAGS = (*_SCORE_MODES, *_VERDICT_MODES, "ignore_sample", "accept_if_any_accepted")


def build_groups(package: Package, data: Folder) -> Group:
    legacy_keys, scoring_keys = _uses(data, LEGACY_GRADING_KEYS), _uses(data, SCORING_KEYS)
    if legacy_keys and scoring_keys:
        package.findings.fault(
            scoring_keys[0],
            f"belongs to the scoring of 2025-09, but {legacy_keys[0]} is legacy; use one kind",
        )
    if "scoring" not in package.metadata.kinds:
        for place in scoring_keys:
            package.findings.fault(place, "needs `type: scoring` in problem.yaml")
        return _LegacyGrading(package).pass_fail(data) if legacy_keys else _pass_fail(data)
    if legacy_keys or (package.metadata.legacy and not scoring_keys):
        return _LegacyGrading(package).group(data)
    return _Scoring(package).root(data)


def _uses(data: Folder, keys: Sequence[str]) -> list[str]:
    """The file and line of each place that sets one of these keys."""
    configured = (folder.fields for folder in data.folders() if folder.fields is not None)
    return [fields.place(key) for fields in configured for key in keys if key in fields]


def _subfolders(folder: Folder) -> list[Folder]:
    return [child for child in folder.children if isinstance(child, Folder) and any(child.tests())]


def _unscored(test: TestCase, rule: ScoreRule = ScoreRule.IGNORED) -> TestCase:
    return replace(test, points=_ZERO, reject_points=_ZERO, score_rule=rule)


def _all_or_nothing(folder: Folder, points: Fraction, rule: ScoreRule = ScoreRule.IGNORED) -> Group:
    return Group(
        folder.name, tuple(_unscored(test, rule) for test in folder.tests()), points, Aggregation.ALL
    )


def _pass_fail(data: Folder) -> Group:
    groups = tuple(_all_or_nothing(folder, _ZERO) for folder in _subfolders(data))
    return Group(ROOT_NAME, groups, FULL_SCORE, Aggregation.ALL)


def _ignoring_sample(root: Group) -> Group:
    """Leaves the samples out of the result. Under `on_reject: break`, failing one still ends judging."""
    groups = [child for child in root.children if isinstance(child, Group)]
    if [group.name for group in groups] != ["sample", "secret"]:
        return root
    sample, secret = groups
    needs = (sample.name,) if root.break_on_reject else ()
    return replace(root, children=(replace(sample, counts=False), replace(secret, depends_on=needs)))


class _LegacyGrading:
    """Legacy scoring: every folder is a group, whose result a grader works out from those of its children."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._scored = "scoring" in package.metadata.kinds
        self._open_scores = self._scored and ("score" in package.metadata.kinds)
        self._grader: Program | None = None

    def pass_fail(self, data: Folder) -> Group:
        return replace(self.group(data), max_score=FULL_SCORE, aggregation=Aggregation.ALL)

    def group(self, folder: Folder) -> Group:
        settings = folder.settings
        children = [
            self.group(child) if isinstance(child, Folder) else self._test(child)
            for child in folder.children
            if isinstance(child, TestCase) or any(child.tests())
        ]
        group = Group(
            folder.name or ROOT_NAME,
            tuple(children),
            settings.greatest_score,
            Aggregation.SUM,
            verdict_rule=VerdictRule.WORST_ERROR,
            break_on_reject=settings.break_on_reject,
        )
        if settings.custom_grader:
            return replace(group, grader=self._custom_grader(folder))
        for flag in settings.grader_flags:
            if flag not in _GRADER_FLAGS:
                cause = f"the default grader has no flag {flag!r}; it takes {', '.join(_GRADER_FLAGS)}"
                self._package.findings.fault(settings.grader_place, cause)
            group = replace(
                group,
                aggregation=_SCORE_MODES.get(flag, group.aggregation),
                verdict_rule=_VERDICT_MODES.get(flag, group.verdict_rule),
                accept_if_any=group.accept_if_any or flag == "accept_if_any_accepted",
            )
        if "ignore_sample" in settings.grader_flags and not folder.name:
            group = _ignoring_sample(group)
        return replace(group, max_score=self._best_score(group))

    def _test(self, test: TestCase) -> TestCase:
        return replace(test, score_rule=ScoreRule.OPEN) if self._scored else _unscored(test)

    def _best_score(self, group: Group) -> Fraction | None:
        """The highest score that the group can get. Its `range` is often inherited, and so too high."""
        scores = []
        for child in group.children:
            if isinstance(child, TestCase):
                scores.append(None if self._open_scores else max(child.points, child.reject_points))
            elif child.counts:
                scores.append(child.max_score)
        bounded = [score for score in scores if score is not None]
        if not scores:
            return _ZERO
        if not bounded or (len(bounded) < len(scores) and group.aggregation is not Aggregation.MIN):
            return group.max_score
        total = sum(bounded, _ZERO)
        best = {
            Aggregation.MIN: min(bounded),
            Aggregation.MAX: max(bounded),
            Aggregation.AVERAGE: total / len(bounded),
        }.get(group.aggregation, total)
        if group.max_score is None:
            return best
        if best > group.max_score and not self._open_scores:
            cause = f"{group.name} can score {float(best):g}, above its `range`"
            self._package.findings.warn(self._package.folder / "data", cause)
            return best
        return min(best, group.max_score)

    def _custom_grader(self, folder: Folder) -> Tool | None:
        package = self._package
        if self._grader is None:
            paths = package.programs_in(package.folder / "graders")
            paths = paths or package.programs_in(package.folder / "grader")
            if len(paths) != 1:
                cause = f"`grading: custom` needs one program in graders/, but there are {len(paths)}"
                package.findings.fault(folder.settings.grader_place, cause)
                return None
            self._grader = package.tool_program(paths[0])
            if obstacle := package.obstacle(self._grader):
                package.findings.fault(paths[0], obstacle)
        return Tool(self._grader, Convention.ICPC, folder.settings.grader_flags)


class _Scoring:
    """In 2025-09 the score is that of secret/, whose groups are the folders with a test_group.yaml."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._draft = package.metadata.draft
        self._earlier = {"sample": False}  # the groups that may be required, and whether each has tests

    def root(self, data: Folder) -> Group:
        groups = []
        for folder in _subfolders(data):
            if folder.name == "sample":
                groups.append(replace(_all_or_nothing(folder, _ZERO), counts=False))
                self._earlier["sample"] = True
            else:
                scoring = read_scoring(folder.fields)
                groups.append(self._group(folder, scoring, FULL_SCORE, Aggregation.SUM))
        for folder in data.folders():
            if folder.name.partition("/")[0] != "secret" and read_scoring(folder.fields) != Scoring():
                if self._draft:
                    self._package.findings.warn(_place(folder), "only secret/ and its groups are scored")
                else:
                    self._fault(folder, "only secret/ and its groups may set scores or require_pass")
        return Group(ROOT_NAME, tuple(groups), groups[-1].max_score if groups else _ZERO, Aggregation.SUM)

    def _group(
        self, folder: Folder, scoring: Scoring, usual_score: Fraction | None, usual: Aggregation
    ) -> Group:
        aggregation = scoring.aggregation or usual
        max_score = usual_score if scoring.max_score is None and not scoring.unbounded else scoring.max_score
        for name in scoring.require_pass:
            if name not in self._earlier:
                self._fault(folder, f"require_pass: {name} is not `sample` or an earlier group")
        depends_on = tuple(name for name in scoring.require_pass if self._earlier.get(name))
        if aggregation is Aggregation.ALL and max_score is None:
            self._fault(folder, "a pass-fail group needs a max_score")
        children: Sequence[TestCase | Group]
        if any(each.fields is not None for each in list(folder.folders())[1:]):
            children = self._subgroups(folder, max_score, aggregation)
        else:
            children = _scored_tests(list(folder.tests()), max_score, aggregation)
        self._earlier[folder.name] = True
        return Group(folder.name, tuple(children), max_score, aggregation, depends_on)

    def _subgroups(self, folder: Folder, max_score: Fraction | None, aggregation: Aggregation) -> list[Group]:
        if "/" in folder.name and not self._draft:
            self._fault(folder, "groups cannot nest: remove the configuration files below this group")
        for child in folder.children:
            if isinstance(child, TestCase):
                self._package.findings.fault(
                    str(child.input), "lies beside groups, but every test must be in one; move it"
                )
            elif child.fields is not None and not any(child.tests()):
                self._fault(child, "this group has no tests")
            elif child.fields is None and any(child.tests()) and not self._draft:
                self._fault(child, "lies beside groups, so it needs a test_group.yaml too")
        folders = _subfolders(folder)
        scorings = [read_scoring(child.fields) for child in folders]
        declared = sum((scoring.max_score or _ZERO for scoring in scorings), _ZERO)
        undeclared = [child for child, each in zip(folders, scorings, strict=True) if each.max_score is None]
        share = None
        if max_score is not None and undeclared:
            # In the drafts, groups without a score share the points that the others leave.
            left = max(max_score - declared, _ZERO) / len(undeclared)
            share = left if aggregation is Aggregation.SUM else max_score
            for child in () if self._draft else undeclared:
                self._fault(child, f"needs a max_score, as {folder.name} has one")
        groups = [
            self._group(child, scoring, share, Aggregation.ALL)
            for child, scoring in zip(folders, scorings, strict=True)
        ]
        if max_score is not None and aggregation is Aggregation.MIN:
            if groups and all((group.max_score or _ZERO) > max_score for group in groups):
                self._fault(folder, "each of its groups is worth more than its own max_score")
        elif max_score is not None and aggregation is Aggregation.SUM:
            total = sum((group.max_score or _ZERO for group in groups), _ZERO)
            cause = f"its groups are worth {float(total):g} in all, but its max_score is {float(max_score):g}"
            if total > max_score:
                self._fault(folder, cause)
            elif total < max_score:
                self._package.findings.warn(_place(folder), cause)
        return groups

    def _fault(self, folder: Folder, cause: str) -> None:
        self._package.findings.fault(_place(folder), cause)


def _place(folder: Folder) -> Path:
    return folder.path if folder.fields is None else folder.fields.path


def _scored_tests(
    tests: list[TestCase], max_score: Fraction | None, aggregation: Aggregation
) -> list[TestCase]:
    if aggregation is Aggregation.ALL:
        return [_unscored(test, ScoreRule.FORBIDDEN) for test in tests]
    if max_score is None:
        return [_unscored(test, ScoreRule.REQUIRED) for test in tests]
    points = max_score / len(tests) if aggregation is Aggregation.SUM else max_score
    return [replace(test, points=points, score_rule=ScoreRule.STRICT) for test in tests]
