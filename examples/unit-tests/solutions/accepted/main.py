class InsufficientFunds(Exception):
    pass


class Account:
    def __init__(self, balance=0):
        self.balance = balance

    def deposit(self, amount):
        self.balance += amount

    def withdraw(self, amount):
        if amount > self.balance:
            raise InsufficientFunds(f"the balance is only {self.balance}")
        self.balance -= amount


def print_statement(account):
    print(f"Balance: {account.balance}")
