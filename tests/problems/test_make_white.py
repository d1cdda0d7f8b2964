from itertools import product

import pytest

from judge.kit import calls
from tests.problems.bundled import drawn_text, programs, settings

CONSTRAINTS = settings("make-white")["constraints"]


main, checker, generator, validator, visualiser = programs(
    "make-white", "main", "checker", "generator", "validator", "visualiser"
)

SAMPLE = b"2 3\nWBW\nBWB\n"


def shapes(most_cells):
    return [(r, c) for r, c in product(range(1, most_cells + 1), repeat=2) if r * c <= most_cells]


def every_grid(alphabet, rows, columns):
    return product(map("".join, product(alphabet, repeat=columns)), repeat=rows)


def left_black(grid, actions):
    """Carries out the actions as the statement words them. Cells count from 1."""
    cells = set(product(range(1, len(grid) + 1), range(1, len(grid[0]) + 1)))
    black = {(r, c) for r, c in cells if grid[r - 1][c - 1] == "B"}
    for r, c in cells:
        neighbours = {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)} & cells
        black ^= {"1": set(), "2": neighbours, "3": neighbours | {(r, c)}}[actions[r - 1][c - 1]]
    return black


def as_files(grid, actions):
    return "\n".join([f"{len(grid)} {len(grid[0])}", *grid]).encode(), "\n".join(["1", *actions]).encode()


@pytest.mark.parametrize(("rows", "columns"), [*shapes(5), (2, 3), (3, 2)])
@pytest.mark.slow
def test_checker_agrees_with_simulation_on_every_small_grid_and_output(rows, columns):
    for actions in every_grid("123", rows, columns):
        flipped = left_black(["W" * columns] * rows, actions)
        for grid in every_grid("BW", rows, columns):
            black = flipped ^ {
                (r + 1, c + 1) for r, c in product(range(rows), range(columns)) if grid[r][c] == "B"
            }
            verdict = calls.check(checker, *as_files(grid, actions), b"")
            if black:
                message = "the cell in row {}, column {} ends black".format(*min(black))
                assert verdict == {"rejected": "output", "message": message}
            else:
                assert verdict == {}


def test_main_solution_whitens_every_small_grid():
    for rows, columns in [*shapes(9), (3, 4), (4, 3)]:
        for grid in every_grid("BW", rows, columns):
            assert not left_black(grid, main.choose_actions(grid))


@pytest.mark.parametrize("output", [b"1\n111\n121\n", b"1 \r\n111 \r\n121", b"1 111 121"])
def test_checker_ignores_the_kind_of_blank(output):
    assert calls.check(checker, SAMPLE, output, b"") == {}


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (b"-1\n", "the output is -1, but this grid can be made all white"),
        (b"", "expected 1 or -1, but the output has ended"),
        (b"111\n121\n", 'expected 1 or -1, found "111"'),
        (b"1\n111\n", "the actions of row 2, 3 characters from 123, but the output has ended"),
        (b"1\n111\n101\n", 'found "0" (line 3, column 2)'),
        (b"1\n1 1 1\n1 2 1\n", "the actions of row 1, 3 characters from 123, found 1"),
        (b"1\n111\n1211\n", "the actions of row 2, 3 characters from 123, found 4"),
        (b"1\n111\n121\n111\n", "expected the end of the output"),
    ],
)
def test_checker_rejects(output, cause):
    verdict = calls.check(checker, SAMPLE, output, b"")
    assert verdict["rejected"] == "output"
    assert cause in verdict["message"]


@pytest.mark.parametrize(("colour", "black_cells"), [("W", 0), ("B", 20)])
def test_generator_plants_one_colour_after_twos(colour, black_cells):
    grid = calls.generate(generator, ["uniform_after_twos", "4", "5", colour], 1).decode().split()[2:]
    assert len(left_black(grid, ["22222"] * 4)) == black_cells


def test_stress_inputs_are_valid():
    for size in [*range(1, 30), 5000]:
        input = calls.generate(generator, ["stress", str(size)], size)
        assert calls.validate(validator, input, CONSTRAINTS)["valid"]


@pytest.mark.parametrize(
    ("input", "cause"),
    [
        (b"2001 1\n", "N, an integer from 1 to 2000"),
        (b"1 0\n", "M, an integer from 1 to 2000"),
        (b"1 2\nBw\n", 'found "w"'),
        (b"1 2\nBWB\n", "row 1, 2 characters from BW, found 3"),
        (b"2 1\nB\n", "found the end of the input"),
        (b"1 1\nB\nW\n", "expected the end of the input"),
        (b"1 1\r\nB\r\n", "found a carriage return"),
    ],
)
def test_validator_refuses(input, cause):
    assert cause in calls.validate(validator, input, CONSTRAINTS)["message"]


def test_picture_marks_as_many_cells_as_end_black():
    grid = ["BW", "WW"]
    for actions in every_grid("123", 2, 2):
        assert drawn_text(visualiser, *as_files(grid, actions)).count("×") == len(left_black(grid, actions))


def test_picture_of_a_large_grid_is_cropped_to_the_black_cell():
    grid = ["W" * 300] * 199 + ["W" * 150 + "B" + "W" * 149]
    text = drawn_text(visualiser, *as_files(grid, ["1" * 300] * 200))
    assert {"200", "151", "×", "× is left black: 1 of 60000 cells."} <= set(text)
    assert "100" not in text


def test_picture_of_a_refusal():
    assert "The output is -1, but a solution exists." in drawn_text(visualiser, SAMPLE, b"-1")
