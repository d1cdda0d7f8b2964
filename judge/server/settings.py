"""Django's settings. What an operator may change comes from JUDGE_* environment variables."""

import os
import secrets
import sqlite3
import tempfile
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url

from judge.errors import UsageError
from judge.server.bootstrap import site_folder

# Without these, a process would wait a quarter of an hour or more for a database machine that is gone.
_NOTICE_LOST_CONNECTIONS = {"connect_timeout": 10, "keepalives_idle": 10, "tcp_user_timeout": 30_000}
_PREPARE = {"prepare_threshold": 5}  # psycopg's default, which Django turns off; models/rows.py relies on it


def _secret_key() -> str:
    path = site_folder() / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            try:
                os.link(draft.name, path)
            except FileExistsError:  # another process started at the same moment, so use its key
                return path.read_text()
    return path.read_text()


def _database() -> dict[str, Any]:
    if url := os.environ.get("JUDGE_DATABASE_URL"):
        advice = "JUDGE_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/DATABASE"
        if not url.startswith(("postgresql://", "postgres://")):
            raise UsageError(advice)
        try:
            database = dict(dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))
        except ValueError:
            raise UsageError(f"{advice}, with special characters percent-encoded") from None
        options: Any = database.get("OPTIONS", {})
        if not (database["NAME"] or "service" in options):
            raise UsageError(f"{advice}, but it names no database")
        return {**database, "OPTIONS": {**_NOTICE_LOST_CONNECTIONS, **_PREPARE, **options}}
    if sqlite3.sqlite_version_info < (3, 35):  # the queue uses RETURNING
        raise UsageError(
            f"the site needs SQLite 3.35 or later, but this Python has {sqlite3.sqlite_version}. "
            "Use a Python with a newer SQLite, such as conda's, or set JUDGE_DATABASE_URL to use PostgreSQL."
        )
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(site_folder() / "site.sqlite3"),
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Take the write lock at the start. A transaction that asks for it later fails instead of waiting.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }


def _mail_server(url: str) -> dict[str, object]:
    try:
        parts = urlsplit(url)
        usual_port = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}[parts.scheme]
        port = parts.port or usual_port
    except (KeyError, ValueError):
        port = 0
    if not (port and parts.hostname) or parts.path.strip("/"):
        raise UsageError(
            "JUDGE_MAIL_URL must look like smtps://USER:PASSWORD@HOST:PORT, with special characters "
            "percent-encoded. It may also begin with smtp+starttls:// or smtp://"
        )
    return {
        "EMAIL_HOST": parts.hostname,
        "EMAIL_PORT": port,
        "EMAIL_HOST_USER": unquote(parts.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(parts.password or ""),
        "EMAIL_USE_TLS": parts.scheme == "smtp+starttls",
        "EMAIL_USE_SSL": parts.scheme == "smtps",
    }


SECRET_KEY = os.environ.get("JUDGE_SECRET_KEY") or _secret_key()
DATABASES = {"default": _database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Where users reach the site, when that is through a reverse proxy.
PUBLIC_URL = os.environ.get("JUDGE_PUBLIC_URL", "").rstrip("/")
_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (_public.scheme not in ("http", "https") or not _public.hostname or _public.path):
    raise UsageError("JUDGE_PUBLIC_URL must look like https://judge.example.org, with no path")
ALLOWED_HOSTS = ["*"]  # no link or mail is ever built from the Host header
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
CSRF_COOKIE_HTTPONLY = True
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME, LANGUAGE_COOKIE_NAME = "judge_session", "judge_csrf", "judge_language"

# The mail server, for password resets. Without one, the site sends nothing.
SENDS_MAIL = bool(os.environ.get("JUDGE_MAIL_URL"))
if SENDS_MAIL:
    globals().update(_mail_server(os.environ["JUDGE_MAIL_URL"]))
    if not PUBLIC_URL:
        raise UsageError("JUDGE_MAIL_URL needs JUDGE_PUBLIC_URL, the address that links in mail lead to")
DEFAULT_FROM_EMAIL = os.environ.get("JUDGE_MAIL_FROM") or f"judge@{_public.hostname}"
EMAIL_TIMEOUT = 20
PASSWORD_RESET_TIMEOUT = 3600

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "judge.server",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "judge.server.web.middleware.safe_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "judge.server.web.middleware.english_api",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "judge.server.web.middleware.size_cap",
]
CSRF_FAILURE_VIEW = "judge.server.web.views.errors.stale_form"
ROOT_URLCONF = "judge.server.urls"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

AUTH_USER_MODEL = "server.User"
SESSION_ENGINE = "judge.server.sessions"
# Sessions store this name, so changing it would log everyone out.
AUTHENTICATION_BACKENDS = ["judge.server.sessions.Backend"]
PASSWORD_HASHERS = ["judge.server.hashers.Argon2"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ko", "한국어")]
TIME_ZONE = "UTC"
USE_TZ = True

DATA_UPLOAD_MAX_MEMORY_SIZE = 8 << 20
DATA_UPLOAD_MAX_NUMBER_FILES = 250

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "loggers": {
        "django": {"handlers": ["stderr"], "level": "ERROR", "propagate": False},
        "judge": {"handlers": ["stderr"], "level": "INFO", "propagate": False},
    },
}
