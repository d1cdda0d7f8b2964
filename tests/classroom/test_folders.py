import os
import shutil
import unicodedata
from pathlib import Path

import pytest

from judge.classroom.assignment import Assignment
from judge.classroom.collecting import ClassWork
from judge.classroom.download import Context
from judge.classroom.readers import read_download
from judge.classroom.workspace import page_names
from judge.config import load_config
from judge.errors import PackageError, UsageError
from judge.packages.catalogue import Catalogue
from tests.classroom.sums import RIGHT, write_problems
from tests.conftest import write_files

KIM = "김 철수"
KIM_ON_A_MAC = unicodedata.normalize("NFD", KIM)
CONFIG = load_config()


@pytest.fixture(autouse=True)
def _teachers_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write_problems(tmp_path).parent)


def hand_in(*names, folder="class"):
    return write_files(folder, dict.fromkeys(names, RIGHT))


def place(source, problems=None, only=None):
    chosen = [only] if only else []
    context = Context(CONFIG, Catalogue(CONFIG, problems), Path(), problems=chosen, skipped=[Path("out")])
    platform, download = read_download(Path(source), context)
    assert platform is None
    return ClassWork(context, platform, download, Assignment(), dict.fromkeys(chosen), "")


def students(work):
    return tuple(sorted(person.id for person in work.people))


def placed(work):
    return sorted((entry.who, entry.problem.name) for entry in work.entries.values())


def reasons(work):
    return {each.file: each.reason for each in work.unplaced}


@pytest.mark.parametrize(
    ("name", "student", "problem"),
    [
        ("ann/sum.py", "ann", "sum"),
        ("ann_sum.py", "ann", "sum"),
        ("Ann/SUM.PY", "Ann", "sum"),
        ("ann_lee_two_sum.cpp", "ann_lee", "two-sum"),
        ("ann/TwoSum.c", "ann", "two-sum"),
        ("J. R. Smith - Two Sum.py", "J. R. Smith", "two-sum"),
        ("j.smith/sum.py", "j.smith", "sum"),
        (f"{KIM_ON_A_MAC}_sum.py", KIM, "sum"),
        ("ann/ann_sum.py", "ann", "sum"),
        ("ann/week 1/sum.py", "ann", "sum"),
        ("ann/sum/main.py", "ann", "sum"),
        ("ann_sum/main.py", "ann", "sum"),
        ("ann/logo.py", "ann", "logo"),
        (os.fsdecode(b"caf\xe9_sum.py"), r"caf\xe9", "sum"),
    ],
)
@pytest.mark.parametrize("wrapper", ["", "homework 1/", "homework sum/"])
def test_layouts(wrapper, name, student, problem):
    work = place(hand_in(wrapper + name, wrapper + "zed/sum.py"))
    assert placed(work) == sorted([(student, problem), ("zed", "sum")])
    assert work.unplaced == []


def test_a_class_of_one_is_not_taken_for_a_wrapping_folder():
    assert placed(place(hand_in("ann/sum.py", "ann/old_sum.py"))) == [("ann", "sum")]


def test_a_file_without_a_name_does_not_turn_the_wrapping_folder_into_a_student():
    work = place(hand_in("hw/ann_sum.py", "hw/bob_sum.py", "hw/sum.py"))
    assert (students(work), list(reasons(work))) == (("ann", "bob"), ["sum.py"])


def test_a_lone_program_is_not_taken_for_a_wrapping_folder():
    assert placed(place(hand_in("ann_sum/main.py", "ann_sum/test_sum.py"))) == [("ann", "sum")]


def test_students_whose_names_end_in_that_of_a_problem():
    hand_in(*(f"{name}/1.{suffix}" for name in (1, 2, 3, 12) for suffix in ("in", "ans")), folder="problems")
    hand_in("team_1/1.py", "team_1/2.py", "team_2/2.py", "ann_1/1.py", "ann_1/2.in", "bob_1_2.py")
    shutil.make_archive("class/team_3", "zip", hand_in("1.py", folder="one"))
    assert placed(place("class")) == [
        ("ann", "1"),
        ("bob_1", "2"),
        ("team_1", "1"),
        ("team_1", "2"),
        ("team_2", "2"),
        ("team_3", "1"),
    ]


def test_spellings_of_one_name_are_one_student():
    work = place(
        hand_in("Ann_sum.py", "Ann_logo.py", "ann/two-sum.py", f"{KIM}_sum.py", f"{KIM_ON_A_MAC}_logo.py")
    )
    assert students(work) == ("Ann", KIM)
    assert len(work.entries) == 5


def test_zips_of_the_class_of_a_student_and_of_a_program():
    hand_in(f"hw/{KIM_ON_A_MAC}/sum.py", "__MACOSX/hw/._x", "hw/.DS_Store", "hw/broken.zip")
    shutil.make_archive("class/hw/bob", "zip", hand_in("sum.py", folder="one"))
    shutil.make_archive("class/hw/cho_two-sum", "zip", hand_in("main.py", folder="two"))
    work = place(shutil.make_archive("class", "zip", "class"))
    assert placed(work) == [("bob", "sum"), ("cho", "two-sum"), (KIM, "sum")]
    assert "not a readable zip" in reasons(work).pop("broken.zip")
    assert len(work.unplaced) == 1


