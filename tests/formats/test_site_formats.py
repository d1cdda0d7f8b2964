"""DMOJ, Hydro and UOJ packages get the verdicts and scores that their own sites give."""

import zipfile
from fractions import Fraction

import pytest

from judge.authoring.export import Version, export
from judge.config import load_config
from judge.errors import PackageError, UsageError
from judge.kit.replies import STYLES, Reply
from judge.model import Program
from judge.packages import load_problem
from judge.packages.hosted import dmoj_checkers, stock
from tests.conftest import require_tool, write_files
from tests.formats.packages import polygon

CONFIG = load_config()
ECHO = {"a.py": "import sys; print(sys.stdin.read().replace('bad', 'x'), end='')"}
FILES = {"ok.txt": "ok\n", "bad.txt": "bad\n"}
OK, BAD = "in: ok.txt, out: ok.txt", "in: bad.txt, out: bad.txt"
HALF = (
    "import sys; sys.stderr.write('ok' if open('output').read() == open('answer').read() else 'points 0.5')"
)
GUESS = {"a.py": "import sys; print(21); assert sys.stdin.readline() == '42\\n'"}


def load(tmp_path, files):
    return load_problem(write_files(tmp_path / "p", files), CONFIG)


def outcome(result):
    return result.verdict, result.score


def dmoj(text, tests=f"[{{{OK}, points: 10}}]", **files):
    named = {name.replace("_", "."): content for name, content in files.items()}
    return {**FILES, "init.yml": f"{text}\ntest_cases: {tests}", **named}


def uoj(text, *tests, extra=()):
    files = {
        "problem.conf": f"n_tests {len(tests)}\nn_ex_tests {len(extra)}\n{text}".encode(),
        "chk.py": HALF,
    }
    for start, words in (("", tests), ("ex_", extra)):
        for number, word in enumerate(words, 1):
            files |= {f"{start}{role}{number}.txt": f"{word}\n" for role in ("input", "output")}
    return files


def hydro(text):
    text = text.replace("OK", "input: ok.txt, output: ok.txt").replace(
        "BAD", "input: bad.txt, output: bad.txt"
    )
    return {**FILES, "config.yaml": text}


@pytest.mark.parametrize(
    ("name", "output", "answer", "options", "passes"),
    [
        ("standard", b" 1  2\r\n\n3", b"1 2\n3\n", {}, True),
        ("standard", b"1\n2 3", b"1 2\n3\n", {}, False),
        ("rstripped", b"1 \n", b"1\n", {}, True),
        ("rstripped", b"1", b"1\n", {}, False),
        ("floats", b"a 1000.5", b"a 1000", {"precision": 3}, True),
        ("floatsabs", b"1000.5", b"1000", {"precision": 3}, False),
        ("floatsrel", b"0.0002", b"0.0001", {"precision": 3}, False),
        ("floats", b"nan", b"nan", {}, False),
        ("sorted", b"3\n1 2", b"1 2\n3", {}, True),
        ("sorted", b"2 1", b"1 2", {}, False),
        ("unordered", b"2\n1", b"1 2", {}, True),
        ("easy", b"B a", b"ab", {}, True),
    ],
)
def test_dmojs_built_in_checkers(name, output, answer, options, passes):
    assert dmoj_checkers.CHECKERS[name](output, answer, **options) is passes


@pytest.mark.parametrize(
    ("name", "right", "wrong", "answer"),
    [
        ("fcmp", b"a b\n\n \n", b"a b \n", b"a b\n"),
        ("strict", b"a\r\nb", b"a\nb\n\n", b"a\nb\n"),
        ("acmp", b"1000.000001", b"1000.0001", b"1000"),
        ("dcmp", b"1000.0001", b"1000 1", b"1000"),
        ("yesno", b"yes\n", b"no", b"YES"),
        ("uncmp", b"2 1", b"1 1", b"1 2"),
    ],
)
def test_stock_checkers(name, right, wrong, answer):
    assert [bool(stock.own_check(name, b"", each, answer, ())) for each in (right, wrong)] == [False, True]


