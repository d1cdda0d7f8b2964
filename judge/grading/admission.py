"""Finds a submission's language, and checks that the problem accepts such a submission."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from judge.checking.ruling import content_size
from judge.config import Config
from judge.errors import UsageError
from judge.grading.outputs import named_outputs
from judge.languages import CompileError, detect_language, with_included
from judge.model import Problem, Program

OUTPUTS = "outputs"  # stands for the language of an output-only submission


def admit(problem: Problem, program: Program, config: Config) -> Program:
    """The program as it is to be built, with `language` set. Raises UsageError."""
    if outputs := as_outputs(problem, program, config):
        return outputs
    identifier = detect_language(program, config)
    language = config.languages[identifier]
    if language.is_output and not problem.accepts_text:
        raise UsageError(
            f"{program.name} is a text file, but {problem.name} takes a program. If it is source code, name "
            "its language with --lang; to check an output, use `judge check`."
        )
    if problem.languages is not None and identifier not in problem.languages:
        raise UsageError(f"{problem.name} takes only {', '.join(problem.languages)}, not {language.name}")
    return with_included(_without_secrets(program, problem), problem, config)


def _without_secrets(program: Program, problem: Problem) -> Program:
    """Drops from the files that a source uses any that is a test or a reference solution of the problem."""
    if not program.support:
        return program
    secrets = [each for test in problem.tests() for each in (test.input, test.answer)]
    secrets += [each for solution in problem.solutions for each in solution.program.sources.values()]
    if problem.unit_tests:
        secrets += [problem.unit_tests.files[name] for name in problem.unit_tests.test_files]
    hidden = set(map(_file_identity, secrets)) - {None}
    kept = {name: each for name, each in program.support.items() if _file_identity(each) not in hidden}
    return replace(program, support=kept)


def _file_identity(content: object) -> tuple[int, int] | None:
    """The same for every link to a file."""
    with suppress(OSError):
        if isinstance(content, Path):
            status = content.stat()
            return status.st_dev, status.st_ino
    return None


def as_outputs(problem: Problem, program: Program, config: Config) -> Program | None:
    """The submission's output files, without any code sent with them. None if it is to run as a program."""
    if not problem.output_only:
        return None
    code = set(filter(config.is_code, program.sources))
    files = {name: content for name, content in program.sources.items() if name not in code}
    outputs = replace(program, sources=files, language=OUTPUTS)
    if not code or program.language == OUTPUTS:
        return outputs
    return outputs if program.language is None and named_outputs(problem, outputs) else None


def check_size(problem: Problem, program: Program, config: Config) -> None:
    """Raises CompileError for a source over the limit. Included files are not counted."""
    try:
        size_kib = sum(map(content_size, program.sources.values())) / 1024
    except OSError as error:
        raise UsageError(f"{error.filename}: {error.strerror}") from None
    limit_kib = problem.source_limit_kib or config.source_limit_kib
    if size_kib > limit_kib:
        raise CompileError(f"the source is {size_kib:,.0f} KiB, which is over the limit of {limit_kib:,} KiB")
