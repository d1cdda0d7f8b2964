"""Another judge's package is never judged as a plain folder, and a doubtful tolerance is pointed out."""

import shutil

import pytest

import judge
from judge.config import load_config
from judge.errors import PackageError
from judge.packages import load_problem
from tests.conftest import write_files

CONFIG = load_config()
PAIR = {"1.in": "1\n", "1.out": "1\n"}
MARKERS = [
    ("SYZOJ", {"data.yml": "subtasks: []"}),
    ("SYZOJ", {"spj_cpp.cpp": ""}),
    ("sinol", {"config.yml": "title: Sum\ntime_limit: 5000"}),
    ("sinol", {"in/sum1a.in": "", "prog/sumchk.cpp": ""}),
    ("Luogu", {"config.yml": "1.in:\n  timeLimit: 5000"}),
    ("QDUOJ", {"info": '{"spj": true, "test_cases": {}}'}),
    ("HUSTOJ", {"spj.cc": ""}),
    ("Themis", {"Settings.cfg": b"x\x9c"}),
    ("Rime", {"PROBLEM": "pid = 'A'\nproblem(\n  time_limit=5.0)"}),
    ("Rime", {"TESTSET": "cxx_judge(src='judge.cc')"}),
    ("tcframe", {"spec.cpp": "#include <tcframe/spec.hpp>"}),
]


@pytest.mark.parametrize(("name", "files"), MARKERS)
def test_a_format_without_a_loader_is_refused_by_name(tmp_path, name, files):
    with pytest.raises(PackageError, match=f"{name} package.*not supported"):
        load_problem(write_files(tmp_path / "p", PAIR | files), CONFIG)


def test_markers_count_in_a_zip_and_in_a_subfolder(tmp_path):
    folder = write_files(tmp_path / "p", {"data/spj.cc": "", "data/1.in": "", "data/1.out": ""})
    with pytest.raises(PackageError, match="data is a package of its own, in the HUSTOJ format"):
        load_problem(folder, CONFIG)
    with pytest.raises(PackageError, match=r"p\.zip: this is a HUSTOJ package"):
        load_problem(shutil.make_archive(folder, "zip", folder), CONFIG)


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"config.yaml": "limits:\n  time_s: 3", "pom.xml": "<project/>", "data.yml": "a: 1"}, "plain"),
        ({"problem.yaml": "time_limit: 5", "problem.conf": "", "config.yaml": "time: 5s"}, "native"),
    ],
)
def test_other_files_of_those_names_and_a_problem_yaml_beside_them_are_fine(tmp_path, files, name):
    assert load_problem(write_files(tmp_path / "p", PAIR | files), CONFIG).format == name


@pytest.mark.parametrize(
    "files",
    [
        {"problem.yaml": "tolerance: VALUE", **PAIR},
        {"problem.yaml": "tolerance: {absolute: VALUE}", **PAIR},
        {
            "problem.yaml": "name: Sum\nlimits: {time_limit: 1}",
            "data/secret/testdata.yaml": "output_validator_flags: float_relative_tolerance VALUE",
            "data/secret/1.in": "",
            "data/secret/1.ans": "",
        },
    ],
)
@pytest.mark.parametrize(("value", "count"), [("1e6", 1), ("1e-6", 0)])
def test_a_packages_huge_tolerance_gets_a_warning(tmp_path, files, value, count):
    folder = write_files(tmp_path / "p", {name: text.replace("VALUE", value) for name, text in files.items()})
    assert sum("did you mean 1e-06?" in each for each in load_problem(folder, CONFIG).warnings) == count


def test_a_huge_tolerance_from_python_gets_a_warning(tmp_path):
    write_files(tmp_path, {**PAIR, "sol.py": "print(777)"})
    with pytest.warns(UserWarning, match="did you mean 1e-06"):
        assert judge.run(tmp_path, tmp_path / "sol.py", tolerance=1e6).verdict == "AC"
