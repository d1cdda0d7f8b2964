import csv
import json
import os
import re
import signal
import subprocess
import sys
import time
import zipfile

import pytest
from click.testing import CliRunner

from judge.classroom.gradebook import class_standings, grades_csv
from judge.classroom.people import Person
from judge.classroom.rules import Policy, Terms, grade_student
from judge.cli import main
from judge.sandbox import Level
from tests.classroom.sums import CRASHING_CHECKER, LARGE_ONLY, RIGHT, SECRET, SMALL_ONLY, write_problems
from tests.conftest import require_tool, write_files
from tests.reports.test_pages import words

GRADE = ("grade", "class", "--out", "out")


@pytest.fixture
def hand_in(tmp_path):
    write_problems(tmp_path)
    return lambda files: write_files(tmp_path / "class", files)


def sheet(tmp_path):
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def scores(standings):
    return {row["name"]: row["score"] for row in standings["rows"]}


def test_nothing_is_uploaded_for_a_student_whose_extension_is_running(cli, hand_in, tmp_path):
    names = "Ann", "Bob", "Cy", "Dee"
    rows = "".join(f"Participant {number},{name},,10\n" for number, name in enumerate(names, 1))
    hand_in({"Ann_1_assignsubmission_file/sum.py": RIGHT})
    assignment = """
        problems: {sum: 10}
        roster: moodle.csv
        due: 2020-01-01 12:00
        extensions: {Bob: 2999-01-01 12:00, Cy: 2 days, Dee: 2999-01-01 12:00}
        marks: {Dee: 7}
    """
    write_files(
        tmp_path, {"moodle.csv": f"Identifier,Full name,Grade,Maximum grade\n{rows}", "a.yaml": assignment}
    )
    done = cli(*GRADE, "--assignment", "a.yaml")
    assert "whose extension is running: Bob\n" in done.stderr
    with (tmp_path / "out/upload.csv").open() as file:
        assert [row["Grade"] for row in csv.DictReader(file)] == ["10", "", "0", "7"]
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as feedback:
        assert [name.partition("_")[0] for name in feedback.namelist()] == ["Ann", "Cy", "Dee"]


