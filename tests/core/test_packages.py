"""Plain folders and native packages."""

import os
import shutil

import pytest

from judge.config import load_config
from judge.errors import PackageError, UsageError
from judge.packages import load_problem
from judge.packages.native.spec import ProblemSpec
from tests.conftest import write_files

CONFIG = load_config()
PAIR = {"1.in": "1\n", "1.out": "1\n"}


@pytest.fixture
def load(tmp_path):
    return lambda files: load_problem(write_files(tmp_path / "p", files), CONFIG)


@pytest.mark.parametrize(
    ("input", "answer"),
    [
        ("{}.in", "{}.out"),
        ("{}.IN", "{}.Ans"),
        ("{}.in", "{}.sol"),
        ("{}.in.txt", "{}.out.txt"),
        ("test/sample-{}.in", "test/sample-{}.out"),
        ("I.{}", "O.{}"),
        ("task.in.{}", "task.out.{}"),
        ("input{}.txt", "output{}.txt"),
        ("test_input{}.txt", "test_output{}.txt"),
        ("input/input{}.txt", "output/output{}.txt"),
        ("in/{}.in", "out/{}.out"),
        ("Input/{}.txt", "Output/{}.txt"),
        ("{:02}", "{:02}.a"),
        ("Test{}/SUM.INP", "Test{}/SUM.OUT"),
        ("{}.dat", "{}.ans"),
        ("{}.txt", "{}.ans"),
        ("grader.in.{}", "grader.expect.{}"),
        ("{}.in", "{}.ok"),
        ("{}.in", "{}.diff"),
        ("{}.in", "{}.a"),
        ("{}.in", "{}.exp"),
        ("{}.in", "{}.res"),
        ("sum.in{}", "sum.out{}"),
        ("sum.i{:02}", "sum.o{:02}"),
        ("{}.stdin", "{}.stdout"),
        ("{}/input.txt", "{}/expected_output.txt"),
        ("{}/input", "{}/output"),
        ("{}_in", "{}_out"),
        ("input{}.in", "output{}.out"),
        ("inputs/{}.txt", "expected_outputs/{}.txt"),
        ("in/{}.dat", "out/{}.dat"),
    ],
)
def test_plain_layouts_pair_up_in_natural_order(load, input, answer):
    files = {pattern.format(number): str(number) for number in (10, 2, 1) for pattern in (input, answer)}
    problem = load({**files, "sol.cpp": "", "a.out": "", "README.txt": "", "__MACOSX/._1.in": ""})
    pairs = [(test.input.read_text(), test.answer.read_text()) for test in problem.tests()]
    assert (pairs, problem.warnings) == ([("1", "1"), ("2", "2"), ("10", "10")], ())


def test_files_with_vague_names_are_no_tests_unless_they_pair_up(load):
    others = (
        "libsum.a",
        "fix.diff",
        "table.dat",
        "a.dat",
        "a.out",
        "1.txt",
        "2.txt",
        "2024",
        "out",
        "job.o17",
        "in",
        "1_out",
        "2.res",
    )
    problem = load({**PAIR, **dict.fromkeys(others, "")})
    [test] = problem.tests()
    assert (test.input.name, test.answer.name, problem.warnings) == ("1.in", "1.out", ())


def test_a_vague_input_beside_answered_ones_needs_its_answer(load):
    with pytest.raises(PackageError, match="02: this input has no answer"):
        load({"01": "", "01.a": "", "02": ""})


def test_ans_is_preferred_to_out(load):
    assert load({**PAIR, "1.ans": ""}).tests()[0].answer.name == "1.ans"


@pytest.mark.parametrize(
    ("input", "answer", "printed"),
    [
        ("input1.txt", "output1.txt", "output.txt"),
        ("input1.txt", "output1.txt", "out.txt"),
        ("input.txt", "output.txt", "1.out"),
        ("tests/1.in", "tests/expected/1.out", "tests/1.out"),
    ],
)
def test_what_a_program_printed_is_not_taken_for_the_answer(load, input, answer, printed):
    [test] = load({input: "", answer: "right", printed: "wrong"}).tests()
    assert (test.name.rpartition("/")[2], test.answer.read_text()) == ("1", "right")


@pytest.mark.parametrize(
    ("other", "fault"), [("out/1.out", "answer the same test"), ("input.txt", "are the same test")]
)
def test_two_files_for_one_place_are_named(load, other, fault):
    with pytest.raises(PackageError, match=f"(?=.*/{other}).*{fault}"):
        load({**PAIR, other: "", other.replace("input", "output"): ""})


@pytest.mark.parametrize("name", ["problem.yml", "Problem.yaml", "problem.yaml.txt"])
def test_a_misnamed_problem_yaml_is_not_passed_over(load, name):
    with pytest.raises(PackageError, match=f"{name}: rename this"):
        load({name: "tolerance: 0.1", **PAIR})


@pytest.mark.parametrize("marker", [{}, {"problem.yaml": ""}])
def test_a_checker_that_is_not_used_is_named(load, marker):
    [warning] = load({"checker.cpp": "", "checker.exe": "", **marker, **PAIR}).warnings
    assert "`checker: checker.cpp`" in warning


