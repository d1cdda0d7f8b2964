"""Test files behave as they do in one process: each here gives the same results as under bare pytest."""

import re
import subprocess
import sys

import pytest

from judge.model import Verdict
from tests.conftest import write_files

BANK = """
    import asyncio, collections, dataclasses, enum, json, os, random, sys, time, warnings

    RATES = {"usd": 1}
    Pair = collections.namedtuple("Pair", "left count")

    class BankError(Exception): pass
    class Overdraft(BankError, ValueError):
        def __init__(self, short):
            super().__init__(f"short by {short}")
            self.short = short

    class Colour(enum.Enum):
        RED, GREEN = 1, 2
    class Level(enum.IntEnum):
        LOW = 1

    @dataclasses.dataclass(frozen=True, order=True)
    class Money:
        cents: int = 0
        def __add__(self, other): return Money(self.cents + other.cents)
        def __rmul__(self, times): return Money(self.cents * times)

    class Account:
        def __init__(self, balance=0, log=None):
            self.balance, self.log = balance, [] if log is None else log
        def withdraw(self, amount):
            if amount > self.balance: raise Overdraft(amount - self.balance)
            self.balance -= amount
            self.log.append(amount)
        def __len__(self): return len(self.log)
        def __contains__(self, amount): return amount in self.log
        def __enter__(self): return self
        def __exit__(self, kind, error, trace): return kind is KeyError
        @classmethod
        def empty(cls): return cls()
    class Savings(Account): pass

    def same(value): return value
    def fail(error): raise error
    def rate(name): return RATES[name]
    def sort_rows(rows):
        for row in rows: row.sort()
        return rows
    def apply(function, *args, **kwargs): return function(*args, **kwargs)
    def count_up():
        number = 0
        while True: number += (yield number) or 1
    def total(numbers): return sum(numbers)
    def keys(mapping): return mapping.keys()
    def greet(): print("Hello,", input("Name? "))
    def complain(): print("no", file=sys.stderr)
    def parse(text): return json.loads(text)
    def roll(): return random.randint(1, 1000)
    def now(): return time.time()
    def setting(): return os.environ.get("MODE"), sys.argv[1:]
    def leave(): sys.exit(3)
    def old(): warnings.warn("too old", DeprecationWarning)
    def read(path):
        with open(path) as file: return file.read()
    def shout(source, target):
        with open(target, "w") as file: file.write(read(source).upper())
    def twice(): return roll() * 2
    async def later(value):
        await asyncio.sleep(0)
        return value
    if __name__ == "__main__": greet(), leave()
"""
PYTEST = """
    import asyncio, collections, copy, dataclasses, datetime, decimal, fractions, inspect, io, json, math
    import pathlib, random, subprocess, sys
    from unittest import mock
    import pytest
    import bank
    from bank import *

    @pytest.mark.parametrize("value", [
        None, True, -0.0, math.inf, 10**5000, "é\\ud800", b"\\xff", bytearray(b"a"), 2j, (1, [2, {3}]),
        {(1, 2): frozenset({3})}, range(1, 9, 2), decimal.Decimal("0.10"), fractions.Fraction(1, 3),
        datetime.datetime(2020, 1, 2, tzinfo=datetime.UTC), datetime.timedelta(1), pathlib.Path("a"),
        collections.Counter("aab"), collections.deque([1], 5), collections.OrderedDict(a=1), int, ...,
    ], ids=lambda value: type(value).__name__)
    def test_values(value):
        back = same(value)
        assert back == value and type(back) is type(value)
    @pytest.mark.parametrize("a, b, c", [(Money(1), Money(2), Money(3)), (Money(1), Money(1), Money(3))],
                             ids=["right", "fails"])
    def test_operators(a, b, c): assert a + b == c
    def test_dataclass():
        assert 2 * Money(2) == Money(4) != Money(5) and Money() == Money() and Money(1) != 1
        assert sorted({Money(2), Money(1), Money(2)}) == [Money(1), Money(2)]
        assert dataclasses.asdict(Money(3)) == {"cents": 3} and repr(Money(3)) == "Money(cents=3)"
        with pytest.raises(dataclasses.FrozenInstanceError): Money(1).cents = 2
    def test_classes():
        made = Savings.empty()
        assert isinstance(made, Account) and type(made) is Savings and not isinstance(made, Money)
        assert issubclass(Savings, Account) and not callable(made) and not hasattr(made, "colour")
        assert same(made) is made and copy.deepcopy(made) is not made and not made
    def test_subclasses_of_plain_types():
        assert Pair(1, 2) == (1, 2) and Pair(1, 2).count == 2 and isinstance(Pair(1, 2), tuple)
        assert Level.LOW == 1 and list(Colour) == [Colour.RED, Colour["GREEN"]] and Colour(1) is Colour.RED
        assert keys({1: 2}) == {1} and 1 in keys({1: 2})
    def test_exceptions(account):
        with pytest.raises(BankError, match="short by 5") as caught: account.withdraw(105)
        assert caught.type is Overdraft and caught.value.short == 5 and isinstance(caught.value, ValueError)
        with pytest.raises(KeyError, match="'eur'"): rate("eur")
        with pytest.raises(json.JSONDecodeError) as caught: parse("[")
        assert caught.value.pos == 1
        with pytest.raises(FileNotFoundError, match="absent.txt"): read("absent.txt")
        with pytest.raises(SystemExit) as caught: leave()
        assert caught.value.code == 3
    def test_wrong_exception_fails(account):
        with pytest.raises(KeyError): account.withdraw(105)
    def test_no_exception_fails(account):
        with pytest.raises(Overdraft): account.withdraw(1)
    def test_exception_of_a_callback():
        class Mine(Exception): pass
        with pytest.raises(Mine): apply(mock.Mock(side_effect=Mine))
    def test_changes_in_place():
        rows = [[2, 1], [4, 3]]
        first = rows[0]
        assert sort_rows(rows) is rows and rows == [[1, 2], [3, 4]] and rows[0] is first
    def test_shared_containers(account):
        log = []
        kept = Account(9, log)
        kept.withdraw(4)
        assert log == [4] and kept.log is log and 4 in kept
        account.log.append(7)
        assert len(account) == 1
        RATES["won"] = 1300
        assert rate("won") == 1300
    def test_cycles_and_depth():
        ring, chain = [], []
        ring.append(ring)
        for _ in range(5000): chain = [chain]
        assert same(ring)[0] is ring and same(chain) is chain
    def test_callbacks():
        spy = mock.Mock(return_value=3)
        assert apply(spy, 1, key=[2]) == 3 and apply(lambda x: apply(len, x), "abc") == 3
        spy.assert_called_once_with(1, key=[2])
    def test_iterators():
        numbers = count_up()
        assert inspect.isgenerator(numbers) and [next(numbers), next(numbers), numbers.send(5)] == [0, 1, 6]
        assert total(x * x for x in range(4)) == 14
    def test_context_manager(account):
        with account as entered: raise KeyError(entered)
    def test_approx(): assert total([0.1, 0.2]) == pytest.approx(0.3) and same([0.3]) == pytest.approx([0.3])
    def test_approx_fails(): assert total([0.1, 0.2]) == pytest.approx(0.4)
    def test_capsys(capsys, monkeypatch):
        monkeypatch.setattr(sys, "stdin", io.StringIO("Ada\\n"))
        greet(), complain()
        assert capsys.readouterr() == ("Name? Hello, Ada\\n", "no\\n")
    def test_patches(monkeypatch):
        monkeypatch.setattr("time.time", lambda: 5)
        monkeypatch.setattr(bank, "roll", lambda: 4)
        monkeypatch.setattr(Account, "withdraw", lambda self, amount: amount + self.balance)
        monkeypatch.setenv("MODE", "loud")
        monkeypatch.setattr(sys, "argv", ["bank", "-v"])
        assert (now(), twice(), Account(1).withdraw(2), setting()) == (5, 8, 3, ("loud", ["-v"]))
    def test_patches_are_undone():
        assert now() > 5 and Account(2).withdraw(2) is None and setting()[0] is None
    def test_seed():
        random.seed(7)
        assert roll() == 332
    def test_warnings():
        with pytest.warns(DeprecationWarning, match="too old"): old()
    def test_files(tmp_path, monkeypatch):
        (tmp_path / "in.txt").write_text("abc")
        shout(tmp_path / "in.txt", str(tmp_path / "out.txt"))
        assert (tmp_path / "out.txt").read_text() == "ABC"
        monkeypatch.chdir(tmp_path)
        assert read("out.txt") == "ABC"
    def test_data_files(): assert read(pathlib.Path(__file__).parent / "data/words.txt") == "one two\\n"
    def test_as_a_program():
        done = subprocess.run([sys.executable, "bank.py"], input="Ada\\n", capture_output=True, text=True)
        assert (done.stdout, done.returncode) == ("Name? Hello, Ada\\n", 3)
    def test_coroutine(): assert asyncio.run(later(4)) == 4
    def test_signature(): assert list(inspect.signature(shout).parameters) == ["source", "target"]
    class Capped(Account):
        def __init__(self): super().__init__(5)
        def withdraw(self, amount): super().withdraw(min(amount, self.cap))
        @property
        def cap(self): return 2
    def test_subclass():
        capped = Capped()
        apply(capped.withdraw, 9)
        assert capped.balance == 3 and isinstance(capped, Account) and type(Capped.empty()) is Capped
    def test_mock_of_a_class():
        fake = mock.create_autospec(Account, instance=True)
        apply(fake.withdraw, 3)
        fake.withdraw.assert_called_once_with(3)
    class TestWithState:
        @pytest.fixture(scope="class")
        @staticmethod
        def shared(): return Account(10)
        def test_first(self, shared): shared.withdraw(3)
        def test_second(self, shared): assert shared.balance == 7
"""
CONFTEST = "import pytest\nfrom bank import Account\n@pytest.fixture\ndef account(): yield Account(100)\n"
UNITTEST = """
    import io, unittest
    from contextlib import redirect_stdout
    from unittest.mock import mock_open, patch
    from bank import Account, Money, Overdraft, greet, read, roll, total, twice

    class Test(unittest.TestCase):
        @classmethod
        def setUpClass(cls): cls.account = Account(10)
        def test_1_shares_the_class_fixture(self): self.account.withdraw(3)
        def test_2_shares_the_class_fixture(self): self.assertEqual(self.account.balance, 7)
        def test_raises(self):
            with self.assertRaisesRegex(Overdraft, "short by 1") as caught: Account().withdraw(1)
            self.assertEqual(caught.exception.args, ("short by 1",))
        def test_objects(self):
            self.assertEqual([Money(1)], [Money(1)])
            self.assertLess(Money(1), Money(2))
            self.assertIsInstance(Money(1), Money)
            self.assertAlmostEqual(total([0.1, 0.2]), 0.3)
        def test_unequal_objects_fails(self): self.assertEqual(Money(1), Money(2))
        @patch("builtins.input", side_effect=["Ada"])
        def test_input(self, asked):
            with redirect_stdout(io.StringIO()) as printed: greet()
            self.assertEqual(printed.getvalue(), "Hello, Ada\\n")
            asked.assert_called_once_with("Name? ")
        @patch("sys.stdout", new_callable=io.StringIO)
        @patch("bank.input", return_value="Bo")
        def test_stdout(self, asked, printed):
            greet()
            self.assertEqual(printed.getvalue(), "Hello, Bo\\n")
        @patch("builtins.print")
        @patch("builtins.input", lambda prompt: "Cy")
        def test_print(self, printed):
            greet()
            printed.assert_called_with("Hello,", "Cy")
        def test_open(self):
            with patch("builtins.open", mock_open(read_data="xyz")): self.assertEqual(read("any"), "xyz")
        def test_patch(self):
            with patch("random.randint", return_value=2): self.assertEqual(roll(), 2)
            with patch("bank.random.randint", return_value=3): self.assertEqual(roll(), 3)
            with patch("bank.roll", return_value=0): self.assertEqual(twice(), 0)
            self.assertGreater(twice(), 0)
    class Broken(unittest.TestCase):
        @classmethod
        def setUpClass(cls): Account().withdraw(1)
        def test_one_fails(self): pass
        def test_two_fails(self): pass
"""