def test_every_file_that_is_not_placed_has_its_reason():
    expected = {
        "ann/summ.py": "Did you mean 'sum'",
        "ann/sum.docx": "language",
        "ann/sum.txt": "takes a program",
        "ann/bob_sum.py": "no problem is named 'bob_sum'",
        "ann/.sum.py": "hidden",
        "bob_nothing.py": "no problem is named 'nothing'",
        "two_sum.py": "names no student",
        "notes.md": "not named STUDENT/PROBLEM.ext",
    }
    folder = hand_in(*expected, "cho/sum.py", "dee/sum/a.py", "dee/sum/b.cpp")
    (folder / "eve").mkdir()
    (folder / "dee/two-sum.py").symlink_to("../cho/sum.py")
    os.mkfifo(folder / "dee/logo.py")
    expected |= {
        "eve": "no submission",
        "dee/two-sum.py": "link",
        "dee/logo.py": "neither",
        "dee/sum": "C++ and",
    }
    work = place(folder)
    assert reasons(work).keys() == expected.keys()
    for file, reason in reasons(work).items():
        assert expected[file] in reason and "--lang" not in reason
    assert (students(work), placed(work)) == (("ann", "cho", "dee", "eve"), [("cho", "sum")])


def test_the_current_folder_may_hold_the_class_its_problems_and_its_results():
    files = ["own/1.in", "own/1.ans", "own/own.py", "ann/own.py", "ann/1.in", "bob_sum.py", "out/index.html"]
    work = place(hand_in(*files, "old/.grading/marks.json", folder="."))
    assert placed(work) == [("ann", "own"), ("bob", "sum")]
    assert reasons(work).keys() == {"own", "old", "ann/1.in"}


def test_a_folder_of_problems_goes_first():
    own = hand_in("Sum/7.in", "Sum/7.ans", folder="own")
    [entry] = place(hand_in("ann_sum.py"), own).entries.values()
    assert [test.name for test in entry.problem.tests()] == ["7"]
    with pytest.raises(UsageError, match="holds no problems"):
        Catalogue(CONFIG, own / "Sum")


@pytest.mark.parametrize(
    ("source", "cause"), [("gone.zip", "no such file"), ("problems/sum/1.in", "not a folder")]
)
def test_a_class_that_cannot_be_read(source, cause):
    with pytest.raises(UsageError, match=cause):
        place(source)


def test_a_faulty_problem_is_not_blamed_on_the_file():
    write_files("problems/sum", {"problem.yaml": "time_limit: soon"})
    with pytest.raises(PackageError, match="time_limit"):
        place(hand_in("ann_sum.py"))


def test_each_student_has_a_page_name_of_their_own():
    assert list(page_names(["a:b", "A?b", "..", KIM]).values()) == [
        "a_b.html",
        "A_b (2).html",
        "_..html",
        f"{KIM}.html",
    ]


@pytest.mark.parametrize("only", [None, "sum"])
@pytest.mark.parametrize(
    ("files", "found"),
    [
        ("section-a/s1/sum.py section-a/s2/sum.py section-b/s3/sum.py", "s1 s2 s3"),
        ("morning/ann/sum.py morning/bob/src/sum.py evening/cho/sum.py dee/sum.py", "ann bob cho dee"),
        ("1분반/ann_sum.py 1분반/bob_sum.py 2분반/cho_sum.py", "ann bob cho"),
        ("section-a/ann/sum.py section-b/ann/sum.py", "section-a/ann section-b/ann"),
        ("ann/v1/sum.py ann/final/sum.py bob/week_1/sum.py", "ann bob"),
        ("ann/mine/sum.py ann/other/sum.py bob/sum.py", "ann bob"),
        ("kim_2025_1234_sum.py lee_2025_1235_sum.py", "kim_2025_1234 lee_2025_1235"),
        ("student-1/.git/HEAD student-1/sum.py student-2/.git/HEAD student-2/sum.py", "student-1 student-2"),
    ],
)
def test_who_the_students_are(files, found, only):
    assert students(place(hand_in(*files.split()), only=only)) == tuple(found.split())


def test_with_one_problem_a_file_need_not_be_named_for_it():
    files = ["ann/hw.py", "ann/test_hw.py", "ann/notes.pdf", "bob.py", "cho/a.py", "cho/b.py", "dee_logo.py"]
    hand_in(*files, "eve/src/util.py")
    write_files("class", {"eve/src/start.py": "import util"})
    work = place("class", only="sum")
    assert {entry.who: entry.program.name for entry in work.entries.values()} == {
        "ann": "ann/hw.py",
        "bob": "bob.py",
        "eve": "eve/src/start.py",
    }
    assert "cannot tell which of a.py, b.py" in reasons(work)["cho"]
    assert "not a problem of this assignment" in reasons(work)["dee_logo.py"]
    assert "eve/src/util.py" not in reasons(work)
