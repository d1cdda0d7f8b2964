"""`judge exec`"""

import codecs
import io
import os
import sys
from pathlib import Path
from typing import Any, TextIO

import click

from judge.cli.options import (
    debug_option,
    json_option,
    language_option,
    memory_limit_option,
    sandbox_option,
    time_limit_option,
)
from judge.cli.progress import ProgressBar
from judge.cli.result import print_compiler_output
from judge.cli.terminal import echo, emit_json, paint, paint_verdict, printable
from judge.languages import CompileError
from judge.model import MIB, Verdict
from judge.model.results import JSON_FORMAT
from judge.sandbox import Level
from judge.workflows.exec_program import Built, Ending, ExecRequest, build_program, exec_program
from judge.workflows.session import Session


@click.command("exec")
@click.argument("submission", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--input",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The program's input.  [default: standard input]",
)
@debug_option
@language_option
@time_limit_option
@memory_limit_option
@json_option
@sandbox_option
def command(as_json: bool, sandbox: Level | None, **flags: Any) -> None:
    """Run SUBMISSION on any input: a file, a pipe or the keyboard. Nothing checks its output.

    Its output goes to standard output, and all else to standard error. Exits with 0 if it ends normally, and
    with 1 if not.
    """
    request = ExecRequest(**flags)
    with ProgressBar() as bar, Session(bar, sandbox, 1) as session:
        try:
            built = build_program(session, request)
            bar.clear()
            ok = _run_for_json(session, built) if as_json else _run(session, built, request.submission.name)
        except CompileError as error:
            bar.clear()
            _print_compile_error(error, request.submission.name, as_json)
            ok = False
    raise click.exceptions.Exit(0 if ok else 1)


class _Stream:
    """Passes a program's bytes on: unchanged to a file or a pipe, and as harmless text to a terminal."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace") if stream.isatty() else None
        self.is_mid_line = False

    def write(self, chunk: bytes) -> None:
        if self._decoder:
            text = printable(self._decoder.decode(chunk))
            self._stream.buffer.write(text.encode(self._stream.encoding, "replace"))
        else:
            self._stream.buffer.write(chunk)
        self._stream.buffer.flush()
        self.is_mid_line = not chunk.endswith(b"\n")


def _run(session: Session, built: Built, name: str) -> bool:
    if warnings := built.executable.compile_output.strip():
        print_compiler_output(warnings, failed=False, err=True)
    if isinstance(built.input, int) and os.isatty(built.input):
        echo(paint("Type or paste the input. Ctrl-D ends it.", dim=True), err=True)
    stdout, stderr = _Stream(sys.stdout), _Stream(sys.stderr)
    ending = exec_program(session, built, stdout.write, stderr.write, on_terminal=sys.stdout.isatty())
    if stderr.is_mid_line or (stdout.is_mid_line and sys.stdout.isatty()):
        echo(err=True)
    result = ending.result
    if ending.message:
        echo(paint(printable(f"{name} {ending.message}"), "red", bold=True), err=True)
    if ending.hint:
        echo(printable(ending.hint), err=True)
    echo(paint(f"Time {result.cpu_s:.3f} s · Memory {result.memory_bytes / MIB:.1f} MiB", dim=True), err=True)
    return result.succeeded


def _run_for_json(session: Session, built: Built) -> bool:
    stdout, stderr = io.BytesIO(), io.BytesIO()
    ending = exec_program(session, built, stdout.write, stderr.write, on_terminal=False)
    texts = {"output": stdout, "stderr": stderr}
    facts = {name: file.getvalue().decode(errors="replace") for name, file in texts.items()}
    emit_json(_as_json(ending, built.executable.compile_output) | facts)
    return ending.result.succeeded


def _as_json(ending: Ending, compile_output: str) -> dict[str, object]:
    result = ending.result
    return {
        "format": JSON_FORMAT,
        "ok": result.succeeded,
        "message": ". ".join(filter(None, (ending.message, ending.hint))),
        "compile_output": compile_output,
        "exit_code": result.exit_code,
        "signal": result.signal,
        "time_s": round(result.cpu_s, 3),
        "wall_s": round(result.wall_s, 3),
        "memory_mib": round(result.memory_bytes / MIB, 1),
    }


def _print_compile_error(error: CompileError, name: str, as_json: bool) -> None:
    if as_json:
        emit_json({"format": JSON_FORMAT, "ok": False, "message": str(error), "compile_output": error.output})
    else:
        echo(f"{paint_verdict(Verdict.CE, 'CE Compile error')} in {printable(name)}\n", err=True)
        print_compiler_output(error.output, failed=True, err=True)
