"""Turns source files into something that the sandbox can run: detect, compile, cache."""

from judge.languages.build import Builder
from judge.languages.executable import Executable
from judge.languages.included import with_included
from judge.languages.layout import CompileError
from judge.languages.sources import detect_language, read_program
from judge.languages.toolchain import MissingToolchain, Toolchain, find_toolchain
from judge.languages.used_files import paths_to_watch, with_used_files
