from fractions import Fraction

import pytest

from judge.errors import PackageError
from tests.conftest import require_tool
from tests.formats.packages import DOUBLE, library_checker, polygon, wrong_on

EXECUTABLES = (
    '<executables><executable><source path="files/gen.py" type="python.3"/></executable></executables>'
)


def giving(points):
    return {
        "files/check.py": f"import sys  # as quitp() does\n"
        f"print('points {points}', file=sys.stderr)\nsys.exit(7)"
    }


def test_a_full_package_from_windows(bench):
    solutions = "".join(
        f'<solution tag="{tag}"><source path="solutions/{tag}.py" type="python.3"/></solution>'
        for tag in ("wrong-answer", "rejected", "do-not-run")
    )
    validator = '<validators><validator><source path="files/v.py" type="python.3"/></validator></validators>'
    files = polygon('<test sample="true"/><test/>', solutions=solutions, assets=validator) | {
        "files/v.py": "import sys\nsys.exit(0 if sys.stdin.buffer.read()[1:] == b'\\n' else 3)",
        "solutions/wrong-answer.py": wrong_on(2),
        "solutions/rejected.py": DOUBLE,
    }
    bench.engine.generate(bench.load({name: text.replace("\n", "\r\n") for name, text in files.items()}))
    assert list(bench.misses()) == ["rejected.py"]
    assert [bench.outcome(source) for source in (DOUBLE, wrong_on(2))] == [("AC", 100), ("WA", 0)]


def test_a_standard_package_generates_and_validates_its_tests(bench):
    tests = '<test cmd="gen 7" group="g"/><test cmd="gen files" from-file="2" group="g"/>'
    validator = '<validators><validator><source path="files/v.py" type="python.3"/></validator></validators>'
    files = polygon(tests, files=EXECUTABLES, assets=validator) | {
        "files/gen.py": "import sys\nprint(sys.argv[1])\nopen('02', 'w').write('9')",
        "files/v.py": "import sys\nassert sys.argv[1:] == ['--testset', 'tests', '--group', 'g']",
    }
    bench.load({name: text for name, text in files.items() if not name.startswith("tests/")})
    assert [bench.run(source).verdict for source in (DOUBLE, wrong_on(7), wrong_on(9))] == ["AC", "WA", "WA"]


def test_groups_points_and_dependencies(bench):
    listed = (("a", 20), ("a", 0), ("b", 15), ("b", 15.5), ("c", 49.5))
    tests = "".join(f'<test group="{group}" points="{points}"/>' for group, points in listed)
    groups = (
        '<group name="a" points="20" points-policy="complete-group"/>'
        '<group name="b" points-policy="each-test"/>'
        '<group name="c" points="49.5" points-policy="complete-group">'
        '<dependencies><dependency group="a"/></dependencies></group>'
    )
    bench.load(polygon(tests, groups=groups))
    assert [bench.run(source).score for source in (DOUBLE, wrong_on(2), wrong_on(4))] == [100, 30.5, 84.5]


@pytest.mark.parametrize(
    ("test", "judging", "score", "max_score"),
    [
        ('<test points="40"/>', "", 25, 80),
        ('<test points="40"/>', 'treat-points-from-checker-as-percent="true"', 10, 80),
        ('<test points="0.0"/>', "", 25, None),
    ],
)
def test_points_from_the_checker(bench, test, judging, score, max_score):
    bench.load(polygon(test * 2, judging=judging) | giving(12.5))
    result = bench.run(DOUBLE)
    assert (result.score, result.max_score) == (Fraction(score), max_score)


@pytest.mark.parametrize(
    ("points", "given", "outcome"),
    [((20, 20), 20, ("AC", 40)), ((20, 20), 10, ("WA", 0)), ((40, 0), 10, ("WA", 10))],
)
def test_points_from_the_checker_in_a_complete_group(bench, points, given, outcome):
    tests = "".join(f'<test group="a" points="{each}"/>' for each in points)
    group = '<group name="a" points="40" points-policy="complete-group"/>'
    bench.load(polygon(tests, groups=group) | giving(given))
    assert bench.outcome(DOUBLE) == outcome


