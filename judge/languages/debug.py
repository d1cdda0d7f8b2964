"""The debug build: a language's own settings, as its `debug` key changes them."""

import re

from msgspec.structs import replace

from judge.config import Debug, Language
from judge.model import Limits

_MORE_MEMORY_MIB = 256  # for a sanitizer's own tables, and the freed memory that it holds back
SANITIZER_ENVIRONMENT = {
    # The leak detector needs ptrace, which the sandbox denies.
    "ASAN_OPTIONS": "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:quarantine_size_mb=64"
    ":verify_asan_link_order=0",  # judge may preload a library that enlarges the stack
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


def debug_language(language: Language) -> Language:
    """Edits the commands instead of replacing them, so that a user's own compiler and standard still hold."""
    debug, step = language.debug, language.prebuild
    if step and step.command.startswith("{executable}"):  # only the compiler takes the compiler's flags
        step = replace(step, command=_edited(step.command, debug, debug.compile_flags))
    return replace(
        language,
        compile=language.compile and _edited(language.compile, debug, debug.compile_flags),
        prebuild=step,
        run=_edited(language.run, debug, debug.run_flags),
        env={**SANITIZER_ENVIRONMENT, **language.env, "LOCAL": "1", **debug.env},
    )


def debug_limits(limits: Limits, language: Language) -> Limits:
    return replace(
        limits,
        time_s=limits.time_s * language.debug.time_factor,
        memory_mib=2 * limits.memory_mib + _MORE_MEMORY_MIB,
    )


def _edited(command: str, debug: Debug, flags: str) -> str:
    if debug.drop_pattern:
        command = re.sub(rf"\s(?:{debug.drop_pattern})(?!\S)", "", command)
    program, _, arguments = command.partition(" ")
    return f"{program} {flags} {arguments}" if flags else command