@pytest.mark.parametrize(
    ("style", "code", "stdout", "stderr", "expected"),
    [
        ("dmoj", 2, "", "", None),
        ("dmoj", 1, "", "Traceback (most recent call last):", None),
        ("hustoj", 9, "", "", (False, None)),
        ("coci", 7, "", "partial 1/4", (True, Fraction(1, 4))),
        ("coci", 7, "", "points 4", (True, Fraction(2, 5))),
        ("peg", 1, "x\n1\n2\n", "", (True, Fraction(1, 2))),
        ("lemon", 0, "", "", (False, Fraction(3, 10))),
        ("syzoj", 0, "100\n", "", (True, None)),
        ("syzoj", 0, "", "", None),
        ("uoj", 0, "", "wrong answer no", (False, None)),
        ("uoj", 0, "", "points 0.333 x", (False, Fraction(33, 100))),
        ("uoj", 0, "", "", None),
    ],
)
def test_each_conventions_replies(style, code, stdout, stderr, expected):
    scales = ("share" if style == "uoj" else "points", "nothing")
    decision = STYLES[style].decide(Reply(code, stdout, stderr, lambda name: "3", Fraction(10), scales))
    assert (decision and (decision.accepted, decision.credit)) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            dmoj(
                "points: 5",
                f"[{{batched: [{{{BAD}}}]}}, {{batched: [{{{OK}}}], dependencies: [1]}}, {{{OK}}}]",
            ),
            ("WA", 5),
        ),
        (dmoj(f"pretest_test_cases: [{{{BAD}}}]"), ("WA", 0)),
        (dmoj("", "[{in: a, out: b}]", a=b"1\r2", b=b"1\n\n 2\n"), ("AC", 1)),
        (dmoj("", "[{in: a, out: b}]", a="1 2", b="1\n2"), ("WA", 0)),
        (dmoj("checker: identical", "[{in: a, out: a}]", a="1 " * 50_000), ("AC", 1)),
        (dmoj("checker: linecount", "[{in: a, out: a, points: 8}]", a="ok\nbad\n"), ("WA", 4)),
        (
            dmoj(
                "checker: {name: c.py, args: {cost: 3, word: '007'}}",
                c_py="""
                from dmoj.checkers.standard import check as same
                from dmoj.result import CheckerResult
                def check(out, ans, judge_input, point_value, submission_source, cost, word, **kwargs):
                    return CheckerResult(same(out, judge_input) and word == "007", point_value - cost)
                """,
            ),
            ("AC", 7),
        ),
        (
            dmoj(
                "checker: {name: bridged, args: {files: c.py, args_format_string: 'x {output_file}'}}",
                c_py="import sys; sys.exit(open(sys.argv[2]).read() != 'ok\\n')",
            ),
            ("AC", 10),
        ),
        (
            dmoj(
                "generator: g.py",
                "[{generator_args: [99999], generator_in: ok.txt}]",
                g_py="import sys; text = input() * int(sys.argv[1]); print(text); sys.stderr.write(text)",
            ),
            ("AC", 1),
        ),
        (hydro("cases: [{BAD}, {OK}, {OK}]"), ("WA", 67)),
        (
            hydro("subtasks: [{score: 30, cases: [{OK}, {BAD}]}, {if: [1], cases: [{OK}]}, {cases: [{OK}]}]"),
            ("WA", 35),
        ),
        (hydro("subtasks: [{type: max, cases: [{BAD}, {OK}]}]"), ("AC", 100)),
        (
            hydro("checker_type: testlib\nchecker: c.py\ncases: [{BAD}, {OK}, {OK}]") | {"c.py": HALF},
            ("WA", 83),
        ),
        (
            hydro("checker_type: lemon\nchecker: c.py\ncases: [{OK}]")
            | {"c.py": "import sys; print(int(sys.argv[4]) - 1, file=open(sys.argv[5], 'w'))"},
            ("WA", 99),
        ),
        ({"config.ini": "2\r\nok.txt|ok.txt|1|30|65536\r\nbad.txt|bad.txt|2|70\r\n", **FILES}, ("WA", 30)),
        (uoj("use_builtin_checker wcmp", "ok", "ok", "ok"), ("AC", 100)),
        (uoj("", "ok", "ok", "bad"), ("WA", 82)),
        (uoj("n_sample_tests 1", "ok", extra=("ok", "bad")), ("WA", 97)),
        (uoj("n_sample_tests 1\nuse_builtin_checker fcmp", "bad", "ok", extra=("bad",)), ("WA", 50)),
        (
            uoj("n_subtasks 2\nsubtask_end_1 1\nsubtask_end_2 2\nsubtask_dependence_2 1", "bad", "ok"),
            ("WA", 0),
        ),
        (
            uoj(
                "n_subtasks 2\nsubtask_end_1 1\nsubtask_end_2 2\nsubtask_dependence_2 1\nsubtask_type_2 min",
                "bad",
                "ok",
            ),
            ("WA", 25),
        ),
    ],
)
def test_scores(grade, files, expected):
    assert outcome(grade(files, ECHO)) == expected


