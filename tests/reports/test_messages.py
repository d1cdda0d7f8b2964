"""Messages are stored in English, and translated by patterns when a page is drawn."""

# ruff: noqa: E501
import ast
import re
from base64 import b64decode
from html import unescape

import pytest
import yaml

from judge import model
from judge.checking import sanitizer_reports
from judge.config import load_config
from judge.errors import PackageError
from judge.model import Verdict
from judge.packages import load_problem
from judge.reports.messages import read_patterns, translate_message, translate_picture, translate_result
from judge.reports.pages import run_page
from judge.reports.statements.view import statement_view
from judge.reports.translation import LOCALE
from tests.conftest import ROOT, write_files
from tests.reports.builders import problem, svg

BUNDLED = sorted(path.name for path in (ROOT / "problems").iterdir())
OWN_CATALOGUE = LOCALE / "messages.ko.po"
# The modules that word the verdicts which contestants read.
VERDICT_MODULES = (
    "checking/failure_messages", "checking/standard", "grading/grader", "grading/outputs",
    "execution/endings", "kit/dialogue", "kit/reader", "kit/strict",
)  # fmt: skip
FAULT_CATALOGUE = LOCALE / "faults.ko.po"
# What can word a package's fault, a judge error or a finding of `judge verify`, which pages show too.
FAULT_MODULES = (
    "errors.py", "text.py", "yamlfile.py", "spreadsheet.py", "cache.py", "model/problem.py", "kit", "sandbox",
    "languages", "checking", "execution", "unit_tests", "packages", "testdata", "grading", "authoring/verify",
    "server/problems/packages.py", "server/problems/importing.py", "server/judging/hacks.py",
)  # fmt: skip
NOT_ON_PAGES = (
    "sandbox/diagnosis.py", "sandbox/syscalls.py", "languages/bundle.py", "checking/sanitizer_reports.py",
    "kit/canvas.py", "packages/hosted/__init__.py", "unit_tests/inside/values.py",
)  # fmt: skip
# The starts of strings that only look like messages: code, names, and what stands in for Python's own errors.
NOT_MESSAGES = (
    "CSV UTF", "File too large", "Library Checker", "Problem statement", "add sub mul", "cacheprovider",
    "call len iter", "define main", "echo works", "import sys", "input file output file", "len iter next",
    "likely fault", "long long", "no memory", "sources ldl", "a subclass of", "is not a class",
    "is not a module", "object does not support",
)  # fmt: skip
_CODE = re.compile(r"[\\$\n]\S|\||(tuple|dict)\[|#!| -[A-Za-z]\b")
SUM = {
    "problem.yaml": "time_limit: 0.3\nmemory_limit: 64\noutput_limit: 1",
    "1.in": "1 2\n",
    "1.ans": "3 yes\n",
}


def strings_in(*paths):
    """The string literals, and the fixed parts of f-strings, other than docstrings and assertions."""

    def walk(node):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not is_docstring and getattr(getattr(node, "func", None), "id", "") != "AssertionError":
            for child in ast.iter_child_nodes(node):
                yield from walk(child)

    return [text for path in paths for text in walk(ast.parse(path.read_bytes()))]


def messages_in(path):
    """The strings of a module that read as prose, and not as code or a regular expression."""

    def walk(node):
        called = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return
        if called.startswith("re.") or called.endswith(".split") or called in ("_", "AssertionError"):
            return
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        # The first argument of `each` labels a progress bar.
        for child in node.args[1:] if called.endswith("subject.each") else ast.iter_child_nodes(node):
            yield from walk(child)

    return [text for text in walk(ast.parse(path.read_bytes())) if not _CODE.search(text)]


def words(text):
    return " ".join(re.findall(r"[A-Za-z]+", text))


def fixed_parts(*catalogues):
    return [words(part) for path in catalogues for each in read_patterns(path) for part in each.literals]