def test_warnings_name_a_zip_and_not_the_cache(tmp_path):
    folder = write_files(tmp_path / "p", {"problem.yaml": "", "samples/2.ans": "", **PAIR})
    path = shutil.make_archive(folder, "zip", folder)
    [warning] = load_problem(path, CONFIG).warnings
    assert warning.startswith(f"{path}/samples/2.ans: this answer has no input")


def test_a_sample_s_answer_without_an_input_is_named(load):
    [warning] = load({"problem.yaml": "tests: [1.in]", "samples/2.ans": "", **PAIR}).warnings
    assert "2.ans: this answer has no input" in warning


def test_the_main_solution_is_in_a_language_that_is_installed(load, monkeypatch):
    monkeypatch.setenv("PATH", "")
    solutions = {f"solutions/accepted/{name}": "" for name in ("main.kt", "sum.py")}
    assert load({"problem.yaml": "", **PAIR, **solutions}).main_solution.name == "accepted/sum.py"


def test_notes_and_binaries_are_not_solutions(load):
    names = ("README.md", "main", "a.out", "main.c~", "main.hs", "sum.c")
    problem = load({"problem.yaml": "", **PAIR, **{f"solutions/accepted/{name}": "" for name in names}})
    assert [each.program.name for each in problem.solutions] == ["accepted/main.hs", "accepted/sum.c"]
    assert problem.main_solution.name == "accepted/sum.c"


def test_any_key_of_its_own_marks_a_native_package(load):
    for key in set(ProblemSpec.__struct_fields__) - {"source", "scoring"}:  # these two are ICPC's as well
        with pytest.raises(PackageError, match=rf"problem\.yaml:1: {key}: expected"):
            load({"problem.yaml": f"{key}: [[]]", "submissions/kim.py": "", **PAIR})


def test_an_unpaired_file_is_never_dropped_silently(load):
    assert "3.out" in load({**PAIR, "3.out": ""}).warnings[0]
    with pytest.raises(PackageError, match=r"2\.in: this input has no answer"):
        load({"2.in": ""})


def test_files_saved_on_windows_reach_the_solution_clean(grade):
    source = {"a.py": "import sys; print(sys.stdin.buffer.read() == b'1 2\\n' * 20000)"}
    problem = {"1.in": b"\xef\xbb\xbf" + b"1 2\r\n" * 20000, "1.out": b"\xef\xbb\xbfTrue\r\n"}
    assert grade(problem, source).verdict == "AC"
    with pytest.raises(PackageError, match=r"1\.out: this is UTF-16"):
        grade({**problem, "1.out": "True".encode("utf-16")}, source)


