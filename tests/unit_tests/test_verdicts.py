"""Scores, limits, messages, and whose fault a failure is."""

from fractions import Fraction

import pytest

from judge.errors import PackageError
from judge.model import Verdict
from judge.reports.secrecy import without_secrets

HEADER = "import unittest\nfrom bank import f\nclass Test(unittest.TestCase):\n"
DOUBLE = "def f(x): return 2 * x\n"
ACCEPTED = {"solutions/accepted/main.py": DOUBLE}


def unit_tests(*bodies):
    return HEADER + "".join(f" def test_{number}(self):\n  {body}\n" for number, body in enumerate(bodies))


def test_a_hang_or_a_crash_costs_only_its_own_test(run_tests):
    source = """
        import ctypes, time
        def f(x):
            while x == "spin": pass
            if x == "sleep": time.sleep(60)
            if x == "crash": ctypes.string_at(0)
            if x == "eat": return len(b"x" * (100 << 20)) + len(b"y" * (200 << 20)) + time.sleep(1)
            return 1 / x
    """
    tests = unit_tests(*(f"f({x!r})" for x in (1, "spin", 1, "sleep", "crash", "eat", 0, 1)))
    result = run_tests(tests, source, settings="time_limit: 0.4\nmemory_limit: 64")
    assert [test.verdict for test in result.tests] == ["AC", "TLE", "AC", "TLE", "RTE", "MLE", "RTE", "AC"]
    assert result.score == Fraction(75, 2)
    assert result.tests[1].message == "f('spin') ran for more than the time limit of 0.4 s"
    assert result.tests[6].message == "f(0) raised ZeroDivisionError: division by zero (line 7 of bank.py)"


def test_endless_calls_of_a_slow_callback_are_the_submission_s(run_tests):
    tests = unit_tests("f(lambda: sum(range(30_000)))")
    assert run_tests(tests, "def f(g):\n while True: g()", settings="time_limit: 0.2").verdict is Verdict.TLE


def test_the_time_limit_is_for_each_test_and_leaves_out_the_test_s_own_work(run_tests):
    burn = "import time\ndef f(s):\n end = time.process_time() + s\n while time.process_time() < end: pass\n"
    tests = burn.replace("def f", "def own") + unit_tests(*["f(0.2)"] * 3, "own(0.6); f(0)")
    result = run_tests(tests, burn, settings="time_limit: 0.45")
    assert result.verdict is Verdict.AC and result.tests[0].time_s >= 0.2 > result.tests[3].time_s


@pytest.mark.parametrize(
    ("tests", "line"),
    [
        (unit_tests("self.assertEqual(f([1]), [1, 1])"), "self.assertEqual(f([1]), [1, 1])"),
        (unit_tests("self.assertEqual([1, 1], f([1]))"), "self.assertEqual([1, 1], f([1]))"),
        ("from bank import f\ndef test():\n got = f([1])\n assert got == [1, 1]", "assert got == [1, 1]"),
    ],
)
def test_a_failure_shows_the_call_what_it_gave_and_what_was_expected(run_tests, tests, line):
    [test] = run_tests(tests, "def f(x):\n print('debug')\n return x + [2]").tests
    assert test.message == "f([1]) gave [1, 2], expected [1, 1]"
    assert test.evidence.assertion.lines[1].strip() == line
    assert (test.evidence.calls.lines, test.evidence.output.lines) == (("f([1]) gave [1, 2]",), ("debug",))


def test_a_failing_subtest_fails_its_test(run_tests):
    tests = unit_tests("for x in 1, 2:\n   with self.subTest(x): self.assertEqual(f(x), 4)")
    for files in ({}, {"conftest.py": ""}):
        assert run_tests(tests, DOUBLE, files=files).cause == "f(1) gave 2, expected 4"


def test_gradescope_s_marks(run_tests):
    tests = """
        import unittest
        from gradescope_utils.autograder_utils.decorators import *
        from gradescope_utils.autograder_utils.files import check_submitted_files
        from bank import f
        class Test(unittest.TestCase):
            @weight(1)
            @number("1.10")
            def test_a(self): self.assertEqual(check_submitted_files(["bank.py", "x.py"]), ["x.py"])
            @partial_credit(4)
            @visibility("after_published")
            def test_b(self, set_score=None): set_score(f(0.5))
            @weight(5)
            @hide_errors("Try larger numbers.")
            def test_c(self): self.assertEqual(f(123), 0)
            @number(1.9)
            def test_d(self): pass
            @weight(9)
            @unittest.skip("not this year")
            def test_e(self): pass
            @leaderboard("speed")
            def test_f(self, set_leaderboard_value=None): set_leaderboard_value(1)
        unittest.main()
    """
    result = run_tests(tests, DOUBLE)
    assert [(test.name, test.verdict, test.credit) for test in result.tests] == [
        ("1.9 Test.test_d", "AC", None), ("1.10 Test.test_a", "AC", None),
        ("Test.test_b", "WA", Fraction(1, 4)), ("Test.test_c", "WA", None),
    ]  # fmt: skip
    assert result.score == 20
    shown = without_secrets(result).tests
    assert (shown[2].name, shown[3].message, shown[3].evidence) == ("#3", "Try larger numbers.", None)


@pytest.mark.parametrize("imported", ["f, g", "*"])
def test_a_missing_function_costs_only_the_tests_that_use_it(run_tests, imported):
    tests = unit_tests("f(1)", "self.assertTrue(callable(g))").replace("import f", f"import {imported}")
    result = run_tests(tests, DOUBLE)
    assert (result.score, result.cause) == (50, "the submission does not define g")


