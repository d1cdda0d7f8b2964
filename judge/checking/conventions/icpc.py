"""ICPC output validators: `PROGRAM input answer feedback/ < output`, exiting with 42 or 43."""

import tempfile
from fractions import Fraction
from pathlib import Path

from judge.checking.conventions.adapter import CommandAdapter
from judge.checking.ruling import Ruling, TestData, as_message, read_file
from judge.checking.toolbox import Call
from judge.errors import ToolError
from judge.kit.grammar import REAL, quote
from judge.model import Tool, Verdict
from judge.sandbox import Run

ACCEPT, REJECT = 42, 43

_NEXT_INPUT = "feedback/nextpass.in"
_MAX_SCORE_BYTES = 100


class Icpc(CommandAdapter):
    valid_exit_code = ACCEPT

    def call(self, data: TestData, output: bytes | None) -> Call:
        files = {"input": data.input, "answer": data.answer, **data.feedback}
        return Call(("input", "answer", "feedback/"), output or b"", files, ("feedback",))

    def read_ruling(self, run: Run, tool: Tool, data: TestData, worth: Fraction, who: str) -> Ruling | None:
        if run.result.exit_code not in (ACCEPT, REJECT):
            return None
        said = [read_file(run, f"feedback/{name}message.txt") for name in ("judge", "team")]
        message, for_team = (
            as_message(b"\n".join(dict.fromkeys(filter(None, said)))),
            as_message(said[1] or b""),
        )
        points, credit = _number(run, "score.txt", who), _number(run, "score_multiplier.txt", who)
        next_input = read_file(run, _NEXT_INPUT)
        if run.result.exit_code == REJECT:
            if next_input is not None:
                raise ToolError(f"{who} rejected the output, yet asked for another pass")
            return Ruling(Verdict.WA, message, team_message=for_team)
        if points is not None and credit is not None:
            raise ToolError(f"{who} wrote both score.txt and score_multiplier.txt")
        if credit is not None and not 0 <= credit <= 1:
            raise ToolError(f"{who} wrote a score multiplier of {float(credit):g}, which is not from 0 to 1")
        next_pass = None if next_input is None else TestData(next_input, data.answer, _feedback(run))
        return Ruling(Verdict.AC, message, credit, points, next_pass=next_pass, team_message=for_team)


def _number(run: Run, name: str, who: str) -> Fraction | None:
    text = read_file(run, f"feedback/{name}")
    if text is None:
        return None
    text = text.strip()
    exponent = text.lower().partition(b"e")[2].lstrip(b"+-")
    if len(text) > _MAX_SCORE_BYTES or len(exponent) > 3 or not REAL.fullmatch(text):
        raise ToolError(f"{who} wrote {quote(text)} to {name}, which is not a number")
    return Fraction(text.decode())


def _feedback(run: Run) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run.copy_files(folder)
        found = {path.relative_to(folder).as_posix(): path for path in folder.glob("feedback/**/*")}
        return {
            name: path.read_bytes() for name, path in found.items() if path.is_file() and name != _NEXT_INPUT
        }


ADAPTER = Icpc()
