"""`judge verify` as users call it."""

from tests.authoring.setting import SOUND, YAML, on
from tests.browser import HOSTILE, PHONE, chromium, open_page, overflows  # noqa: F401
from tests.conftest import write_files

WRONG = {**SOUND, "solutions/accepted/other.py": on(9, "n = 0")}


def test_every_problem_at_hand_is_reported_and_a_fault_exits_with_1(cli, tmp_path):
    write_files(tmp_path / "problems/good", SOUND)
    write_files(tmp_path / "problems/bad", WRONG)
    done = cli("verify")
    assert done.returncode == 1
    rows = [line.split() for line in done.stdout.splitlines()]
    assert ["solution", "sample", "small", "large", "score", "time", "memory"] in rows
    assert ["✗", "accepted/other.py", "AC", "WA", "AC", "60/100"] in [row[:6] for row in rows]
    assert "good is sound." in done.stdout
    assert done.stdout.endswith("Faults in: bad\n")

    done = cli("verify", "--json", cwd=tmp_path / "problems/good")
    [report] = done.json["problems"]
    assert (done.returncode, done.json["ok"], report["problem"]) == (0, True, "good")
    assert [(each["name"], each["score"], each["cached"]) for each in report["solutions"]] == [
        ("accepted/main.py", 100, True)
    ]


def test_an_unreadable_package_exits_with_2_and_the_others_are_still_verified(cli, tmp_path):
    write_files(tmp_path / "good", SOUND)
    write_files(tmp_path / "bad", {"problem.yaml": "time_limt: 1\n"})
    done = cli("verify", "bad", "good", "--json")
    assert done.returncode == 2
    assert [each["ok"] for each in done.json["problems"]] == [False, True]
    assert "time_limt" in done.json["problems"][0]["checks"][0]["faults"][0]
    assert cli("verify", "good", "absent").stdout == ""


def test_an_exposed_mutant_is_a_fault(cli, tmp_path):
    files = {
        "generator.py": SOUND["generator.py"] + "def stress(rng, size):\n    yield rng.integer(1, 9)\n",
        "solutions/accepted/main.py": "n = int(input())\nprint(2 * n if n < 6 else 0)\n",
    }
    done = cli("verify", write_files(tmp_path / "weak", SOUND | files), "--mutants", "--json")
    [report] = done.json["problems"]
    assert done.returncode == 1
    assert [check["name"] for check in report["checks"] if check["faults"]] == ["mutants"]
    assert "n <= 6" in "".join(report["checks"][-1]["faults"])


def test_the_page_shows_the_findings_and_the_matrix_as_text(cli, tmp_path, open_page):  # noqa: F811
    title = f"title: |-\n  {HOSTILE}\n"
    write_files(tmp_path / "bad", {**WRONG, "problem.yaml": title + YAML})
    assert cli("verify", "bad", "--html", "report.html").returncode == 1
    page = open_page(viewport=PHONE)
    page.goto((tmp_path / "report.html").as_uri())
    assert HOSTILE in page.inner_text("h2")
    assert "accepted/other.py got WA on small/02" in page.inner_text(".checks")
    assert page.locator(".matrix tbody tr").last.locator("abbr").all_inner_texts() == ["AC", "WA", "AC"]
    assert not overflows(page)


def test_a_fault_in_the_settings_is_not_blamed_on_the_problem(cli, tmp_path):
    (tmp_path / "config.yaml").write_text("cache_limit_mib: many\n")
    done = cli("verify", "logo")
    assert (done.returncode, done.stdout, "config.yaml" in done.stderr) == (2, "", True)
