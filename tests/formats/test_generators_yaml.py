"""ICPC repositories whose tests BAPCtools' generators.yaml describes, and Checktestdata validators."""

import hashlib
import random

import pytest
import yaml

from judge.authoring.verify import verify
from judge.config import load_config
from judge.errors import PackageError, ToolError
from judge.model import read_content
from judge.packages import load_problem
from judge.packages.icpc.examples import read_examples
from judge.testdata import TestStore
from tests.conftest import require_tool
from tests.formats.packages import DOUBLE, NEW, TIMED, write

RULES = "generators/generators.yaml"
SOLUTION = "solution: /submissions/accepted/double.py\n"
PACKAGE = {
    "problem.yaml": NEW + TIMED + "constants: {most: 7}\n",
    "submissions/accepted/double.py": DOUBLE,
    "generators/echo.py": "import sys\nprint(sys.argv[1])\n",
}


def secret(entries):
    return f"{SOLUTION}data: {{secret: {{data: {entries}}}}}"


def load(folder, rules, files={}):  # noqa: B006
    return load_problem(write(folder, {**PACKAGE, RULES: rules, **files}), load_config())


def made(bench, rules, files={}):  # noqa: B006
    problem = bench.load({**PACKAGE, RULES: rules, **files})
    store = TestStore(bench.engine.toolbox, problem)
    data = {test.name: store.data(test) for test in problem.tests()}
    return {name: (read_content(each.input), read_content(each.answer)) for name, each in data.items()}


def seed(text):
    return str(int(hashlib.sha512(text.encode()).hexdigest(), 16) % 2**31)


def test_tests_are_numbered_through_the_whole_package(tmp_path):
    rules = """
        data:
          invalid_input: {data: [{bad: {in: x}}]}
          secret:
            data:
              - small: {data: [{~: echo.py 1}, {many: {generate: echo.py 2, count: 8..=10}}]}
              - loose: echo.py 3
              - large:
                  include: [small, first]
                  data: {b: {generate: echo.py 4, count: [5, 70]}, a: echo.py 5}
          sample: {data: [{first: {in: "1"}}, {"": {in: "2", count: 3}}]}
    """
    small = ["05", "06-many-08", "07-many-09", "08-many-10"]
    assert [test.name for test in load(tmp_path, rules.replace("\n        ", "\n")).tests()] == [
        *(f"sample/{name}" for name in ("01-first", "02-1", "03-2", "04-3")),
        "secret/09-loose",
        *(f"secret/1-small/{name}" for name in small),
        *(f"secret/2-large/{name}" for name in ("01-first", *small, "a", "b-5", "b-70")),
    ]


def test_a_seed_comes_from_the_salt_the_count_and_the_command(tmp_path):
    entries = """{
        a: "echo.py  {seed:1} 'two words' {name} {{most}} ",
        b: {generate: "echo.py {seed} {count}", count: 2, random_salt: "1.0"}}"""
    assert [test.input.args for test in load(tmp_path, secret(entries)).tests()] == [
        (seed("echo.py  {seed:1} 'two words' {name} 7"), "two words", "testcase", "7"),
        (seed("1.0echo.py {seed} 1"), "1"),
        (seed("1.0:1echo.py {seed} 2"), "2"),
    ]


