from itertools import product

import pytest

from judge.kit import calls
from tests.conftest import ROOT
from tests.problems.bundled import drawn_text, programs, settings

CONSTRAINTS = settings("matrix-flip")["constraints"]


main, generator, validator, visualiser = programs(
    "matrix-flip", "main", "generator", "validator", "visualiser"
)


def distances(rows, columns):
    """Breadth-first search from the zero matrix, with a bit for each cell."""
    blocks = [
        sum(1 << (top + r) * columns + left + c for r, c in product(range(3), repeat=2))
        for top, left in product(range(rows - 2), range(columns - 2))
    ]
    found, queue = {0: 0}, [0]
    for matrix in queue:
        for following in (matrix ^ block for block in blocks):
            if following not in found:
                found[following] = found[matrix] + 1
                queue.append(following)
    return found


def as_rows(matrix, rows, columns):
    digits = f"{matrix:0{rows * columns}b}"[::-1]
    return [digits[row * columns : (row + 1) * columns] for row in range(rows)]


def solve(input):
    rows, _, *lines = input.decode().split()
    return main.fewest_moves(lines[: int(rows)], lines[int(rows) :])


@pytest.mark.parametrize(
    ("rows", "columns"), [(r, c) for r, c in product(range(1, 6), repeat=2) if r * c <= 16]
)
@pytest.mark.slow
def test_main_solution_agrees_with_search_on_every_small_difference(rows, columns):
    fewest = distances(rows, columns)
    a = 0xB6D5 % (1 << rows * columns)
    for difference in range(1 << rows * columns):
        moves = main.fewest_moves(as_rows(a, rows, columns), as_rows(a ^ difference, rows, columns))
        assert moves == fewest.get(difference, -1)


@pytest.mark.parametrize(("rows", "columns"), [(5, 5), (4, 6), (6, 4)])
@pytest.mark.slow
def test_main_solution_agrees_with_search_on_and_around_every_solvable_difference(rows, columns):
    fewest = distances(rows, columns)
    for solvable, stray in product(fewest, [0, *(1 << cell for cell in range(rows * columns))]):
        moves = main.fewest_moves(as_rows(0, rows, columns), as_rows(solvable ^ stray, rows, columns))
        assert moves == fewest.get(solvable ^ stray, -1)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("solvable 50 50 density=1", 48 * 48),
        ("solvable 2 50", 0),
        ("stray 6 9 6,9", -1),
        ("overhang 7 9 6,3", -1),
        ("opposite 9 12", 12),
    ],
)
def test_generator_makes_what_its_line_says(line, expected):
    assert solve(calls.generate(generator, line.split(), 1)) == expected


def test_stress_inputs_are_valid_and_have_every_kind_of_answer():
    inputs = [calls.generate(generator, ["stress", str(size)], size) for size in [*range(1, 30), 1000]]
    assert all(calls.validate(validator, input, CONSTRAINTS)["valid"] for input in inputs)
    assert {min(solve(input), 1) for input in inputs} == {-1, 0, 1}


@pytest.mark.parametrize(
    ("input", "cause"),
    [
        (b"0 1\n", "N, an integer from 1 to 50"),
        (b"1 51\n", "M, an integer from 1 to 50"),
        (b"1 2\n01\n02\n", 'row 1 of B, 2 characters from 01, found "2"'),
        (b"1 2\n0\n01\n", "row 1 of A, 2 characters from 01, found 1"),
        (b"1 2\n01\n", "found the end of the input"),
        (b"1 2\n01\n01\n01\n", "expected the end of the input"),
        (b"1 2\n01 \n01\n", "found a space"),
    ],
)
def test_validator_refuses(input, cause):
    assert cause in calls.validate(validator, input, CONSTRAINTS)["message"]


def test_picture_marks_each_move():
    input = (ROOT / "problems/matrix-flip/samples/1.in").read_bytes()
    assert calls.draw(visualiser, input, b"3", b"2").count(b"<circle") == 2
    assert "The answer is 2; the output is 3." in drawn_text(visualiser, input, b"3")


def test_picture_of_a_large_matrix_is_cropped_to_the_stray_cell():
    text = drawn_text(visualiser, calls.generate(generator, ["stray", "50", "50", "30,50"], 1), b"0")
    assert text.count("×") == 1
    assert "30" in text
    assert "20" not in text
    assert "The answer is -1; the output is 0." in text
