"""Makes and changes accounts, for `judge user` and the organisers' page."""

import re
from collections.abc import Iterable, Sequence

from django.contrib.auth.hashers import Argon2PasswordHasher, make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import get_random_string

from judge import spreadsheet
from judge.errors import PackageError, UsageError, suggestion
from judge.model import Frozen
from judge.naming import ID_PATTERN
from judge.server import tallies
from judge.server.access.rules import has_closed
from judge.server.account_list import Entry, read_roster
from judge.server.models import Change, Role, Token, User, lock_problems, log_in_archive
from judge.server.models.names import name_key
from judge.server.participating import update_entries
from judge.server.refusals import Refusal
from judge.server.text import gettext as _

MAX_IMPORTED = 20_000
_MAX_FAULTS = 20
_MAX_TEXT = 100
_PASSWORD_CHARACTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike on paper
_ROLES = {
    **dict.fromkeys(("", "contestant", "team", "student", "participant", "참가자"), Role.CONTESTANT),
    **dict.fromkeys(("organiser", "organizer", "admin", "judge", "운영자"), Role.ORGANISER),
}


class Credentials(Frozen):
    """Shown once: only hashes of the password and the token are kept."""

    name: str
    password: str
    token: str
    display_name: str
    role: str


class Account(Frozen):
    name: str
    display_name: str
    affiliation: str
    role: str
    active: bool


class _LightHasher(Argon2PasswordHasher):
    """A quick hash for generated passwords, since an import makes thousands of them.

    Their 79 random bits are too many to guess. The first login hashes the password again at full cost.
    """

    time_cost, memory_cost, parallelism = 1, 1024, 1


def all_accounts() -> list[Account]:
    users = User.objects.order_by("username")
    return [Account(each.username, each.name, each.affiliation, each.role, each.is_active) for each in users]


def create_account(entry: Entry) -> Credentials:
    return _create([entry])[0]


def import_accounts(content: bytes, filename: str) -> list[Credentials]:
    """Makes every account in a CSV file or, if it has any fault, none."""
    entries = read_roster(content, filename)
    if len(entries) > MAX_IMPORTED:
        raise UsageError(f"{filename}: at most {MAX_IMPORTED:,} accounts at once; split the list")
    return _create(entries)


def reset_account(name: str, password: str = "") -> Credentials:
    """Gives the account a new password and token, which also logs it out everywhere."""
    user = find_account(name)
    if fault := _password_fault(password):
        raise UsageError(fault)
    password = _set_password(user, password)
    with transaction.atomic():
        user.save(update_fields=["password"])
        return Credentials(user.username, password, Token.issue(user), user.name, user.role)


def change_password(user: User, password: str) -> None:
    """Also ends the user's token and sessions, which whoever knew the old password may hold."""
    user.set_password(password)
    with transaction.atomic():
        user.save(update_fields=["password"])
        Token.objects.filter(user=user).delete()


def update_account(user: User, **fields: object) -> None:
    """Changes a user's names or `is_active`, also on the scoreboards of contests that have not closed."""
    was_active = user.is_active
    if "display_name" in fields:
        fields["name_key"] = name_key(str(fields["display_name"] or user.username))
    with transaction.atomic():
        User.objects.filter(pk=user.pk).update(**fields)
        log_in_archive(Change.ENTRANT, [user.pk])
    user.refresh_from_db()
    update_entries(user, was_active=was_active)


def set_role(user: User, role: Role) -> None:
    """Raises Refusal for the last administrator, and for somebody who is competing."""
    if role == user.role:
        return
    entries = user.memberships.filter(is_virtual=False, participation__ranked=True)
    if role == Role.ORGANISER and (entry := entries.filter(~has_closed(timezone.now(), "contest__")).first()):
        raise Refusal(
            _("This account competes in {name}, and cannot be an administrator yet.", name=entry.contest.name)
        )
    with transaction.atomic():
        lock_problems(user.submissions.values_list("problem", flat=True))
        # With these locked, two administrators cannot dismiss each other at once.
        admins = User.objects.filter(role=Role.ORGANISER, is_active=True).order_by("pk")
        if list(admins.select_for_update(no_key=True)) == [user]:
            raise Refusal(_("The site needs an administrator. Appoint another one first."))
        if User.objects.filter(pk=user.pk).exclude(role=role).update(role=role):
            tallies.count_new_role(user, role)
            log_in_archive(Change.ENTRANT, [user.pk])
    user.role = role


