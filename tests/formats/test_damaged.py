"""Whatever is done to a package's configuration, it loads or gives a PackageError."""

import random
import re

import pytest

from judge.config import load_config
from judge.errors import PackageError
from judge.packages import cms, dmoj, hydro, icpc, library_checker, polygon, tps, uoj
from tests.formats import olympiad, packages
from tests.formats.packages import DOUBLE, NEW, doubles, write

ROUNDS = 80
JUNK = (
    "", "0", "-1", "1e99", "nan", "inf", "~", "[]", "{}", "[[a]]", "{a: [b]}", "{1: 2}", "true", "..",
    "/", "%s", "\0", "é", "x" * 300, '"', "*a", "!!binary aa", "unbounded", "min", "9" * 5000,
)  # fmt: skip
ICPC = {
    "submissions/accepted/a.py": DOUBLE,
    "input_validators/v.py": "",
    **doubles("sample", 1),
    **doubles("secret/a", 2),
}
LEGACY = {
    "problem.yaml": "name: A\ntype: scoring\nvalidator_flags: float_tolerance 1\nlimits:\n  memory: 64\n",
    "domjudge-problem.ini": "timelimit = 1\n",
    "data/testdata.yaml": "range: 0 9\ngrader_flags: ignore_sample avg\ngrading: default\n",
    "data/secret/a/testdata.yaml": "accept_score: 9\ninput_validator_flags:\n  name: v\n  flags: x\n",
}
CURRENT = {
    "problem.yaml": NEW + "type: scoring\nlanguages: all\nsource: B\nconstants:\n  n:\n    value: 100\n",
    "data/secret/test_group.yaml": "max_score: 100\nscore_aggregation: sum\nrequire_pass: sample\n",
    "data/secret/a/test_group.yaml": "max_score: {{n}}\nscore_aggregation: sum\nargs: x\n",
    "submissions/submissions.yaml": "accepted:\n  language: python3\n  secret:\n    score: 1\n",
}
POLYGON = packages.polygon(
    '<test group="a" points="1" sample="true"/><test cmd="check 1" from-file="2" group="a"/>',
    groups='<group name="a" points="1" points-policy="complete-group"/>',
    files='<executables><executable><source path="files/check.py"/></executable></executables>',
) | {"tests/02": None}
GEN = "#ST: 40\n#STNAME: a\n#COPY: a.in\n1 x.txt\n#ST: 60\n#STDEP: a\n2\n"
CASES = ": GEN default gen/generator.py N\n: VAL default gen/v.py $N\n: SUBTASK 9 a\n: COPY a.in\n1\n"
SCORED = "n_input: 2\nscore_type: GroupMul\nscore_type_parameters: [[10, 00.], [20, ['001']]]\n"
TPS_EXPORT = {
    "problem.json": '{"code": "a", "task_type": "Batch", "memory_limit": 99, "task_type_params": '
    '["alone", ["in", "out"], "diff"]}',
    "subtasks/a.json": '{"score": 100, "testcases": ["1"]}',
    "tests/1.in": "",
    "tests/1.out": "",
}
DATA = dict.fromkeys(("1.in", "1.out", "2.in", "2.out", "c.py", "g.c", "g.h"), "")
DMOJ = """
checker: {name: floats, args: {precision: 4}}
output_limit_length: 99
file_io: {input: a.txt}
hints: [unicode]
signature_grader: {entry: g.c, header: g.h}
pretest_test_cases: [{in: 1.in, out: 1.out, symlinks: {b.txt: /dev/stdin}}]
test_cases:
- {points: 5, batched: [{in: 1.in, out: 1.out, checker: c.py}]}
- {points: 5, dependencies: [1], batched: [{generator: {source: c.py, args: [3]}, generator_args: [1]}]}
- {in: 2.in, checker: {name: bridged, args: {files: c.py, type: coci, lang: PY3, args_format_string: a}}}
"""
HYDRO = """
time: 1s
memory: 64m
filename: a
checker_type: syzoj
checker: {file: c.py, lang: py.py3}
langs: [cc, py]
time_limit_rate: {py: 2}
user_extra_files: [g.h, compile.sh]
subtasks:
- {id: 1, score: 40, type: sum, time: 500ms, cases: [{input: 1.in, output: 1.out, score: 10}]}
- {id: 2, type: max, if: [1], cases: [{input: 2.in, output: 2.out, memory: 32m}]}
"""
HYDRO_EXPORT = {
    "problem.yaml": "title: A\npid: P1\ntag: [dp]\ndifficulty: 3\ncontent: Text",
    "testdata/config.ini": "2\n1.in|1.out|1|50|65536\n2.in|2.out|0.5|50\n",
    **{f"testdata/{name}": "" for name in DATA},
}
UOJ = """
n_tests 2 n_ex_tests 1 n_sample_tests 1 n_subtasks 2 use_builtin_checker ncmp
input_pre t input_suf in output_pre t output_suf out
time_limit 1 memory_limit 64 output_limit 8 time_limit_2 0.5
subtask_end_1 1 subtask_score_1 40 subtask_type_1 min
subtask_end_2 2 subtask_score_2 60 subtask_dependence_2 many subtask_dependence_2_1 1
"""
UOJ_DATA = {f"{stem}.{kind}": "" for stem in ("t1", "t2", "ex_t1") for kind in ("in", "out")}


@pytest.mark.parametrize(
    ("loader", "files", "subfolder"),
    [
        (icpc, ICPC | LEGACY, ""),
        (icpc, ICPC | CURRENT, ""),
        (polygon, POLYGON, ""),
        (library_checker, packages.library_checker(), "math/double"),
        (cms, olympiad.cms("n_input: 3", GEN) | {"a.in": ""}, ""),
        (cms, olympiad.cms(SCORED, None) | {"gen/cases.gen": CASES, "a.in": ""}, ""),
        (tps, olympiad.tps({"b.py": {"verdict": "failed", "except": {"full": "correct"}}}), ""),
        (tps, TPS_EXPORT, ""),
        (dmoj, DATA | {"init.yml": DMOJ}, ""),
        (hydro, DATA | {"config.yaml": HYDRO, "compile.sh": "g++ -x c++ foo.cc -o foo -O2 -DA=1"}, ""),
        (hydro, HYDRO_EXPORT, ""),
        (uoj, UOJ_DATA | {"problem.conf": UOJ}, ""),
    ],
)
def test_no_other_error_escapes(tmp_path, loader, files, subfolder):
    config, rng = load_config(), random.Random(1)
    assert loader.load(write(tmp_path, files) / subfolder, config).tests()
    settings = (".yaml", ".yml", ".ini", ".conf", ".sh", ".xml", ".toml", ".json", "/GEN", ".gen", "gen/data")
    names = [name for name in files if name.endswith(settings) and files[name]]
    refused = 0
    for _ in range(ROUNDS):
        name = rng.choice(names)
        text = files[name]
        start, end = rng.choice([word.span() for word in re.finditer(r"[\w./%-]+", text)])
        write(tmp_path, {name: text[:start] + rng.choice(JUNK) + text[end:]})
        try:
            loader.load(tmp_path / subfolder, config)
        except PackageError:
            refused += 1
        write(tmp_path, {name: text})
    assert 0 < refused < ROUNDS
