import os
import shutil
from fractions import Fraction

import pytest
from msgspec.structs import replace

from judge import cache
from judge.config import load_config
from judge.errors import JudgeError, PackageError
from judge.model import Aggregation, Convention, Group, Problem, Program, ScoreRule, TestCase, Tool
from judge.packages import load_problem
from judge.packages.finder import list_problems
from judge.server.models import Package, PackagePart
from judge.server.problems import packages
from judge.server.problems.packages import load_package, store_package
from judge.server.problems.versions import with_tests
from tests.conftest import write_files
from tests.formats import olympiad
from tests.formats import packages as formats
from tests.formats.test_links import linked_package
from tests.server.queue.sums import SUM


@pytest.fixture(autouse=True)
def _empty_cache(db, tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_HOME", str(tmp_path / "home"))


def content_of(problem):
    """Depends on the content of every file that judging uses, and on no path."""
    return cache.digest(replace(problem, folder=None, statements=(), editorials=(), warnings=()))


@pytest.mark.parametrize("name", list(list_problems()))
def test_a_bundled_problem_brings_its_checker_and_solutions(name, tmp_path):
    stored = load_package(store_package(name).pk, name)
    assert content_of(stored) == content_of(load_problem(name, load_config()))
    assert all(path.is_relative_to(tmp_path) for path in stored.main_solution.sources.values())


ICPC = {"problem.yaml": "name: Double\n", ".timelimit": "7\n", **formats.doubles("secret", 1, 2)}


@pytest.mark.parametrize(
    ("files", "inside", "languages"),
    [
        (SUM, ".", []),
        ({"1.in": "1\n", "1.out": "2\n"}, ".", []),
        (ICPC, ".", []),
        (formats.polygon(), ".", ["python"]),
        (olympiad.cms() | {"check/manager.py": olympiad.MANAGER}, ".", ["python"]),
        (
            {"a.yaml": "timeout: 3\nname: double", "a/input/input0.txt": "1", "a/output/output0.txt": "2"},
            "a",
            [],
        ),
        (olympiad.tps(), ".", ["python"]),
        (formats.library_checker(), "math/double", ["cpp"]),
    ],
    ids=["native", "plain", "icpc", "polygon", "cms", "old cms", "tps", "library-checker"],
)
def test_every_format_outlives_its_folder(files, inside, languages, tmp_path):
    folder = formats.write(tmp_path / "double", files) / inside
    expected = content_of(load_problem(folder, load_config()))
    package = store_package(folder)
    shutil.rmtree(tmp_path / "double")
    assert content_of(load_package(package.pk, "double")) == expected
    assert package.languages == languages


def test_a_checker_in_a_collection_brings_the_python_package_beside_it(tmp_path):
    files = {
        "problems/p/problem.yaml": "checker: ../../checkers/p.py",
        "problems/p/1.in": "",
        "problems/p/1.ans": "",
        "checkers/p.py": "from shared.rules import check",
        "checkers/shared/rules.py": "def check(input, output, answer): pass",
    }
    package = store_package(write_files(tmp_path / "collection", files) / "problems/p")
    shutil.rmtree(tmp_path / "collection")
    [checker] = load_package(package.pk, "p").checkers
    assert checker.program.support["shared/rules.py"].read_text().startswith("def check")


def test_the_hash_follows_the_content_alone(tmp_path):
    folder = write_files(tmp_path / "sum", SUM)
    first = store_package(folder)
    os.utime(folder / "problem.yaml", (1e9, 1e9))
    write_files(folder, {".git/HEAD": "x", ".DS_Store": "x"})
    zipped = shutil.make_archive(str(tmp_path / "sum"), "zip", tmp_path, "sum")
    assert store_package(folder) == store_package(zipped) == first
    assert store_package(write_files(folder, {"cases/1.ans": "4\n"})) != first
    assert Package.objects.count() == PackagePart.objects.count() == 2


def test_a_damaged_part_is_noticed_and_not_cached(tmp_path, monkeypatch):
    monkeypatch.setattr(packages, "PART_BYTES", 100)
    package = store_package(write_files(tmp_path / "sum", SUM))
    part = package.parts.get(index=2)
    package.parts.filter(index=2).update(content=b"x" * 100)
    with pytest.raises(JudgeError, match="is damaged"):
        load_package(package.pk, "sum")
    part.save()
    assert load_package(package.pk, "other-name").name == "other-name"


def test_a_faulty_package_is_not_stored(tmp_path):
    with pytest.raises(PackageError, match="time_limit"):
        store_package(write_files(tmp_path / "sum", {**SUM, "problem.yaml": "time_limit: soon\n"}))
    assert not Package.objects.exists()


@pytest.mark.parametrize(("aggregation", "points"), [(Aggregation.MIN, 70), (Aggregation.SUM, 0)])
def test_hacks_join_the_group_with_full_constraints(aggregation, points, tmp_path):
    full = Group("full", (TestCase("a", b"", points=Fraction(70)),), Fraction(70), aggregation)
    small = Group("small", (TestCase("b", b"", constraints={"n": (1, 5)}),))
    problem = Problem("p", tmp_path, "native", Group("", (full, small)))
    extended, untouched = with_tests(problem, {1: b"9\n"}).root.children
    assert extended.children[1:] == (TestCase("hack-1", b"9\n", points=Fraction(points)),)
    assert untouched == small


def test_a_hack_is_scored_as_the_tests_of_its_group_are(engine, tmp_path):
    source = b"import sys\nprint(73, file=open(sys.argv[3] + '/score.txt', 'w'), flush=True)\nsys.exit(42)\n"
    checker = Program("checker.py", {"checker.py": source})
    test = TestCase("a", b"1\n", b"1\n", score_rule=ScoreRule.REQUIRED)
    program = Program("a.py", {"a.py": b"print(1)"})
    problem = Problem(
        "p",
        tmp_path,
        "icpc",
        Group("", (test,), None, Aggregation.MIN),
        checkers=(Tool(checker, Convention.ICPC),),
        main_solution=program,
    )
    assert engine.run(with_tests(problem, {1: b"2\n"}), program).score == 73


def test_links_are_stored_without_making_anything_public(tmp_path):
    folder = linked_package(
        tmp_path,
        {
            "data/sample/1.in": "data/secret/1.in",
            "data/sample/1.ans": "data/secret/1.ans",
            "data/secret/2.in": "../common/2.in",
            "data/secret/2.ans": "../common/2.ans",
            "problem.pdf": "../docs/sum.pdf",
            "statement/problem.md": "../notes.md",
            "statement/a.png": "../.git/config",
            "statement/b.png": "../private/b.png",
            "attachments/key": "../../key",
            "notes": "../private",
        },
    )
    stored = load_package(store_package(folder).pk, "sum")
    assert [(test.name, test.sample, test.answer.read_text()) for test in stored.tests()] == [
        ("sample/1", False, "3"),
        ("secret/1", False, "3"),
        ("secret/2", False, "5"),
    ]
    assert (stored.samples, [each.content.read_text() for each in stored.statements]) == ((), ["%PDF"])
    assert not [path for path in stored.folder.rglob("*") if path.is_file() and "CANARY" in path.read_text()]


def test_a_statement_in_a_hidden_folder_is_stored(tmp_path):
    files = formats.polygon() | {"statements/.html/english/problem.html": "Double it.", ".notes/plan": ""}
    listed = '<statement language="english" type="text/html" path="statements/.html/english/problem.html"/>'
    files["problem.xml"] = files["problem.xml"].replace(
        "</names>", f"</names><statements>{listed}</statements>"
    )
    stored = load_package(store_package(formats.write(tmp_path / "p", files)).pk, "p")
    assert stored.statement().content == b"Double it." and not (stored.folder / ".notes").exists()


def test_a_generator_that_links_to_echo_is_stored(tmp_path):
    folder = formats.write(tmp_path / "p", olympiad.cms() | {"gen/generator.py": None})
    (folder / "gen/generatore.sh").symlink_to("/bin/echo")
    stored = load_package(store_package(folder).pk, "p")
    assert content_of(stored) == content_of(replace(load_problem(folder, load_config()), name="p"))