def untranslated(strings, *catalogues):
    known = "\n".join(fixed_parts(*catalogues))
    phrases = (words(part) for text in strings for part in re.split(r"[.:] ", text) if " " in part.strip())
    return [phrase for phrase in phrases if " " in phrase and phrase not in known]


def stale(catalogue, strings):
    """The fixed parts that the source no longer has. A part may join two of the source's strings."""
    phrases = set(map(words, strings))
    source = "\n".join(phrases)

    def is_used(part):
        halves = ((part[: cut.start()], part[cut.end() :]) for cut in re.finditer(" ", part))
        return part in source or any(
            left in source and right in source and {left, right} & phrases for left, right in halves
        )

    return [part for part in fixed_parts(catalogue) if not is_used(part)]


def test_judge_s_own_catalogue_follows_the_source():
    languages = yaml.safe_load((ROOT / "config.yaml").read_bytes())["languages"].values()
    hints = [hint for each in languages for hint in each.get("hints", {}).values()]
    names = [each["name"] for each in languages]
    verdicts = strings_in(*(ROOT / f"judge/{name}.py" for name in VERDICT_MODULES))
    assert untranslated(verdicts + hints, OWN_CATALOGUE) == []
    source = strings_in(*(ROOT / "judge").rglob("*.py")) + hints + names
    assert stale(OWN_CATALOGUE, source) == stale(FAULT_CATALOGUE, source) == []


def test_every_fault_that_a_page_can_show_has_korean():
    """Add a pattern to faults.ko.po. Only text that no page shows belongs in NOT_ON_PAGES or NOT_MESSAGES."""
    tops = [ROOT / "judge" / name for name in FAULT_MODULES]
    assert all(top.exists() for top in tops)
    paths = {path for top in tops for path in (top.rglob("*.py") if top.is_dir() else [top])}
    shown = paths - {ROOT / "judge" / name for name in NOT_ON_PAGES}
    messages = [text for path in shown for text in messages_in(path)]
    lacking = untranslated(messages, FAULT_CATALOGUE, OWN_CATALOGUE)
    assert [phrase for phrase in lacking if not phrase.startswith(NOT_MESSAGES)] == []


def test_no_pattern_of_a_fault_is_hidden_by_another():
    for pattern in read_patterns(FAULT_CATALOGUE):
        korean = translate_message("7".join(pattern.literals), "ko")
        assert words(korean) == words(re.sub(r"\{\w+\}", "7", pattern.translation)), korean


@pytest.mark.parametrize(
    ("settings", "korean"),
    [
        ("time_limit: soon", "1: time_limit: 기대한 값은 수, 실제로는 문자열 ('soon')"),
        ("memory_limit: 0", "1: memory_limit: 1 이상의 정수여야 합니다 (0)"),
        ("title: a\n\tsource: b", "2: 올바른 YAML이 아닙니다. 탭 대신 공백으로 들여쓰세요"),
        ("title: [", "2: 올바른 YAML이 아닙니다: did not find expected node content"),
        ("time_limt: 1", "1: time_limt: 알 수 없는 키입니다. 혹시 'time_limit'인가요?"),
        ("tests: [a.in]\nscores: {input: 1}", "2: scores.input: 풀이 폴더에 input이(가) 없습니다."),
    ],
)  # fmt: skip
def test_a_package_s_fault_is_translated_and_its_names_are_not(tmp_path, settings, korean):
    folder = write_files(tmp_path / "input and output", {"problem.yaml": settings})
    with pytest.raises(PackageError) as refusal:
        load_problem(folder, load_config())
    assert translate_message(refusal.value.faults[0], "ko") == f"{folder}/problem.yaml:{korean}"


