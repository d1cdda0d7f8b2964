import os
import subprocess
import sys
from datetime import timedelta
from fractions import Fraction

import pytest
from msgspec.structs import replace

from judge.errors import UsageError
from judge.model import GroupResult, Limits, Program, SubmissionResult, Verdict
from judge.records.results import judged_submission, rank_records
from judge.records.store import load_records, new_record, save_record
from judge.standings.model import Rules

THIRD = Fraction(100, 3)


def result(*scores, total=None, max_score=100):
    groups = tuple(
        GroupResult(str(at), Verdict.WA, Fraction(score), THIRD) for at, score in enumerate(scores)
    )
    total = Fraction(sum(scores) if total is None else total)
    return SubmissionResult(
        "sum", "python", "full", Verdict.WA, total, Fraction(max_score), Limits(), groups=groups
    )


def record(who="김 철수", scores=(THIRD, 0, 0)):
    return new_record(who, "sum", Program("a.py", {"a.py": b"# \xff\r\n"}), result(*scores))


def test_a_record_comes_back_exactly(tmp_path):
    saved = [record(), record("b")]
    for each in reversed(saved):
        save_record(each, tmp_path)
    assert load_records(tmp_path) == (saved, [])
    assert len(list(tmp_path.iterdir())) == 2


def test_a_name_that_is_not_utf8_is_spelled_out(tmp_path):
    save_record(record(os.fsdecode(b"caf\xe9")), tmp_path)
    assert load_records(tmp_path)[0][0].who == r"caf\xe9"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:50], "damaged"),
        (lambda text: b"", "damaged"),
        (lambda text: text.replace(b'"100/3"', b'"1/0"'), "damaged"),
        (lambda text: text.replace(b'"100/3"', b'"1e999999999"'), "damaged"),
        (lambda text: text.replace(b'"id":"', b'"id":"../'), "damaged"),
        (lambda text: text.replace(b'"who":"', b'"who":"\xff'), "damaged"),
        (lambda text: b'{"format": 2, "shape": "unknown"}', "a newer judge"),
    ],
)
def test_an_unreadable_record_is_named_and_left_alone(tmp_path, damage, cause):
    good, bad = record(), save_record(record(), tmp_path)
    save_record(good, tmp_path)
    content = damage(bad.read_bytes())
    bad.write_bytes(content)
    records, [warning] = load_records(tmp_path)
    assert records == [good]
    assert warning.startswith(str(bad)) and cause in warning
    assert bad.read_bytes() == content


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UsageError, match=r"file.*cannot be written"):
        save_record(record(), tmp_path / "file")


def test_recording_imports_neither_batches_nor_standings():
    code = "import sys, judge.records.store; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [m for m in modules if m.startswith(("judge.records.", "judge.standings"))] == [
        "judge.records.store"
    ]


def test_records_are_ranked_on_a_clock_that_starts_with_the_first():
    first = record("a")
    second = replace(record("a", (0, THIRD, THIRD)), when=first.when + timedelta(minutes=2))
    [row] = rank_records("runs", [second, first], rules=Rules.IOI).rows
    assert [(step.time_ms, step.score) for step in row.history] == [(0, THIRD), (120_000, 100)]
    assert row.cells[0].submission == second.id


def test_groups_are_not_combined_unless_the_score_is_their_sum():
    best_group_counts = result(THIRD, 0, 0, max_score=THIRD)
    worst_group_counts = result(THIRD, 0, 0, total=0)
    for each in (best_group_counts, worst_group_counts):
        assert judged_submission("1", "a", "sum", 0, each).groups == {}