@pytest.mark.parametrize(
    ("tests", "files"),
    [(PYTEST, {"conftest.py": CONFTEST, "data/words.txt": "one two\n"}), (UNITTEST, {})],
    ids=["pytest", "unittest"],
)
def test_the_results_are_those_of_bare_pytest(run_tests, tmp_path, tests, files):
    result = run_tests(tests, BANK, files=files)
    judged = {test.name: test.verdict is Verdict.AC for test in result.tests}
    unexpected = {
        test.name: test.message for test in result.tests if judged[test.name] == ("fails" in test.name)
    }
    assert unexpected == {}

    write_files(tmp_path, {"test_bank.py": tests, "bank.py": BANK, **files})
    command = [sys.executable, "-m", "pytest", "-v", "--tb=no", "-p", "no:cacheprovider"]
    environment = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    printed = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
    bare = re.findall(r"^test_bank.py::(\S+) (PASSED|FAILED|ERROR)", printed, re.MULTILINE)
    assert judged == {name.replace("::", "."): outcome == "PASSED" for name, outcome in bare}


def test_a_value_past_the_limits_costs_its_own_test(run_tests):
    tests = """
        from bank import deep, large, loud
        def test_deep(): assert deep(300)
        def test_large(): assert large()
        def test_loud(): loud()
        def test_within(): assert deep(150)
    """
    source = """
        def deep(n): return (deep(n - 1),) if n else ()
        def large(): return "x" * (33 << 20)
        def loud():
            while True: print("x" * 1000)
    """
    deep, large, loud, within = run_tests(tests, source).tests
    assert [each.verdict for each in (deep, large, loud, within)] == ["OLE", "OLE", "OLE", "AC"]
    assert (
        deep.message
        == "deep(300) gave more than can cross to the tests: a value is nested more than 200 deep"
    )
    assert "more than 32 MiB" in large.message and "printed more than 4 MiB" in loud.message