def test_an_interactor_s_output_goes_to_the_checker(bench):
    interactor = (
        "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nopen(sys.argv[2], 'w').write(input())"
    )
    files = polygon(assets='<interactor><source path="files/i.py" type="python.3"/></interactor>')
    bench.load(files | {"files/i.py": interactor, "tests/01.a": None})
    assert [bench.run(source).verdict for source in (DOUBLE, wrong_on(1))] == ["AC", "WA"]


@pytest.mark.parametrize("runs", ["", "<runs><run>1</run><run>2</run></runs>"])
def test_a_run_twice_problem(bench, runs):
    interactor = """import sys
given = open(sys.argv[1]).read().strip()
print(given, flush=True)
reply = sys.stdin.readline().strip()
if reply in ("cheat", ""):
    sys.exit(1)
open(sys.argv[2], "w").write(reply if given.startswith("code") else f"code {reply}")
"""
    source = """import os
words = input().split()
assert not os.path.exists("kept")
open("kept", "w")
print(2 * int(words[1], 2) if words[0] == "code" else bin(int(words[0])))
"""
    assets = f'<interactor><source path="files/i.py" type="python.3"/>{runs}</interactor>'
    files = polygon("<test/><test/>", judging='run-count="2"', assets=assets)
    bench.load(files | {"files/i.py": interactor, "solutions/main.py": source, "tests/02.a": None})
    sources = (source, source.replace("2 * ", "3 * "), "print('cheat')", source.replace("2 * ", "1 / 0 * "))
    assert [bench.run(each).verdict for each in sources] == ["AC", "WA", "WA", "RTE"]


def test_a_pascal_checker_written_for_windows(bench):
    require_tool("fpc")
    testlib = """unit testlib;
    interface
    function number(place: integer): integer;
    procedure quit(code: integer; message: string);
    implementation
    uses Windows;
    function number(place: integer): integer;
    var source: text;
    begin assign(source, paramstr(place)); reset(source); read(source, result) end;
    procedure quit(code: integer; message: string);
    begin SetConsoleTextAttribute(GetStdHandle(STD_OUTPUT_HANDLE), 7); write(message); halt(code) end;
    end."""
    checker = (
        "uses TestLib; begin if number(2) <> number(3) then quit(1, 'wrong answer no'); quit(0, 'ok') end."
    )
    files = polygon() | {"files/check.dpr": checker}
    files["problem.xml"] = files["problem.xml"].replace(
        'check.py" type="python.3', 'check.dpr" type="pas.dpr'
    )
    with pytest.raises(PackageError, match=r"uses testlib\.pas, which the package lacks"):
        bench.load(files)
    bench.load({"files/testlib.pas": testlib})
    assert [bench.run(each).verdict for each in (DOUBLE, "print(65538)", "print('x')")] == ["AC", "WA", "JE"]
    assert bench.run("print(3)").cause == "no"


def test_named_files(bench):
    bench.load(polygon(judging='input-file="in.txt" output-file="out.txt"'))
    source = "open('out.txt', 'w').write(str(2 * int(open('in.txt').read())))"
    assert [bench.run(each).verdict for each in (source, "print(2)")] == ["AC", "WA"]


def test_graders_are_built_with_the_solution(bench):
    resources = "".join(
        f'<file for-types="{types}" path="files/{name}" {more}>'
        '<assets><asset name="solution"/></assets></file>'
        for types, name, more in (("cpp.*", "grader.cpp", ""), ("python.*", "grader.py", 'main="true"'))
    )
    graders = {
        "files/grader.cpp": '#include <stdio.h>\nint f(int);\nint main() { printf("%d", f(1)); }',
        "files/grader.py": "import solution\nprint(solution.f(1))",
    }
    bench.load(polygon(files=f"<resources>{resources}</resources>") | graders)
    assert bench.run("int f(int n) { return 2 * n; }", "grader.cpp").verdict == "AC"
    assert bench.run("def f(n): return 2 * n").verdict == "AC"


def test_a_library_checker_problem(bench):
    bench.load(library_checker(), "math/double")
    assert bench.misses() == {}
    assert bench.run(wrong_on(999_999)).failure.name == "large_01"
