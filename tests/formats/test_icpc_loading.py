from fractions import Fraction

import pytest

from judge.config import load_config
from judge.errors import PackageError
from judge.model import Comparison, Markup, StandardChecker, Verdict
from judge.packages import icpc
from judge.packages.icpc.globs import Glob
from tests.formats.packages import DOUBLE, NEW, doubles, write

CONFIG = load_config()
BASE = {"problem.yaml": "", "submissions/accepted/a.py": DOUBLE, **doubles("secret", 1)}
SCORING = {"problem.yaml": NEW + "type: scoring\n", "data/secret/1.in": None, "data/secret/1.ans": None}


@pytest.fixture
def load(tmp_path):
    return lambda files: icpc.load(write(tmp_path / "double", BASE | files), CONFIG)


def test_tests_run_in_lexicographic_order_with_samples_first(load):
    problem = load({**doubles("secret", 2, 10), **doubles("secret/1x", 3), **doubles("sample", 9)})
    names = [test.name for test in problem.tests()]
    assert names == ["sample/9", "secret/1", "secret/10", "secret/1x/3", "secret/2"]
    assert [test.sample for test in problem.tests()] == [True, False, False, False, False]


def test_files_saved_on_windows_and_macos(load):
    problem = load(
        {
            "problem.yaml": "\ufeffname: Café\r\nlimits:\r\n  memory: 64\r\n",
            "domjudge-problem.ini": "\ufefftimelimit = '1.5'\r\n",
            "data/secret/2.IN": "2",
            "data/secret/2.ANS": "4",
            "data/secret/._1.in": "",
            "data/secret/Thumbs.db": "",
            "submissions/accepted/.gitkeep": "",
        }
    )
    assert (problem.title(), problem.limits.time_s, problem.limits.memory_mib) == ("Café", 1.5, 64)
    assert (len(problem.tests()), len(problem.solutions), problem.warnings) == (2, 1, ())


def test_values_stay_as_typed(load):
    problem = load(
        {
            "problem.yaml": "problem_format_version: 2025-09\nname: {no: Dobbel, en: 2048}\n",
            "data/secret/1.yaml": "args: [010, 1.50, yes]",
        }
    )
    assert problem.titles == {"no": "Dobbel", "en": "2048"}
    assert problem.tests()[0].args == ("010", "1.50", "yes")


def test_default_validator_flags_are_inherited_key_by_key(load):
    problem = load(
        {
            "problem.yaml": "validator_flags: float_tolerance 1E-6",
            "data/secret/testdata.yaml": "output_validator_flags: case_sensitive space_change_sensitive",
            "data/secret/a/testdata.yaml": "input_validator_flags: small",
            **doubles("secret/a", 2),
        }
    )
    assert problem.checkers == (StandardChecker(Comparison.TOKENS, True, 1e-6, 1e-6),)
    for test in problem.tests():
        assert test.checkers == (StandardChecker(Comparison.SPACED_TOKENS, False, 1e-6, 1e-6),)


def test_input_validators_get_their_own_arguments_and_then_the_test_s(load):
    problem = load(
        {
            "problem.yaml": NEW + "constants: {top: 7}",
            "input_validators/a.py": "",
            "input_validators/b/b.c": "",
            "input_validators/c.viva": "",
            "data/secret/test_group.yaml": "input_validator_args:\n  a: [{{top}}]\nargs: [x]",
        }
    )
    assert [tool.args for tool in problem.tests()[0].validators] == [("7", "x"), ("x",)]
    assert "c.viva: this input validator is not run" in problem.warnings[0]


@pytest.mark.parametrize(
    ("yaml", "multiplier", "timed"),
    [
        ("", 5, ["accepted/a.py", "accepted/slow.py"]),
        (
            NEW + "limits: {time_multipliers: {ac_to_time_limit: 3}}",
            3,
            ["accepted/a.py", "wrong_answer/w.py"],
        ),
    ],
)
def test_a_missing_time_limit_follows_from_the_solutions(load, yaml, multiplier, timed):
    names = ("accepted/slow.py", "accepted/other.hs", "wrong_answer/w.py", "time_limit_exceeded/t.py")
    # Each rule bounds the limit by itself, so opting out of one leaves the others.
    rules = "accepted: {use_for_time_limit: false}\naccepted/a.py: {permitted: [AC]}\n"
    opt_out = rules + "wrong_answer/w.py: {use_for_time_limit: false}" if yaml else None
    solutions = {f"submissions/{name}": "" for name in names}
    rule = load({"problem.yaml": yaml, "submissions/submissions.yaml": opt_out, **solutions}).time_rule
    assert (rule.multiplier, [program.name for program in rule.solutions]) == (multiplier, timed)


def test_resources_that_cannot_be_promised_are_named(load):
    limits = "limits: {validation_time: 600, validation_memory: 64, compilation_time: 1}"
    (warning,) = load({"problem.yaml": limits}).warnings
    assert "limits.validation_time: judge allows only 15" in warning


