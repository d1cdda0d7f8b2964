"""Links in a package: which are followed, which are skipped, and which may be shown."""

import os
import zipfile

import pytest

from judge.config import load_config
from judge.errors import PackageError
from judge.model import Program
from judge.packages import load_problem
from judge.reports.images import PackageImages
from tests.conftest import write_files
from tests.formats import packages as formats

CONFIG = load_config()
AROUND = {
    "key": "CANARY",
    "key.pdf": "CANARY",
    "repo/.git/config": "CANARY",
    "repo/.env": "CANARY",
    "repo/notes.md": "CANARY",
    "repo/private/b.png": "CANARY",
    "repo/other/data/secret/1.ans": "CANARY",
    "repo/docs/sum.pdf": "%PDF",
    "repo/common/logo.png": "logo",
    "repo/common/2.in": "2 3",
    "repo/common/2.ans": "5",
    "repo/common/codes.py": "RIGHT = 42",
}
ICPC = {"problem.yaml": "name: Sum", ".timelimit": "2", "data/secret/1.in": "1 2", "data/secret/1.ans": "3"}
PLAIN = {"1.in": "1 2", "1.out": "3"}
NATIVE = {"problem.yaml": "", **PLAIN}


def linked_package(tmp_path, links, files=ICPC):
    """A package in a repository. Each link's target is written as seen from the package's folder."""
    folder = write_files(write_files(tmp_path, AROUND) / "repo/sum", files)
    for name, target in links.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(os.path.relpath(folder / target, (folder / name).parent))
    return folder


@pytest.fixture
def load(tmp_path):
    return lambda links, files=ICPC: load_problem(linked_package(tmp_path, links, files), CONFIG)


@pytest.mark.parametrize(
    ("files", "links"),
    [
        (ICPC, {"data/secret/2.in": "../common/2.in", "data/secret/2.ans": "../common/2.ans"}),
        (ICPC, {"data/secret/more": "../common"}),
        (PLAIN, {"more": "../common"}),
        (NATIVE, {"2.in": "../common/2.in", "2.ans": "../common/2.ans"}),
        ({**PLAIN, "problem.yaml": "tests: [1.in, more/2.in]"}, {"more": "../common"}),
    ],
)
def test_tests_may_lie_elsewhere_in_the_repository(load, files, links):
    problem = load(links, files)
    assert ([test.answer.read_text() for test in problem.tests()], problem.warnings) == (["3", "5"], ())


def test_a_checker_is_built_with_a_shared_file(load, engine):
    checker = {"output_validator/main.py": "import codes\nraise SystemExit(codes.RIGHT)"}
    problem = load({"output_validator/codes.py": "../common/codes.py"}, ICPC | checker)
    assert engine.run(problem, Program("a.py", {"a.py": b"print(0)"})).verdict == "AC"


def test_a_contest_is_enough_but_a_home_folder_or_a_zip_is_not(tmp_path, monkeypatch):
    folder = linked_package(tmp_path, {"1.out": "../common/2.ans"}, PLAIN)
    (tmp_path / "repo/.git").rename(tmp_path / "repo/contest.yaml")
    assert load_problem(folder, CONFIG).tests()

    monkeypatch.setenv("JUDGE_HOME", str(tmp_path / "repo/home"))
    with zipfile.ZipFile(tmp_path / "repo/sum.zip", "w") as archive:
        link = zipfile.ZipInfo("1.out")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, str(tmp_path / "repo/common/2.ans"))
        archive.writestr("1.in", "")
    with pytest.raises(PackageError, match="leads out"):
        load_problem(tmp_path / "repo/sum.zip", CONFIG)

    monkeypatch.setenv("HOME", str(tmp_path / "repo"))
    with pytest.raises(PackageError, match="leads out"):
        load_problem(folder, CONFIG)


@pytest.mark.parametrize("target", ["../../key", "../.git/config", "../.env", "../missing"])
@pytest.mark.parametrize(
    ("files", "link"),
    [
        (ICPC, "data/secret/1.ans"),
        (ICPC, ".timelimit"),
        (ICPC | {"output_validator/main.py": ""}, "output_validator/codes.py"),
        (PLAIN, "1.out"),
        (NATIVE, "checker.py"),
        (NATIVE, "problem.yaml"),
        ({"problem.yaml": "tests: ['*.in']", **PLAIN, "2.out": ""}, "2.in"),
    ],
)
def test_a_barred_link_that_judging_needs_is_a_fault(load, files, link, target):
    with pytest.raises(PackageError, match=f"{link}:? leads") as raised:
        load({link: target}, files)
    assert "CANARY" not in str(raised.value)


@pytest.mark.parametrize(("files", "link"), [(ICPC, "data/secret/more"), (PLAIN, "more")])
def test_tests_behind_a_barred_folder_do_not_go_missing(load, tmp_path, files, link):
    write_files(tmp_path, {"far/7.in": "", "far/7.ans": ""})
    with pytest.raises(PackageError, match="leads out"):
        load({link: "../../far"}, files)