TALKS = "import sys; said = input(); print(42); sys.stdin.read(); sys.exit(said != '21')"
INTERACTIVE = [
    dmoj("unbuffered: true\ninteractive: {files: i.py, type: testlib}", i_py=TALKS.format(read="input()")),
    dmoj(
        "unbuffered: true\ncustom_judge: i.py",
        i_py="""
        from dmoj.graders.interactive import InteractiveGrader
        class Grader(InteractiveGrader):
            def interact(self, case, interactor):
                interactor.writeln(2 * interactor.readint(21, 21))
                return case.input_data() == b"ok\\n"
        """,
    ),
    uoj("interaction_mode on", "ok")
    | {
        "interactor.py": "import sys; ok = open(sys.argv[2]).readline() == '21\\n'; "
        "print(42); sys.exit('ok' if ok else 'no')"
    },
    hydro("type: interactive\ninteractor: i.py\ncases: [{OK}]")
    | {"i.py": "import sys; ok = input() == '21'; print(42); sys.exit('ok' if ok else 'no')"},
    hydro("type: communication\nmanager: m.py\nnum_processes: 1\ncases: [{OK}]")
    | {
        "m.py": """
        import sys
        source, target = open(sys.argv[1]), open(sys.argv[2], "w")
        print(int(source.readline() == "21\\n"))
        print(42, file=target, flush=True)
        """
    },
]


@pytest.mark.parametrize("files", INTERACTIVE)
def test_interactors(grade, files):
    flush = "" if "init.yml" in files else ", flush=True"
    source = GUESS["a.py"].replace("21", "21" + flush)
    assert grade(files, {"a.py": source}).verdict == "AC"
    assert grade(files, {"a.py": source.replace("21", "20").replace("assert ", "")}).verdict == "WA"


MAIN = '#include <stdio.h>\nconst char *word(void);\nint main() { puts("%s"); puts(word()); }'
WORD = 'const char *word(void) { return "ok"; }\n'


def test_a_signature_grader_renames_main(grade):
    files = dmoj("signature_grader: {entry: e.cpp, header: h.h}", e_cpp=MAIN % "", h_h='#define SAID "ok"')
    assert grade(files, {"a.c": WORD.replace('"ok"', "SAID") + "int main() { return 1; }"}).verdict == "AC"
    with pytest.raises(UsageError, match="takes only c, cpp"):
        grade(files, ECHO)


@pytest.mark.parametrize(("printed", "verdict"), [("secret", "AC"), ("guess", "WA")])
def test_an_implementer_must_print_the_token(grade, printed, verdict):
    files = uoj("with_implementer on\ntoken secret\nuse_builtin_checker wcmp", "ok")
    assert grade(files | {"require/implementer.c": MAIN % printed}, {"a.c": WORD}).verdict == verdict