@pytest.mark.parametrize(
    ("files", "is_used"),
    [
        ({}, False),
        ({"domjudge-problem.ini": ""}, True),
        ({"domjudge-problem.ini": "", "problem.yaml": "validation: default"}, False),
    ],
)
def test_domjudge_uses_a_validator_without_being_told(load, files, is_used):
    problem = load({"output_validators/v/v.c": "", **files})
    assert (isinstance(problem.checkers[0], StandardChecker), bool(problem.warnings)) == (not is_used,) * 2


def test_samples_and_statements_as_they_are_shown(load):
    problem = load(
        {
            "problem.yaml": NEW + "constants: {n: {value: 1000, tex: '10^3'}}",
            "statement/problem.en.pdf": "%PDF",
            "statement/problem.en.md": "{{n}} {{n.tex}} {{other}}",
            "statement/problem.sv.tex": "\\problemname{Dubbel}\n\\constant{n.tex}",
            **doubles("sample", 1),
            "data/sample/1.out": "two",
            "data/sample/2.interaction": "<1\n>2\n",
        }
    )
    assert (problem.statement().markup, problem.statement().content) == (
        Markup.MARKDOWN,
        b"1000 10^3 {{other}}",
    )
    assert problem.statement("sv").content.endswith(b"\n10^3")
    assert problem.titles == {"en": "Double", "sv": "Dubbel"}
    first, second = problem.samples
    assert (first.output.name, second.interaction.name, second.judged) == ("1.out", "2.interaction", False)


def test_languages_and_domjudge_s_tags(load):
    problem = load(
        {
            "submissions/accepted/old.py": "#!/usr/bin/env python2\n",
            "submissions/accepted/tagged.C": "// @EXPECTED_RESULTS@: TIMELIMIT\n",
            "submissions/mixed/m.c": "/* @expected_results@: CORRECT, Wrong-Answer */\n",
        }
    )
    assert [each.program.language for each in problem.solutions] == ["python", "python2", "cpp", "c"]
    assert [len(each.expectations) for each in problem.solutions] == [1, 1, 1, 1]
    assert problem.solutions[-1].expectations[0].overall == {Verdict.AC, Verdict.WA, Verdict.OLE}


def test_draft_groups_share_out_what_is_left(load):
    problem = load(
        {
            **SCORING,
            "problem.yaml": "problem_format_version: 2023-07-draft\ntype: scoring",
            "data/secret/a/testdata.yaml": "scoring: {score: 40, aggregation: min}",
            **doubles("secret/a", 1),
            **doubles("secret/b", 2),
        }
    )
    assert {group.name: group.max_score for group in problem.root.groups()} == {
        "secret": 100,
        "secret/a": 40,
        "secret/b": Fraction(60),
    }


@pytest.mark.parametrize("yaml", [NEW, "validation: custom"])
def test_files_with_invalid_names_are_ignored_everywhere(load, yaml):
    good = ("output_validators/v/v.c++", "input_validators/v.py", "include/c/a.c", "data/secret/1.files/a")
    bad = (
        "output_validators/v/v (1).cpp", "output_validators/v copy/v.c", "input_validators/-v.py",
        "include/c/old one/a.c", "data/secret/1.files/a b", "data/secret/1 (1).in",
        "submissions/accepted/a (1).py",
    )  # fmt: skip
    problem = load({"problem.yaml": yaml} | dict.fromkeys(good + bad, ""))
    [checker], [test] = problem.checkers, problem.tests()
    assert (list(checker.program.sources), list(problem.included["c"].sources)) == (["v.c++"], ["a.c"])
    assert (len(problem.validators), len(problem.solutions), list(test.files)) == (1, 1, ["a"])
    assert len(problem.warnings) == len(bad)


def test_a_legacy_package_keeps_oddly_named_tests_and_its_only_validator(load):
    files = {"data/secret/n=2.in": "", "data/secret/n=2.ans": "", "output_validators/my check.py": ""}
    problem = load({"problem.yaml": "validation: custom"} | files)
    assert (len(problem.tests()), list(problem.checkers[0].program.sources)) == (2, ["my check.py"])


def test_folders_without_a_program_are_passed_over(load):
    folders = (
        "output_validator", "output_validators/template", "input_validators/template", "graders/template",
        "static_validator", "submissions/accepted/template",
    )  # fmt: skip
    files = {
        f"{folder}/{name}": ""
        for folder in folders
        for name in ("README.md", ".gitkeep", "v.h", "v.c.disabled")
    }
    files |= {"output_validators/v.py": "", "graders/g.py": "", "data/testdata.yaml": "grading: custom"}
    problem = load({"problem.yaml": "validation: custom"} | files)
    assert [tool.program.name for tool in problem.checkers] == ["output_validators/v.py"]
    assert (problem.validators, len(problem.solutions), problem.root.grader.program.name) == (
        (),
        1,
        "graders/g.py",
    )


def test_an_answer_over_the_stated_output_limit_gets_a_warning(load):
    (warning,) = load({"problem.yaml": "limits: {output: 1}", "data/secret/1.ans": "1" * 2**21}).warnings
    assert "1.ans: is larger than the output limit" in warning


