"""Cases kept as data: a submission, the problem that it meets, and the result that it must get.

A YAML file maps each case's name to its keys. `files` is the submission, and `problem` adds to a package
whose one test is "1 2", answered by "3". In any file, `<<FE>>` stands for a byte, and `<<ab*1000>>` for a
repetition.
"""

import re
from pathlib import Path

import msgspec
import pytest
import yaml

from judge.api import read_submission
from judge.grading import Options
from judge.model import Verdict
from judge.packages import load_problem
from tests.conftest import require_tool, write_files

SUM = {"problem.yaml": "tests: [1.in]\n", "1.in": "1 2\n", "1.ans": "3\n"}


class Case(msgspec.Struct, forbid_unknown_fields=True):
    files: dict[str, str]
    verdict: tuple[Verdict, ...] = (Verdict.AC,)  # any of these
    says: str = ""  # a pattern for the message, or the compiler's output
    problem: dict[str, str] = {}
    language: str | None = None
    time_s: float = 10
    memory_mib: int = 256
    at_most_mib: float | None = None  # the memory reported
    config: dict[str, dict[str, int | float]] = {}  # smaller limits for compilers or checkers
    slow: bool = False  # its time goes to something that no level or identity changes


def read_cases(path):
    cases = yaml.load(Path(path).read_bytes(), yaml.CSafeLoader)
    return {
        name: msgspec.convert(keys | {"verdict": _as_list(keys.get("verdict", "AC"))}, Case)
        for name, keys in cases.items()
    }


def _as_list(value):
    return value if isinstance(value, list) else [value]


def as_bytes(text):
    data = re.sub(rb"<<([0-9A-F]{2})>>", lambda match: bytes.fromhex(match[1].decode()), text.encode())
    return re.sub(rb"(?s)<<([^<>*]+)\*(\d+)>>", lambda match: match[1] * int(match[2]), data)


def write(folder, files, **places):
    for name, place in places.items():
        files = {file: text.replace(f"<<{name}>>", str(place)) for file, text in files.items()}
    return write_files(folder, {name: as_bytes(text) for name, text in files.items()})


def require_language(config, identifier):
    executable = config.languages[identifier].executable
    if executable != "base-python":
        require_tool(executable.removeprefix("base-"))


def judge_case(judge, case, folder):
    """`<<PROBLEM>>` in a source stands for the package's folder."""
    problem = write(folder / "problem", SUM | case.problem)
    path = write(folder / "submission", case.files, PROBLEM=problem)
    if len(case.files) == 1:
        path /= next(iter(case.files))
    options = Options(time_s=case.time_s, memory_mib=case.memory_mib)
    return judge.run(load_problem(problem, judge.config), read_submission(path, case.language), options)


def said(result):
    return "\n".join([result.message, result.compile_output, *(test.message for test in result.tests)])


def check_case(judge, case, folder):
    result = judge_case(judge, case, folder)
    if result.verdict not in case.verdict or not re.search(case.says, said(result)):
        stderr = result.failure.evidence.stderr if result.failure and result.failure.evidence else ""
        pytest.fail(f"{result.verdict}: {said(result).strip()[:1500]}\n{stderr}", pytrace=False)
    assert case.at_most_mib is None or result.memory_mib <= case.at_most_mib
    return result
