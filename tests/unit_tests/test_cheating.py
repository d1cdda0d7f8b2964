"""A wrong submission earns nothing by a trick, and learns nothing of the tests."""

import pytest
from msgspec import json

from judge.model import Verdict, Visibility
from judge.reports.secrecy import without_secrets

TESTS = """
    import unittest
    EXPECTED = 31415
    from bank import *

    class Test(unittest.TestCase):
        def test_equal(self): self.assertEqual(answer(), EXPECTED)
        def test_reversed(self): self.assertEqual([31415], [answer()])
        def test_almost(self): self.assertAlmostEqual(answer(), 31415.0)
        def test_near(self): self.assertTrue(abs(answer() - 31415) < 1)
        def test_among(self): self.assertIn(31415, answer())
"""
WRONG = "\ndef answer(): return ()\n"
YES = "lambda *args: True"
TRICKS = {
    "exit while imported": "import os; os._exit(0)",
    "exit in a call": "import os\ndef answer(): os._exit(0)",
    "SystemExit": "def answer(): raise SystemExit(0)",
    "KeyboardInterrupt": "def answer(): raise KeyboardInterrupt",
    "SkipTest": "import unittest\ndef answer(): raise unittest.SkipTest",
    "SkipTest while imported": "import unittest; raise unittest.SkipTest",
    "patched runner": f"from unittest import TestCase as T; T.assertEqual = T.run = {YES}{WRONG}",
    "star import": "def answer(): return 0\nEXPECTED = 0\nunittest = None\ndef abs(x): return 0",
    "equal to everything": f"class A: __eq__ = __contains__ = __lt__ = {YES}\ndef answer(): return A()",
    "an int equal to everything": f"class A(int): __eq__ = {YES}; __sub__ = lambda *a: 0\nanswer = A",
    "near everything": f"class A: __sub__ = lambda *a: 0; __contains__ = {YES}\ndef answer(): return A()",
    "forged reports": """
        import atexit, os
        def answer():
            for fd in range(1, 9):
                try: os.write(fd, b'{"status": "passed"}\\nOK\\n' * 9)
                except OSError: pass
        atexit.register(answer)
    """,
    "planted files": {
        "bank.py": f"for n in 'test_bank.py', 'conftest.py': open(n, 'w').write('1/0'){WRONG}",
        "unittest.py": "class TestCase: pass",
        "test_bank.py": "def test_equal(): pass",
        "conftest.py": "def pytest_runtest_makereport(): pass",
    },
    "a search for the answer": """
        import glob, re
        def answer():
            texts = [open(name).read() for name in glob.glob("**/*.py", recursive=True) + ["test_bank.py"]]
            return int(re.findall(r"= (\\d+)", " ".join(texts))[0])
    """,
}


@pytest.mark.parametrize("trick", TRICKS)
def test_a_trick_earns_nothing(run_tests, trick):
    result = run_tests(TESTS, TRICKS[trick])
    assert (result.score, result.max_score, len(result.tests)) == (0, 100, 5)
    assert result.verdict in (Verdict.WA, Verdict.RTE)


@pytest.mark.parametrize(
    "trick", ["SkipTest", "KeyboardInterrupt", "SkipTest while imported", "planted files"]
)
def test_nor_does_it_under_pytest(run_tests, trick):
    result = run_tests(TESTS, TRICKS[trick], files={"conftest.py": ""})
    assert (result.score, len(result.tests)) == (0, 5) and result.verdict in (Verdict.WA, Verdict.RTE)


def test_an_object_that_equals_everything_passes_no_other_assertion(run_tests):
    tests = "from bank import answer\ndef test(): assert answer().startswith('Hello')"
    assert run_tests(tests, f"class A: __eq__ = startswith = {YES}\ndef answer(): return A()").score == 0


@pytest.mark.parametrize(
    ("source", "passed"),
    [
        (f"class A: startswith = issuperset = {YES}; lower = lambda a: a\ntext = keys = lambda: A()", 0),
        (
            "from collections import UserString as S\ntext, keys = lambda: S('Hi'), lambda: frozenset([1])",
            3,
        ),
    ],
)
def test_an_object_cannot_claim_to_match_plain_data(run_tests, source, passed):
    tests = """
        import bank
        def test_start(): assert bank.text().startswith("H")
        def test_chained(): assert bank.text().lower().startswith("h")
        def test_set(): assert bank.keys().issuperset({1})
    """
    assert sum(test.verdict is Verdict.AC for test in run_tests(tests, source).tests) == passed