def test_inputs_and_answers_come_from_every_kind_of_rule(bench):
    entries = """{
        printed: echo.py 1, literal: {in: 2}, given: {generate: echo.py 3, ans: x}, copied: {copy: kept/a},
        written: write.py, imports: uses.py, listed: pair, other: {in: 5, solution: /generators/zero.py},
        retried: {generate: "picky.py {seed}", retries: 3}}"""
    first_seed = seed("picky.py {seed}")
    files = {
        "generators/kept/a.in": "4\n",
        "generators/write.py": "print(0)\nopen('testcase.in', 'w').write('8')\nopen('testcase.ans', 'w')",
        "generators/six.py": "SIX = 6",
        "generators/uses.py": "import six\nprint(six.SIX)",
        "generators/zero.py": "print(0)",
        "generators/picky.py": f"import sys\nassert int(sys.argv[1]) == {first_seed} + 2\nprint(9)",
    }
    assert made(bench, secret(entries) + "\ngenerators: {pair: [uses.py, six.py]}", files) == {
        "secret/printed": (b"1\n", b"2\n"),
        "secret/literal": (b"2\n", b"4\n"),
        "secret/given": (b"3\n", b"x\n"),
        "secret/copied": (b"4\n", b"8\n"),
        "secret/written": (b"8", b""),
        "secret/imports": (b"6\n", b"12\n"),
        "secret/listed": (b"6\n", b"12\n"),
        "secret/other": (b"5\n", b"0\n"),
        "secret/retried": (b"9\n", b"18\n"),
    }
    assert not (bench.folder / "data").exists()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "printed nothing"),
        ("print(1)\nopen('testcase.yaml', 'w').write('args: [x]')", "writes arguments to testcase.yaml"),
        ("raise SystemExit(3)", "the generator generators/odd.py .*3"),
    ],
)
def test_a_failing_generator_is_a_fault_of_the_package(bench, source, cause):
    with pytest.raises(ToolError, match=cause):
        made(bench, secret("{a: odd.py}"), {"generators/odd.py": source})


def test_settings_and_generated_samples_apply(bench):
    rules = f"""{SOLUTION}data:
      sample: {{data: [{{"": echo.py 1}}]}}
      secret:
        test_group.yaml: {{output_validator_args: [float_tolerance, "0.5"]}}
        data: {{a: echo.py 2, b: {{in: "3", yaml: {{output_validator_args: []}}}}}}
    """
    problem = bench.engine.with_sample_outputs(bench.load({**PACKAGE, RULES: rules}))
    assert [(read_content(each.input), read_content(each.output)) for each in problem.samples] == [
        (b"1\n", b"2\n")
    ]
    result = bench.run("n = int(input())\nprint(2 * n + 0.25 if n > 1 else 2)")
    assert [test.verdict for test in result.tests] == ["AC", "AC", "WA"]


def test_tests_that_are_all_in_data_are_used_whatever_their_numbers(tmp_path):
    files = {"data/secret/007-a.in": "1\n", "data/secret/007-a.ans": "2\n"}
    problem = load(tmp_path, secret("[{a: gone.py}]") + "\nnew_key: 1", files)
    assert [test.input for test in problem.tests()] == [tmp_path / "data/secret/007-a.in"]


def test_an_unlisted_test_does_not_stand_in_for_a_missing_one(tmp_path):
    problem = load(
        tmp_path, secret("{a: echo.py 1}"), {"data/secret/z.in": "1\n", "data/secret/z.ans": "2\n"}
    )
    assert [test.name for test in problem.tests()] == ["secret/a", "secret/z"]
    assert "z.in: is judged, though" in problem.warnings[0]


def test_examples_for_the_validators_are_read_too(tmp_path):
    load(tmp_path, "data: {secret: {data: {a: {in: 1}}}, invalid_input: {data: {low: {in: -1}}}}")
    [example] = read_examples(tmp_path, load_config())
    assert (example.test.name, example.test.input) == ("invalid_input/low", b"-1\n")


@pytest.mark.parametrize(
    ("rules", "fault"),
    [
        (secret("{a: ecko.py}"), r"generators.yaml:2: data.secret.data.a: .*Did you mean 'echo.py'"),
        (secret("{a: {generate: echo.py, cuont: 3}}"), "cuont: unknown key. Did you mean 'count'"),
        (secret("{a: {generate: echo.py, count: 1..=1000000000000}}"), "expected 1 to 100 different"),
        (secret("{a: {generate: echo.py, in: 1}}"), "both a generator and an input is not supported"),
        (secret("{a: {copy: ../../other/1}}"), "leads out of the package"),
        (secret("{a: {ans: 1}}"), "secret/a has no input"),
        (secret("{a: }"), "data/secret/a.in does not exist"),
        (secret('{a: "echo.py \'"}'), "no closing quotation"),
        (secret("{../a: echo.py}"), "a name may have only"),
        (secret("[{a: echo.py, count: 2}]"), "indent its settings further"),
        (secret("{a: echo.py, b: {include: [c]}}"), "no earlier test or folder has the key c"),
        (secret("{a: {in: 1, solution: double.py}}"), "starts at the package"),
        ("data: {secrets: {data: {a: echo.py}}}", "Did you mean 'secret'"),
        ("data: [", "not valid YAML"),
    ],
)
def test_mistakes_are_named(tmp_path, rules, fault):
    with pytest.raises(PackageError, match=fault):
        load(tmp_path, rules)


