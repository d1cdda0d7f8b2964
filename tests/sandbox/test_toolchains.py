"""Real compilers and runtimes work with only the system's folders and their own in view."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from judge.sandbox import Profile
from tests.conftest import require_tool

THREAD_CPP = """
#include <cstdio>
#include <thread>
int main() { std::thread([] { std::printf("%d", std::getchar() - 48); }).join(); }
"""
PYTHON = (
    "import asyncio, mmap; mmap.mmap(-1, 99); asyncio.run(asyncio.sleep(0)); print(open('/dev/stdin').read())"
)
JAVA = """
class A { public static void main(String[] a) throws Exception { System.out.print(System.in.read() - 48); } }
"""
GO = 'package main\nimport "os"\nfunc main() { b, _ := os.ReadFile("/dev/stdin"); os.Stdout.Write(b) }'
RUST = 'fn main() { print!("{}", std::fs::read_to_string("/dev/stdin").unwrap()); }'

# The source's name and text, how to compile it, and how to run it. Each program repeats its input.
TOOLCHAINS = {
    "c++": ("a.cpp", THREAD_CPP, "g++ -pthread a.cpp -o a", "./a"),
    "sanitizers": (
        "a.c",
        "#include <stdio.h>\nint main() { putchar(getchar()); }",
        "gcc -w -fsanitize=address,undefined a.c -o a",
        "./a",
    ),
    "python": ("a.py", PYTHON, None, "python a.py"),
    "pypy": ("a.py", PYTHON, None, "pypy3 a.py"),
    "node": ("a.js", "console.log(require('fs').readFileSync('/dev/stdin', 'utf8'))", None, "node a.js"),
    "java": ("A.java", JAVA, "javac -J-XX:TieredStopAtLevel=1 A.java", "java -XX:-UsePerfData A"),
    "go": ("a.go", GO, "go build -o a a.go", "./a"),
    "rust": ("a.rs", RUST, "rustc a.rs", "./a"),
}


def locate(command):
    """The command with its real program, and the folders that this needs."""
    name, *arguments = command.split()
    if name.startswith("./"):
        return [name], []
    name = sys.executable if name == "python" else name
    require_tool(name)
    found = shutil.which(name)
    if name == "rustc":
        found = subprocess.check_output([found, "--print", "sysroot"], text=True).strip() + "/bin/rustc"
    program = Path(found).resolve()
    return [program, *arguments], [program.parent.parent]


@pytest.mark.parametrize("language", TOOLCHAINS)
def test_it_compiles_and_runs(each_isolating_level, folder, language):
    stage, (name, source, compiler, runner) = each_isolating_level, TOOLCHAINS[language]
    limits = {"memory_mib": 1024, "output_bytes": 1 << 28, "cpu_s": 120, "wall_s": 300, "threads": 512}
    files = {name: source.encode()}
    if compiler:
        argv, readable = locate(compiler)
        with stage.run(
            *argv, files=files, readable=readable, profile=Profile.COMPILER, keep_files=True, **limits
        ) as run:
            assert run.result.succeeded, (run.result, run.stderr)
            run.copy_files(folder / "build")
        files = {path.name: path for path in (folder / "build").iterdir() if path.is_file()}
    argv, readable = locate(runner)
    with stage.run(
        *argv, stdin=b"7", files=files, readable=readable, env={"ASAN_OPTIONS": "detect_leaks=0"}, **limits
    ) as run:
        assert (run.result.succeeded, run.stdout.read().strip(), run.stderr) == (True, b"7", b"")