def test_hydros_compile_script_is_read(grade):
    files = hydro("user_extra_files: [compile.sh, g.cc]\nchecker_type: testlib\nchecker: wcmp\ncases: [{OK}]")
    files |= {"compile.sh": "#!/bin/bash\ng++ foo.cc g.cc -o foo -O2\n", "g.cc": MAIN % ""}
    assert grade(files, {"a.cpp": WORD}).verdict == "AC"


def test_a_test_has_its_own_memory_limit(grade):
    files = hydro("cases: [{OK, memory: 256m}, {OK, memory: 32m}]")
    result = grade(files, {"a.py": "held = b'x' * (64 << 20); print('ok')"})
    assert [test.verdict for test in result.tests] == ["AC", "MLE"]


def test_dmoj_finds_tests_in_its_zip(tmp_path):
    write_files(tmp_path / "p", {"init.yml": "archive: t.zip\ntest_cases: {case_points: [30, 70]}"})
    with zipfile.ZipFile(tmp_path / "p/t.zip", "w") as archive:
        for stem in ("a.10.1", "a.2.10", "a.2.9"):
            archive.writestr(f"{stem}.in", "")
            archive.writestr(f"{stem}.out", "")
    problem = load(tmp_path, {})
    groups = [(group.max_score, [test.name for test in group.tests()]) for group in problem.root.groups()]
    assert groups == [(30, ["a.2.9", "a.2.10"]), (70, ["a.10.1"])]
    assert "2 s and 256 MiB" in problem.warnings[0]


def test_an_exported_hydro_problem(tmp_path):
    tests = {f"testdata/{stem}.{end}": "" for stem in ("a1-1", "a2-1", "a2-2") for end in ("in", "ans")}
    statement = "![](file://a.png?x=1)\n```input1\n1 2\n```\n```output1\n3\n```\n"
    about = {"problem.yaml": "title: Sum\npid: P1\ntag: [DP]", "problem_zh.md": statement, "std/a.py": ""}
    problem = load(
        tmp_path, tests | about | {"testdata/config.yaml": "time: 500ms\nmemory: 1g\nfilename: sum"}
    )
    assert [(group.max_score, len(group.children)) for group in problem.root.groups()] == [(50, 1), (50, 2)]
    assert (problem.title(), problem.tags, problem.output_file) == ("Sum", ("dp",), "sum.out")
    assert (problem.limits.time_s, problem.limits.memory_mib) == (0.5, 1024)
    assert [(each.input, each.output) for each in problem.samples] == [(b"1 2\n", b"3\n")]
    assert problem.statement().content.split() == [b"![](a.png)", b"{{nextsample}}"]
    assert problem.solutions[0].is_accepted


@pytest.mark.parametrize(
    ("files", "named"),
    [
        (dmoj("points+: 1 + 1"), "holds Python code"),
        (dmoj("custom_judge: g.py", g_py="class Grader: pass"), "must be an InteractiveGrader"),
        (
            dmoj("checker: c.py", c_py="def check(a, b, **k): return k['submission_source']"),
            "submission_source",
        ),
        (dmoj("checker: c.py", c_py="from dmoj.executors import executors"), "dmoj.executors"),
        (dmoj("checker: float"), "floats"),
        (dmoj("symlinks: {out: /dev/stdout}"), "symlinks"),
        (dmoj("", "[{in: ../x}]"), "leads out of the package"),
        (hydro("type: objective"), "objective"),
        (hydro("multi_pass: 2\ncases: [{OK}]"), "multi_pass"),
        (hydro("cases: [{OK}]\nuser_extra_files: [compile.sh]") | {"compile.sh": "make"}, "compile.sh"),
        (hydro("cases: [{OK}]\ntime: soon"), "such as 1s"),
        (uoj("use_builtin_judger off", "ok"), "own judger"),
        (uoj("run_twice 1", "ok"), "run_twice"),
        (uoj("n_tests 2", "ok"), "input2.txt is missing"),
        (uoj("n_tests 999999999", "ok"), "to 100,000"),
    ],
)
def test_refusals_name_their_cause(tmp_path, files, named):
    with pytest.raises(PackageError, match=named):
        load(tmp_path, files)


