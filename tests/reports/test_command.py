import json
import shutil
from pathlib import Path

import pytest

from tests.conftest import write_files

RIGHT = "print(2 * int(input()))\n"
WRONG = "print(int(input()) + 2)\n"
PACKAGE = {
    "problem.yaml": "title: {en: Double, ko: 두 배}\ntests: [cases/*.in]\n",
    "statement.en.md": "Print $2n$.\n",
    "samples/1.in": "2\n",
    "samples/1.ans": "4\n",
    "cases/big.in": "50\n",
    "cases/big.ans": "100\n",
    "solutions/accepted/main.py": RIGHT,
    "solutions/accepted/again.py": RIGHT + "# again\n",
    "solutions/wrong_answer/adds.py": WRONG,
    "visualiser.py": """
        from judge.kit import Canvas

        def draw(input, output, answer):
            return Canvas(output.integer(), 1)
    """,
}
PICTURE = 'src="data:image/svg+xml;base64,'


@pytest.fixture
def package(tmp_path):
    write_files(tmp_path, {"right.py": RIGHT, "wrong.py": WRONG})
    return write_files(tmp_path / "double", PACKAGE)


def scores(report):
    return [(row["name"], row["score"]) for row in report["standings"]["rows"]]


def failure_page(site):
    (page,) = [each for each in map(Path.read_text, site.glob("submission/*")) if "What went wrong" in each]
    return page


def test_recorded_runs_become_a_site_that_outlives_the_package(cli, package, home, tmp_path):
    cli("run", "double", "right.py", "--as", "김 철수")
    cli("run", "double", "wrong.py", "--as", "Ada")
    before = set(tmp_path.iterdir())
    report = cli("report", "--json").json
    site = home / "report"
    assert (report["index"], report["submissions"]) == (str(site / "index.html"), 2)
    assert scores(report) == [("김 철수", 100), ("Ada", 0)]
    assert set(tmp_path.iterdir()) == before
    assert PICTURE in (site / "problem" / "double.html").read_text()
    assert PICTURE in failure_page(site)

    shutil.rmtree(package)
    (home / "records" / "broken.json").write_text("{")
    done = cli("report", "double", "--out", "out", "--language", "ko")
    assert done.returncode == 0
    assert "double will have no statement" in done.stderr
    assert "broken.json" in done.stderr
    assert "<h1><bdi>실행 기록</bdi></h1>" in (tmp_path / "out" / "index.html").read_text()


def test_reference_solutions_are_judged_once_and_not_recorded(cli, package, home):
    write_files(package, {"solutions/accepted/absent.zz": "?"})
    absent = {"name": "Z", "extensions": [".zz"], "executable": "no-such-compiler", "run": "{build}/main"}
    write_files(home, {"config.yaml": json.dumps({"languages": {"z": absent}})})
    first = cli("report", "--reference", "--all", "double", "--json")
    assert "double/accepted/absent.zz is left out" in first.stderr
    assert scores(first.json) == [
        ("accepted · Python", 100),
        ("accepted · Python (2)", 100),
        ("wrong answer · Python", 0),
    ]
    site = Path(first.json["index"]).parent
    assert PICTURE in failure_page(site)
    pages = set(site.glob("submission/*"))
    write_files(package, {"solutions/time_limit_exceeded/sleeps.py": "import time; time.sleep(60)"})
    assert cli("report", "--reference", "double", "--json").json["submissions"] == 2
    assert set(site.glob("submission/*")) < pages
    assert not (home / "records").exists()


def test_problems_that_share_a_name_are_not_scored_as_one(cli, package, tmp_path):
    write_files(tmp_path, {"week2/double/1.in": "1\n", "week2/double/1.ans": "7\n"})
    for problem in ("double", "week2/double"):
        cli("run", problem, "right.py")
    [row] = cli("report", "--json").json["standings"]["rows"]
    by_problem = {cell["problem"]: cell["score"] for cell in row["problems"]}
    assert by_problem == {f"{tmp_path.name}/double": 100, "week2/double": 0}


def test_the_main_solution_answers_the_samples_of_every_site(cli, package, tmp_path):
    for file in ("samples/1.ans", "visualiser.py"):
        (package / file).unlink()
    write_files(tmp_path, {"double/samples/1.in": "61728\n", "class/ann_double.py": RIGHT})
    cli("run", "double", "right.py")
    for number, command in enumerate([("report",), ("report", "--reference", "double"), ("grade", "class")]):
        cli(*command, "--out", number)
        assert "<code>123456\n" in (tmp_path / f"{number}/problem/double.html").read_text()


def test_with_no_runs_it_says_how_to_get_some_and_opens_the_page(cli, home, tmp_path):
    browser = write_files(tmp_path, {"browser": '#!/bin/sh\necho "$1" > opened\n'}) / "browser"
    browser.chmod(0o755)
    done = cli("report", "--open", env={"BROWSER": str(browser)})
    assert (done.returncode, "--reference" in done.stderr) == (0, True)
    assert (tmp_path / "opened").read_text().strip() == (home / "report" / "index.html").as_uri()


def test_a_file_is_no_place_for_a_site(cli, tmp_path):
    (tmp_path / "notes").write_text("mine")
    done = cli("report", "--out", "notes")
    assert (done.returncode, "give --out a folder" in done.stderr) == (2, True)
