"""Test files as Windows, DOS and web pages leave them."""

import random
import tracemalloc

import pytest

from judge.model import Program, read_content
from judge.packages import load_problem
from judge.testdata import clean_text
from tests.conftest import write_files

BOM = b"\xef\xbb\xbf"


@pytest.mark.parametrize("lines", [0, 100_000])
@pytest.mark.parametrize(
    ("start", "end", "cleaned"),
    [
        (b"", b"3\r\n\x1a", b"3\n"),
        (BOM, b"3\x1a\x1a\r\n", b"3"),
        (b"", b"3\n\x1a", b"3\n"),
        (b"", b"a\x1ab\r", b"a\x1ab\r"),
        (b"", b"\0\r\n\x1a", b"\0\r\n\x1a"),
    ],
)
def test_small_and_large_files_are_cleaned_alike(tmp_path, lines, start, end, cleaned):
    (tmp_path / "1.in").write_bytes(start + b"1\n" * lines + end)
    assert read_content(clean_text(tmp_path / "1.in")) == b"1\n" * lines + cleaned


def test_line_ends_are_found_across_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr("judge.testdata.text._CHUNK_BYTES", 7)
    text = bytes(random.Random(1).choices(b"1\r\n", k=100_000))
    (tmp_path / "1.in").write_bytes(text)
    assert read_content(clean_text(tmp_path / "1.in")) == text.replace(b"\r\n", b"\n")


def test_a_large_file_is_not_loaded_and_its_copy_follows_it(tmp_path):
    path = tmp_path / "1.in"
    for line in (b"1", b"22"):
        path.write_bytes(BOM + (line + b"\r\n") * 2_000_000)
        tracemalloc.start()
        cleaned = clean_text(path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 2 << 20
        assert read_content(cleaned) == (line + b"\n") * 2_000_000


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ("-13\u00a0", r'"-13\u00a0", found "-13" (the answer has the character NO-BREAK SPACE)'),
        ("\u200b-13", r'"\u200b-13", found "-13" (the answer has the character ZERO WIDTH SPACE)'),
        ("\u221213", "(the answer has the character MINUS SIGN)"),
        ("-13 \u3164", r'expected "\u3164"'),
    ],
)
def test_a_look_alike_in_the_answer_can_be_seen_in_the_message(engine, tmp_path, answer, shown):
    problem = load_problem(write_files(tmp_path, {"1.in": "", "1.out": answer}), engine.config)
    assert shown in engine.run(problem, Program("a.py", {"a.py": b"print(-13)"})).failure.message
