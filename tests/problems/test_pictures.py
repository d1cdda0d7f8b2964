import pytest

from judge.kit import calls
from tests.conftest import ROOT
from tests.problems.bundled import programs


@pytest.mark.parametrize("output", [b"", b"hello", b"\xff 1"])
@pytest.mark.parametrize("name", ["logo", "make-white", "beautiful-square", "rectangle-sums", "matrix-flip"])
def test_an_output_that_cannot_be_parsed_gets_no_picture(name, output):
    [visualiser] = programs(name, "visualiser")
    sample = ROOT / "problems" / name / "samples/1.in"
    assert calls.draw(visualiser, sample.read_bytes() if sample.exists() else b"", output, b"") == b""
