import os

import pytest

from judge.errors import PackageError
from judge.packages.paths import barred_entries, inside


def tree_faults(package):
    return [f"{path}: {cause}" for path, cause in barred_entries(package, package).items()]


@pytest.fixture
def package(tmp_path):
    (tmp_path / "canary").write_text("secret")
    (tmp_path / "package/data").mkdir(parents=True)
    (tmp_path / "package/data/1.in").write_text("1")
    return tmp_path / "package"


def test_links_inside_are_fine(package):
    (package / "data/2.in").symlink_to("1.in")
    (package / "again").symlink_to("data")
    assert tree_faults(package) == []
    assert inside(package, "again\\2.in").read_text() == "1"


def test_every_unsafe_entry_is_named(package):
    (package / "data/out.in").symlink_to("../../canary")
    (package / "data/self").symlink_to("self")
    (package / "data/up").symlink_to("..")
    os.mkfifo(package / "fifo")
    named = [fault.split(": ")[0].removeprefix(f"{package}/") for fault in tree_faults(package)]
    assert named == ["data/out.in", "data/self", "data/up", "fifo"]


def test_a_hidden_folder_counts_only_when_something_leads_into_it(package):
    (package / ".venv").mkdir()
    (package / ".venv/python").symlink_to("../../canary")
    assert tree_faults(package) == []
    with pytest.raises(PackageError, match="leads out"):
        inside(package, ".venv/python")
    (package / "data/more").symlink_to("../.venv")
    assert len(tree_faults(package)) == 1


@pytest.mark.parametrize("relative", ["../canary", "data/../../canary", "{root}/canary", "a\0b"])
def test_named_paths_stay_inside(package, relative):
    with pytest.raises(PackageError):
        inside(package, relative.format(root=package.parent))
