"""`judge verify` and `judge export` on a whole contest."""

import pypdf
import pytest
import yaml

from judge.config import load_config
from judge.contest_file import read_contest_file
from judge.errors import PackageError
from tests.conftest import write_files

DOUBLE = {
    "problem.yaml": "title: Double\ntags: [easy sums]\ntests: [cases/*.in]\n",
    **{f"cases/{n}.in": f"{n}\n" for n in (2, 3)},
    "samples/1.in": "1\n",
    "solutions/accepted/main.py": "print(2 * int(input()))\n",
}
FINISHED = {
    **DOUBLE,
    "statement.en.md": "Double it.",
    "statement.ko.md": "두 배로.",
    "editorial.en.md": "Multiply.",
    "attachments/try it.py": "print()\n",
    "solutions/wrong_answer/square.py": "print(max(2, int(input()) ** 2))\n",
}
CONTEST = """
    name: Spring Cup
    start_time: 2030-04-01 10:00 +09:00
    duration: 90 min
    freeze: 30 min
    problems: [finished, {id: v1.2, path: draft, label: X, rgb: "#ff0000"}]
"""


@pytest.fixture(autouse=True)
def contest(tmp_path):
    write_files(tmp_path / "finished", FINISHED)
    write_files(tmp_path / "draft", DOUBLE)
    write_files(tmp_path, {"contest.yaml": CONTEST})


def test_verify_says_what_is_ready_and_which_test_rejects_what(cli, tmp_path):
    report = cli("verify", "contest.yaml", "--json", "--html", "page.html", "--language", "ko").json
    assert [(each["label"], each["ready"], each["missing"]) for each in report["contest"]["problems"]] == [
        ("A", True, ["validator"]),
        ("X", False, ["statement", "validator", "wrong solution", "editorial"]),
    ]
    finished = report["problems"][0]
    first, second, third = (test["name"] for test in finished["tests"])
    assert finished["tests"][2]["rejects"] == {"wrong_answer/square.py": "WA"}
    assert [each["rejected_by"] for each in finished["solutions"]] == [{}, {third: "WA"}]
    assert finished["tests_rejecting_nothing"] == [first, second]
    page = (tmp_path / "page.html").read_text()
    assert "준비 안 됨" in page and "걸러 내지 못하는 테스트 2개" in page

    *_, title, _, _, ready, draft = cli("verify").stdout.splitlines()
    assert title == "Spring Cup: 1 of 2 problems ready"
    assert ready.split()[:4] == ["✓", "A", "finished", "ready"] and "not ready" in draft


def test_export_writes_what_domjudge_imports(cli, tmp_path):
    assert cli("export", "contest.yaml", "--out", "out").returncode == 0
    out = tmp_path / "out"
    assert yaml.safe_load((out / "contest.yaml").read_text()) == {
        "id": "spring-cup",
        "name": "Spring Cup",
        "start_time": read_contest_file(tmp_path, load_config()).settings.start.isoformat(),
        "duration": "1:30:00",
        "scoreboard_freeze_duration": "0:30:00",
        "scoreboard_type": "pass-fail",
        "penalty_time": 20,
    }
    assert yaml.safe_load((out / "problems.yaml").read_text()) == [
        {"id": "finished", "label": "A", "name": "Double", "time_limit": 2},
        {"id": "v1-2", "label": "X", "name": "Double", "time_limit": 2, "rgb": "#ff0000"},
    ]
    for name, text in (("problem.pdf", "Double it."), ("attachments/statement.ko.pdf", "두 배로")):
        assert text in " ".join(pypdf.PdfReader(out / "finished" / name).pages[0].extract_text().split())
    assert len(pypdf.PdfReader(out / "problemset.pdf").pages) == 3
    assert (out / "finished/attachments/try_it.py").read_text() == "print()\n"
    assert (out / "finished/solution/solution.en.md").read_text() == "Multiply."
    assert [each.label for each in read_contest_file(out, load_config()).problems] == ["A", "X"]

    assert "give --force" in cli("export", "contest.yaml", "--out", "out").stderr
    assert cli("export", "contest.yaml", "--out", "out", "--force").returncode == 0
    (out / "notes.txt").write_text("mine")
    for place in ("out", "."):
        assert cli("export", "contest.yaml", "--out", place, "--force").returncode == 2
    assert (out / "notes.txt").exists()


def test_nothing_is_exported_if_one_problem_cannot_be(cli, tmp_path):
    write_files(tmp_path / "draft", {"problem.yaml": "passes: 2\nchecker: c.py", "c.py": "def check(): pass"})
    done = cli("export", "contest.yaml", "--out", "out")
    assert done.returncode == 2 and "X: draft: the legacy format has no multi-pass" in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "listed"),
    [
        ("problems.yaml", "- {id: draft, label: Q, name: {en: D}, time_limit: 1.0, points: 1}"),
        ("problemset.yaml", "problems: [{short-name: draft, letter: Q}]"),
    ],
)
def test_the_problems_may_be_listed_as_other_tools_list_them(tmp_path, name, listed):
    settings = "id: cup\nshort-name: cup\nname: Cup\ntitle: The Cup\nyear: 2030\nmedals: {gold: 4}\n"
    write_files(tmp_path, {"contest.yaml": settings, name: listed})
    contest = read_contest_file(tmp_path, load_config())
    assert [(each.name, each.label) for each in contest.problems] == [("draft", "Q")]
    write_files(tmp_path, {"contest.yaml": settings + "durration: 5:00:00\n"})
    with pytest.raises(PackageError, match="Did you mean 'duration'"):
        read_contest_file(tmp_path, load_config())


def test_the_list_gives_a_time_limit_only_to_a_package_that_states_none(cli, tmp_path):
    tests = {"data/secret/1.in": "1\n", "data/secret/1.ans": "", "submissions/accepted/a.py": ""}
    write_files(tmp_path / "icpc", tests)
    write_files(tmp_path / "own", DOUBLE | {"problem.yaml": DOUBLE["problem.yaml"] + "time_limit: 3"})
    listed = "".join(f"- {{id: {name}, time_limit: 7}}\n" for name in ("icpc", "draft", "own"))
    write_files(tmp_path, {"contest.yaml": f"name: Cup\nproblems:\n{listed}"})
    reports = cli("verify", "contest.yaml", "--json").json["problems"]
    assert [each["solutions"][0]["time_limit_s"] for each in reports] == [7, 7, 3]
    assert "limit of 3 s applies, not the contest's 7 s" in reports[2]["checks"][0]["warnings"][0]
