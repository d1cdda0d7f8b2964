import pytest

from judge.authoring.export import Version, export
from judge.authoring.verify import verify
from judge.config import load_config
from judge.errors import PackageError, UsageError
from judge.model import Program
from judge.packages import load_problem
from tests.formats.olympiad import CHECKER, FIFO_STUB, FUNCTION, GENERATOR, MANAGER, cms, off_by, stored
from tests.formats.packages import DOUBLE, write, wrong_on

CONFIG = load_config()


def groups(problem):
    return [
        (each.name, each.max_score, [test.name for test in each.tests()]) for each in problem.root.groups()
    ]


def scored(kind, parameters, count=3):
    return f"n_input: {count}\nscore_type: {kind}\nscore_type_parameters: {parameters}\n"


def test_a_task_saved_on_windows_is_generated_validated_and_scored(bench):
    files = cms(
        "n_input: 9", "# n\n#ST: 0\n#COPY: statement/in.txt\n# ST: 40\n2 # small\n\n#ST: 60\n3\n4\n"
    ) | {
        "statement/in.txt": "1\n",
        "statement/english.md": "Double it.",
        "statement/statement.pdf": "%PDF",
        "att/tool.py": "",
        "gen/valida.py": "import os, sys, limits\nsubtask = int(sys.argv[2])\n"
        "assert int(open(sys.argv[1]).read()) <= limits.MOST[subtask]\n"
        "assert os.environ['TM_SUBTASK'] == str(subtask - 1)",
        "gen/limits.py": "MOST = [4, 1, 2, 4]",
    }
    problem = bench.load({name: "\ufeff" + text.replace("\n", "\r\n") for name, text in files.items()})
    assert (problem.format, problem.title(), problem.limits.time_s, problem.limits.memory_mib) == (
        "CMS",
        "Double",
        4,
        128,
    )
    assert [(each.language, each.markup) for each in problem.statements] == [
        ("en", "markdown"),
        ("it", "pdf"),
    ]
    assert ([each.name for each in problem.samples], list(problem.attachments)) == (["000"], ["tool.py"])
    assert "n_input is 9" in problem.warnings[0]
    assert [bench.outcome(source) for source in (DOUBLE, wrong_on(4))] == [("AC", 100), ("WA", 40)]
    bench.load({"gen/limits.py": "MOST = [4, 1, 1, 4]"})
    assert "the input is invalid" in bench.run(DOUBLE).cause


def test_files_are_the_default_and_eval_is_defined(bench):
    bench.load({"task.yaml": "timeout: 4\nmemlimit: 64\ntotal_value: 30"} | stored(1, 2))
    source = """#include <stdio.h>
    int main() {
    #ifdef EVAL
        freopen("input.txt", "r", stdin); freopen("output.txt", "w", stdout);
    #endif
        int n = 0; scanf("%d", &n); printf("%d", n + 1);
    }"""
    assert bench.outcome(source, "a.c") == ("WA", 15)


@pytest.mark.parametrize(
    ("printed", "cause"),
    [(" 1 \t 2\r\n3\n\n \n", ""), ("1 2 3", "line 1"), ("1 2\n\n3", "line 2"), ("  1   5\n3", "column 7")],
)
def test_outputs_are_compared_by_the_tokens_of_each_line(bench, printed, cause):
    bench.load(cms(gen=None) | stored(1) | {"output/output0.txt": "1 2\n3\n"})
    result = bench.run(f"print(end={printed!r})")
    assert (result.verdict == "AC") == (not cause) and cause in result.cause


@pytest.mark.parametrize(
    ("settings", "score"),
    [
        ("", 20 + 60),
        (scored("GroupMul", "[[40, 2], [60, 1]]"), 10 + 60),
        (scored("GroupMin", "[[40, '00[01]'], [50, '002|000'], [10, ['002']]]"), 20 + 25 + 10),
        (scored("GroupMin", "[{max_score: 100, testcases: 3}]"), 50),
        (scored("Sum", "10"), 20),
    ],
)
def test_a_checker_s_shares_under_each_score_type(bench, settings, score):
    bench.load(cms(settings) | {"check/checker.py": CHECKER, "check/checker": "a stale binary"})
    assert bench.outcome(off_by(1, 1, 2)) == ("WA", score)


