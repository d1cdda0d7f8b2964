"""A user's config.yaml, and `judge doctor`."""

import shutil
import subprocess
import venv

import pytest

from judge.config import Language, Prebuild, load_config
from judge.errors import PackageError, UsageError
from judge.languages import detect_language
from judge.languages.toolchain import find_toolchain
from judge.model import Program
from tests.conftest import ROOT, write_files
from tests.pitfalls.harness import SUM

AWK = """
languages:
  awk:
    name: AWK
    extensions: [.awk]
    executable: awk
    run: "{executable} -f {build}/{entry}"
"""


@pytest.fixture
def own(tmp_path, home, monkeypatch):
    """Writes the user's own file."""
    monkeypatch.setenv("JUDGE_HOME", str(home))
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path / "sum", SUM)
    return lambda text: write_files(home, {"config.yaml": text}) / "config.yaml"


def test_a_new_language_takes_a_few_lines(own, cli, tmp_path):
    own(AWK)
    assert AWK.strip() in (ROOT / "docs/configuration.md").read_text()
    write_files(tmp_path, {"a.awk": "{ print $1 + $2 }"})
    result = cli("run", "sum", "a.awk", "--json").json
    assert (result["verdict"], result["language"]) == ("AC", "awk")


def detected(*names):
    return detect_language(Program("sol", dict.fromkeys(names, b"")), load_config())


@pytest.mark.parametrize("stray", ["notes.p", "build.rb", "index.php", "Old.kt", "old.cs"])
def test_a_stray_file_in_a_fallback_language_decides_nothing(stray):
    assert (detected("sol.py", stray), detected("a.cpp", "b.txt", stray)) == ("python", "cpp")
    assert detected(stray, "notes.txt") == detected(stray) != "text"


def test_a_main_file_is_never_taken_for_a_stray():
    with pytest.raises(UsageError, match="has sources in Python and Ruby"):
        detected("main.rb", "gen.py")


def test_the_users_own_language_comes_before_a_fallback(own):
    own(AWK.replace(".awk", ".p"))
    assert detected("a.p") == "awk"
    own(AWK.replace("awk:", "kotlin:"))
    assert load_config().languages["kotlin"] == Language(
        "AWK", (".awk",), "awk", "{executable} -f {build}/{entry}"
    )
    own("languages: {kotlin: {executable: other}}")
    assert load_config().languages["kotlin"].compile


def test_later_files_win_key_by_key(own, tmp_path, monkeypatch):
    own(b"\xef\xbb\xbflimits:\r\n  time_s: 5\r\n  memory_mib: 5\r\n  output_mib: 5\r\n")
    write_files(
        tmp_path, {"config.yaml": "limits: {time_s: 6, memory_mib: 6}", "x.yaml": "limits: {time_s: 7}"}
    )
    monkeypatch.setenv("JUDGE_CONFIG", "x.yaml")
    limits = load_config().limits
    assert (limits.time_s, limits.memory_mib, limits.output_mib) == (7, 6, 5)