def test_a_class_from_files_to_grades(cli, hand_in, tmp_path):
    hostile = "<i>a'b&c\x1b[2J"
    copied = RIGHT + "for number in range(a, a):\n    print(number * number + 1)\n"
    hand_in(
        {
            "김 철수/Two_Sum.py": copied + "# kims_own_words\n",
            "=1+1_two-sum.py": copied.replace("number", "n"),
            f"{hostile}/two-sum.py": SMALL_ONLY + "import sys; print(a, file=sys.stderr)",
            f"{hostile}/second try/two-sum.py": "print(",
            f"{hostile}/summ.py": RIGHT,
        }
    )
    done = cli(*GRADE, "--hand-back", "--similarity")
    out = tmp_path / "out"
    assert done.returncode == 0
    assert "\x1b" not in done.stdout + done.stderr
    assert "Did you mean 'sum'" in done.stdout and "100%  two-sum  =1+1  김 철수" in done.stdout
    assert "has 2 submissions for two-sum" in done.stderr
    assert scores(json.loads((out / "standings.json").read_bytes())) == {
        "=1+1": 100,
        "김 철수": 100,
        hostile: 30,
    }
    assert (out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,two-sum,total,rank,notes\r\n")
    assert sheet(tmp_path)[1:] == [
        ["'=1+1", "100", "100", "1", ""],
        ["김 철수", "100", "100", "1", ""],
        [hostile, "30", "30", "3", f"not placed: {hostile}/summ.py"],
    ]
    assert "김 철수" in (out / "index.html").read_text() and (out / "similarity.html").is_file()
    assert any(SECRET in page.read_text() for page in out.glob("submission/*.html"))
    pages = {page.stem: page.read_text() for page in out.glob("hand-back/*.html")}
    assert len(pages) == 3
    assert not any(SECRET in page for page in pages.values())
    assert [name for name, page in pages.items() if "kims_own_words" in page or "김 철수" in page] == [
        "김 철수"
    ]


def test_grading_again_judges_what_changed_and_says_why(cli, hand_in, tmp_path):
    folder = hand_in(
        {"ann_two-sum.py": SMALL_ONLY, "bob_sum.py": RIGHT, "cho_sum.py": RIGHT, "eve_two-sum.py": RIGHT}
    )
    first = cli(*GRADE, "--json", "--hand-back").json
    assert (first["judged"], first["reused"], first["changes"]) == (4, 0, [])

    (folder / "cho_sum.py").rename(folder / "dee_sum.py")
    hand_in({"ann_two-sum.py": LARGE_ONLY})
    write_files(tmp_path, {"problems/sum/1.ans": "4\n"})
    second = cli(*GRADE, "--json").json
    assert (second["judged"], second["reused"]) == (3, 1)
    assert [tuple(change.values()) for change in second["changes"]] == [
        ("ann", "two-sum", 30, 70, "the submission changed (WA)"),
        ("bob", "sum", 100, 0, "the problem, its limits or the toolchain changed (AC → WA)"),
        ("cho", "sum", 100, None, "the submission is gone"),
        ("dee", "sum", None, 0, "a new submission (WA)"),
    ]
    assert sorted(page.stem for page in tmp_path.glob("out/hand-back/*.html")) == ["ann", "bob", "dee", "eve"]
    assert len(list(tmp_path.glob("out/.grading/records/*"))) == 4
    assert "Judged 0; 4 had not changed.\nNo score changed." in cli(*GRADE).stdout


def test_again_trusts_no_earlier_result(cli, hand_in):
    hand_in({"ann_sum.py": RIGHT})
    assert [cli(*GRADE, "--json", "--again").json["judged"] for _ in range(2)] == [1, 1]


def test_a_judge_error_is_neither_a_zero_nor_kept(cli, hand_in, tmp_path):
    hand_in({"ann/sum.py": RIGHT, "ann/two-sum.py": RIGHT})
    checker = write_files(tmp_path / "problems/two-sum", {"checker.py": CRASHING_CHECKER}) / "checker.py"
    done = cli(*GRADE)
    assert done.returncode == 3
    assert "Judge error on two-sum, for ann" in done.stdout and "the checker is broken" in done.stdout
    assert sheet(tmp_path)[1] == ["ann", "100", "", "", "", "not graded (judge error): two-sum"]
    assert cli(*GRADE, "--json").json["judged"] == 1
    checker.unlink()
    done = cli(*GRADE)
    assert (done.returncode, sheet(tmp_path)[1][:4]) == (0, ["ann", "100", "100", "200"])
    assert "none → 100" in done.stdout


def test_a_missing_compiler_stops_nobody_else(cli, hand_in, tmp_path):
    hand_in({"ann_sum.py": RIGHT, "bob_sum.c": "int main() {}"})
    config = (
        write_files(tmp_path, {"no-c.yaml": "languages: {c: {executable: no-such-compiler}}"}) / "no-c.yaml"
    )
    done = cli(*GRADE, "--json", env={"JUDGE_CONFIG": str(config)})
    [error] = done.json["errors"]
    assert (done.returncode, error["student"], scores(done.json)["ann"]) == (3, "bob", 100)
    assert "no-such-compiler" in error["message"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_grading_resumes(cli, hand_in, tmp_path, home, stop):
    hand_in({"ann_sum.py": RIGHT, "bob_sum.py": "import time; time.sleep(60)"})
    write_files(tmp_path, {"config.yaml": "limits: {time_s: 60}"})
    environment = {**os.environ, "JUDGE_HOME": str(home)}
    command = [sys.executable, "-m", "judge", *GRADE, "--jobs", "2"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True
    ) as grading:
        while grading.poll() is None and not any(tmp_path.glob("out/.grading/records/*.json")):
            time.sleep(0.02)
        grading.send_signal(stop)
        assert "Traceback" not in grading.communicate(timeout=30)[1]
    assert not (tmp_path / "out/grades.csv").exists()
    hand_in({"bob_sum.py": RIGHT})
    resumed = cli(*GRADE, "--json").json
    assert (resumed["judged"], resumed["reused"], scores(resumed)) == (1, 1, {"ann": 100, "bob": 100})


def test_a_machine_without_isolation_grades_only_when_told_to(hand_in, tmp_path, monkeypatch):
    hand_in({"ann_sum.py": RIGHT})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("judge.sandbox.sandbox._strongest_level", lambda: Level.NONE)
    refused = CliRunner().invoke(main, GRADE)
    assert refused.exit_code == 3 and "--sandbox none" in refused.stderr
    assert not (tmp_path / "out").exists()
    assert CliRunner().invoke(main, [*GRADE, "--sandbox", "none"]).exit_code == 0
    assert sheet(tmp_path)[1][:2] == ["ann", "100"]


def test_nothing_to_judge_is_an_error_that_lists_the_files(cli, hand_in, tmp_path):
    hand_in({"ann/hello.py": RIGHT, "bob/hello.py": RIGHT})
    done = cli(*GRADE)
    assert done.returncode == 2
    assert "bob/hello.py: no problem is named 'hello'" in done.stderr and "--problems" in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_teachers_own_sheet_is_not_overwritten(cli, hand_in, tmp_path):
    hand_in({"ann_sum.py": RIGHT})
    write_files(tmp_path, {"out/grades.csv": "mine"})
    assert (cli(*GRADE).returncode, sheet(tmp_path)) == (2, [["mine"]])


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *((name, f"'{name}") for name in ("=A1", "+1", "-1", "@a", "007", "3-1", "1e5", "202612345678")),
        *((name, name) for name in ("20261234", 'a,"b"', "ann-lee")),
        ("a;=1", "a;'=1"),
    ],
)
def test_a_spreadsheet_keeps_names_as_text(name, cell):
    grades = {name: grade_student(Policy(points={}), Terms(), [])}
    content = grades_csv(class_standings("c", (), [Person(name, name)], grades, {}), grades)
    assert list(csv.reader(content.decode().splitlines()))[1][0] == cell


