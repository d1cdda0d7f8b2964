"""Django runs in the tests' own process on a private SQLite site, emptied for each test that takes `db`."""

import atexit
import os
import shutil
import tempfile
from datetime import timedelta
from unittest import mock

import pytest

from judge.server import bootstrap

PASSWORD = "a long enough password"

_home = tempfile.mkdtemp(prefix="judge-site-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
# For good, or the commands that the tests start would use the developer's own site.
for _name in ("JUDGE_DATABASE_URL", "JUDGE_PUBLIC_URL"):
    os.environ.pop(_name, None)
with mock.patch.dict(os.environ, JUDGE_HOME=_home):
    bootstrap.setup()

from tests.server.fixtures import *  # noqa: E402, F403


@pytest.fixture(scope="session")
def _tables():
    from django.conf import settings
    from django.contrib.auth.hashers import reset_hashers
    from django.db import connection

    from judge.server.queue.engine import migrate_queue

    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", *settings.PASSWORD_HASHERS]
    reset_hashers(setting="PASSWORD_HASHERS")
    connection.settings_dict["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    with mock.patch.dict(os.environ, JUDGE_HOME=_home):
        bootstrap.setup(migrate=True)
    migrate_queue()


@pytest.fixture
def db(_tables):
    """An empty database. Transactions are real, and ids are never used again."""
    empty_database()


def empty_database():
    from django.core.management import call_command

    call_command("flush", verbosity=0, interactive=False, reset_sequences=False, inhibit_post_migrate=True)


@pytest.fixture
def contest(db):
    """The featured contest, with no clock and no problems."""
    from judge.server.models import Contest

    return Contest.objects.create(slug="test", name="Test contest", featured=True)


@pytest.fixture
def make_user(contest):
    """`make_user("ada", role="organiser")`, whose password is PASSWORD. A contestant enters `contest`."""
    from judge.server.models import User
    from judge.server.participating import enter

    def make(username, *, entered=True, **fields):
        user = User(username=username, **fields)
        user.set_password(PASSWORD)
        user.save()
        if entered and not user.is_admin:
            enter(contest, user, contest.created - timedelta(days=9999))  # even if it has ended
        return user

    return make
