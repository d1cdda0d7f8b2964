"""`judge exec`"""

import codecs
import io
import os
import sys
from typing import Any, TextIO

import click

from judge.cli.options import PATH, UNCHECKED_PATH, json_option, running_options, sandbox_option
from judge.cli.progress import ProgressBar
from judge.cli.result import print_compile_error, print_compiler_output
from judge.cli.terminal import echo, emit_facts, paint, printable
from judge.languages import CompileError
from judge.model import MIB
from judge.sandbox import Level
from judge.workflows.exec_program import Built, ExecRequest, build_program, exec_program
from judge.workflows.session import Session


@click.command("exec")
@click.argument("submission", type=UNCHECKED_PATH)
@click.option("--input", type=PATH, metavar="FILE", help="The program's input.  [default: standard input]")
@running_options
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
            if as_json:
                emit_facts(ok=False, message=str(error), compile_output=error.output)
            else:
                print_compile_error(request.submission.name, error.output, err=True)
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
    result = ending.result
    emit_facts(
        ok=result.succeeded,
        message=". ".join(filter(None, (ending.message, ending.hint))),
        compile_output=built.executable.compile_output,
        exit_code=result.exit_code,
        signal=result.signal,
        time_s=round(result.cpu_s, 3),
        wall_s=round(result.wall_s, 3),
        memory_mib=round(result.memory_bytes / MIB, 1),
        output=stdout.getvalue().decode(errors="replace"),
        stderr=stderr.getvalue().decode(errors="replace"),
    )
    return result.succeeded