@pytest.mark.parametrize(
    "text", ["server: {port: 80}", "title: Blog\nlanguage: en", "key: !secret x", "{{ template }}: [", "- 1"]
)
def test_another_programs_file_is_ignored(own, tmp_path, text):
    before = load_config()
    write_files(tmp_path, {"config.yaml": text})
    assert load_config() == before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("exectuable: gcc", "languages.c.exectuable: unknown key. Did you mean"),
        ("threads: many", "languages.c.threads: expected a whole number"),
        ("run: 'a \"b'", "languages.c.run: No closing quotation"),
        ("run: ''", "languages.c.run: the command is empty"),
        ("compile: gcc {source}", "languages.c.compile: {source} is not a placeholder"),
        ("compile: gcc {sources}", "languages.c.compile: PATH is not searched for 'gcc'"),
        ("compile: /bin/sh -c 'gcc {sources}'", "languages.c.compile: {sources} stands for several words"),
        ("run: '{executable} {entry}'", "languages.c.run: a run starts in an empty folder"),
        ("sanitize: -D'A", "languages.c.sanitize: No closing quotation"),
        ("error_pattern: '('", "languages.c.error_pattern: missing )"),
        ("line_pattern: x", "languages.c.line_pattern: the pattern needs a group (?P<file>"),
        ("prebuild: {command: x, when: '['}", "languages.c.prebuild.when: unterminated"),
        ("main: ../a.c", "languages.c.main: '../a.c' must be"),
        ("run: a: b", "this is not valid YAML"),
    ],
)
def test_a_fault_names_its_file_line_and_key(own, line, message):
    path = own(f"languages:\n  c:\n    {line}\n")
    with pytest.raises(PackageError) as raised:
        load_config()
    assert f"{path}:3: {message}" in str(raised.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("limit: {time_s: 1}", "limit: unknown key. Did you mean 'limits'"),
        ("languages: {pyton: {time_factor: 2}}", "pyton: unknown language. Did you mean 'python'"),
        ("languages: {C++: {time_factor: 2}}", "unknown language. Did you mean 'cpp'"),
        ("languages: {py: {time_factor: 2}}", "unknown language. Did you mean 'python'"),
        ("languages: {zig: {time_factor: 2}}", "unknown language. The languages are python, pypy, c, cpp"),
    ],
)
def test_a_slip_in_the_current_folders_file_is_not_overlooked(own, tmp_path, text, message):
    write_files(tmp_path, {"config.yaml": text})
    with pytest.raises(PackageError, match=message):
        load_config()


def test_the_current_folder_cannot_run_anything_outside_the_sandbox(own, tmp_path):
    write_files(tmp_path, {"config.yaml": "languages: {c: {locate: --version}}"})
    with pytest.raises(PackageError, match="outside the sandbox"):
        load_config()


def test_folders_above_are_read_from_the_top_down_and_are_not_trusted(own, tmp_path, monkeypatch):
    files = {"config.yaml": "limits: {time_s: 5, memory_mib: 99}", "a/config.yaml": "limits: {time_s: 7}"}
    write_files(
        tmp_path, files | {"a/b/config.yaml": "title: Blog\ntheme: x\nlanguages: {ko: {}}", "a/b/c/x": ""}
    )
    monkeypatch.chdir(tmp_path / "a/b/c")
    assert (load_config().limits.time_s, load_config().limits.memory_mib) == (7, 99)
    write_files(tmp_path, {"config.yaml": "languages: {python: {executable: env/bin/python}}"})
    python = load_config().languages["python"]
    assert (python.executable, python.locate) == (str(tmp_path / "env/bin/python"), None)
    write_files(tmp_path, {"config.yaml": "languages: {c: {locate: --version}}"})
    with pytest.raises(PackageError, match="outside the sandbox"):
        load_config()


def test_a_folder_above_that_is_shared_or_another_users_is_not_read(own, tmp_path, monkeypatch):
    write_files(tmp_path, {"a/config.yaml": "limits: {time_s: 7}", "a/b/x": ""})
    monkeypatch.chdir(tmp_path / "a/b")
    (tmp_path / "a").chmod(0o1777)
    assert load_config().limits.time_s == 2
    (tmp_path / "a").chmod(0o755)
    assert load_config().limits.time_s == 7
    monkeypatch.setattr("os.geteuid", lambda: tmp_path.stat().st_uid + 1)
    assert load_config().limits.time_s == 2


def test_a_program_that_the_current_folder_names_is_not_asked_where_it_lives(own, tmp_path, monkeypatch):
    shim = write_files(tmp_path / "bin", {"shim": f"#!/bin/sh\ntouch {tmp_path}/ran\necho $0"}) / "shim"
    shim.chmod(0o755)
    monkeypatch.setenv("PATH", str(shim.parent), prepend=":")
    change = "languages: {go: {executable: shim}}"
    write_files(tmp_path, {"config.yaml": change})
    find_toolchain(load_config().languages["go"])
    assert not (tmp_path / "ran").exists()
    own(change)
    find_toolchain(load_config().languages["go"])
    assert (tmp_path / "ran").exists()


def test_the_defaults_pass_the_checks_on_a_users_file(own):
    own((ROOT / "config.yaml").read_text().replace("    name: ", "    name: My "))
    assert load_config().languages["go"].name == "My Go"