def test_a_long_list_of_faults_is_translated_from_its_start():
    lines = translate_message("\n".join(["a/1.in: is missing"] * 5000), "ko").split("\n")
    assert (lines[0], lines[400], lines[-1], len(lines)) == (
        *["a/1.in: 파일이 없습니다"] * 2,
        "a/1.in: is missing",
        5000,
    )


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_problem_s_catalogue_follows_its_programs(name):
    folder = ROOT / "problems" / name
    programs = [*ROOT.glob(f"checkers/{name}.py"), folder / "visualiser.py"]
    assert untranslated(strings_in(*programs), folder / "messages.ko.po", OWN_CATALOGUE) == []
    assert stale(folder / "messages.ko.po", strings_in(*programs, *folder.glob("*.py"))) == []


@pytest.mark.parametrize(
    ("message", "korean"),
    [
        ('line 2: expected "a or b", found "the end of the line"', '2번째 줄: 기대한 값은 "a or b", 실제로는 "the end of the line"'),
        ('line 1: expected "a"b", found "{found}"', '1번째 줄: 기대한 값은 "a"b", 실제로는 "{found}"'),
        ("pass 2: stopped with ValueError: output", "2번째 실행: 오류로 멈췄습니다: ValueError: output"),
        ("stopped with TypeError: integers or slices (line 3 of row 1.py)", "오류로 멈췄습니다: TypeError: integers or slices (row 1.py의 3번째 줄)"),
        ('case 3: row 2: expected n, an integer of at least 1, found "x" (line 4, column 1)', '케이스 3: 2행: 기대한 값은 n, 1 이상의 정수, 실제로는 "x" (4번째 줄 1번째 글자)'),
        ("line 7 of a.cpp uses index 5 of an array of 3 elements\nx = a[5] or b;", "a.cpp의 7번째 줄에서 원소가 3개인 배열에 인덱스 5(으)로 접근했습니다\nx = a[5] or b;"),
        ("pad('a or b', 3) gave 'the end', expected 'line 2'", "pad('a or b', 3): 기대한 값은 'line 2', 실제로는 'the end'"),
        ("f(0) raised KeyError: 'x' (line 2 of bank.py)", "f(0)에서 예외가 났습니다: KeyError: 'x' (bank.py의 2번째 줄)"),
        ("False is not true, after odd(3) gave False", "False is not true (직전의 odd(3) 결과: False)"),
        ("the graph has a loop or a cycle", "the graph has a loop or a cycle"),
        ("test a/1: the input is invalid: the graph that is given has a loop or a cycle in it", "테스트 a/1: 입력이 올바르지 않습니다: the graph that is given has a loop or a cycle in it"),
    ],
)  # fmt: skip
def test_parts_are_translated_in_turn_and_users_text_is_not(message, korean):
    assert translate_message(message, "ko-KR") == korean
    assert translate_message(message, "en") == translate_message(message, "../ko") == message


def test_a_unit_test_s_calls_are_translated_and_their_values_are_not():
    korean = {
        "f('he gave up') gave 'she raised it'": "f('he gave up') 결과: 'she raised it'",
        "f('cut…) gave 'x'": "f('cut…) 결과: 'x'",
        "f(0) raised KeyError": "f(0) 예외: KeyError",
        "f(1) did not return": "f(1) 반환되지 않음",
        "f(1, 2…": "f(1, 2…",
    }
    test = model.TestResult("t", Verdict.WA, evidence=model.Evidence(calls=model.Excerpt(tuple(korean), 1)))
    result = model.SubmissionResult(
        "p", "python", "full", Verdict.WA, 0, None, problem().limits, tests=(test,)
    )
    assert translate_result(result, "ko", None).tests[0].evidence.calls.lines == tuple(korean.values())


def test_every_finding_of_the_sanitizers_is_translated():
    for cause in (*sanitizer_reports._UNDEFINED.values(), *sanitizer_reports._FATAL.values()):
        for start in ("line 2 of 1.2", "the program"):
            korean = translate_message(re.sub(r"\\\d", "8", f"{start} {cause}"), "ko")
            assert not re.search("[a-z]", korean), korean


def test_an_endless_message_is_left_as_it_is():
    for message in ("a: b, c. (" * 290, '"' * 2900, "x or " * 100_000):
        assert translate_message(message, "ko").count("x") == message.count("x")


