"""One problem, in which a solution doubles a number, in each format of the olympiads and the other sites."""

import shutil

from tests.formats import olympiad
from tests.formats.packages import write
from tests.formats.test_fps import fps

WRONG = olympiad.off_by(5, 3)
_TESTS = {"1.in": "1\n", "1.out": "2\n", "2.in": "3\n", "2.out": "6\n"}
_ITEM = """<title>Double</title><time_limit>4</time_limit><description>Double it.</description>
<sample_input>1</sample_input><sample_output>2</sample_output>
<test_input>3</test_input><test_output>6</test_output>"""
PACKAGES = {
    "cms": olympiad.cms() | {"check/checker.py": olympiad.CHECKER, "statement/english.md": "Double it."},
    "tps": olympiad.tps(name="tps") | {"statement/index.md": "Double it."},
    "dmoj": {
        "init.yml": "archive: data.zip\nchecker: floats\ntest_cases: {case_points: [40, 60]}",
        "statement.md": "Double it.",
    },
    "hydro": {
        "problem.yaml": "title: Double\npid: P1",
        "problem_en.md": "Double it.",
        "testdata/config.yaml": "time: 4s\nchecker_type: strict",
        **{f"testdata/{name}": text for name, text in _TESTS.items()},
    },
    "uoj": {
        "problem.conf": "n_tests 1\nn_ex_tests 1\nn_sample_tests 1\ntime_limit 4\nuse_builtin_checker icmp",
        "input1.txt": "3\n",
        "output1.txt": "6\n",
        "ex_input1.txt": "1\n",
        "ex_output1.txt": "2\n",
        "statement.md": "Double it.",
    },
    "fps": {"fps.xml": fps(_ITEM)},
}
PACKAGES["cms"]["task.yaml"] = PACKAGES["cms"]["task.yaml"].replace("double", "cms")
WRONG_SCORES = {"cms": 40, "tps": 30, "dmoj": 40, "hydro": 50, "uoj": 0, "fps": 0}


def write_all(folder):
    for name, files in PACKAGES.items():
        write(folder / name, files)
    data = write(folder / "dmoj/data", _TESTS)
    shutil.make_archive(data, "zip", data)
    shutil.rmtree(data)
    return folder