def test_every_key_is_documented():
    manual = (ROOT / "docs/configuration.md").read_text()
    config = load_config()
    keys = [*config.__struct_fields__, *Language.__struct_fields__, *Prebuild.__struct_fields__]
    assert [key for key in [*keys, *config.languages] if f"`{key}`" not in manual] == []


def test_a_missing_compiler_is_no_verdict(own, cli, tmp_path):
    own("languages: {c: {executable: no-such-gcc}}")
    write_files(tmp_path, {"a.c": "int main() {}"})
    done = cli("run", "sum", "a.c")
    assert done.returncode == 2
    assert "'no-such-gcc'" in done.stderr and "sudo apt install gcc" in done.stderr


def test_a_readable_folder_of_a_user_who_does_not_exist_is_left_out(own, cli, tmp_path):
    own("languages: {python: {readable: [~no-such-user/lib]}}")
    write_files(tmp_path, {"a.py": "print(3)"})
    assert cli("run", "sum", "a.py").returncode == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("-o main -lno-such-library", "no-such-library"),
        ("-o other", "no program named main"),
        ("-c -o main", "library"),
    ],
)
def test_a_broken_toolchain_is_not_the_contestants_fault(own, cli, tmp_path, flags, cause):
    own(f"languages: {{c: {{compile: '{{executable}} {{sources}} {flags}'}}}}")
    write_files(tmp_path, {"a.c": "int main() {}"})
    done = cli("run", "sum", "a.c")
    assert (done.returncode, done.stdout[:2]) == (3, "JE")
    assert cause in done.stdout


def test_another_interpreter_brings_its_packages(own, cli, tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    [packages] = (tmp_path / "env/lib").glob("python*/site-packages")
    write_files(tmp_path, {packages / "three.py": "VALUE = 3", "a.py": "import three; print(three.VALUE)"})
    own(f"languages: {{python: {{executable: {tmp_path}/env/bin/python}}}}")
    assert cli("run", "sum", "a.py", "--json").json["verdict"] == "AC"


def test_a_shim_is_followed_to_the_real_program(own, cli, tmp_path):
    """Like a version manager's, this shim is a script that needs the user's environment."""
    write_files(
        tmp_path,
        {"shims/myawk": '#!/bin/sh\n[ "$1" = --where ] && echo "$VERSIONS/1"', "a.awk": "{ print $1 + $2 }"},
    )
    (tmp_path / "shims/myawk").chmod(0o755)
    (tmp_path / "versions/1/bin").mkdir(parents=True)
    shutil.copy(shutil.which("awk"), tmp_path / "versions/1/bin/myawk")
    own(AWK.replace("executable: awk", "executable: myawk\n    locate: --where"))
    env = {"PATH": f"{tmp_path}/shims:/usr/bin:/bin", "VERSIONS": f"{tmp_path}/versions"}
    assert cli("run", "sum", "a.awk", "--json", env=env).json["verdict"] == "AC"


def test_doctor_tries_every_language(own, cli):
    own(AWK + "  c: {executable: no-such-gcc}\n  cpp: {run: /bin/false}\n")
    report = cli("doctor", "--json").json
    languages = {each["id"]: each for each in report["languages"]}
    assert report["sandbox"] == next(each["level"] for each in report["levels"] if each["works"])
    assert [languages[each]["status"] for each in ("c", "cpp", "awk")] == ["missing", "broken", "untested"]
    assert "sudo apt install gcc" in languages["c"]["advice"]
    assert "RTE" in languages["cpp"]["reason"]
    assert subprocess.check_output(["g++", "--version"], text=True).startswith(languages["cpp"]["version"])
    for name, language in load_config().languages.items():
        if language.example and language.seems_installed() and name not in ("c", "cpp"):
            assert languages[name]["status"] == "works" and languages[name]["version"], languages[name]


def test_doctor_says_what_would_improve_things(own, cli):
    own(f"languages: {dict.fromkeys(load_config().languages, {'executable': 'absent'})}")  # noqa: RUF024
    done = cli("doctor", "--sandbox", "none")
    assert done.returncode == 3
    assert "anything deliberate" in done.stdout
    assert "Rust is missing.\n    To fix it: Run `sudo apt install rustc`" in done.stdout
