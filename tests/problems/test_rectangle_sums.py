import random
from itertools import combinations, product

import pytest

from judge.kit import calls
from tests.conftest import ROOT
from tests.problems.bundled import drawn_text, programs

main, checker, validator, visualiser = programs(
    "rectangle-sums", "main", "checker", "validator", "visualiser"
)


def added_up(grid):
    """The sum of every rectangle, cell by cell."""
    spans = product(combinations(range(len(grid) + 1), 2), combinations(range(len(grid[0]) + 1), 2))
    return {sum(sum(row[left:right]) for row in grid[top:bottom]) for (top, bottom), (left, right) in spans}


def as_output(grid):
    return "".join(" ".join(map(str, row)) + "\n" for row in grid).encode()


def check(output):
    return calls.check(checker, b"", output, b"")


def picture_text(output):
    return drawn_text(visualiser, b"", output)


def reaching(largest):
    """A cross with every sum up to `largest`, which is from 46800 to 50399, and none above."""
    grid = main.cross(30)
    grid[27][14], grid[28][14], grid[29][14] = largest - 46799, 0, 0
    return grid


def test_checker_finds_the_same_sums_as_adding_up():
    rng = random.Random(1)
    for rows, columns in product(range(1, 8), repeat=2):
        grid = [[rng.randint(0, 10**6) for _ in range(columns)] for _ in range(rows)]
        assert checker.rectangle_sums(grid) == added_up(grid)


@pytest.mark.parametrize(("side", "largest"), [(2, 3), (3, 15), (4, 35), (7, 255), (30, 57599)])
@pytest.mark.slow
def test_cross_has_every_sum_up_to_its_largest(side, largest):
    assert added_up(main.cross(side)) == set(range(largest + 1))


def test_checker_needs_exactly_the_sums_up_to_50000():
    assert check(as_output(reaching(50_000))) == {}
    assert check(as_output(reaching(49_999))) == {
        "rejected": "output",
        "message": "no rectangle has the sum 50000 (missing: 1 of the 50000 sums)",
    }


def test_sample_is_a_wrong_answer():
    sample = (ROOT / "problems/rectangle-sums/samples/1.ans").read_bytes()
    assert check(sample)["message"] == "no rectangle has the sum 31 (missing: 49970 of the 50000 sums)"


def test_checker_ignores_the_kind_of_blank():
    assert check(as_output(main.cross(30)).replace(b"\n", b" \r\n")) == {}


@pytest.mark.parametrize(
    ("last_cell", "cause"),
    [
        ("1000001", 'row 30: expected a cell, an integer from 0 to 1000000, found "1000001"'),
        ("-1", 'found "-1" (line 30, column'),
        ("0.0", 'found "0.0"'),
        ("", "but the output has ended"),
        ("0 0", "expected the end of the output"),
    ],
)
def test_checker_rejects_a_bad_cell_even_if_every_sum_is_there(last_cell, cause):
    grid = main.cross(30)
    grid[29][29] = last_cell
    verdict = check(as_output(grid))
    assert verdict["rejected"] == "output"
    assert cause in verdict["message"]


def test_validator_takes_only_the_empty_input():
    assert calls.validate(validator, b"", {})["valid"]
    assert "must be empty" in calls.validate(validator, b"\n", {})["message"]


def test_picture_marks_the_first_missing_sum():
    text = picture_text(as_output(reaching(49_997)))
    assert text.count("×") == 3
    assert "The first that is missing is 49998." in text
