"""A site stores the problems of other sites whole."""

import shutil

from judge.folders import cache_folder
from judge.model import read_content
from judge.server.models import Contest
from judge.server.problems.editing import package_of
from judge.server.problems.importing import import_problems
from tests.conftest import write_files
from tests.formats.test_fps import SUM, TWO, fps


def test_every_problem_of_an_fps_file_is_added(db, tmp_path):
    write_files(tmp_path / "all", {f"{'a' * 40}.xml": fps(SUM, TWO), "b.xml": fps(TWO)})
    assert [each.outcome for each in import_problems([tmp_path / "all"], hidden=False)] == ["added"] * 3
    shutil.rmtree(tmp_path / "all")
    assert sorted(package_of(task).title() for task in Contest.archive().tasks.all()) == ["Sum", "둘", "둘"]


def test_zipped_tests_are_unpacked_again_after_the_cache_drops_them(db, tmp_path):
    write_files(tmp_path, {"p/init.yml": "archive: t.zip", "t/1.in": "evicted\n", "t/1.out": "2\n"})
    shutil.make_archive(tmp_path / "p/t", "zip", tmp_path / "t")
    list(import_problems([tmp_path / "p"], hidden=False))
    task = Contest.archive().tasks.get()
    kind, key, *_ = package_of(task).tests()[0].input.relative_to(cache_folder()).parts
    shutil.rmtree(cache_folder() / kind / key)
    assert read_content(package_of(task).tests()[0].input) == b"evicted\n"
