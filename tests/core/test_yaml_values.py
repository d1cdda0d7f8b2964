"""YAML values arrive as they were typed, and a file that multiplies itself is refused."""

import pytest

from judge.config import load_config
from judge.errors import PackageError
from judge.packages import load_problem
from tests.conftest import write_files

WORDS = (
    "010",
    "1.10",
    "1_000",
    "0x1F",
    "1:30",
    "no",
    "True",
    "null",
    "~",
    "=",
    "<<",
    "2024-13-45",
    ".5",
    "+1",
)


@pytest.fixture
def load(tmp_path):
    files = {"1.in": "", "1.out": "", "check.py": ""}
    return lambda text: load_problem(write_files(tmp_path, {**files, "problem.yaml": text}), load_config())


def test_arguments_are_kept_as_typed(load):
    problem = load(f"checker: {{path: check.py, convention: icpc, args: [{', '.join(WORDS)}]}}")
    assert problem.checkers[0].args == WORDS


def test_names_are_kept_as_typed(load):
    problem = load(
        "title: {no: 007}\nsource: 2024-01-02\n"
        "groups: [{name: 01, tests: [1.in]}, {name: 1.10, tests: [1.in], depends_on: 01}]"
    )
    assert (problem.titles, problem.source) == ({"no": "007"}, "2024-01-02")
    assert [(each.name, each.depends_on) for each in problem.root.groups()] == [("01", ()), ("1.10", ("01",))]


def test_numbers_and_truth_values_keep_their_spellings(load):
    problem = load(
        "time_limit: .5\nmemory_limit: 0256\nignore_case: yes\npoints: 1_000\n"
        "constraints: {N: [-1e9, 1_000_000], M: [0x10, 100000000000000000001]}"
    )
    assert (problem.limits.time_s, problem.limits.memory_mib, problem.root.max_score) == (0.5, 256, 1000)
    assert problem.checkers[0].ignore_case
    assert problem.constraints == {"N": (-(10**9), 10**6), "M": (16, 10**20 + 1)}


def test_a_language_gets_its_environment_as_typed(tmp_path, monkeypatch):
    (tmp_path / "own.yaml").write_text("languages: {python: {env: {A: 010, B: off}}}")
    monkeypatch.setenv("JUDGE_CONFIG", str(tmp_path / "own.yaml"))
    env = load_config().languages["python"].env
    assert (env["A"], env["B"]) == ("010", "off")


@pytest.mark.parametrize("anchored", ["{}", "[{}]", "{{? {} : b}}"])
def test_long_text_cannot_be_multiplied_by_aliases(load, anchored):
    with pytest.raises(PackageError, match="aliases may expand a file to at most 2 MiB"):
        load(f"tests: [&s {anchored.format('a' * 50_000)}{', *s' * 100}]")


def test_only_the_first_hundred_wrong_keys_are_reported(load):
    with pytest.raises(PackageError) as raised:
        load("".join(f"key{number}: 1\n" for number in range(5000)))
    assert len(raised.value.faults) == 100


def test_a_deep_toml_key_is_refused(tmp_path):
    with pytest.raises(PackageError, match="nests too deeply"):
        load_problem(write_files(tmp_path, {"info.toml": "a." * 5000 + "a = 1"}), load_config())