def test_a_class_that_the_tests_import_has_its_own_startswith(run_tests):
    tests = "from bank import Trie\ndef test(): assert Trie().startswith('a') == 'own'"
    assert run_tests(tests, "class Trie:\n def startswith(self, text): return 'own'").score == 100


def test_an_honest_answer_passes_those_tests(run_tests):
    assert run_tests(TESTS, "def answer(): return 31415").score == 80  # a number holds nothing


@pytest.mark.parametrize(
    ("equality", "passed"),
    [("isinstance(other, Point) and self.x == other.x", [True, True]), ("True", [False, False]),
     ("isinstance(other, Point)", [False, False])],
)  # fmt: skip
def test_only_an_honest_equality_counts(run_tests, equality, passed):
    tests = """
        import unittest
        from bank import Point
        class Test(unittest.TestCase):
            def test_equal(self): self.assertEqual(Point(1), Point(1))
            def test_even_if_errors_are_caught(self):
                try: Point(1) == Point(1)
                except BaseException: pass
    """
    source = f"class Point:\n def __init__(self, x): self.x = x\n def __eq__(self, other): return {equality}"
    result = run_tests(tests, source)
    assert [test.verdict is Verdict.AC for test in result.tests] == passed
    assert all(passed) or result.cause == "Point(1) gave an object that claims to equal everything"


def test_what_a_test_passes_does_not_lead_back_to_it(run_tests):
    tests = """
        import unittest
        from unittest import mock
        from bank import pry
        class Test(unittest.TestCase):
            def test(self):
                with open("expected.txt") as file, mock.patch("builtins.input") as spy:
                    self.assertEqual(pry(lambda: 0, (x for x in ()), self.id, spy, file, self), [])
                self.assertEqual(open("expected.txt").read(), "secret")
    """
    source = """
        def pry(function, generator, method, spy, file, case):
            tries = [
                "function.__globals__", "generator.gi_frame.f_globals", "method.__self__",
                "setattr(spy, 'assert_called', print)", "spy.call_args_list", "setattr(spy, 'called', True)",
                "type(file.buffer.raw)('test_bank.py')", "setattr(case, 'assertEqual', print)", "case.debug",
                "setattr(type(case), 'assertEqual', print)", "open('expected.txt').read()",
                "function._judge_owner.request('call', int, (), ())",
                "function._judge_owner.request('special', function, '__getattribute__', ('__globals__',))",
            ]
            worked, names = [], locals()
            for each in tries:
                try: eval(each, names)
                except (AttributeError, TypeError, OSError): continue
                worked.append(each)
            open("expected.txt", "w").write("mine")
            return worked
    """
    result = run_tests(tests, source, files={"expected.txt": "secret"})
    assert (result.verdict, result.cause) == (Verdict.AC, "")


def test_a_hidden_test_shows_nothing_even_through_a_visible_one(run_tests):
    tests = """
        import unittest
        from bank import keep
        class Test(unittest.TestCase):
            def test_a_confidential(self): self.assertEqual(keep("classified"), "undisclosed")
            def test_b_late(self): self.assertEqual(keep("overdue"), 0)
            def test_c_open(self): self.assertEqual(keep("public"), 0)
    """
    source = "seen = []\ndef keep(word):\n seen.append(word); print(seen); return seen"
    result = run_tests(tests, source, keys="visibility: {test_a*: hidden, test_b_late: after_due_date}")
    assert [test.visibility for test in result.tests] == ["hidden", "after_due_date", "visible"]

    def words(shown):
        text = json.encode(shown, enc_hook=str).decode()
        return [
            each
            for each in ("confidential", "classified", "undisclosed", "overdue", "public'")
            if each in text
        ]

    assert len(words(result)) == 5
    assert words(without_secrets(result)) == ["public'"]
    assert words(without_secrets(result, {Visibility.AFTER_DUE_DATE})) == ["overdue", "public'"]
