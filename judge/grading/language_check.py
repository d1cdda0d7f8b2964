"""For `judge doctor`: whether each language really works here, shown by judging a program in it."""

import time
from enum import StrEnum
from pathlib import Path

from msgspec.structs import replace

from judge.config import Language
from judge.errors import JudgeError, describe_error
from judge.grading.judge import Judge
from judge.languages.build import example_program
from judge.languages.executable import sandbox_command
from judge.languages.toolchain import NotInstalled, Toolchain
from judge.model import Frozen, Group, Limits, Problem, TestCase, Verdict
from judge.sandbox import Profile

_SUM = Problem(
    "sum",
    Path(__file__).parent,
    "plain",
    Group("", (Group("main", (TestCase("1", b"20 22\n", b"42\n"),)),)),
    limits=Limits(time_s=10),
)


class Status(StrEnum):
    WORKS = "works"
    UNTESTED = "untested"  # installed, but config.yaml gives it no example
    BROKEN = "broken"
    MISSING = "missing"


class LanguageHealth(Frozen):
    id: str
    name: str
    status: Status
    version: str | None = None
    path: str | None = None
    time_s: float | None = None  # of the example
    memory_mib: float | None = None
    reason: str | None = None  # why it is broken
    advice: str | None = None


def examine_language(judge: Judge, identifier: str) -> LanguageHealth:
    language = judge.config.languages[identifier]
    step = f"Run `{language.install}`" if language.install else f"Install {language.executable}"
    advice = (
        f"{step}, or give the path of one that works as languages.{identifier}.executable in config.yaml."
    )
    health = LanguageHealth(identifier, language.name, Status.BROKEN, advice=advice)
    try:
        toolchain = judge.toolbox.builder.toolchain(language)
        health = replace(health, path=str(toolchain.executable.resolve()))
        health = replace(health, version=_version(judge, language, toolchain))
        if language.example is None:
            advice = f"Give languages.{identifier}.example in config.yaml: a program that adds two numbers."
            return replace(health, status=Status.UNTESTED, advice=advice)
        result = judge.run(_SUM, replace(example_program(language, time.time()), language=identifier))
    except NotInstalled:
        return replace(health, status=Status.MISSING)
    except (JudgeError, OSError) as error:
        return replace(health, reason=describe_error(error))
    if result.verdict is not Verdict.AC:
        said = result.compile_output if result.verdict is Verdict.CE else result.cause
        return replace(health, reason=f"its example got {result.verdict.value}: {said}")
    return replace(
        health, status=Status.WORKS, time_s=result.time_s, memory_mib=result.memory_mib, advice=None
    )


def _version(judge: Judge, language: Language, toolchain: Toolchain) -> str | None:
    template, limits = f"{{executable}} {language.version}", judge.config.compile_limits
    command = sandbox_command(template, language, toolchain, limits, Profile.COMPILER, {}, {}, {})
    with judge.slots.take(), judge.toolbox.sandbox.run(command) as run:
        printed = (run.stdout.read(4096) or run.stderr).decode(errors="replace").strip()
        return printed.splitlines()[0] if printed and run.result.succeeded else None
