"""Django's sessions and logins, with quicker forms of the two reads that every logged-in visit makes."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from judge.server.models import User
from judge.server.models.rows import row_where


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        session = row_where(Session, "session_key = %s", self.session_key)
        if session and session.expire_date > timezone.now():
            return self.decode(session.session_data)
        return super().load()  # which also drops the key


class Backend(ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        return row_where(User, "is_active AND id = %s", user_id)
