"""The validators of the ICPC package format.

An input validator reads the input from standard input, and exits with 42 if it is valid. An output validator
is called as `PROGRAM input answer feedback/ < output`, and exits with 42 to accept or 43 to reject.
"""

import tempfile
from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from judge.checking.conventions.adapter import CommandAdapter
from judge.checking.ruling import Ruling, TestData, as_message, read_file
from judge.checking.toolbox import Call
from judge.errors import ToolError
from judge.kit.grammar import REAL, quote
from judge.model import Tool, Verdict
from judge.sandbox import Run

ACCEPT, REJECT = 42, 43

_SUBMISSION = "submission"  # the output validator's current folder
_NEXT_INPUT = "feedback/nextpass.in"
_MAX_SCORE_BYTES = 100


class Icpc(CommandAdapter):
    valid_exit_code = ACCEPT

    def call(self, data: TestData, output: bytes | None) -> Call:
        # The submitted files get a folder to themselves, so that none can pass for the answer or a score.
        submitted = {f"{_SUBMISSION}/{name}": content for name, content in data.submission.items()}
        files = {"input": data.input, "answer": data.answer, **data.feedback, **submitted}
        args = ("../input", "../answer", "../feedback/")
        return Call(args, output or b"", files, ("feedback", _SUBMISSION), start_in=_SUBMISSION)

    def read_ruling(self, run: Run, tool: Tool, data: TestData, worth: Fraction, who: str) -> Ruling | None:
        if run.result.exit_code not in (ACCEPT, REJECT):
            return None
        verdict = Verdict.AC if run.result.exit_code == ACCEPT else Verdict.WA
        said = [read_file(run, f"feedback/{name}message.txt") for name in ("judge", "team")]
        message = as_message(b"\n".join(dict.fromkeys(filter(None, said))))
        ruling = Ruling(verdict, message, team_message=as_message(said[1] or b""))
        if (next_input := read_file(run, _NEXT_INPUT)) is not None:
            if verdict is Verdict.WA:
                raise ToolError(f"{who} rejected the output, yet asked for another pass")
            return replace(ruling, next_pass=replace(data, input=next_input, feedback=_feedback(run)))
        try:
            return _with_score(ruling, run, who)
        except ToolError as error:
            return replace(ruling, score_fault=str(error))


def _with_score(ruling: Ruling, run: Run, who: str) -> Ruling:
    points, credit = _number(run, "score.txt", who), _number(run, "score_multiplier.txt", who)
    if ruling.verdict is Verdict.WA and (points is not None or credit is not None):
        raise ToolError(f"{who} rejected the output, yet gave it a score")
    if points is not None and credit is not None:
        raise ToolError(f"{who} wrote both score.txt and score_multiplier.txt")
    if credit is not None and not 0 <= credit <= 1:
        raise ToolError(f"{who} wrote a score multiplier of {float(credit):g}, which is not from 0 to 1")
    return replace(ruling, points=points, credit=credit)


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
    """The feedback files that the next pass must find again."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run.copy_files(folder)
        found = {path.relative_to(folder).as_posix(): path for path in folder.glob("feedback/**/*")}
        return {
            name: path.read_bytes() for name, path in found.items() if path.is_file() and name != _NEXT_INPUT
        }


ADAPTER = Icpc()