def test_a_setter_s_catalogue_translates_messages_and_captions(tmp_path, caplog):
    def catalogue(name, text):
        return problem(folder=write_files(tmp_path / name, {"messages.ko.po": text.encode("utf-8-sig")}))

    good = catalogue("good", 'msgid "{n} is odd"\r\nmsgstr "<{n}> 홀수"\r\n')
    assert translate_message("case 1: 7 is odd", "ko", good) == "케이스 1: <7> 홀수"
    assert translate_picture(svg("<text>7 is odd</text>"), "ko", good) == svg("<text>&lt;7&gt; 홀수</text>")
    assert caplog.text == ""
    for name, text in {"slip": 'msgid "{n} is odd"\nmsgstr "{m}"', "broken": "7 is odd = 홀수"}.items():
        assert translate_message("7 is odd", "ko", catalogue(name, text)) == "7 is odd"
        assert f"{name}/messages.ko.po" in caplog.text


def english_in(html):
    """The words in Latin letters of a page and its pictures, other than files' contents, names and units."""
    pictures = [b64decode(each).decode() for each in re.findall(r"svg\+xml;base64,([^\"]+)", html)]
    text = re.sub(r"<(pre|bdi|title)\b.*?</\1>", "", html[html.index("<main") :], flags=re.DOTALL)
    text = unescape(re.sub(r"<[^>]*>", " ", " ".join([text, *pictures])))
    return set(
        re.findall(r"\b[A-Za-z][a-z]+\b", re.sub(r'"[^"]*"|테스트 \S+|\S+ 그룹|\S+\.py', "", text))
    ) - {"Python"}


@pytest.mark.parametrize(
    ("source", "verdict", "foreign"),
    [
        ("print('3 yes')", Verdict.AC, ""),
        ("print('3 YES')", Verdict.WA, ""),
        ("print('3.0 yes')", Verdict.WA, ""),
        ("print('3 yes 4')", Verdict.WA, ""),
        ("", Verdict.WA, ""),
        ("input('Numbers? ')", Verdict.WA, "input"),
        ("while True: pass", Verdict.TLE, ""),
        ("import time; time.sleep(20)", Verdict.TLE, ""),
        ("x = b'x' * (200 << 20)", Verdict.MLE, ""),
        ("print('x' * (2 << 20))", Verdict.OLE, ""),
        ("input(); input()", Verdict.RTE, "when reading line"),
        ("exit(3)", Verdict.RTE, ""),
        ("import ctypes; ctypes.string_at(0)", Verdict.RTE, ""),
        ("print(", Verdict.CE, ""),
    ],
)
def test_a_korean_page_has_no_english(grade, source, verdict, foreign):
    result = grade(SUM, {"main.py": source + "\n"})
    assert result.verdict is verdict
    assert english_in(run_page(problem(), result, {}, language="ko")) == set(foreign.split())
    assert not re.search("[가-힣]", str(result.to_json()))


def test_a_korean_page_explains_a_judge_error(grade):
    result = grade(SUM | {"checker.py": "def check(input, output, answer): answer.integers(2)"}, {"a.py": ""})
    assert result.verdict is Verdict.JE
    assert english_in(run_page(problem(), result, {}, language="ko")) == set()


@pytest.mark.parametrize("name", BUNDLED)
def test_the_bundled_problems_speak_korean(grade, engine, name):
    package = load_problem(name, engine.config)
    for source in ("", "print('1 ' * 2000)"):
        result = grade(name, {"main.py": source}, pictures=True, tests=package.tests()[0].name)
        page = run_page(package, result, {}, language="ko")
        assert source or "svg+xml;base64" not in page
        assert english_in(page) == set()
    drawn = [part.picture for part in statement_view(package, "ko", engine.picture).parts if part.picture]
    assert drawn
    assert english_in("<main>" + "".join(drawn)) == set()