@pytest.mark.parametrize("target", ["../../key", "../.git", "../missing"])
@pytest.mark.parametrize(
    ("files", "link"),
    [
        (ICPC, "problem.pdf"),
        (ICPC, "statement/problem.en.md"),
        (ICPC, "submissions/accepted/a.py"),
        (ICPC, "input_validators/v/codes.py"),
        (ICPC, "data/secret/1.png"),
        (ICPC, "attachments/1.in"),
        (NATIVE, "statement.md"),
        (NATIVE, "solutions/accepted/main.py"),
        (NATIVE, "visualiser.py"),
        (PLAIN, "notes"),
    ],
)
def test_a_barred_link_that_judging_does_not_need_is_skipped(load, files, link, target):
    if (link, target) == ("data/secret/1.png", "../.git"):
        target = "../.env"  # a folder there would be a group of tests
    problem = load({link: target}, files)
    assert (len(problem.tests()), problem.statements, problem.solutions) == (1, (), ())
    assert f"{link}: is skipped, as it leads" in problem.warnings[0]


def test_polygon_and_library_checker_follow_the_same_rules(tmp_path):
    links = {"statements/english/problem-properties.json": "../../key", "files/codes.h": "../common/codes.py"}
    problem = load_problem(linked_package(tmp_path / "a", links, formats.polygon()), CONFIG)
    assert problem.checkers[0].program.support["codes.h"].read_text() == "RIGHT = 42"
    assert "problem-properties.json: is skipped" in problem.warnings[0]

    links = {"math/double/task.md": "../notes.md", "math/double/codes.h": "../common/codes.py"}
    problem = load_problem(
        linked_package(tmp_path / "b", links, formats.library_checker()) / "math/double", CONFIG
    )
    assert problem.checkers[0].program.support["codes.h"].read_text() == "RIGHT = 42"
    assert not problem.statements


@pytest.mark.parametrize(
    ("link", "target", "is_shown"),
    [
        ("problem.pdf", "../docs/sum.pdf", True),
        ("problem.pdf", "../common/2.ans", False),
        ("problem.md", "../notes.md", False),
        ("problem.txt", "data/secret/1.ans", False),
    ],
)
def test_a_linked_statement_is_shown_only_from_a_public_place(load, link, target, is_shown):
    problem = load({link: target})
    assert (bool(problem.statements), bool(problem.warnings)) == (is_shown, not is_shown)


@pytest.mark.parametrize(
    ("files", "link", "target"),
    [
        (ICPC | {"data/sample/1.in": ""}, "data/sample/1.ans", "data/secret/1.ans"),
        (ICPC | {"data/sample/1.in": ""}, "data/sample/1.ans", "../other/data/secret/1.ans"),
        (PLAIN | {"sample1.in": ""}, "sample1.out", "1.out"),
        (NATIVE | {"samples/1.in": ""}, "samples/1.ans", "1.out"),
    ],
)
def test_a_sample_that_links_to_a_secret_is_judged_but_not_shown(load, files, link, target):
    problem = load({link: target}, files)
    assert (problem.samples, [test.sample for test in problem.tests()]) == ((), [False, False])
    assert f"{link}: is not shown" in problem.warnings[-1]


def test_a_secret_test_may_link_to_a_sample(load):
    links = {"data/secret/2.in": "data/sample/1.in", "data/secret/2.ans": "data/sample/1.ans"}
    problem = load(links, ICPC | {"data/sample/1.in": "", "data/sample/1.ans": ""})
    assert (len(problem.samples), problem.warnings) == (1, ())


def test_linked_pictures_on_pages_and_in_exports(tmp_path, cli):
    links = {
        "a.png": "../common/logo.png",
        "b.png": "../private/b.png",
        "c.png": "1.out",
        "d.png": "../../key",
    }
    text = "".join(f"![]({name})" for name in links)
    folder = linked_package(tmp_path, links | {"loop": "."}, ICPC | {"problem.md": text, "1.out": "CANARY"})
    assert [name for name in links if PackageImages(folder, folder).embed(name)] == ["a.png"]
    cli("export", folder, "--out", tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").rglob("*.png")] == ["a.png"]


UOJ = {
    "problem.conf": "n_tests 1\nuse_builtin_checker ncmp",
    **dict.fromkeys(("input1.txt", "output1.txt", "std.cpp", "require/lib.h"), "1"),
}


@pytest.mark.parametrize(
    ("files", "link", "target", "is_shown"),
    [
        (UOJ, "download/a.txt", "output1.txt", False),
        (UOJ, "download/a.cpp", "std.cpp", False),
        (UOJ, "download/a.md", "../notes.md", False),
        (UOJ, "download/lib.h", "require/lib.h", True),
        (NATIVE, "attachments/a.out", "1.out", False),
        (NATIVE | {"checker.py": ""}, "attachments/a.py", "checker.py", False),
    ],
)
def test_an_attachment_that_links_to_a_private_file_is_hidden(load, files, link, target, is_shown):
    problem = load({link: target}, files)
    assert bool(problem.attachments) is is_shown
    assert any("is not shown" in each for each in problem.warnings) is not is_shown
