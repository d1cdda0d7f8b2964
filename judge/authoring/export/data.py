"""The folder data/: tests, samples, and the settings of groups."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby

from judge.authoring.export.bundle import Bundle, portable
from judge.authoring.export.subtasks import SAMPLE, Plan, Subtask
from judge.authoring.export.tools import Tools
from judge.model import Content, Sample, TestCase, read_content
from judge.packages.icpc.side_file import SampleRecord
from judge.testdata import TestStore, clean_text

Settings = dict[str, object]


class DataWriter:
    def __init__(self, bundle: Bundle, plan: Plan, tools: Tools, store: TestStore) -> None:
        self._bundle, self._plan, self._tools, self._store = bundle, plan, tools, store
        self.cases: dict[str, str] = {}  # by a test's name, that of its first copy below data/

    def write(self) -> None:
        plan = self._plan
        if plan.samples:
            self._add_group(SAMPLE, plan.samples, None, self._sample_settings())
        if not plan.is_scoring:
            self._add_group("secret", plan.subtasks[0].tests, None, {})
        elif self._bundle.legacy:
            self._add_legacy_subtasks()
        else:
            self._add_subtasks()

    def _sample_settings(self) -> Settings:
        scored = self._plan.is_scoring and self._bundle.legacy
        return {"grader_flags": "first_error", "accept_score": 0, "range": "0 0"} if scored else {}

    def _folders(self) -> list[str]:
        subtasks = self._plan.subtasks
        return [f"secret/{name}" for name in _numbered([each.name for each in subtasks])]

    def _add_legacy_subtasks(self) -> None:
        plan, bundle = self._plan, self._bundle
        total = _range(sum((each.points for each in plan.subtasks), Fraction()))
        top = {"on_reject": "continue", "range": total}
        bundle.add_yaml("data/testdata.yaml", {**top, "grader_flags": "ignore_sample"})
        # Other judges give no points with any verdict but AC.
        flags = "first_error accept_if_any_accepted"
        bundle.add_yaml("data/secret/testdata.yaml", {**top, "grader_flags": flags})
        for folder, subtask in zip(self._folders(), plan.subtasks, strict=True):
            worth, needed = _worth(subtask), plan.needed_by(subtask)
            settings: Settings = {
                "on_reject": "continue" if subtask.is_sum else "break",
                "grader_flags": f"sum {flags}" if subtask.is_sum else "min first_error",
                "accept_score": _number(worth),
                "range": _range(subtask.points),
            }
            if needed and subtask.is_sum:
                bundle.side_notes.append(f"that {subtask.name} depends on {', '.join(subtask.depends_on)}")
            # The format has no dependencies, so a group repeats the tests that it depends on.
            tests = subtask.tests if subtask.is_sum else (*needed, *subtask.tests)
            self._add_group(folder, tests, worth, settings)

    def _add_subtasks(self) -> None:
        plan, bundle = self._plan, self._bundle
        if any(each.points.denominator != 1 for each in plan.subtasks):
            bundle.side_notes.append("the groups' exact points, which the format rounds")
        required = dict.fromkeys(plan.sample_groups, (SAMPLE,) if plan.samples else ())
        so_far = Fraction(0)
        for folder, subtask in zip(self._folders(), plan.subtasks, strict=True):
            aggregation = "sum" if subtask.is_sum else "min" if self._tools.partial_credit else "pass-fail"
            # The running total is rounded, so that the rounded points still add up to the full score.
            points = round(so_far + subtask.points) - round(so_far)
            so_far += subtask.points
            settings: Settings = {"max_score": points, "score_aggregation": aggregation}
            if names := [each for name in subtask.depends_on for each in required.get(name, ())]:
                settings["require_pass"] = list(dict.fromkeys(names))
            if unsaid := [name for name in subtask.depends_on if name not in required]:
                bundle.side_notes.append(f"that {subtask.name} depends on {', '.join(unsaid)}")
            if aggregation == "pass-fail":  # the format lets a group depend only on a pass-fail group
                required[subtask.name] = (folder,)
            self._add_group(folder, subtask.tests, _worth(subtask), settings)
        bundle.add_yaml(
            "data/secret/test_group.yaml", {"max_score": round(so_far), "score_aggregation": "sum"}
        )

    def _add_group(
        self, folder: str, tests: Sequence[TestCase], worth: Fraction | None, settings: Settings
    ) -> None:
        bundle = self._bundle
        names = _numbered([test.name.rpartition("/")[2] for test in tests])
        own = [self._test_settings(test, worth) for test in tests]
        uniform = all(each == own[0] for each in own)
        settings = {**settings, **{key: value for key, value in own[0].items() if uniform and value}}
        if settings:
            bundle.add_yaml(f"data/{folder}/{'testdata' if bundle.legacy else 'test_group'}.yaml", settings)
        runs = [list(run) for _, run in groupby(range(len(tests)), own.__getitem__)]
        for part, run in zip(_numbered(["part"] * len(runs)), runs, strict=True):
            # A legacy test has no settings of its own, so tests that are alike share a folder.
            place = f"{folder}/{part}" if bundle.legacy and not uniform else folder
            if place != folder:  # in DOMjudge, a folder inherits no settings
                bundle.add_yaml(f"data/{place}/testdata.yaml", settings | own[run[0]])
            for index in run:
                self._add_test(f"{place}/{names[index]}", tests[index])
                if not uniform and not bundle.legacy:
                    bundle.add_yaml(f"data/{place}/{names[index]}.yaml", own[index])

    def _test_settings(self, test: TestCase, worth: Fraction | None) -> Settings:
        args = {"input": self._tools.input_args(test), "output": self._tools.output_args(test, worth)}
        if not self._bundle.legacy:
            return {
                "args": list(test.args),
                **{f"{kind}_validator_args": each for kind, each in args.items()},
            }
        if test.args or test.files:
            raise self._bundle.refusal("arguments or files for a submission", legacy_only=True)
        return {f"{kind}_validator_flags": self._bundle.flags([*words]) for kind, words in args.items()}

    def _add_test(self, case: str, test: TestCase) -> None:
        files, data = self._bundle.files, self._store.data(test)
        self.cases.setdefault(test.name, case)
        files[f"data/{case}.in"], files[f"data/{case}.ans"] = data.input, data.answer
        for name, content in test.files.items():
            files[f"data/{case}.files/{name}"] = content

    def add_sample(self, number: int, sample: Sample) -> SampleRecord:
        """Adds the files that the statement shows for a sample, if they differ from its test's."""
        files = self._bundle.files
        stem = f"data/{self.cases.get(sample.name, f'{SAMPLE}/shown-{number}')}"

        def shown(content: Content | None, suffix: str) -> str | None:
            path = f"{stem}.{suffix}"
            if content is None:
                return path if path in files and not sample.interaction and suffix != "interaction" else None
            content = read_content(clean_text(content))
            if path in files and read_content(files[path]) == content:
                return path
            if suffix != "interaction":
                path = f"attachments/sample-{number}.{suffix}" if self._bundle.legacy else f"{path}.statement"
            files[path] = content
            return path

        parts = (
            shown(sample.input, "in"),
            shown(sample.output, "ans"),
            shown(sample.interaction, "interaction"),
        )
        return SampleRecord(sample.name, *parts, sample.judged)


def _numbered(names: Sequence[str]) -> list[str]:
    """Names that keep their order when sorted as text, which is how the format orders tests and groups."""
    plain = [portable(name).replace(".", "_") for name in names]
    if plain == sorted({name.lower() for name in plain}):
        return plain
    width = len(str(len(names)))
    return [
        f"{number:0{width}}" + ("" if name.isdecimal() and int(name) == number else f"-{name}")
        for number, name in enumerate(plain, 1)
    ]


def _worth(subtask: Subtask) -> Fraction:
    return subtask.points / len(subtask.tests) if subtask.is_sum else subtask.points


def _number(value: Fraction) -> int | float:
    return int(value) if value.denominator == 1 else float(value)


def _range(points: Fraction) -> str:
    """Rounded up, as graders print scores to six decimals."""
    return f"0 {_number(points if points.denominator == 1 else Fraction(points * 1000 // 1 + 1, 1000))}"
