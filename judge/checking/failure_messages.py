"""Explains in plain words why a run failed."""

import re
import signal

from judge.config import Language
from judge.model import Limits, RunResult, Stop

_SIGNAL_CAUSES = {
    signal.SIGSEGV: (
        "an invalid memory access, such as an index out of range, a bad pointer or endless recursion"
    ),
    signal.SIGBUS: "an invalid memory access",
    signal.SIGFPE: "an integer division by zero, or one that overflowed",
    signal.SIGABRT: "the program aborted",
    signal.SIGILL: "an illegal instruction, often from a function that ends without returning its value",
    signal.SIGTRAP: "a trap, often from undefined behaviour",
    signal.SIGPIPE: "it wrote to a pipe that nobody reads",
}
_CAUSE_CHARACTERS = 300


def describe_ending(result: RunResult, limits: Limits, language: Language, stderr: str) -> str:
    """Why the run failed, as words to follow the program's name. Pass `stderr` through `as_known` first."""
    match result.stop:
        case Stop.CPU:
            return f"ran for more than the time limit of {limits.time_s:g} s"
        case Stop.WALL:
            return (
                f"was idle: it used {result.cpu_s:.2f} s of CPU time in {result.wall_s:.1f} s, "
                "so it was sleeping or waiting for something"
            )
        case Stop.MEMORY:
            return f"used more than the memory limit of {limits.memory_mib} MiB"
        case Stop.OUTPUT:
            return f"wrote more than the output limit of {limits.output_mib} MiB"
        case Stop.THREADS:
            return f"had more than {language.threads} processes and threads at once"
        case Stop.CANCELLED:
            return "was interrupted"
    cause = reported_cause(language, stderr)
    if result.signal is not None:
        names = {each.value: each.name for each in signal.Signals}
        meaning = cause or dict[int, str](_SIGNAL_CAUSES.items()).get(result.signal)
        killed = f"was killed by {names.get(result.signal, f'signal {result.signal}')}"
        return f"{killed}: {meaning}" if meaning else killed
    if cause:
        return f"stopped with {cause}"
    last_line = stderr.strip().rpartition("\n")[2][:_CAUSE_CHARACTERS]
    return f"exited with code {result.exit_code} instead of 0" + (
        f", saying: {last_line}" if last_line else ""
    )


def reported_cause(language: Language, stderr: str) -> str:
    """The last error that the language's runtime printed, with its line and any hint."""
    text = _with_short_lines(stderr)
    errors = _matches(language.error_pattern, text)
    if not errors:
        return ""
    error = errors[-1]
    cause = " ".join(error["cause"].split())[:_CAUSE_CHARACTERS]
    hint = next((words for pattern, words in language.hints.items() if re.search(pattern, cause)), None)
    if hint is None and _matches(language.recursion_pattern, text):
        hint = "The recursion is endless, or too deep."
    cause += _place_of(error, language)
    return f"{cause}. {hint}" if hint else cause


def reported_recursion(language: Language, stderr: str) -> str:
    """Words that blame the recursion, if the language's runtime said that the stack overflowed."""
    errors = _matches(language.recursion_pattern, _with_short_lines(stderr))
    return too_deep(_place_of(errors[0], language)) if errors else ""


def too_deep(place: str = "") -> str:
    return f"the recursion is endless, or too deep{place}"


def reports_no_memory(language: Language, stderr: str) -> bool:
    """Whether the language's runtime said that it was refused memory."""
    return bool(_matches(language.memory_pattern, stderr))


def _with_short_lines(text: str) -> str:
    """A pattern could take quadratic time on an endless line."""
    return "\n".join(line[: 4 * _CAUSE_CHARACTERS] for line in text.splitlines())


def _place_of(error: re.Match[str], language: Language) -> str:
    """A runtime lists its call stack before or after the error. Either way the innermost call is nearest."""
    places = _matches(language.line_pattern, error.string)
    if not places:
        return ""
    place = next((each for each in places if each.start() >= error.start()), places[-1])
    return f" (line {place['line']} of {place['file']})"


def _matches(pattern: str | None, text: str) -> list[re.Match[str]]:
    return list(re.finditer(pattern, text, re.MULTILINE)) if pattern else []
