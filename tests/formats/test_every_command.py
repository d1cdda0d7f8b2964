"""The olympiads' and the other sites' formats work in the commands, and not only in `judge run`."""

import csv

import pypdf

from tests.conftest import write_files
from tests.formats.every import PACKAGES, WRONG, WRONG_SCORES, write_all
from tests.formats.packages import DOUBLE


def test_check(cli, tmp_path):
    write_files(write_all(tmp_path), {"input": "3\n", "output": "9\n", "answer": "6\n"})
    for name in PACKAGES:
        assert cli("check", name, "input", "output", "answer").stdout.startswith("WA"), name


def test_grade(cli, tmp_path):
    write_all(tmp_path)
    for name in PACKAGES:
        write_files(tmp_path / "class", {f"ann_{name}.py": DOUBLE, f"bob_{name}.py": WRONG})
    assert cli("grade", "class", "--out", "graded").returncode == 0
    ann, bob = csv.DictReader((tmp_path / "graded/grades.csv").read_text("utf-8-sig").splitlines())
    assert {name: (float(ann[name]), float(bob[name])) for name in PACKAGES} == {
        name: (100, score) for name, score in WRONG_SCORES.items()
    }


def test_export_and_booklet(cli, grade, tmp_path):
    write_files(write_all(tmp_path), {"contest.yaml": f"name: All\nproblems: [{', '.join(PACKAGES)}]"})
    assert cli("export", "contest.yaml", "--out", "out").returncode == 0
    pages = pypdf.PdfReader(tmp_path / "out/problemset.pdf").pages
    assert ["Double it." in page.extract_text() for page in pages] == [False] + [True] * len(PACKAGES)
    for name, score in WRONG_SCORES.items():
        (tmp_path / "out" / name / "judge.json").unlink()  # as another judge sees the package
        assert grade(tmp_path / "out" / name, {"a.py": WRONG}).score == score, name
