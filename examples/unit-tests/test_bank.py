import io
import unittest
from contextlib import redirect_stdout

from bank import Account, InsufficientFunds, print_statement
from gradescope_utils.autograder_utils.decorators import visibility, weight


class TestAccount(unittest.TestCase):
    def setUp(self):
        self.account = Account(100)

    @weight(1)
    def test_deposit(self):
        """A deposit adds to the balance."""
        self.account.deposit(25)
        self.assertEqual(self.account.balance, 125)

    @weight(1)
    def test_statement(self):
        with redirect_stdout(io.StringIO()) as printed:
            print_statement(self.account)
        self.assertEqual(printed.getvalue(), "Balance: 100\n")

    @weight(1)
    def test_withdraw(self):
        """A withdrawal takes from the balance."""
        self.account.withdraw(30)
        self.assertEqual(self.account.balance, 70)

    @weight(2)
    @visibility("after_due_date")
    def test_overdraft(self):
        with self.assertRaises(InsufficientFunds):
            self.account.withdraw(101)
        self.assertEqual(self.account.balance, 100)
