from itertools import permutations, product

import pytest

from judge.kit import calls
from tests.problems.bundled import drawn_text, programs, settings

CONSTRAINTS = settings("beautiful-square")["constraints"]


main, checker, generator, validator, visualiser = programs(
    "beautiful-square", "main", "checker", "generator", "validator", "visualiser"
)


def starts(n):
    return list(product(range(1, n + 1), repeat=2))


def squares(n, start):
    """Every beautiful square, as its numbers row by row, by plain backtracking."""

    def extend(path, free):
        if not free:
            yield tuple(path.index(cell) + 1 for cell in starts(n))
        r, c = path[-1]
        for cell in free & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}:
            yield from extend([*path, cell], free - {cell})

    return extend([start], set(starts(n)) - {start})


def as_input(n, start):
    return f"1\n{n} {start[0]} {start[1]}\n".encode()


def check(n, start, output):
    return calls.check(checker, as_input(n, start), output.encode(), b"")


def yes(numbers):
    return "YES " + " ".join(map(str, numbers))


@pytest.mark.parametrize("n", range(1, 6))
def test_no_is_right_exactly_where_backtracking_finds_nothing(n):
    # The other starts are mirror images of these.
    for start in [(r, c) for r, c in starts(n) if n < 5 or r <= c <= 3]:
        impossible = next(squares(n, start), None) is None
        assert (main.solve(n, *start) == "NO") == impossible
        assert (check(n, start, "NO") == {}) == impossible


@pytest.mark.slow
def test_checker_agrees_with_backtracking_on_every_filling_of_side_two():
    for start in starts(2):
        accepted = {each for each in product(range(6), repeat=4) if check(2, start, yes(each)) == {}}
        assert accepted == set(squares(2, start))


@pytest.mark.parametrize("start", [(1, 1), (2, 2)])
@pytest.mark.slow
def test_checker_agrees_with_backtracking_on_every_order_of_side_three(start):
    index = starts(3).index(start)
    orders = [(*rest[:index], 1, *rest[index:]) for rest in permutations(range(2, 10))]
    assert {each for each in orders if check(3, start, yes(each)) == {}} == set(squares(3, start))


def test_checker_accepts_every_square_of_side_four_from_its_own_start_only():
    for start in starts(4):
        for square in squares(4, start):
            assert [each for each in starts(4) if check(4, each, yes(square)) == {}] == [start]


@pytest.mark.parametrize("n", [*range(1, 17), 99, 100])
def test_main_solution_is_accepted(n):
    for start in starts(n)[:: 1 if n < 99 else 397]:
        assert check(n, start, main.solve(n, *start)) == {}


def test_words_may_be_in_either_case():
    assert calls.check(checker, b"2\n1 1 1\n3 1 2\n", b"yEs \r\n1\r\nno", b"") == {}


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("NO", "case 1 (n = 2, r = 1, c = 2): the output is NO, but a beautiful square exists"),
        (
            "YES 2 1 3 4 YES",
            "case 2 (n = 3, r = 1, c = 2): the output is YES, but no beautiful square exists",
        ),
        ("YES 1 2 4 3", "row 1, column 2 must hold 1, but holds 2"),
        ("YES 2 1 3 2", "2 is both in row 1, column 1 and in row 2, column 2"),
        ("YES 4 1 2 3", "1 in row 1, column 2 and 2 in row 2, column 1 do not share a side"),
        ("YES\n2 1\n3 5", 'an integer from 1 to 4, found "5" (line 3, column 3)'),
        ("YES 2 1 3 NO", 'found "NO"'),
        ("2 1 3 4", 'expected YES or NO, found "2"'),
        ("YES 2 1 3 4", "case 2 (n = 3, r = 1, c = 2): expected YES or NO, but the output has ended"),
        ("YES 2 1 3 4 NO NO", "expected the end of the output"),
    ],
)
def test_checker_rejects(output, cause):
    verdict = calls.check(checker, b"2\n2 1 2\n3 1 2\n", output.encode(), b"")
    assert verdict["rejected"] == "output"
    assert cause in verdict["message"]


def test_tests_hold_every_start_up_to_sixteen():
    lines = settings("beautiful-square")["tests"]
    inputs = [calls.generate(generator, line.split(), 1) for line in lines if line.startswith("every_start")]
    cases = sorted(tuple(map(int, case.split())) for input in inputs for case in input.splitlines()[1:])
    assert cases == [(n, *start) for n in range(1, 17) for start in starts(n)]


def test_stress_inputs_are_valid():
    for size in [*range(1, 30), 5000]:
        input = calls.generate(generator, ["stress", str(size)], size)
        assert calls.validate(validator, input, CONSTRAINTS)["valid"]


@pytest.mark.parametrize(
    ("input", "cause"),
    [
        (b"0\n", "t, an integer from 1 to 100"),
        (b"101\n", "t, an integer from 1 to 100"),
        (b"1\n101 1 1\n", "n, an integer from 1 to 100"),
        (b"1\n3 4 1\n", "r, an integer from 1 to 3"),
        (b"1\n3 1 0\n", "c, an integer from 1 to 3"),
        (b"2\n3 1 1\n", "found the end of the input"),
        (b"1\n3 1 1\n3 1 1\n", "expected the end of the input"),
    ],
)
def test_validator_refuses(input, cause):
    assert cause in calls.validate(validator, input, CONSTRAINTS)["message"]


@pytest.mark.parametrize(
    ("second_case", "caption"),
    [
        (b"YES 4 1 2 3", "1 and 2 do not share a side."),
        (b"YES 2 1 3 2", "2 is written twice."),
        (b"YES 1 2 4 3", "1 is not in the starting cell."),
        (b"YES 2 1 3 5", "The marked number is not from 1 to 4."),
        (b"NO", "The answer is YES, but the output has NO."),
    ],
)
def test_picture_shows_the_case_that_is_wrong(second_case, caption):
    text = drawn_text(visualiser, b"2\n1 1 1\n2 1 2\n", b"YES 1 " + second_case)
    assert text[-2:] == ["Case 2: n = 2, from row 1, column 2.", caption]


def test_picture_of_a_right_output_shows_its_first_square():
    text = drawn_text(visualiser, b"3\n3 1 2\n2 1 2\n1 1 1\n", b"NO YES 2 1 3 4 YES 1")
    assert text[-5:] == ["2", "1", "3", "4", "Case 2: n = 2, from row 1, column 2."]


def test_picture_of_a_large_square_is_cropped_to_the_broken_step():
    output = main.solve(100, 1, 1).replace("9000", "x").replace("9001", "9000").replace("x", "9001")
    text = drawn_text(visualiser, as_input(100, (1, 1)), output.encode())
    assert {"8999", "9000", "8999 and 9000 do not share a side."} <= set(text)
    assert len(text) < 300