@pytest.mark.parametrize(
    "body",
    ["echo 1; exit 1", "echo Correct", "echo 1.5", "echo -1", "echo nan", "echo 0; echo Judge Failure >&2"],
)
def test_a_checker_that_breaks_the_convention_is_a_judge_error(bench, body):
    bench.load(cms() | {"cor/correttore": f"#!/bin/sh\n{body}"})
    assert bench.run(DOUBLE).verdict == "JE"
    bench.load({"cor/correttore": "#!/bin/sh\necho 1e0"})
    assert bench.run(DOUBLE).verdict == "AC"


def test_graders_are_built_with_the_submission_and_decide_the_languages(bench):
    files = cms() | {
        "sol/grader.c": '#include <stdio.h>\n#include "double.h"\n'
        'int main() { int n; scanf("%d", &n); printf("%d", f(n)); }',
        "sol/double.h": "int f(int);",
        "sol/grader.py": "import double\nprint(double.f(int(input())))",
        "sol/solution.py": FUNCTION,
    }
    assert bench.load(files).languages == ("python", "pypy", "c")
    assert bench.run('#include "double.h"\nint f(int n) { return 2 * n; }', "grader.c").verdict == "AC"
    with pytest.raises(UsageError, match="takes only"):
        bench.run("", "a.cpp")


def test_an_output_only_task(bench):
    problem = bench.load({"task.yaml": "output_only: true"} | stored(1, 2, 3, 4))
    outputs = Program("outputs", {"output_000.txt": b"2", "output_001.txt": b"5", "output_003.txt": b"8"})
    assert (bench.engine.run(problem, outputs).score, problem.warnings) == (50, ())
    assert list(problem.attachments) == [f"input_00{index}.txt" for index in range(4)]


@pytest.mark.parametrize("has_stub", [True, False])
def test_a_communication_task(bench, tmp_path, has_stub):
    files = cms("num_processes: 2") | {"check/manager.py": MANAGER}
    problem = bench.load(
        files | {"sol/stub.py": FIFO_STUB, "sol/solution.py": FUNCTION} if has_stub else files
    )
    assert bench.misses() == {}
    assert bench.outcome("def f(n): return n * n" if has_stub else wrong_on(1, 3)) == ("WA", 0)
    assert [check.faults for check in verify(bench.engine, problem).checks if check.name == "interactor"] == [
        ()
    ]
    with pytest.raises(UsageError, match="a manager that talks to the solution"):
        export(bench.engine, problem, tmp_path / "out", Version("2025-09"))


def test_task_maker_s_cases_dependencies_and_expected_results(bench):
    cases = """
        : GEN default gen/first.py N
        : GEN other gen/other.sh
        : VAL default gen/check.py $INPUT $ST_NAME $N
        : CONSTRAINT $N <= 9
        : SUBTASK 30 small
        1 # one
        : SUBTASK 70 large
        : STDEP small
        : RUN other "1 + 4"
    """
    files = {
        "task.yaml.orig": "title: Double\ntime_limit: 4\nmemory_limit: 64",
        "gen/cases.gen": cases,
        "gen/first.py": GENERATOR,
        "gen/other.sh": "echo $(($1))",
        "gen/check.py": "import sys\nassert sys.argv[2] == 'large' or sys.argv[3] == input()",
        "sol/solution.py": DOUBLE,
        "sol/small.py": "# @check-accepted: sm*\n# @check-zero: large\n" + wrong_on(5),
        "sol/boasts.py": "# @check-accepted: large\n" + wrong_on(1),
        "sol/notes.py": "",
    }
    assert groups(bench.load(files)) == [("small", 30, ["000"]), ("large", 70, ["000", "001"])]
    assert (len(bench.problem.solutions), list(bench.misses())) == (3, ["boasts.py"])


def test_an_export_scores_as_the_task_does(bench, tmp_path):
    validator = "import sys\nassert open(sys.argv[1]).read() and sys.argv[2]"
    original = bench.load(cms() | {"check/checker.py": CHECKER, "gen/validator.py": validator})
    export(bench.engine, original, out := tmp_path / "out", Version("2025-09"))
    for _ in range(2):
        bench.engine.generate(problem := load_problem(out, CONFIG))
        assert bench.engine.run(problem, Program("a.py", {"a.py": off_by(1, 3).encode()})).score == 70
        (out / "judge.json").unlink(missing_ok=True)


