import pytest


@pytest.mark.parametrize("variant", ["checker", "interactor"])  # the guide's test covers the plain one
def test_a_new_problem_passes_verify_as_it_stands(cli, variant):
    assert f"{variant}.py" in cli("new", "mine", f"--{variant}", "--json").json["files"]
    [report] = cli("verify", "mine", "--json").json["problems"]
    assert [check for check in report["checks"] if check["status"] != "ok"] == []
    assert variant in [check["name"] for check in report["checks"]]


def test_constraints_are_declared_once(cli, tmp_path):
    cli("new", "two-sum", "--interactor")
    settings = tmp_path / "problems/two-sum/problem.yaml"
    settings.write_text(settings.read_text().replace("1000000", "777"))
    shown = cli("show", "two-sum").stdout
    assert "Two Sum" in shown and "777" in shown
    assert cli("gen", "two-sum", "--out", "tests").returncode == 0
    assert (tmp_path / "tests/main/03.in").read_text() == "777 777\n"
    (tmp_path / "big.in").write_text("778 1\n")
    done = cli("run", "two-sum", "problems/two-sum/solutions/accepted/main.py", "--input", "big.in")
    assert "from 1 to 777" in done.stderr


@pytest.mark.parametrize("name", ["../up", "a b", "", ".hidden", "taken"])
def test_a_bad_or_taken_name_writes_nothing(cli, tmp_path, name):
    (tmp_path / "problems/taken").mkdir(parents=True)
    (tmp_path / "problems/taken/notes").write_text("mine")
    assert cli("new", name).returncode == 2
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["notes", "problems", "taken"]


@pytest.mark.parametrize(("flags", "role"), [([], "checker"), (["--interactor"], "interactor")])
def test_a_testlib_problem_is_in_cpp_and_says_where_the_header_is(cli, tmp_path, flags, role):
    assert "curl -o problems/mine/testlib.h https://" in cli("new", "mine", "--testlib", *flags).stdout
    programs = {path.name for path in (tmp_path / "problems/mine").glob("*.cpp")}
    assert programs == {f"{role}.cpp", "generator.cpp", "validator.cpp"}
    assert not list(tmp_path.rglob("*.py"))
    assert "Mine" in cli("show", "mine").stdout
