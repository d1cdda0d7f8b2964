"""`judge user`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from judge.api import read_given
from judge.cli.options import UNCHECKED_PATH, json_option
from judge.cli.terminal import echo, emit_json, print_table, printable
from judge.errors import UsageError
from judge.model import read_content
from judge.naming import tidy
from judge.server import bootstrap
from judge.text import decode_lossy

if TYPE_CHECKING:
    from judge.server.accounts import Credentials

_password_option = click.option(
    "--ask-password", is_flag=True, help="Type or pipe in the password.  [default: a random one]"
)


@click.group("user")
def command() -> None:
    """Manage the site's accounts, whether or not the site is running."""


@command.command("add")
@click.argument("name")
@click.option(
    "--organiser",
    "--organizer",
    "--admin",
    is_flag=True,
    help="Let the account run contests and see everything.",
)
@click.option("--display-name", default="", metavar="TEXT", help="The name on the scoreboard.")
@click.option("--affiliation", default="", metavar="TEXT", help="The person's school or company.")
@_password_option
@json_option
def add(
    name: str, organiser: bool, display_name: str, affiliation: str, ask_password: bool, as_json: bool
) -> None:
    """Make an account, and print its password and API token."""
    bootstrap.setup(migrate=True)
    from judge.server.account_list import Entry
    from judge.server.accounts import create_account

    password, role = _password(ask_password), "organiser" if organiser else "contestant"
    _show(create_account(Entry("", name, tidy(display_name), tidy(affiliation), password, role)), as_json)


@command.command("reset")
@click.argument("name")
@_password_option
@json_option
def reset(name: str, ask_password: bool, as_json: bool) -> None:
    """Give an account a new password and token, and sign it out."""
    bootstrap.setup(migrate=True)
    from judge.server.accounts import reset_account

    _show(reset_account(name, _password(ask_password)), as_json)


@command.command("import")
@click.argument("file", type=UNCHECKED_PATH)
@json_option
def import_file(file: Path, as_json: bool) -> None:
    """Make an account for each row of a CSV file, and print their passwords and tokens as CSV.

    The columns are username and, if you like, name, affiliation, password and role.
    """
    bootstrap.setup(migrate=True)
    from judge.server.accounts import credentials_csv, import_accounts

    accounts = import_accounts(read_content(read_given(file)), str(file))
    if as_json:
        emit_json(msgspec.to_builtins(accounts))
    elif sys.stdout.isatty():
        echo(printable(decode_lossy(credentials_csv(accounts))).rstrip("\n"))
    else:
        click.echo(credentials_csv(accounts), nl=False)
    echo(f"Accounts made: {len(accounts)}. Keep this list: the passwords cannot be shown again.", err=True)


@command.command("list")
@json_option
def list_accounts(as_json: bool) -> None:
    """List the accounts."""
    bootstrap.setup(migrate=True)
    from judge.server.accounts import all_accounts

    accounts = all_accounts()
    if as_json:
        emit_json(msgspec.to_builtins(accounts))
    elif accounts:
        rows = map(msgspec.structs.astuple, accounts)
        cells = [[*map(printable, texts), "" if active else "disabled"] for *texts, active in rows]
        print_table(cells, ["Username", "Name", "Affiliation", "Role", ""])
    else:
        echo("There are no accounts yet. Make one with: judge user add NAME", err=True)


def _password(ask: bool) -> str:
    if not ask:
        return ""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    if password := sys.stdin.readline().rstrip("\r\n"):
        return password
    raise UsageError("--ask-password found no password on standard input")


def _show(account: "Credentials", as_json: bool) -> None:
    if as_json:
        emit_json(msgspec.to_builtins(account))
        return
    password = printable(account.password)
    print_table(
        [["Name", account.name], ["Role", account.role], ["Password", password], ["Token", account.token]]
    )
    echo("Keep these: the password and the token cannot be shown again.", err=True)