def test_a_compile_error_stands_though_the_task_s_own_solution_has_one_too(bench):
    bench.load(cms(gen=None) | stored(1) | {"sol/solution.c": "outdated"})
    assert bench.run("int main( {", "a.c").verdict == "CE"


def test_only_a_copy_of_a_public_file_is_a_sample(bench):
    copies = {"gen/counterexample.txt": "1", "gen/example1.txt": "2"}
    problem = bench.load(cms(gen="".join(f"#COPY: {name}\n" for name in copies)) | copies)
    assert [test.sample for test in problem.tests()] == [False, True]


def test_old_settings_beside_the_folder(tmp_path):
    write(tmp_path, {"double.yaml": "nome_breve: double\nnome: Doppio\ntimeout: 3\nmemlimit: 9\nn_input: 1"})
    problem = load_problem(write(tmp_path / "double", stored(1, 2)), CONFIG)
    assert (problem.title(), problem.limits.time_s, groups(problem)) == (
        "Doppio",
        3,
        [("tests", 100, ["000"])],
    )


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (cms(scored("GroupThreshold", "[[100, 3, 0.5]]")), "GroupThreshold is not supported"),
        (cms("output_only_testcases: 1,2"), "output_only_testcases"),
        (cms() | {"check/controller.cpp": ""}, "controller are not supported"),
        (cms() | {"gen/gen.toml": ""}, "gen.toml: is not supported"),
        ({"task.yaml": "", "managers/checker.py": ""}, "Terry task"),
        ({"task.toml": ""}, "task.toml and gen.toml are not supported"),
        (cms() | {"check/checker.hs": ""}, r"add a language for \.hs"),
        (cms() | {"gen/generator.py": "#!/usr/bin/env python2\n"}, "a language with the id python2"),
        (cms() | {"gen/generator.py": None}, r"generator\.\*: is missing"),
        (cms() | {"sol/solution.py": None}, r"output0\.txt: is missing"),
        (cms("n_input: 2", None) | stored(1), r"input1\.txt: is missing"),
        (cms(gen="1\n#ST: 100\n2"), "GEN:2: some tests come before"),
        (cms(gen="#ST: 50\n#ST: 50\n2"), "subtask1 has no tests"),
        (cms(gen="#ST: 100\n#COPY: ../x"), "GEN:2: ../x leads out"),
        (cms(gen="#ST: 100\n#STDEP: x\n1"), "GEN:2: there is no subtask named x"),
        (cms(gen="1" * 5000), "at most 4,096 characters"),
        (cms(gen="#ST: 0\n1\n" * 1001), "1,000 subtasks"),
        (cms("num_processes: 33"), "num_processes"),
        (cms(scored("GroupMin", "[[100, '(|)(|)(|)(|)(|)x']]")), "too complex"),
        (cms(scored("GroupMin", "[[100, 4]]")), "counts 4 tests"),
    ],
)
def test_what_cannot_be_judged_is_refused_by_name(tmp_path, files, cause):
    with pytest.raises(PackageError, match=cause):
        load_problem(write(tmp_path / "double", files), CONFIG)


@pytest.mark.parametrize(("setting", "score"), [("", 87.5), ("score_precision: 0", 88)])
def test_the_score_is_rounded_where_the_task_says_so(bench, tmp_path, setting, score):
    bench.load(cms(setting, "#ST: 25\n1\n#ST: 75\n2\n") | {"check/checker.py": CHECKER})
    assert bench.outcome(off_by(1, 1)) == ("WA", score)
    export(bench.engine, bench.problem, tmp_path / "out", Version.CURRENT)
    bench.problem = load_problem(tmp_path / "out", CONFIG)
    assert bench.outcome(off_by(1, 1)) == ("WA", score)


def test_a_generator_may_be_a_link_to_echo(engine, tmp_path):
    files = cms()
    del files["gen/generator.py"]
    (write(tmp_path / "echoed", files) / "gen/generatore.sh").symlink_to("/bin/echo")
    problem = load_problem(tmp_path / "echoed", CONFIG)
    assert engine.run(problem, Program("a.py", {"a.py": off_by(1, 3).encode()})).score == 40