def test_an_omitted_testlib_is_the_users_own(tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_HOME", str(tmp_path))
    monkeypatch.setattr("judge.packages.testlib._SYSTEM_HEADERS", ())
    files = uoj("", "ok") | {"chk.cpp": '#include "testlib.h"'}
    with pytest.raises(PackageError, match=f"MikeMirzayanov/testlib/.* and save it as {tmp_path}/testlib.h"):
        load(tmp_path, files)
    header = write_files(tmp_path, {"testlib.h": ""}) / "testlib.h"
    assert load(tmp_path, files).checkers[0].program.support == {"testlib.h": header}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (dmoj("checker: linematches", f"[{{{OK}, points: 3}}, {{{BAD}}}]"), 3),
        (dmoj("", f"[{{{OK}, points: 3}}, {{in: a, out: b}}]", a="1 2", b="1\n2"), 3),
        (uoj("", "ok", "bad"), 75),
        (uoj("point_score_1 75\npoint_score_2 25", "ok", "bad"), 87),
        (uoj("n_subtasks 2\nsubtask_end_1 1\nsubtask_end_2 2", "ok", "bad"), 50),
    ],
)
@pytest.mark.parametrize("version", Version)
def test_an_export_scores_alike_without_judges_own_file(engine, grade, tmp_path, files, expected, version):
    export(engine, load(tmp_path, files), tmp_path / "out", version)
    assert grade(tmp_path / "out", ECHO).score == expected
    (tmp_path / "out/judge.json").unlink()
    assert grade(tmp_path / "out", ECHO).score == expected


def test_export_refuses_limits_by_test(engine, tmp_path):
    with pytest.raises(UsageError, match="limits that differ from test to test"):
        export(engine, load(tmp_path, uoj("time_limit_2 3", "ok", "ok")), tmp_path / "out", Version.CURRENT)


@pytest.mark.parametrize(
    "files",
    [
        {"problem.yaml": "checker: check.cpp", "1.in": "", "1.ans": ""},
        {
            name: text.replace('files/check.py" type="python.3', 'check.cpp" type="cpp.g++17')
            for name, text in polygon().items()
        },
    ],
)
def test_other_formats_use_the_users_testlib_too(tmp_path, monkeypatch, files):
    monkeypatch.setenv("JUDGE_HOME", str(tmp_path))
    monkeypatch.setattr("judge.packages.testlib._SYSTEM_HEADERS", ())
    files = files | {"check.cpp": '#include "testlib.h"'}
    assert f"save it as {tmp_path}/testlib.h" in load(tmp_path, files).warnings[0]
    header = write_files(tmp_path, {"testlib.h": ""}) / "testlib.h"
    assert load(tmp_path, files).checkers[0].program.support["testlib.h"] == header


def test_pypy_need_not_flush_either(engine, tmp_path):
    require_tool("pypy3")
    files = dmoj("unbuffered: true\ninteractive: {files: i.py}", i_py="assert input() == '21'; print(42)")
    program = Program("a.py", {"a.py": GUESS["a.py"].encode()}, language="pypy")
    assert engine.run(load(tmp_path, files), program).verdict == "AC"


@pytest.mark.parametrize("name", ["init.yaml", "task.yml", "problem.conf.txt"])
def test_misnamed_settings_are_not_passed_over(tmp_path, name):
    with pytest.raises(PackageError, match=f"{name}: rename this"):
        load(tmp_path, {name: "time_limit: 1\ntest_cases: []\nn_tests 1", "1.in": "", "1.out": ""})
    assert load(tmp_path, {name: "of another tool"}).format == "plain"