@pytest.mark.parametrize(
    ("spec", "fault"),
    [
        ("title: A\ntime_limt: 1", "problem.yaml:2: time_limt: unknown key. Did you mean 'time_limit'?"),
        ("title: A\n\ntime_limit: 2s", "problem.yaml:3: time_limit: expected a number, got text"),
        ("memory_limit: -5", "problem.yaml:1: memory_limit: expected a whole number >= 1"),
        ("time_limit: .nan", "problem.yaml:1: time_limit:"),
        ("time_limits:\n  c: 1\n  python: x", "problem.yaml:3: time_limits.python:"),
        ("title: A\ntitle: B", "problem.yaml:2: title: this key is given twice"),
        ("title: A\n  b: [", "problem.yaml:2: this is not valid YAML"),
        ("- a", "problem.yaml:1: expected a map, got a list"),
        (
            "groups:\n- name: a\n  tests: [1.in]\n- name: b",
            "problem.yaml:4: groups: the key 'tests' is missing",
        ),
        ("groups:\n- name: a\n  tests: [1.in]\n  points: lots", "problem.yaml:4: groups.points:"),
        ("groups:\n- {name: a, tests: [1.in], depends_on: a}", "no earlier group is named a"),
        ("tests:\n- r 1\n- r  1", "problem.yaml:3: tests: `r  1` is given twice"),
        ("tests: ['r {{M.max}}']", "no constraint is named 'M'"),
        ("tests: [none/*.in]", "no file matches none/*.in"),
        ("tests: [../outside.in]", "leads out of the package"),
        ("checker: /etc/passwd", "leads out of the package"),
        ("checker: generatr.py", "Did you mean 'generator.py'?"),
        ("checker: floats", "For numbers, give `tolerance`"),
        ("tests: [r 1]", "generated tests need answers"),
        ("a: " + "[" * 50 + "]" * 50, "nested at most"),
        ("a: &a [*a]", "at most 200000 values"),
        (
            "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "at most 200000",
        ),
        ("#" * (2 << 20), "at most 1 MiB"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_names_its_file_line_and_key(load, spec, fault):
    with pytest.raises(PackageError) as caught:
        load({"problem.yaml": spec, "generator.py": "", **PAIR})
    assert fault in str(caught.value)


def test_all_faults_come_at_once(load):
    with pytest.raises(PackageError) as caught:
        load({"problem.yaml": "titel: A\nmemory_limit: big\npasses: 0", **PAIR})
    assert len(caught.value.faults) == 3


def test_problem_yaml_as_notepad_saves_it(load):
    problem = load({"problem.yaml": "\ufefftitle: 합\r\ntolerance: 1e-6\r\n".encode(), **PAIR})
    assert (problem.title(), problem.checkers[0].absolute_tolerance) == ("합", 1e-6)


def test_constraints_reach_the_statement_and_generator_lines(load):
    files = {
        "problem.yaml": "constraints: {N: [1, 1e5]}\ntests: ['2 x r {{N.max}}']",
        "statement.md": "N ≤ {{N.max}}",
        "generator.py": "",
        "solutions/accepted/a.py": "",
    }
    problem = load(files)
    assert problem.statement().content.decode() == "N ≤ 100000"
    assert [(test.name, test.input.args) for test in problem.tests()] == [
        ("main/01", ("r", "100000")),
        ("main/02", ("r", "100000")),
    ]


@pytest.mark.parametrize("marker", [{}, {"problem.yaml": ""}])
def test_a_link_may_not_leave_the_package(load, tmp_path, marker):
    write_files(tmp_path, {"secret": "", "p/1.in": ""})
    (tmp_path / "p/1.out").symlink_to(tmp_path / "secret")
    with pytest.raises(PackageError, match="leads out of the package"):
        load(marker)


def test_names_are_sought_locally_first_and_a_source_folder_hides_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, {"logo/sol.py": "", "problems/make-white/1.in": ""}))
    write_files(tmp_path, {"problems/make-white/1.out": ""})
    assert load_problem("Logo", CONFIG).title("ko") == load_problem("logo", CONFIG).title("ko") == "로고 마크"
    assert load_problem("make-white", CONFIG).format == "plain"
    with pytest.raises(UsageError, match="Did you mean 'matrix-flip'"):
        load_problem("matrix_flip", CONFIG)


def test_names_that_are_not_utf_8_stay_apart(load):
    names = [os.fsdecode(name.encode("cp949")) for name in "가나"]
    problem = load({f"{name}.{suffix}": "1\n" for name in names for suffix in ("in", "out")})
    assert [test.name for test in problem.tests()] == [r"\xb0\xa1", r"\xb3\xaa"]


def test_hangul_pairs_up_whether_composed_or_in_pieces(load):
    [test] = load({"\u1100\u1161.in": "1\n", "가.out": "1\n"}).tests()
    assert test.answer.name == "가.out"


def test_a_folder_given_by_a_relative_path_may_hold_links(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, {"p/data": "1\n", "p/1.out": "1\n"}))
    (tmp_path / "p/1.in").symlink_to("data")
    assert len(load_problem("p", CONFIG).tests()) == 1
    (tmp_path / "p/data").unlink()
    with pytest.raises(PackageError, match=r"1\.in: No such file"):
        load_problem("p", CONFIG)


def test_a_pattern_takes_inputs_in_either_letter_case(load):
    files = {"cases/1.in": "", "cases/1.out": "", "cases/2.IN": "", "cases/2.OUT": ""}
    assert len(load({"problem.yaml": "tests: [cases/*.in]", **files}).tests()) == 2


def test_adding_problem_yaml_to_a_plain_folder_keeps_its_samples_and_warnings(load):
    files = {"sample.in": "", "sample.out": "", "2.out": "", "submissions/kim.py": ""}
    problem = load({"problem.yaml": "scoring: each", **PAIR, **files})
    assert [test.sample for test in problem.tests()] == [True, False]
    assert "2.out: this answer has no input" in problem.warnings[0]


@pytest.mark.parametrize("spec", ["title: A\nvalidation: default", "name: A\npoints: 5"])
def test_a_stray_key_does_not_make_an_icpc_package_native(load, spec):
    assert load({"problem.yaml": spec, "data/secret/1.in": "", "data/secret/1.ans": ""}).format == "icpc"


def test_a_checker_s_modules_are_found_after_a_bom_and_under_korean_names(load):
    files = {"checker.py": "\ufeffimport 도구\r\n".encode(), "도구.py": ""}
    assert list(load({"problem.yaml": "", **PAIR, **files}).checkers[0].program.support) == ["도구.py"]


@pytest.mark.parametrize("value", ["!!bool maybe", "!!timestamp soon", "!!int ''"])
def test_a_value_that_does_not_fit_its_tag_is_a_fault(load, value):
    with pytest.raises(PackageError, match="time_limit: expected a number"):
        load({"problem.yaml": f"time_limit: {value}", **PAIR})


def test_a_repeated_key_is_found_at_the_end_of_a_large_map(load):
    spec = "".join(f"{number}: {number % 2}\n" for number in range(40_000))
    with pytest.raises(PackageError, match=":40001: 7: this key is given twice"):
        load({"problem.yaml": spec + "7: 1", **PAIR})


def test_a_tab_in_the_indent_is_named(load):
    with pytest.raises(PackageError, match=":2: this is not valid YAML: indent with spaces, not tabs"):
        load({"problem.yaml": b"tests:\n\t- 1.in\n", **PAIR})