@pytest.mark.parametrize(
    ("source", "verdict", "words"),
    [
        ("def f(x:\n", "CE", "the source has a syntax error"),
        ("input()", "RTE", 'Put code that reads input under `if __name__ == "__main__":`'),
        ("while True: pass", "TLE", "import bank ran for more than the time limit"),
        ("def f(x): pass", "WA", "'NoneType' and 'int', after f(1) gave None"),
        ({"a.py": "", "b.py": ""}, "CE", "none of a.py, b.py is named bank.py"),
        ({"hw/Bank.py": "from helper import f", "hw/helper.py": DOUBLE}, "AC", ""),
        (b"\xef\xbb\xbfdef f(x):\r\n return 2 * x\r\n", "AC", ""),
    ],
)
def test_a_student_s_slips(run_tests, source, verdict, words):
    result = run_tests(unit_tests("self.assertEqual(f(1) + 1, 3)"), source, settings="time_limit: 0.4")
    assert result.verdict == verdict and words in result.cause


@pytest.mark.parametrize(
    ("body", "files", "words"),
    [
        ("self.assertEqual(f(1), expcted)", {}, "NameError"),
        ("self.assertEqal(f(1), 2)", {}, "AttributeError"),
        ("f(open('absent.txt').read())", {}, "FileNotFoundError"),
        ("f(1); open('absent.txt')", ACCEPTED, "with the accepted solution too"),
        ("f(1); import os; os._exit(0)", ACCEPTED, "the tests' own process ended"),
        (
            "import subprocess; subprocess.run(['diff', 'a', 'b'])",
            {},
            "can start no program but the submission",
        ),
        ("import inspect; inspect.getsource(f)", {}, "source cannot cross"),
        ("f('x' * (33 << 20))", {}, "more than 32 MiB"),
        ("import time\n  while f(1): time.sleep(0.1)", ACCEPTED, "it waits too long"),
        ("import time; time.sleep(60)", {}, "did not finish in time"),
    ],
)
def test_a_fault_of_a_test_is_a_judge_error(run_tests, body, files, words):
    result = run_tests(unit_tests(body), DOUBLE, files=files, settings="time_limit: 0.3")
    assert result.verdict is Verdict.JE and words in result.cause


def test_an_error_over_an_earlier_result_is_the_student_s(run_tests):
    tests = unit_tests("self.assertTrue(ONE < TWO)") + "ONE, TWO = f(1), f(2)"
    assert run_tests(tests, "class f:\n def __init__(self, x): pass").verdict is Verdict.WA


@pytest.mark.parametrize(
    ("body", "files"),
    [
        ("for last in f(0): pass\n  self.assertEqual(last, 0)", {}),
        ("if f(2) != 4: self.fail(mesage)", ACCEPTED),
    ],
)
def test_a_name_that_is_unknown_only_after_a_wrong_answer_is_the_student_s(run_tests, body, files):
    assert run_tests(unit_tests(body), "def f(x): return []", files=files).verdict is Verdict.WA


def test_the_recursion_limit_that_a_test_sets_reaches_the_submission(run_tests):
    tests = unit_tests("self.assertEqual(f(3000), 3000)") + "import sys; sys.setrecursionlimit(5000)"
    assert run_tests(tests, "def f(x): return x and f(x - 1) + 1").verdict is Verdict.AC


def test_an_error_that_the_accepted_solution_does_not_cause_is_the_student_s(run_tests):
    tests = unit_tests("n = f(2)\n  if n != 4: import os; os._exit(0)", "f(1)")
    result = run_tests(tests, "def f(x): return x", files=ACCEPTED)
    assert [test.verdict for test in result.tests] == ["WA", "AC"]


@pytest.mark.parametrize(
    ("tests", "keys", "words"),
    [
        ("def test(:", "", "test_bank.py, line 1: "),
        ("import unittest\n1 / 0", "", "test_bank.py, line 2: ZeroDivisionError"),
        ("import banks", "", "The submission is imported as bank: if banks is meant"),
        ("import pytest, numpy", "", "test_bank.py, line 1: ModuleNotFoundError"),
        ("import bank", "", "no test was found"),
        ("def test(acount): pass", "", "test asks for the fixture acount"),
        ("import bank\nfor x in bank.CASES: pass", "", "the list of tests must not depend on the submission"),
        (
            "import pytest\n@pytest.mark.weight('a')\ndef test(): pass",
            "",
            "the weight of test must be a number",
        ),
        (unit_tests("pass"), "visibility: {test_9: hidden}", "no test has such a name"),
        (unit_tests("pass"), "shared: test_bank.py", "must not be given to submissions"),
    ],
)
def test_a_fault_found_beforehand_is_a_package_error(run_tests, tests, keys, words):
    with pytest.raises(PackageError) as caught:
        run_tests(tests, DOUBLE, keys=keys)
    assert words in str(caught.value)


def test_shared_files_and_a_replaced_builtin(run_tests):
    tests = unit_tests("self.assertEqual(sum(), 'a b')").replace("import f", "import *")
    source = "def sum(): return open('words.txt').read()"
    files = {"words.txt": "a b", "solutions/accepted/main.py": source}
    assert run_tests(tests, source, keys="shared: words.txt", files=files).verdict is Verdict.AC


def test_without_pytest_only_files_that_need_it_are_refused(run_tests, monkeypatch):
    monkeypatch.setattr("judge.unit_tests.commands.find_spec", lambda name: None)
    assert run_tests(unit_tests("f(1)"), DOUBLE).verdict is Verdict.AC
    with pytest.raises(PackageError, match=r"needs the extra judge\[pytest\]"):
        run_tests("def test(): pass", DOUBLE)
