"""An export is judged as its original is: by judge, by judge without the side file, and by problemtools."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from msgspec.structs import replace

from judge.authoring.export import Version, export
from judge.authoring.export.latex import markdown_to_latex
from judge.errors import PackageError, UsageError
from judge.grading import Options
from judge.model import Program
from judge.packages import load_problem
from tests.authoring.setting import CHECKER, DOUBLE, SOUND, YAML, on
from tests.conftest import ROOT, require_tool, write_files
from tests.formats.packages import NEW, TIMED, doubles, polygon

SCORED = {
    **SOUND,
    "checker.py": "from shared.sums import twice\n"
    + CHECKER.replace("2 * input.integer()", "twice(input.integer())"),
    "shared/__init__.py": "",
    "shared/sums.py": "import os.path, factor\nfrom .deep import one\n"
    "twice = lambda n: factor.TWO * one.ONE * n",
    "shared/deep/one.py": "ONE = 1",
    "factor.py": "TWO = 2",
    "validator.py": "import shared.sums\n" + SOUND["validator.py"],
    "generator.py": "from shared import sums\n" + SOUND["generator.py"],
    "solutions/wrong_answer/sample.py": on(3, "n = 0"),
    "solutions/run_time_error/always.py": "raise SystemExit(1)",
}
PARTIAL = {
    **SOUND,
    "problem.yaml": YAML.replace("[fixed 100]", "[fixed 100, fixed 50], scoring: each"),
    "checker.py": """
        from judge.kit import Partial
        def check(input, output, answer):
            return Partial({0: 1, 2: 0.5}.get(output.integer() - answer.integer(), 0))
    """,
    "solutions/partially_accepted/near.py": "n = int(input())\nprint(2 * n + 2 * (n in (9, 50)))",
}
TESTLIB_IN_C = {
    **SOUND,
    "problem.yaml": YAML + "checker: {path: check.c, convention: testlib}\n",
    "check.c": """
        #include <stdio.h>
        int main(int argc, char **argv) {
            int found = -1, expected;
            fscanf(fopen(argv[2], "r"), "%d", &found);
            fscanf(fopen(argv[3], "r"), "%d", &expected);
            return found != expected;
        }
    """,
    "solutions/wrong_answer/nine.py": on(9, "n = 0"),
}
ICPC_WITH_A_MODULE = {
    **SOUND,
    "problem.yaml": YAML + "checker: {path: verdict.py, convention: icpc}\n",
    "verdict.py": "import sys, codes\nsys.exit(codes.CODES[input() == open(sys.argv[2]).read().strip()])",
    "codes.py": "CODES = 43, 42",
    "solutions/wrong_answer/nine.py": on(9, "n = 0"),
}
LINES = {**SOUND, "problem.yaml": YAML + "checker: lines\n", "solutions/wrong_answer/a.py": on(9, "print()")}
TOLERANT = {
    **SOUND,
    "problem.yaml": YAML + "tolerance: 0.01\n",
    "solutions/accepted/z.py": on(9, "n += 0.001"),
}


@pytest.fixture
def exported(engine, tmp_path):
    """Gives the original, loaded, and the export's path."""

    def run(problem, version="legacy", out="double"):
        source = write_files(tmp_path / "source", problem) if isinstance(problem, dict) else problem
        original = load_problem(source, engine.config)
        run.said = export(engine, original, tmp_path / out, Version(version))
        return original, tmp_path / out

    return run


def results(engine, problem, programs):
    judged = (engine.run(problem, program, Options()) for program in programs)
    return [
        (
            each.verdict,
            each.score,
            each.limits.time_s,
            each.groups,
            [(test.name, test.verdict, test.message) for test in each.tests],
        )
        for each in judged
    ]


@pytest.mark.parametrize(
    ("problem", "version"),
    [
        (SCORED, "legacy"),
        (SCORED, "2025-09"),
        (PARTIAL, "legacy"),
        (PARTIAL, "2025-09"),
        (TESTLIB_IN_C, "legacy"),
        (ICPC_WITH_A_MODULE, "2025-09"),
        (LINES, "2025-09"),
        (TOLERANT, "legacy"),
        (ROOT / "examples/interactive", "legacy"),
        (ROOT / "examples/multi-pass", "2025-09"),
        (ROOT / "examples/grader", "2025-09"),
    ],
)
def test_an_export_gives_the_same_results_and_the_same_scores_without_its_side_file(
    engine, exported, problem, version
):
    original, out = exported(problem, version)
    before = results(engine, original, [each.program for each in original.solutions])
    copy = load_problem(out, engine.config)
    assert copy.warnings == ()
    assert [(each.program.name, each.expectations) for each in copy.solutions] == [
        (each.program.name, each.expectations) for each in original.solutions
    ]
    assert results(engine, copy, [each.program for each in copy.solutions]) == before

    (out / "judge.json").unlink()
    bare = load_problem(out, engine.config)
    engine.generate(bare)  # which runs the exported validators
    after = results(engine, bare, [each.program for each in copy.solutions])
    assert [each[1] for each in after] == [each[1] for each in before]