def find_account(name: str) -> User:
    try:
        return User.objects.get_by_natural_key(name if name.isascii() else "")
    except User.DoesNotExist:
        hint = suggestion(name, User.objects.values_list("username", flat=True))
        raise UsageError(f"there is no account named '{name}'.{hint}") from None


def credentials_csv(accounts: Iterable[Credentials]) -> bytes:
    rows = [(each.name, each.display_name, each.password, each.token) for each in accounts]
    return spreadsheet.write([("username", "name", "password", "token"), *rows], line_end="\n")


def _create(entries: Sequence[Entry]) -> list[Credentials]:
    _refuse_faults(entries)
    users = [
        User(
            username=each.name,
            display_name=each.display_name,
            name_key=name_key(each.display_name or each.name),
            affiliation=each.affiliation,
            role=_ROLES[each.role.lower()].value,
        )
        for each in entries
    ]
    passwords = [_set_password(user, each.password) for user, each in zip(users, entries, strict=True)]
    with transaction.atomic():
        _refuse_faults(entries)  # somebody may have registered while the passwords were hashed
        User.objects.bulk_create(users)
        tokens = [Token.issue(user) for user in users]
        log_in_archive(Change.ENTRANT, (user.pk for user in users))
    return [
        Credentials(user.username, password, token, user.name, user.role)
        for user, password, token in zip(users, passwords, tokens, strict=True)
    ]


def _set_password(user: User, chosen: str) -> str:
    password = chosen or "-".join(get_random_string(4, _PASSWORD_CHARACTERS) for _part in range(4))
    user.password = make_password(password, hasher="default" if chosen else _LightHasher())
    return password


def _refuse_faults(entries: Sequence[Entry]) -> None:
    existing = {name.lower() for name in User.objects.values_list("username", flat=True)}
    places: dict[str, str] = {}
    faults = []
    for entry in entries:
        name = entry.name.lower()
        if name in existing:
            fault = f"the account '{entry.name}' exists already; `judge user reset` gives it a new password"
        elif name in places:
            fault = f"'{entry.name}' is also at {places[name]}"
        else:
            fault = _fault(entry)
        if name:
            places.setdefault(name, entry.place)
        if fault:
            faults.append(f"{entry.place}: {fault}" if entry.place else fault)
    if faults:
        more = [f"and {len(faults) - _MAX_FAULTS} more"] if len(faults) > _MAX_FAULTS else []
        raise PackageError(faults[:_MAX_FAULTS] + more)


def _fault(entry: Entry) -> str:
    if not entry.name:
        return "the username is empty"
    if re.fullmatch(r"\d\.\d+E\+?\d+|\d+\.0+", entry.name, re.IGNORECASE):
        return f"a spreadsheet turned this username into the number '{entry.name}'; format the column as text"
    if not re.fullmatch(ID_PATTERN, entry.name):
        return (
            f"'{entry.name}' cannot be a username, which has up to 36 of A-Z, a-z, 0-9, '_', '-' and '.'; "
            "the name that is shown may be anything"
        )
    for text in (entry.display_name, entry.affiliation):
        if len(text) > _MAX_TEXT or re.search("[\0\ud800-\udfff]", text):
            return f"a name or an affiliation is text of at most {_MAX_TEXT} characters"
    if entry.display_name and not name_key(entry.display_name):
        return "the name has no character that can be seen"
    if entry.role.lower() not in _ROLES:
        return f"the role '{entry.role}' is neither contestant nor organiser"
    return _password_fault(entry.password)


def _password_fault(password: str) -> str:
    try:
        if password:
            validate_password(password)
    except ValidationError as error:
        return " ".join(error.messages)
    return ""
