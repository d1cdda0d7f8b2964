"""Turns source files into something that the sandbox can run: detect, compile, cache."""

from judge.languages.build import Builder
from judge.languages.executable import Executable
from judge.languages.included import with_included
from judge.languages.layout import CompileError
from judge.languages.sources import detect_language, read_program
from judge.languages.toolchain import MissingToolchain, Toolchain, find_toolchain

__all__ = [
    "Builder",
    "CompileError",
    "Executable",
    "MissingToolchain",
    "Toolchain",
    "detect_language",
    "find_toolchain",
    "read_program",
    "with_included",
]