def group(name, yaml):
    return {f"data/secret/{name}/test_group.yaml": yaml, **doubles(f"secret/{name}", 1)}


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"data/secret/2.in": ""}, r"2\.in: has no answer"),
        ({"data/secret/2.ans": ""}, r"2\.ans: has no input"),
        ({"data/2.in": ""}, "belong in"),
        ({"problem.yaml": "problem_format_version: 2031-01"}, "2031-01 is not supported"),
        ({"problem.yaml": "name: a\nvalidaton: custom"}, r"problem.yaml:2: validaton: .*'validation'"),
        ({"problem.yaml": "time_limit: 1"}, "under `limits`"),
        ({"problem.yaml": "limits: {time_limit: 1s}"}, "limits.time_limit: expected a number"),
        ({"problem.yaml": "limits: {memory: -1}"}, "must be above 0"),
        ({"problem.yaml": "limits: [1]"}, "expected keys"),
        ({"problem.yaml": "a: " + "[" * 500}, "nested"),
        ({"problem.yaml": "validation: custom"}, "holds no output validator"),
        ({"problem.yaml": "validator_flags: float_tolerence 1"}, "no flag 'float_tolerence'"),
        ({"problem.yaml": "validator_flags: float_tolerance"}, "float_tolerance: expected a number"),
        ({"problem.yaml": "type: scoring\ngrading: {objective: min}"}, "min is not supported"),
        ({"problem.yaml": NEW + "type: [submit-answer, interactive]"}, "cannot be both"),
        ({"problem.yaml": "validation: custom", "output_validators/v.hs": ""}, "haskell is not a supported"),
        ({"problem.yaml": "validation: custom", "output_validators/v/v.exe": ""}, "not in one supported"),
        ({"problem.yaml": "limits: {time_limit: 1}", ".timelimit": "2"}, "disagree"),
        ({"domjudge-problem.ini": "special_compare=float"}, "special_compare"),
        ({"static_validator/v.py": ""}, "static validators are not supported"),
        ({"data/secret/test_group.yaml": "static_validation_score: 5"}, "static validation"),
        ({"data/secret/test_group.yaml": "max_score: 5"}, "needs `type: scoring`"),
        ({"data/secret/testdata.yaml": "acept_score: 5"}, "'accept_score'"),
        ({"data/secret/testdata.yaml": "grader_flags: median"}, "no flag 'median'"),
        ({"data/secret/testdata.yaml": "grading: custom"}, "needs one program in graders/"),
        ({"submissions/submissions.yaml": "accepted: {permitted: [OK]}"}, "OK is not one of"),
        ({"submissions/submissions.yaml": "'" + "{a,b}" * 40 + "': {}"}, "alternatives"),
        (SCORING | group("a", ""), "needs a max_score"),
        (SCORING | group("a", "max_score: 101"), "worth 101 in all"),
        (
            SCORING
            | group("a", "max_score: 101")
            | {"data/secret/test_group.yaml": "score_aggregation: min"},
            "worth more than its own max_score",
        ),
        (SCORING | group("a", "max_score: 100\nrequire_pass: secret/b"), "earlier group"),
        (SCORING | group("a", "max_score: 100") | doubles("secret", 5), r"5\.in: lies beside groups"),
        (SCORING | group("a", "max_score: 100") | doubles("secret/b", 5), "needs a test_group.yaml"),
        (SCORING | group("a", "max_score: 100") | group("a/b", "max_score: 1"), "cannot nest"),
        (SCORING | group("a", "max_score: 100\naccept_score: 3"), "use one kind"),
    ],
)
def test_faults_are_named(load, files, fault):
    with pytest.raises(PackageError, match=fault):
        load(files)


def test_all_faults_come_at_once_each_with_its_file(load, tmp_path):
    broken = {
        "problem.yaml": "limits: {memory: lots}",
        "data/secret/2.in": "",
        "data/secret/testdata.yaml": "on_reject: [",
        "submissions/submissions.yaml": "accepted: {score: high}",
    }
    with pytest.raises(PackageError) as error:
        load(broken)
    assert {fault.split(":")[0] for fault in error.value.faults} == {
        str(tmp_path / "double" / name) for name in broken
    }


def test_keys_of_other_tools_only_warn(load):
    (warning,) = load({"problem.yaml": NEW + "source_url: x\ndifficulty: 3"}).warnings
    assert "difficulty: unknown key" in warning


@pytest.mark.parametrize(
    ("pattern", "path", "covered"),
    [
        ("secret/g1", "secret/g1/3", True),
        ("secret/g1", "secret/g10/3", False),
        ("*/*-easy", "secret/1-easy", True),
        ("*-easy", "secret/1-easy", False),
        ("a/{x,y}.{py,c}", "a/y.py", True),
        ("a/[xy]?", "a/xz", False),
    ],
)
def test_globs(pattern, path, covered):
    assert Glob(pattern).covers(path) is covered
