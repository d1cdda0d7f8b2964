"""Tests a whole square at once, and goes through it cell by cell only to say what is wrong."""

import struct

from judge.kit import Reader


def check(input: Reader, output: Reader, answer: Reader) -> None:
    for case in range(1, input.integer() + 1):
        n, row, column = input.integers(3)
        with output.within(f"case {case} (n = {n}, r = {row}, c = {column})"):
            # Steps alternate between a chessboard's colours, so in an odd square the path must start
            # on the colour that has more cells.
            possible = n % 2 == 0 or (row + column) % 2 == 0
            if output.keyword("YES", "NO", ignore_case=True) == "NO":
                output.require(not possible, "the output is NO, but a beautiful square exists")
                continue
            output.require(possible, "the output is YES, but no beautiful square exists")
            numbers = output.integers(n * n, "a cell's number", 1, n * n)
            first = numbers[(row - 1) * n + column - 1]
            output.require(first == 1, f"row {row}, column {column} must hold 1, but holds {first}")
            if not leads_to_last(numbers, n):
                output.reject(fault(numbers, n))


def leads_to_last(numbers: list[int], n: int) -> bool:
    """Whether n² is the only number with no successor beside it. A path from 1 then takes in every cell."""
    # The square is one integer, with 16 bits for each cell and an empty cell after each row.
    square = int.from_bytes(struct.pack("<" + f"{n}H2x" * n, *numbers), "little")
    ones = int.from_bytes((b"\1\0" * n + b"\0\0") * n, "little")
    dead_ends = ones << 15
    for neighbours in (square << 16, square >> 16, square << 16 * (n + 1), square >> 16 * (n + 1)):
        # Adding 0x7FFF sets the top bit of every cell that is not zero.
        dead_ends &= (neighbours ^ (square + ones)) + ones * 0x7FFF
    return dead_ends & (dead_ends - 1) == 0 and n * n in numbers


def fault(numbers: list[int], n: int) -> str:
    cells: dict[int, tuple[int, int]] = {}
    for index, number in enumerate(numbers):
        if number in cells:
            return f"{number} is both in {place(*cells[number])} and in {place(*divmod(index, n))}"
        cells[number] = divmod(index, n)
    for number in range(1, n * n):
        here, there = cells[number], cells[number + 1]
        if abs(here[0] - there[0]) + abs(here[1] - there[1]) != 1:
            return f"{number} in {place(*here)} and {number + 1} in {place(*there)} do not share a side"
    raise AssertionError("the square is beautiful after all")


def place(row: int, column: int) -> str:
    return f"row {row + 1}, column {column + 1}"
