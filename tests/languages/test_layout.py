"""Which of several sources starts a program."""

import pytest

from judge.config import load_config
from judge.languages import CompileError
from judge.languages.layout import lay_out
from judge.model import Program

GUARD = 'if __name__ == "__main__": main()'
GO = "package main\nfunc main() {}"


def entry_of(language, files):
    sources = {name: text.encode() for name, text in files.items()}
    return lay_out(Program("sol", sources), load_config().languages[language]).entry


@pytest.mark.parametrize(
    ("language", "files"),
    [
        ("python", {"main.py": "", "other.py": GUARD}),
        ("python", {"sol.py": GUARD, "stress.py": "import sol"}),
        ("python", {"sol.py": f"import util\n{GUARD}", "util.py": GUARD}),
        ("python", {"run.py": f"import app.main\n{GUARD}", "app/main.py": GUARD}),
        ("python", {"sol.py": GUARD, "test_sol.py": f"import sol\n{GUARD}"}),
        ("python", {"sol.py": "", "tests/sol_test.py": f"import sol\n{GUARD}"}),
        ("python", {"coding_test.py": "import util", "util.py": ""}),
        (
            "javascript",
            {"sol.js": "require('./fast-io')", "fast-io.js": "", "sol.test.js": "require('./sol')"},
        ),
        ("rust", {"src/main.rs": "fn main() {}", "build.rs": "fn main() {}"}),
        ("go", {"cmd/main.go": GO, "tools/gen.go": GO}),
        ("javascript", {"hi.js": "import { hi } from './util.js'", "util.js": "export function hi() {}"}),
    ],
)
def test_the_first_is_the_entry(language, files):
    assert entry_of(language, files) == next(iter(files))


def test_two_equal_candidates_are_not_guessed_between():
    with pytest.raises(CompileError, match=r"which of a\.py, b\.py starts"):
        entry_of("python", {"a.py": GUARD, "b.py": GUARD})


def test_sources_at_the_limits_of_size_and_number():
    """Work that grows with the square of either would take hours here, and outside the sandbox."""
    assert entry_of("rust", {"a.rs": "fn main() {}", "b.rs": "\n" * (4 << 20)}) == "a.rs"
    assert entry_of("python", {"a.py": GUARD} | {f"f{n}.py": "x = 1\n" * 650 for n in range(999)}) == "a.py"