def page(tmp_path, name):
    return words((tmp_path / "out" / name).read_text())


def test_a_judge_error_leaves_the_total_open_everywhere(cli, hand_in, tmp_path):
    hand_in({"ann_sum.py": RIGHT, "bob_sum.c": "int main() {}", "cho_sum.py": "print(0)"})
    files = {"no-c.yaml": "languages: {c: {executable: no-such-compiler}}", "list.csv": "id\nann\nbob\ncho\n"}
    write_files(tmp_path, files)
    done = cli(*GRADE, "--roster", "list.csv", env={"JUDGE_CONFIG": str(tmp_path / "no-c.yaml")})
    assert "– bob – JE" in " ".join(done.stdout.split())
    rows = json.loads((tmp_path / "out/standings.json").read_bytes())["rows"]
    assert [(row["name"], row["rank"], row["score"]) for row in rows] == [
        ("ann", 1, 100),
        ("cho", 2, 0),
        ("bob", None, None),
    ]
    assert "– bob – 0 ? 1 pending" in page(tmp_path, "index.html")
    assert "Mean score 50" in page(tmp_path, "index.html")
    assert (tmp_path / "out/upload.csv").read_text() == "id,Grade\nann,100\nbob,\ncho,0\n"


def test_a_student_s_own_modules_and_headers_are_used(cli, hand_in):
    require_tool("gcc")
    main = '#include <stdio.h>\n#include "add.h"\nint main() { printf("%d", add(1, 2)); }'
    add = "int add(int a, int b) { return a + b; }"
    hand_in(
        {
            "ann/sum.py": "from helper import add\nprint(add(1, 2))",
            "ann/helper.py": "def add(a, b): return a + b",
            "bob/sum.c": main,
            "bob/add.h": "int add(int, int);",
            "bob/add.c": add,
            "bob/scratch.c": "int main() { broken }",
            "cho/sum.c": main.replace("add.h", "../bob/add.c"),
        }
    )
    found = cli(*GRADE, "--json").json
    assert scores(found) == {"ann": 100, "bob": 100, "cho": 0}
    assert [each["file"] for each in found["unplaced"]] == ["bob/scratch.c"]
    hand_in({"ann/helper.py": "def add(a, b): return 0"})
    again = cli(*GRADE, "--json").json
    assert (again["judged"], scores(again)["ann"]) == (1, 0)


def test_pages_name_a_misnamed_file_and_stay_up_to_date(cli, hand_in, tmp_path):
    copied = RIGHT + "for number in range(a, a):\n    print(number * number + 1)\n"
    hand_in({"ann/summ.py": RIGHT, "bob/sum.py": copied})
    both = ("--problem", "sum", "--problem", "problems/two-sum")
    cli(*GRADE, *both, "--hand-back", "--similarity")
    assert "ann/summ.py no problem is named 'summ'. Did you mean 'sum'" in page(
        tmp_path, "hand-back/ann.html"
    )
    assert "summ" not in page(tmp_path, "hand-back/bob.html")
    assert [row[:4] for row in sheet(tmp_path)[:2]] == [
        ["student", "sum", "two-sum", "total"],
        ["bob", "100", "0", "100"],
    ]
    hand_in({"cho/sum.py": copied})
    cli(*GRADE, *both)
    assert "100% bob · cho" in page(tmp_path, "similarity.html")