def test_a_polygon_package_with_unequal_points(engine, exported):
    tests = "".join(f'<test method="manual" points="{points}"/>' for points in (10, 10, 80))
    original, out = exported(polygon(tests), "2025-09")
    programs = [Program("a.py", {"a.py": on(2, "n = 0").encode()})]
    assert results(engine, load_problem(out, engine.config), programs) == results(engine, original, programs)
    (out / "judge.json").unlink()
    assert engine.run(load_problem(out, engine.config), programs[0]).score == 90


def test_polygon_s_scale_of_partial_results_holds_in_an_export(engine, exported):
    checker = "import sys  # as _pc(n) does\nn = int(open(sys.argv[2]).read())\n"
    checker += "print(f'partially correct ({n})', file=sys.stderr)\nsys.exit(n)"
    original, out = exported(polygon('<test points="40"/>') | {"files/check.py": checker}, "2025-09")

    def scores(problem):
        programs = (Program("a.py", {"a.py": b"print(%d)" % n}) for n in (100, 150, 200))
        return [engine.run(problem, program).score for program in programs]

    assert scores(original) == scores(load_problem(out, engine.config)) == [20, 30, 40]
    (out / "judge.json").unlink()
    assert scores(load_problem(out, engine.config)) == [20, 30, 40]


def built(folder):
    """Gives a function that runs the program. As DOMjudge and BAPCtools need, it has no inner folder."""
    assert all(path.is_file() for path in folder.iterdir())
    require_tool("pypy3")  # the oldest Python at hand, and one without judge
    subprocess.run(["./build"], cwd=folder, check=True)

    def run(text, *args):
        command = ["pypy3", "-I", folder / "main.py", *args]
        return subprocess.run(command, input=text, text=True, capture_output=True).returncode

    return run


def test_validators_run_without_judge_and_hold_a_group_to_its_bounds(exported, tmp_path):
    _, out = exported({**SCORED, "problem.yaml": YAML.replace("[1, 100]", "[1, 100], M: [0, .inf]")})
    settings = yaml.safe_load((out / "data/secret/1-small/2-part/testdata.yaml").read_text())
    assert (settings["accept_score"], settings["grader_flags"]) == (40, "min first_error")
    validate, flags = built(out / "input_validators/validator"), settings["input_validator_flags"]
    assert [validate("10\n"), validate("101\n")] == [42, 43]
    assert [validate("9\n", flags), validate("10\n", flags)] == [42, 43]
    check = built(out / "output_validators/checker")
    files = out / "data/sample/1.in", out / "data/sample/1.ans", tmp_path
    assert [check("6", *files), check("7", *files)] == [42, 43]


def test_a_testlib_checker_that_fails_rejects_nobody(exported, tmp_path):
    checker = """
        import sys
        said, code = open(sys.argv[2]).read().rsplit(",", 1)
        print(said, file=sys.stderr)
        sys.exit(int(code))
    """
    settings = YAML + "checker: {path: check.py, convention: testlib}\n"
    _, out = exported({**SOUND, "problem.yaml": settings, "check.py": checker})
    check = built(out / "output_validators/checker")
    args = (
        out / "data/sample/1.in",
        out / "data/sample/1.ans",
        tmp_path,
        "worth=33.33333333",
        "score=score.txt",
    )
    codes = {"ok,0": 42, "wrong answer,1": 43, "crash": 1, "points 33.33333,7": 42, "points 34,7": 1}
    codes |= {
        'Exception in thread "main" java.lang.NullPointerException,1': 1,
        "wrong answer found:\nTraceback (most recent call last):,1": 43,
        "wrong answer found:\npartially correct (1),1": 43,
        "partially correct (1),1": 42,
    }
    assert {output: check(output, *args) for output in codes} == codes


