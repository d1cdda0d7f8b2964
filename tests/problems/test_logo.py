from functools import cache
from itertools import combinations, product

import pytest

from judge.kit import calls
from tests.conftest import ROOT
from tests.problems.bundled import drawn_text, programs, settings

FOLDER = ROOT / "problems/logo"
CONSTRAINTS = settings("logo")["constraints"]
SAMPLE = (FOLDER / "samples/1.in").read_bytes()
SAMPLE_ANSWER = (FOLDER / "samples/1.ans").read_bytes()

main, checker, generator, validator, visualiser = programs(
    "logo", "main", "checker", "generator", "validator", "visualiser"
)


@cache
def symmetric(region):
    """Without axes: a reflection is a flip that keeps the centroid, and moves cells only across the axis."""
    count, total = len(region), sum(region)
    centred = {cell * count - total for cell in region}
    return any({turn * cell.conjugate() for cell in centred} == centred for turn in (1, -1, 1j, -1j))


def valid(figure, red):
    return symmetric(frozenset(red)) and symmetric(figure - frozenset(red))


def figures(width, height, least=2):
    """Every figure of `least` cells or more. A cell is the number column + row × i."""
    cells = [complex(column, row) for column, row in product(range(width), range(height))]
    for size in range(least, len(cells) + 1):
        yield from map(frozenset, combinations(cells, size))


def grid(width, height, figure, red=None):
    def value(cell):
        return 0 if cell not in figure else 1 if red is None or cell in red else 2

    return [[value(complex(column, row)) for column in range(width)] for row in range(height)]


def cells_with(value, rows):
    return frozenset(
        complex(c, r) for r, row in enumerate(rows) for c, each in enumerate(row) if each == value
    )


def text(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()


def parse(input):
    (_, _, red_count), *rows = (list(map(int, line.split())) for line in input.splitlines())
    return rows, red_count


def assert_solves(rows, red_count, colours):
    figure, red = cells_with(1, rows), cells_with(1, colours)
    assert colours == grid(len(rows[0]), len(rows), figure, red)
    assert len(red) == red_count
    assert valid(figure, red)


@pytest.mark.parametrize(
    ("width", "height", "least"), [(1, 5, 2), (5, 1, 2), (2, 3, 2), (3, 2, 2), (3, 3, 8)]
)
@pytest.mark.slow
def test_checker_agrees_with_brute_force_on_every_colouring(width, height, least):
    for figure in figures(width, height, least):
        for red_count in range(1, len(figure)):
            input = text([(width, height, red_count), *grid(width, height, figure)])
            for red in combinations(figure, red_count):
                outcome = calls.check(checker, input, text(grid(width, height, figure, red)), b"")
                assert outcome.get("rejected") == (None if valid(figure, red) else "output"), (input, red)


@pytest.mark.parametrize(("width", "height"), [(1, 5), (5, 1), (2, 2), (2, 4), (4, 2), (3, 3)])
@pytest.mark.slow
def test_main_solution_and_validator_agree_with_brute_force_on_every_input(width, height):
    for figure in figures(width, height):
        rows = grid(width, height, figure)
        for red_count in range(1, len(figure)):
            solvable = any(valid(figure, red) for red in combinations(figure, red_count))
            input = text([(width, height, red_count), *rows])
            assert calls.validate(validator, input, CONSTRAINTS)["valid"] == solvable, input
            colours = main.solve(rows, red_count)
            assert (colours is not None) == solvable, input
            if solvable:
                assert_solves(rows, red_count, colours)


@pytest.mark.parametrize("size", [1, 2, 4, 8, 16, 100])
def test_stress_inputs_are_valid_and_solved(size):
    for seed in range(120 // size + 3):
        input = calls.generate(generator, ["stress", str(size)], seed)
        rows, red_count = parse(input)
        assert max(len(rows), len(rows[0])) <= size + 1
        assert calls.validate(validator, input, CONSTRAINTS)["valid"], input
        assert_solves(rows, red_count, main.solve(rows, red_count))


def test_only_makes_a_figure_that_needs_its_axes():
    for seed in range(5):
        rows, red_count = parse(calls.generate(generator, ["only", "5", "4", "r:1", "c:3"], seed))
        figure = cells_with(1, rows)
        solutions = [red for red in combinations(figure, red_count) if valid(figure, red)]
        assert {cell.imag for red in solutions for cell in red} == {0}


@pytest.mark.parametrize(
    "output", [SAMPLE_ANSWER, b"0 2 0 0 1 0 2 1 2 0 0 0", SAMPLE_ANSWER.replace(b"\n", b" \r\n")]
)
def test_checker_accepts_the_sample_however_it_is_spaced(output):
    assert calls.check(checker, SAMPLE, output, SAMPLE_ANSWER) == {}


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (b"0 2 0 0\n1 0 0 1\n2 0 0 0", "row 2, column 3 is in the figure, but has no colour"),
        (b"0 2 0 0\n1 0 2 1\n2 0 0 2", "row 3, column 4 is not in the figure, but has a colour"),
        (b"0 1 0 0\n1 0 2 1\n2 0 0 0", "the number of red cells is 3, but K is 2"),
        (
            b"0 1 0 0\n2 0 2 1\n2 0 0 0",
            "the red region has no axis of symmetry: the closest is the line row = 1, "
            "in which row 2, column 4 has no red mirror image",
        ),
        (
            b"0 2 0 0\n2 0 1 1\n2 0 0 0",
            "the white region has no axis of symmetry: the closest is the line row = 2.5, "
            "in which row 1, column 2 has no white mirror image",
        ),
        (
            b"0 2 0 0\n1 0 3 1",
            'row 2: expected a colour, an integer from 0 to 2, found "3" (line 2, column 5)',
        ),
        (b"0 2 0 0\n1 0 2 1", "row 3: expected a colour, an integer from 0 to 2, but the output has ended"),
        (SAMPLE_ANSWER + b"0", 'expected the end of the output, found "0" (line 4, column 1)'),
    ],
)
def test_checker_says_what_is_wrong_and_where(output, message):
    assert calls.check(checker, SAMPLE, output, SAMPLE_ANSWER) == {"rejected": "output", "message": message}


