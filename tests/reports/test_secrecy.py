"""What is for the jury alone stays out of everything that a contestant is shown."""

import json

import msgspec
import pytest

from judge.config import load_config
from judge.model import Evidence, Excerpt, TestResult, Verdict
from judge.packages import load_problem
from judge.reports.secrecy import without_secrets
from tests.conftest import write_files
from tests.formats.packages import polygon, write

SECRET = "731942"
VALIDATOR = """
    import sys
    secret = open(sys.argv[1]).read()
    for name in ("judgemessage", "judgeerror"):
        open(f"{sys.argv[3]}{name}.txt", "w").write(f"Jury {secret}")
    print(f"Jury {secret}", file=sys.stderr)
    if secret.startswith("again"):
        open(sys.argv[3] + "nextpass.in", "w").write(secret[5:])
        sys.exit(42)
    open(sys.argv[3] + "teammessage.txt", "w").write("For the team")
    sys.exit(43)
"""


def icpc(kind, input=SECRET):
    files = {f"data/{group}/1.in": f"{input}\n" for group in ("sample", "secret")}
    files |= {f"data/{group}/1.ans": "0\n" for group in ("sample", "secret")}
    metadata = f"problem_format_version: 2025-09\nname: P\ntype: {kind}\nlimits: {{time_limit: 5}}\n"
    return files | {"problem.yaml": metadata, "output_validator/check.py": VALIDATOR}


def native(interactor, source):
    return {
        "problem.yaml": f"interactor: {interactor}\ntests: [cases/1.in]\n",
        "statement.md": "Guess the number.\n",
        "interactor.py": source,
        "samples/1.in": f"{SECRET}\n",
        "samples/1.ans": "0\n",
        "cases/1.in": "5\n",
        "cases/1.ans": "0\n",
    }


KIT = native(
    "interactor.py",
    """
    def interact(input, solution, answer):
        solution.require(solution.integer() == input.integer(), "wrong guess")
    """,
)
TESTLIB = native(
    "{path: interactor.py, convention: testlib}",
    "import sys; sys.exit('wrong answer it was ' + open(sys.argv[1]).read())",
)


def test_a_sample_shows_the_teams_message_alone(grade):
    result = grade(icpc("pass-fail"), {"a.py": "input('Number: ')"})
    assert result.failure.message.startswith(f"Jury {SECRET}\n\nFor the team")
    public = without_secrets(result)
    assert public.failure.message.startswith('For the team. The prompt "Number: "')
    assert public.failure.evidence.input.lines == (SECRET,) and "Jury" not in repr(public)


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        (icpc("interactive"), "For the team"),
        (icpc("[interactive, multi-pass]", f"again{SECRET}"), "pass 2: For the team"),
        (KIT, "wrong guess"),
        (TESTLIB, ""),
    ],
)
def test_a_failed_interactive_sample_keeps_its_input_secret(grade, problem, message):
    result = grade(problem, {"a.py": "print(4)"})
    assert result.verdict is Verdict.WA and result.failure.sample and SECRET in repr(result)
    public = without_secrets(result)
    assert SECRET not in repr(public) and public.failure.message == message


def test_a_run_twice_sample_keeps_the_interactors_input_secret(grade, tmp_path):
    assets = '<interactor><source path="files/i.py" type="python.3"/></interactor>'
    files = polygon('<test sample="true"/>', judging='run-count="2"', assets=assets)
    files |= {"files/i.py": "import sys; open(sys.argv[2], 'w')", "tests/01": SECRET, "tests/01.a": SECRET}
    result = grade(write(tmp_path, files), {"a.py": "print(4)"})
    assert result.verdict is Verdict.WA and result.failure.sample and SECRET in repr(result)
    public = without_secrets(result)
    assert SECRET not in repr(public) and public.failure.evidence.output.lines == ("4",)


def test_a_skipped_group_does_not_name_the_secret_test_that_failed(grade):
    names = f"data/secret/a{SECRET}", "data/secret/b/1"
    files = {f"{name}.{part}": "1\n" for name in names for part in ("in", "ans")}
    result = grade(
        files | {"problem.yaml": "name: P\ntype: scoring", ".timelimit": "5"}, {"a.py": "print(4)"}
    )
    assert result.groups[-1].blocked_by == f"secret/a{SECRET}"
    assert without_secrets(result).groups[-1].blocked_by == "#1"


def test_results_stored_before_messages_were_told_apart(grade):
    part = Excerpt(("1",), 1)
    stored = {
        "by a checker": (Verdict.WA, Evidence(part, part)),
        "by an interactor": (Verdict.WA, Evidence(part, dialogue=part)),
        "on acceptance": (Verdict.AC, None),
        "on a comparison": (Verdict.WA, Evidence(part, part, part)),
        "on a crash": (Verdict.RTE, Evidence(part, part)),
    }
    tests = [
        TestResult("sample/1", verdict, message=message, sample=True, evidence=evidence)
        for message, (verdict, evidence) in stored.items()
    ]
    public = without_secrets(msgspec.structs.replace(grade(KIT, {"a.py": "print(4)"}), tests=tests)).tests
    assert [test.message for test in public] == ["", "", "", "on a comparison", "on a crash"]
    assert public[0].evidence.input and not public[1].evidence.input and public[1].evidence.dialogue


@pytest.mark.parametrize("problem", [KIT, icpc("interactive")])
def test_a_statement_never_shows_an_interactors_input(cli, tmp_path, problem):
    write_files(tmp_path / "p", problem)
    for options in ((), ("--json",)):
        shown = cli("show", "p", *options)
        assert shown.returncode == 0 and SECRET not in shown.stdout


def test_a_text_written_for_the_statement_is_shown(tmp_path):
    write_files(tmp_path, icpc("interactive") | {"data/sample/1.in.statement": "higher\n"})
    (sample,) = load_problem(tmp_path, load_config()).samples
    assert (sample.input.read_text(), sample.output) == ("higher\n", None)


def test_an_export_keeps_an_interactors_input_out_of_its_samples(cli, tmp_path):
    solution = {"solutions/accepted/a.py": "print(5)\n", "samples/1.in": "5\n", "cases/1.in": "5 \n"}
    write_files(tmp_path / "p", KIT | solution)
    done = cli("export", "p", "--out", "exported")
    assert done.returncode == 0, done.stderr
    assert not list(tmp_path.glob("exported/data/sample/*.in"))
    assert json.loads(cli("show", "exported", "--json").stdout)["samples"] == []
