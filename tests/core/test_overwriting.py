"""No option replaces a file that its command reads, or one that judge did not write."""

import os

import pytest

from judge.classroom.readers.folders import MEMORY_FOLDER
from tests.authoring.setting import DOUBLE, SOUND
from tests.conftest import write_files

RUN = ("run", "p", "right.py", "--html")
STRESS = ("stress", "p", "wrong.py", "--save")


@pytest.fixture(autouse=True)
def files(tmp_path):
    write_files(tmp_path / "p", SOUND)
    own = {
        "right.py": DOUBLE,
        "wrong.py": "print(-1)\n",
        "notes.html": "<!doctype html>\n<p>Mine\n",
        "config.yaml": "cache_limit_mib: 9000\n",
        "log.csv": "team,problem,minutes,verdict\nann,A,5,AC\n",
        "p/empty.txt": "",
        "class/ann/p.py": DOUBLE,
        "site/assets/judge.css": "mine",
        "results/grades.csv": "mine",
        "marks/hand-back/ann.html": "mine",
        "tests/large/01.ans": "mine",
    }
    write_files(tmp_path, own)
    (tmp_path / "link.html").symlink_to("right.py")
    os.link(tmp_path / "right.py", tmp_path / "hard.html")


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ((*RUN, "right.py"), "this command reads"),
        ((*RUN, "link.html"), "this command reads"),
        ((*RUN, "hard.html"), "this command reads"),
        ((*RUN, "missing/../right.py"), "this command reads"),
        ((*RUN, "p/samples/1.in"), "this command reads"),
        ((*RUN, "config.yaml"), "this command reads"),
        ((*RUN, "p/empty.txt"), "did not write"),
        ((*RUN, "notes.html"), "did not write"),
        ((*RUN, "/dev/stdout"), "not a regular file"),
        ((*STRESS, "wrong.py"), "this command reads"),
        ((*STRESS, "right.py"), "did not write"),
        (("verify", "p", "--html", "p/problem.yaml"), "did not write"),
        (("scoreboard", "log.csv", "--html", "notes.html"), "did not write"),
        (("gen", "p", "--out", "tests"), "did not write"),
        (("export", "p", "--force", "--out", "missing/../class"), "not an earlier export"),
        (("report", "--out", "site"), "did not write"),
        (("grade", "class", "--out", "results"), "did not write"),
        (("grade", "class", "--hand-back", "--out", "marks"), "did not write"),
        (("grade", "class", "--out", "class/ann"), "holds the students' files"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, tuple) else "",
)
def test_a_users_file_is_refused_and_nothing_is_written(cli, tmp_path, home, command, said):
    before = snapshot(tmp_path)
    done = cli(*command)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr
    assert snapshot(tmp_path) == before
    assert not (home / "records").exists()


def test_a_page_replaces_an_empty_file_or_any_earlier_page(cli, tmp_path):
    page = tmp_path / "page.html"
    page.touch()
    (tmp_path / "latest.html").symlink_to(page)
    assert cli("scoreboard", "log.csv", "--html", page).returncode == 0
    assert cli(*RUN, "latest.html").returncode == 0
    assert "Accepted" in page.read_text()
    assert "this command reads" in cli(*RUN, page, "--input", page).stderr


def test_a_saved_input_is_replaced_until_the_user_changes_it(cli, tmp_path):
    assert [cli(*STRESS, "found.in").returncode for _ in range(2)] == [1, 1]
    (tmp_path / "found.in").write_text("77\n")
    assert cli(*STRESS, "found.in").returncode == 2
    assert (tmp_path / "found.in").read_text() == "77\n"


def test_generated_tests_replace_earlier_ones(cli, tmp_path):
    assert cli("gen", "p", "--out", "out").returncode == 0
    write_files(tmp_path, {"p/samples/1.in": "4\n", "p/samples/1.ans": "8\n"})
    assert cli("gen", "p", "--out", "out").returncode == 0
    assert (tmp_path / "out/sample/1.ans").read_text() == "8\n"


def test_an_export_is_replaced_unless_a_file_was_added_to_it(cli, tmp_path):
    export = "export", "p", "--out", "out", "--force"
    assert [cli(*export).returncode for _ in range(2)] == [0, 0]
    write_files(tmp_path, {"out/submissions/accepted/new.py": DOUBLE})
    assert "new.py: judge did not write" in cli(*export).stderr
    assert (tmp_path / "out/submissions/accepted/new.py").exists()


def test_replacing_an_export_keeps_hidden_files_at_any_depth(cli, tmp_path):
    export = "export", "p", "--out", "out", "--force"
    hidden = {".git/HEAD": "a", "data/.gitignore": "b", "mine/.notes/todo": "c"}
    assert cli(*export).returncode == 0
    write_files(tmp_path / "out", hidden)
    assert cli(*export).returncode == 0
    assert {name: (tmp_path / "out" / name).read_text() for name in hidden} == hidden


@pytest.mark.parametrize("name", ["grades.csv", "upload.csv"])
def test_a_grading_keeps_an_earlier_result_that_it_is_given_as_the_roster(cli, tmp_path, name):
    roster = (
        write_files(tmp_path / "out", {name: "id,name\nann,Ann\n", f"{MEMORY_FOLDER}/marks.json": "{}"})
        / name
    )
    (tmp_path / "out/.pages.json").write_text('{"pages": ["upload.csv"]}')
    done = cli("grade", "class", "--roster", roster, "--out", "out")
    assert done.returncode == 2 and "this command reads" in done.stderr
    assert roster.read_text() == "id,name\nann,Ann\n"


def test_an_added_test_takes_no_answer_files_place(cli, tmp_path):
    write_files(tmp_path, {"new.in": "50\n", "new.ans": "100\n", "p/added/large/hack-1.ans": "mine"})
    assert cli("add", "p", "new.in", "--json").json["test"].endswith("hack-2")
    assert (tmp_path / "p/added/large/hack-1.ans").read_text() == "mine"