def test_flags_that_all_tests_share_are_where_domjudge_reads_them(exported):
    _, out = exported(TOLERANT)
    flags = yaml.safe_load((out / "problem.yaml").read_text())["validator_flags"]
    assert flags == "case_sensitive float_absolute_tolerance 0.01 float_relative_tolerance 0.01"
    assert not any("tolerance" in path.read_text() for path in out.rglob("testdata.yaml"))


def test_problemtools_verifies_groups_and_scores(exported):
    _, out = exported({name: text for name, text in SCORED.items() if name != "checker.py"})
    assert problemtools(out, "-p", "config", "data", "submissions") == []


# problemtools starts PyPy several times for each test, and takes minutes over these problems in full.
@pytest.mark.parametrize("name", ["beautiful-square", "logo", "make-white", "matrix-flip", "rectangle-sums"])
def test_problemtools_verifies_the_first_test_of_each_group_of_a_bundled_problem(exported, name):
    _, out = exported(name)
    for folder in {path.parent for path in out.glob("data/**/*.in")}:
        for path in sorted(folder.glob("*.in"))[1:]:
            path.unlink()
            path.with_suffix(".ans").unlink()
    one_solution = "accepted/knapsack" if name == "logo" else "accepted/main"
    assert problemtools(out, "-s", one_solution, "-p", "config", "data", "submissions") == []


def problemtools(folder, *options):
    """The errors that it finds."""
    require_tool("pypy3")
    command = [Path(sys.executable).with_name("verifyproblem"), folder, *options]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # its grader starts `python3`
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "PATH": path})
    said = done.stdout + done.stderr
    assert " tested: " in said, said
    return [line for line in said.splitlines() if "ERROR" in line or "CRITICAL" in line] or [
        said
    ] * done.returncode


def test_the_command_writes_a_zip_and_announces_the_side_file(cli, tmp_path):
    settings = YAML + "time_limits: {python: 7}\naccepts_text: true\nunjudged_samples: [2]\n"
    write_files(
        tmp_path / "p", {**SOUND, "problem.yaml": settings, "samples/2.in": "4\n", "samples/2.ans": "0\n"}
    )
    done = cli("export", "p", "--out", "double.zip")
    assert "judge.json" in done.stdout and "python 7 s" in done.stdout
    with zipfile.ZipFile(tmp_path / "double.zip") as archive:
        assert archive.read(".timelimit") == b"5\n"
        assert b"Double $N \\le 100$." in archive.read("problem_statement/problem.en.tex")
    result = cli("run", "double.zip", "p/solutions/accepted/main.py", "--json").json
    assert (result["score"], result["time_limit_s"]) == (100, 7)
    assert cli("show", "double.zip").stdout.splitlines()[1:] == cli("show", "p").stdout.splitlines()[1:]


def test_the_limit_on_source_size_leaves_room_for_the_solutions(exported):
    _, out = exported({**SOUND, "solutions/accepted/long.py": DOUBLE + "#" * (200 << 10)})
    assert yaml.safe_load((out / "problem.yaml").read_text())["limits"]["code"] == 201


def test_a_solution_that_only_judge_can_build_is_set_aside(engine, tmp_path):
    problem = load_problem(write_files(tmp_path / "source", SOUND), engine.config)
    split = Program("accepted/split", {"grader/main.c": b"", "sol/a.c": b""}, {"io.h": b""})
    whole = Program("accepted/whole", {"sol/a.c": b""}, {"io.h": b""})
    solutions = tuple(replace(problem.solutions[0], program=each) for each in (split, whole))
    export(engine, replace(problem, solutions=solutions), tmp_path / "out", Version.LEGACY)
    assert (tmp_path / "out/judge_solutions/accepted/split/grader/main.c").is_file()
    assert [path.name for path in tmp_path.glob("out/submissions/accepted/*")] == ["whole"]


def test_only_an_earlier_export_is_replaced_and_only_when_asked(engine, exported, tmp_path):
    original, out = exported(SOUND)
    write_files(out, {"stale": "", ".git/HEAD": "precious"})
    with pytest.raises(UsageError, match="--force"):
        export(engine, original, out, Version.LEGACY)
    export(engine, original, out, Version.LEGACY, replace=True)
    assert not (out / "stale").exists()
    assert (out / ".git/HEAD").read_text() == "precious"
    write_files(tmp_path / "mine", {"notes": "precious", "judge.json": "{}"})
    for taken in (tmp_path / "mine", tmp_path / "mine/notes", original.folder):
        with pytest.raises(UsageError, match="choose another path"):
            export(engine, original, taken, Version.LEGACY, replace=True)
    assert (tmp_path / "mine/notes").read_text() == "precious"
    with pytest.raises(UsageError, match="give the original by its path"):
        export(engine, load_problem(out, engine.config), out, Version.LEGACY, replace=True)


