import os
import re
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.kit import Canvas, Dialogue, Reader, Rejected, Rng, StrictReader, window

NOT_INTEGERS = ["+1", "007", "-0", "1.0", "1_0", "1e3", "1,2", "--1", "-", "0x1", "٣", "1-", "9" * 5000]


def rejection(read):
    with pytest.raises(Rejected) as caught:
        read()
    return caught.value.message


@pytest.mark.parametrize("token", NOT_INTEGERS, ids=lambda token: token[:8])
def test_an_integer_has_one_spelling_alone_and_in_bulk(token):
    assert "(line 1, column 1)" in rejection(Reader(token).integer)
    assert "(line 2, column 3)" in rejection(lambda: Reader(f"1\n2 {token} 4").integers(4))


@pytest.mark.parametrize("token", ["nan", "inf", "-Infinity", "1_0.0", "0x1p3", "1e999", ".", "1e", "1,5"])
def test_a_real_is_finite_and_decimal(token):
    assert "expected a number" in rejection(Reader(token).real)


def test_a_validator_takes_a_real_only_in_plain_decimal():
    for token in ("-0", "-0.00", "007.5", "-01", "+1.5", ".5", "5.", "1e3", "1.5E-2"):
        assert "expected a plain decimal number" in rejection(StrictReader(token).real)
        assert Reader(token).real() == float(token)
    for token in ("0", "0.0", "-0.001", "10", "-7.50"):
        assert StrictReader(token).real() == float(token)


@given(
    st.lists(
        st.one_of(st.integers(-(10**20), 10**20).map(str), st.sampled_from(NOT_INTEGERS[:-1])), max_size=30
    ),
    st.sampled_from([" ", "\n", "\r\n", " \t ", " " * 300]),
    st.integers(0, 32),
)
def test_bulk_reading_equals_reading_one_by_one(tokens, blank, count):
    def outcome(read):
        reader = Reader(blank.join(tokens))
        try:
            return read(reader), reader.peek()
        except Rejected as rejected:
            return rejected.message

    singly = outcome(lambda reader: [reader.integer("x", -(10**19)) for _ in range(count)])
    assert outcome(lambda reader: reader.integers(count, "x", -(10**19))) == singly


def test_messages_say_what_and_where():
    reader = Reader(b"\xef\xbb\xbf1 2\r\n3 9\r\n")
    with reader.within("case 4"):
        message = rejection(lambda: reader.grid(2, 2, "a colour", 0, 3))
    assert message == 'case 4: row 2: expected a colour, an integer from 0 to 3, found "9" (line 2, column 3)'
    assert rejection(Reader(" \n").word) == "expected a word, but the output has ended"
    assert rejection(lambda: Reader("BWxB").letters(4, "BW")).endswith('found "x" (line 1, column 3)')
    assert "found 3" in rejection(lambda: Reader("BWB").letters(4, "BW"))


def test_words_keywords_and_lines():
    reader = Reader("yes  two words \r\nlast")
    assert reader.keyword("YES", "NO", ignore_case=True) == "YES"
    assert reader.line() == "two words"
    assert (reader.peek(), reader.at_end()) == ("last", False)
    assert 'found "last"' in rejection(reader.expect_end)


def read_strictly(text):
    reader = StrictReader(text, {"N": (1, 3)})
    count = reader.integer("N")
    reader.end_line()
    reader.integers(count, "a")
    reader.end_line()
    reader.expect_end()
    return reader.reached


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("2\n1 -0\n", "line 2, column 3"),
        ("2\n007 1\n", "line 2, column 1"),
        ("2 \n1 2\n", "line 1, column 2"),
        ("2\n1 2 \n", "line 2, column 4"),
        ("2\n1 2", "line 2, column 4"),
        ("2\n1  2\n", "line 2, column 3"),
        ("2\n 1 2\n", "line 2, column 1"),
        ("2\n1\n2\n", "line 2, column 2"),
        ("2\r\n1 2\r\n", "line 1, column 2"),
        ("2\n1 2\n\n", "line 3, column 1"),
        ("4\n1 2 3 4\n", "line 1, column 1"),
    ],
)
def test_the_strict_reader_gives_line_and_column(text, place):
    assert place in rejection(lambda: read_strictly(text))


def test_the_strict_reader_notes_the_values_of_constraints():
    assert read_strictly("2\n1 -5\n") == {"N": (2, 2)}


def test_a_dialogue_waits_for_whole_tokens_and_lines():
    (from_solution, solution_out), (solution_in, to_solution) = os.pipe(), os.pipe()

    def solution():
        for piece in (b"1", b"2 3", b"4 two ", b"words\n"):
            os.write(solution_out, piece)
        os.write(solution_out, os.read(solution_in, 100).strip())
        os.close(solution_out)

    thread = threading.Thread(target=solution)
    thread.start()
    dialogue = Dialogue(from_solution, to_solution)
    assert (dialogue.integers(2), dialogue.line()) == ([12, 34], "two words")
    dialogue.send(5, "six")
    assert (dialogue.integer(), dialogue.word(), dialogue.at_end()) == (5, "six", True)
    thread.join()
    for descriptor in (from_solution, solution_in, to_solution):
        os.close(descriptor)


def test_random_values_never_change():
    """Every package's hashes depend on these."""
    rng = Rng(1)
    made = rng.integers(3, 1, 1000), rng.letters(6, "abc"), rng.sample(range(10**12), 1), rng.shuffled("abcd")
    assert made == ([138, 583, 868], "acbbca", [279443915985], ["a", "c", "d", "b"])


@given(st.integers(0, 2**64), st.integers(0, 20))
def test_a_sample_has_no_repeats(seed, count):
    assert len(set(Rng(seed).sample(range(20), count))) == count


def test_a_picture_escapes_its_text():
    canvas = Canvas(1, 1)
    canvas.text(0, 0, "<script>\0", fill='"x')
    assert not re.search('<script|\0|""x', canvas.svg())
    assert "&lt;script&gt;" in canvas.svg()


def test_a_window_stays_inside_the_grid():
    assert [window(100, 0, 4), window(100, 50, 4), window(100, 99, 4), window(2, 1, 4)] == [
        range(4),
        range(48, 52),
        range(96, 100),
        range(2),
    ]