def test_sources_in_another_encoding(cli, hand_in, tmp_path):
    source = f"{RIGHT}# 두 수의 합\n".encode("cp949")
    hand_in({"ann/sum.py": source, "bob/sum.py": b"# coding: cp949\n" + source})
    done = cli(*GRADE, "--hand-back", "--json")
    assert "not UTF-8, so they may fail to compile: ann/sum.py. Name their encoding" in done.stderr
    assert "not saved as UTF-8" in page(tmp_path, "hand-back/ann.html")
    assert scores(cli(*GRADE, "--encoding", "cp949", "--json").json) == {"ann": 100, "bob": 100}
    assert all("두 수의 합" in page(tmp_path, f"hand-back/{name}.html") for name in ("ann", "bob"))


def test_a_plain_folder_gets_a_hint_about_partial_credit(cli, hand_in, tmp_path):
    hand_in({"ann/sum.py": SMALL_ONLY})
    write_files(tmp_path, {"problems/sum/2.in": "2 2", "problems/sum/2.ans": "4"})
    assert "`scoring: each`" in cli(*GRADE).stderr
    write_files(tmp_path, {"problems/sum/problem.yaml": "scoring: each"})
    done = cli(*GRADE, "--json")
    assert (done.stderr, scores(done.json)) == ("", {"ann": 50})


def test_a_problem_that_nobody_handed_in_is_pointed_out(cli, hand_in):
    hand_in({"ann/sum.py": RIGHT})
    assert "as nobody handed them in: two-sum" in cli(*GRADE, "--problems", "problems").stderr


def test_a_korean_hand_back_page_gives_its_reasons_in_korean(cli, hand_in, tmp_path):
    hand_in(dict.fromkeys(("ann/summ.py", "ann/zzz.py", "ann/sum.txt", "ann/sum.pdf", "bob/sum.py"), RIGHT))
    cli(*GRADE, "--hand-back", "--language", "ko")
    text = page(tmp_path, "hand-back/ann.html")
    assert "채점하지 않은 파일 4개" in text and not re.search("[a-z] [a-z]+ [a-z]+ [a-z]", text)


def test_marks_that_the_first_release_stored_are_compared_with(cli, hand_in, tmp_path):
    hand_in({"ann/sum.py": RIGHT})
    mark = {
        "student": "ann",
        "problem": "sum",
        "score": 0,
        "verdict": "WA",
        "sources": "",
        "fingerprints": "",
    }
    write_files(tmp_path, {"out/.grading/marks.json": json.dumps({"format": 1, "marks": [mark]})})
    assert "ann  sum  0 → 100" in cli(*GRADE).stdout


def test_unit_tests_find_their_modules_and_are_handed_back_as_their_visibility_says(cli, hand_in, tmp_path):
    tests = """
        import unittest, bank, fees
        class T(unittest.TestCase):
            def test_seen(self): self.assertEqual(bank.x + fees.x, 3)
            def test_later(self): self.assertEqual(bank.x, "LATER")
            def test_never(self): self.assertEqual(bank.x, "NEVER")
    """
    settings = """
        unit_tests:
          file: test_bank.py
          module: [bank, fees]
          visibility: {test_later: after_due_date, test_never: hidden}
    """
    write_files(tmp_path / "hw", {"test_bank.py": tests, "problem.yaml": settings})
    files = {"bank.py": "from one import x", "one.py": "x = 1", "fees.py": "x = 2", "main.py": "import bank"}
    hand_in({f"ann/{name}": text for name, text in files.items()})
    for year, is_shown in ((2999, False), (2020, True)):
        done = cli(*GRADE, "--problem", "hw", "--hand-back", "--json", "--due", f"{year}-01-20 12:00")
        text = page(tmp_path, "hand-back/ann.html")
        assert (scores(done.json), "LATER" in text, "NEVER" in text) == ({"ann": 33.33}, is_shown, False)