def test_what_legacy_cannot_hold_is_refused(exported, tmp_path):
    with pytest.raises(UsageError, match="no multi-pass problems; use --format 2025-09"):
        exported(ROOT / "examples/multi-pass")
    assert not (tmp_path / "double").exists()


def test_a_test_added_to_an_export_is_judged(engine, exported):
    _, out = exported(SOUND, "2025-09")
    write_files(out / "data/secret/2-large", {"9.in": "77\n", "9.ans": "0\n"})
    edited = load_problem(out, engine.config)
    assert "data/ has changed since the export" in edited.warnings[0]
    assert engine.run(edited, Program("a.py", {"a.py": DOUBLE.encode()})).score == 40


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda side: side.update(format=2), "format"),
        (lambda side: side["original"]["root"].update(max_score="1e999999999"), "expected a number"),
        (
            lambda side: side["original"]["root"]["children"][0].update(depends_on=["small"]),
            "depends on itself",
        ),
        (lambda side: side["original"]["samples"][0].update(input="../source/samples/1.in"), "leads out"),
        (
            lambda side: side["original"]["solutions"][0]["program"].update(entry="../a.py"),
            "cannot be the name",
        ),
    ],
)
def test_a_damaged_side_file_is_named(engine, exported, damage, cause):
    _, out = exported(SOUND)
    side = json.loads((out / "judge.json").read_text())
    damage(side)
    (out / "judge.json").write_text(json.dumps(side))
    with pytest.raises(PackageError, match=rf"judge\.json: .*{cause}"):
        load_problem(out, engine.config)


def test_markdown_becomes_latex_with_its_text_escaped():
    assert markdown_to_latex(
        "## In\n\n50% of $a_1$ is *`x_y`* & \\\\input\n\n- [one]\n\n|a|b|\n|-|-:|\n|1|2|"
    ) == (
        "\\section*{In}\n\n50\\% of $a_1$ is \\emph{\\texttt{x\\_y}} \\& \\textbackslash{}input\n\n"
        "\\begin{itemize}\n\\item{} [one]\n\\end{itemize}\n\n"
        "\\begin{tabular}{|l|r|}\n\\hline\na & b \\\\ \\hline\n1 & 2 \\\\ \\hline\n\\end{tabular}\n\n"
    )


@pytest.mark.parametrize(
    ("markdown", "latex"),
    [
        ("10<sup>9</sup><!-- a > b -->", r"10\textsuperscript{9}"),
        ("~~not~~ $5 or $6", r"\sout{not} \$5 or \$6"),
        (r"so $$a \lt b$$ and $c \gt d \ltimes e$", r"so \[a < b\] and $c > d \ltimes e$"),
        ("$$\\begin{align*}a\n\nb\\end{align*}$$", "\\[\\begin{aligned}a\nb\\end{aligned}\\]"),
        ("a\\\n[b]", "a\\newline\n[b]"),
        ("a[^x]\n\n[^x]: b", "a\\textsuperscript{1}\n\n\\textsuperscript{1}b"),
        ("3. c", "\\begin{enumerate}\n\\setcounter{enumi}{2}\n\\item{} c\n\\end{enumerate}"),
        ("[a](http://b/~c#d)", r"\href{http://b/~c\#d}{a}"),
        ("![a tree](a.svg) ![](b%20c.png)", r"a tree \includegraphics[width=0.6\textwidth]{b c.png}"),
    ],
)
def test_latex_says_what_the_page_says(markdown, latex):
    assert markdown_to_latex(markdown).strip() == latex


def test_a_latex_statement_takes_its_files_along_and_no_command_that_problemtools_lacks(exported):
    files = {
        "problem.yaml": NEW + TIMED,
        "statement/problem.en.tex": r"\input{story}\includegraphics{fig}\remainingsamples",
        **{f"statement/{name}": "" for name in ("story.tex", "fig.png", "unused.png")},
        **doubles("secret", 1),
    }
    folder = exported(files)[1] / "problem_statement"
    assert sorted(path.name for path in folder.iterdir()) == ["fig.png", "problem.en.tex", "story.tex"]
    assert (folder / "problem.en.tex").read_text().endswith("{fig}")
