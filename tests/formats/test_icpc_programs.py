"""Where the programs of an ICPC package run, what they may write, and how drivers start submissions."""

import pytest

from judge.errors import UsageError
from judge.model import Program
from tests.formats.packages import DOUBLE, NEW, TIMED, doubles, output_validator

BASE = {"problem.yaml": NEW + TIMED, **doubles("secret", 3)}
C_READS_FILE = '#include <stdio.h>\nint main() { putchar(fgetc(fopen("table/six.dat", "r"))); }'


def run_files(bench, files):
    return bench.engine.run(
        bench.problem, Program("sol", {name: text.encode() for name, text in files.items()})
    )


@pytest.mark.parametrize("source", [{"a.py": "print(open('table/six.dat').read())"}, {"a.c": C_READS_FILE}])
def test_a_submission_opens_its_own_files(bench, source):
    bench.load(BASE)
    assert run_files(bench, source | {"table/six.dat": "6"}).verdict == "AC"


def test_a_submission_s_working_folder_holds_nothing_else(bench):
    bench.load(BASE | {"data/secret/3.ans": "answer.py extra", "data/secret/3.files/extra": ""})
    assert bench.run("import os\nprint(*sorted(os.listdir()))").verdict == "AC"


def test_other_formats_keep_a_student_s_stale_files_out_of_the_working_folder(bench):
    bench.load({"1.in": "3", "1.out": "False"})
    files = {"a.py": "import os\nprint(os.path.exists('input.txt'))", "input.txt": "1"}
    assert run_files(bench, files).verdict == "AC"


def test_a_test_s_files_replace_included_modules(bench):
    bench.load(BASE | {"include/python3/secret.py": "N = 0", "data/secret/3.files/secret.py": "N = 6"})
    assert bench.run("import secret\nprint(secret.N)").verdict == "AC"


@pytest.mark.parametrize("kind", ["pass-fail", "interactive", "multi-pass"])
def test_an_output_validator_sees_the_submitted_files_and_cannot_mistake_them_for_its_own(bench, kind):
    body = (
        "import os\n"
        f"if n == 3 and {kind == 'multi-pass'}:\n"
        "    (feedback / 'nextpass.in').write_text('4')\n"
        "    sys.exit(42)\n"
        "sys.exit(42 if sorted(os.listdir()) == ['a.py', 'feedback', 'input', 'lib.dat'] else 43)"
    )
    files = {"output_validator/v.py": output_validator(body), "include/default/lib.dat": ""}
    bench.load(BASE | files | {"problem.yaml": NEW + TIMED + f"type: {kind}"})
    assert run_files(bench, {"a.py": "", "input": "junk", "feedback/nextpass.in": "5"}).verdict == "AC"


def test_input_validators_and_graders_open_their_own_files(bench):
    bench.load(
        {
            "problem.yaml": TIMED + "type: scoring",
            **doubles("secret", 3),
            "input_validators/v/run": "exit $(cat code)",
            "input_validators/v/code": "42",
            "data/secret/testdata.yaml": "grading: custom",
            "graders/g/g.py": "print('AC', open('score').read())",
            "graders/g/score": "7",
        }
    )
    bench.engine.generate(bench.problem)
    assert bench.outcome(DOUBLE) == ("AC", 7)


@pytest.mark.parametrize(
    ("version", "limit", "verdicts"),
    [
        (NEW, ", output: 1", ["AC", "OLE", "OLE", "OLE"]),
        ("", ", output: 1", ["AC", "OLE", "AC", "AC"]),
        (NEW, "", ["AC"] * 4),
    ],
)
def test_a_stated_output_limit_is_exact(bench, version, limit, verdicts):
    yaml = f"{version}allow_file_writing: true\nlimits: {{time_limit: 5{limit}}}"
    bench.load(BASE | {"problem.yaml": yaml, "data/secret/3.ans": "6".ljust(600_000)})
    full = "import sys\nprint('6'.ljust(2**20 - 1))\n"
    extras = ("", "print()", "print(file=sys.stderr)", "open('file', 'w').write('x')")
    assert [bench.run(full + extra).verdict for extra in extras] == verdicts


def test_the_output_limit_is_8_mib_unless_the_answer_needs_more(bench):
    for answer, verdict in (("6", "OLE"), ("6".ljust(5 << 20), "AC")):
        bench.load(BASE | {"data/secret/3.ans": answer})
        assert bench.run("print('6'.ljust(9 << 20))").verdict == verdict


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({}, "RTE"),
        ({"problem.yaml": NEW + TIMED + "allow_file_writing: true"}, "AC"),
        ({"problem.yaml": TIMED}, "AC"),
        ({"problem.yaml": "name: Double", ".timelimit": "5"}, "RTE"),
    ],
)
def test_a_submission_writes_files_only_where_the_package_allows_it(bench, files, verdict):
    bench.load(BASE | files)
    assert bench.run("open('note', 'w')\n" + DOUBLE).verdict == verdict


def test_a_driver_may_fork_but_a_submission_without_one_may_not(bench):
    forking = "#include <unistd.h>\n#include <sys/wait.h>\n#include <stdio.h>\nint six();\n"
    forking += 'int main() { if (fork()) return wait(0) < 0; printf("%d", six()); }\n'
    six = "int six() { return 6; }"
    bench.load(BASE)
    assert bench.run(forking + six, "a.c").verdict == "RTE"
    bench.load(BASE | {"include/c/driver.c": forking})
    assert bench.run(six, "a.c").verdict == "AC"


@pytest.mark.parametrize("folder", ["python3/inner", "default", "default/inner"])
def test_a_driver_starts_the_program_wherever_it_lies(bench, folder):
    bench.load(BASE | {f"include/{folder}/main.py": "print(6)", "include/default/main.js": ""})
    assert bench.run("if __name__ == '__main__': print(0)").verdict == "AC"


def test_a_submission_of_several_files_under_a_driver_that_imports_it(bench):
    driver = "from solution import six\nprint(six)"
    bench.load(
        {"problem.yaml": "include: {python: driver}", "driver/main.py": driver, "1.in": "", "1.out": "6"}
    )
    assert run_files(bench, {"main.py": "six = 6", "notes.md": ""}).verdict == "AC"
    assert run_files(bench, {"solution.py": "from util import six", "util.py": "six = 6"}).verdict == "AC"
    with pytest.raises(UsageError, match=r"named solution\.py"):
        run_files(bench, {"mine.py": "from util import six", "util.py": "six = 6"})


def test_a_package_s_own_programs_may_need_cpp23(bench):
    needs = "#include <stdio.h>\nstatic_assert(__cplusplus > 202002L);\nint main() { %s; }"
    files = {"output_validator/v.cpp": needs % "return 42", "submissions/accepted/a.cpp": needs % 'puts("6")'}
    bench.load(BASE | files)
    assert bench.misses() == {}
    assert bench.run(needs % "return 0", "a.cpp").verdict == "CE"