@pytest.mark.parametrize(
    ("input", "cause"),
    [
        (b"41 1 1\n" + b"1 " * 40 + b"1\n", "expected W"),
        (b"1 0 1\n", "expected H"),
        (b"2 1 0\n1 1\n", "expected K"),
        (b"3 1 2\n1 0 1\n", "K must be less than the number of cells, 2"),
        (b"2 1 1\n1 2\n", "expected a cell"),
        (b"2 1 1\n1  1\n", "found a space"),
        (b"2 1 1\n1 1\n1 1\n", "expected the end of the input"),
        (b"5 5 1\n1 1 0 1 0\n0 0 0 0 1\n0 0 0 0 0\n0 0 0 0 0\n0 0 1 0 0\n", "no valid colouring"),
    ],
)
def test_validator_refuses(input, cause):
    outcome = calls.validate(validator, input, CONSTRAINTS)
    assert not outcome["valid"]
    assert cause in outcome["message"]


@pytest.mark.parametrize(
    ("output", "caption"),
    [
        (SAMPLE_ANSWER, "White axis: row + column = 4 (dashed)"),
        (b"0 2 0 0\n2 0 1 1\n2 0 0 0", "White has no axis; the closest is row = 2.5 (dashed)"),
        (b"0 2 0 0\n2 0 2 2\n2 0 0 0", "The number of red cells is 0, but K is 2."),
    ],
)
def test_picture_explains_the_output(output, caption):
    assert caption in drawn_text(visualiser, SAMPLE, output)


def test_picture_of_a_large_grid_is_cropped_to_the_fault():
    colours = [[1] * 40 for _ in range(40)]
    colours[37][37] = 0
    labels = drawn_text(visualiser, calls.generate(generator, ["full", "40", "40", "1599"], 0), text(colours))
    assert "38" in labels
    assert "10" not in labels