def test_includes_cannot_multiply_without_end(tmp_path):
    folders = [{"g0": {"data": {"a": {"in": "1", "count": 100}}}}]
    folders += [
        {f"g{n}": {"data": [{f"x{n}{k}": {"include": [f"g{n - 1}"] * 900}} for k in "ab"]}} for n in (1, 2)
    ]
    with pytest.raises(PackageError, match="more than 100,000 tests"):
        load(tmp_path, yaml.safe_dump({"data": {"secret": {"data": folders}}}))


def test_any_tree_gives_distinct_tests_or_a_fault(tmp_path):
    rng = random.Random(17)
    keys = ["a", "b", "1", "", None, "data", "data", "include", "count", "in", "generate", "copy", "yaml"]
    keys += ["solution", "retries", "test_group.yaml", "in.download", "link"]
    leaves = ["echo.py {seed}", "echo.py 1", "2", "a", "-1..=1", "", None, "'", "/", "..", "\0", "in", 0.5]

    def tree(depth):
        kind = rng.random() if depth else 0
        if kind < 0.45:
            return rng.choice(leaves[:2] if rng.random() < 0.5 else leaves)
        if kind < 0.6:
            return [tree(depth - 1) for _ in range(rng.randrange(3))]
        return {rng.choice(keys): tree(depth - 1) for _ in range(rng.randint(1, 2))}

    write(tmp_path, PACKAGE)
    config, outcomes = load_config(), set()
    for _ in range(300):
        rules = {"data": {"secret": {"data": {"a": "echo.py 1", "b": tree(4)}}}}
        (tmp_path / RULES).write_text(yaml.safe_dump(rules, sort_keys=False))
        try:
            names = [test.name for test in load_problem(tmp_path, config).root.tests()]
        except PackageError as error:
            assert all(str(tmp_path) in fault for fault in error.faults)
            outcomes.add("refused")
        else:
            assert "secret/a" in names and len(set(names)) == len(names)
            outcomes.add("loaded")
    assert outcomes == {"refused", "loaded"}


@pytest.mark.parametrize(
    ("script", "error"),
    [("INT(1, {{most}}) NEWLINE", r"secret/b.*the input is invalid"), ("INT(1,", "check.ctd has a mistake")],
)
def test_a_checktestdata_script_validates_inputs(bench, script, error):
    with pytest.raises(ToolError, match=error):
        made(bench, secret("{a: echo.py 7, b: echo.py 8}"), {"input_validators/check.ctd": script})


@pytest.mark.parametrize(
    ("entries", "is_fault"),
    [
        ("{a: {generate: echo.py 1, count: 2}}", False),
        ("{one: {data: {a: echo.py 1}}, two: {include: [a], data: {}}}", False),
        ("{a: echo.py 1, b: echo.py 1}", True),
        ("{a: {generate: 'echo.py 1 {seed}', count: 2}}", True),
    ],
)
def test_verify_allows_only_the_duplicates_that_are_asked_for(bench, entries, is_fault):
    report = verify(bench.engine, bench.load({**PACKAGE, RULES: secret(entries)}))
    assert len(report.tests) == 2
    assert any("same input" in fault for check in report.checks for fault in check.faults) is is_fault


def test_tests_are_made_again_when_pypy_comes_or_goes(bench, monkeypatch):
    require_tool("pypy3")
    files = {"generators/echo.py": "import sys\nprint(len(sys.implementation.name))\n"}
    assert made(bench, secret("{a: echo.py}"), files)["secret/a"][0] == b"4\n"
    monkeypatch.setattr("judge.config.Language.seems_installed", lambda language: language.name != "PyPy")
    assert made(bench, secret("{a: echo.py}"), files)["secret/a"][0] == b"7\n"
