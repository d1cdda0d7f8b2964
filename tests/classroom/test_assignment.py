from datetime import UTC, datetime
from pathlib import Path

import pytest

from judge.classroom.assignment import Assignment
from judge.classroom.people import Directory, Person
from judge.errors import UsageError
from judge.yamlfile import YamlFile

CLASS = Directory([Person("007", "Ann Lee", ("007",)), Person("1", "Bo"), Person("2", "Bo")])
DUE = "due: 2026-04-01 23:59\n"


def read(text, **options):
    assignment = Assignment(YamlFile(Path("hw.yaml"), text.encode()), options)
    return assignment, assignment.terms(CLASS, ["sum"])


@pytest.mark.parametrize("zone", [f"{DUE}timezone: Asia/Seoul", "due: 2026-04-01T23:59+09:00"])
def test_times_are_in_the_assignment_s_zone(zone):
    assignment, terms = read(f"{zone}\nextensions:\n  007: 2026-04-03 09:00\n")
    assert assignment.due == datetime(2026, 4, 1, 14, 59, tzinfo=UTC)
    assert terms["007"].due == datetime(2026, 4, 3, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("due: 2026-04-01", "1: due: .* has no time of day"),
        ("due: 23:59", "has no date"),
        ("due: 03/04/2026 23:59", "day or the month first"),
        ("deadline: 1", "unknown key"),
        ("late_penalty: 10", "needs a deadline"),
        (DUE + "late_penalty: 110", "2: late_penalty: .* more than 100"),
        (DUE + "late_penalty: {per: month}", "write day or hour"),
        (DUE + "late_penalty: {grace: 15}", "not a length of time"),
        (DUE + "extensions: {007: 2025-04-03 10:00}", "before the deadline"),
        ("timezone: Seoul", "not a time zone"),
        ("encoding: korean-ish", "not an encoding"),
        ("attempt: first", "last or best"),
        ("marks: {Anne Lee: 5}", "Did you mean 'Ann Lee'"),
        ("marks: {Bo: 5}", r"any of Bo \(1\), Bo \(2\)"),
        ("marks: {007: 5, Ann Lee: 6}", "same student"),
        ("marks: {007: {summ: 5}}", "Did you mean 'sum'"),
        ("marks: {007: good}", "not a number"),
    ],
)
def test_a_slip_is_named_with_its_line(text, fault):
    with pytest.raises(UsageError, match=f"hw.yaml:.*{fault}"):
        read(text)


def test_a_slip_in_an_option_names_the_option():
    with pytest.raises(UsageError, match=r"^--late-penalty: 'ten' is not a number"):
        read(DUE, late_penalty="ten")
