"""Who uses the site."""

import secrets
from hashlib import sha256
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from judge.naming import ID_PATTERN
from judge.server.models.names import KEY_LENGTH, name_key
from judge.server.models.rows import row_where


class Role(models.TextChoices):
    CONTESTANT = "contestant"
    ORGANISER = "organiser"  # an administrator of the whole site


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()

    def named(self, username: str) -> "models.QuerySet[User]":
        """Finds a user by name in any letter case, since phones capitalise the first letter."""
        return self.alias(folded=Lower("username")).filter(folded=username.lower())

    def called(self, name: str) -> "models.QuerySet[User]":
        """Finds users by the name that pages show. Accounts from an imported list may share one."""
        return self.filter(name_key=name_key(name)) if name_key(name) else self.none()


class User(AbstractBaseUser):
    """An account. `username` is its id in addresses and in the API, and never changes."""

    username = models.CharField(max_length=36, unique=True, validators=[RegexValidator(ID_PATTERN)])
    display_name = models.CharField(max_length=100, blank=True)
    name_key = models.CharField(max_length=KEY_LENGTH, db_index=True, default="", db_default="")  # of `name`
    email = models.EmailField(blank=True, db_index=True, default="", db_default="")  # in lower case
    time_zone = models.CharField(max_length=64, default="UTC", db_default="UTC")  # of the activity calendar
    inbox_read = models.DateTimeField(null=True)  # the time of the newest entry that they have seen there
    affiliation = models.CharField(max_length=100, blank=True)
    role = models.CharField(max_length=16, choices=Role, default=Role.CONTESTANT)
    is_active = models.BooleanField(default=True)
    joined = models.DateTimeField(default=timezone.now)
    solved_count = models.PositiveIntegerField(default=0)  # of public problems; `tallies` keeps it
    rating = models.IntegerField(null=True)  # null until their first rated contest; `ratings` keeps it

    objects = UserManager()
    USERNAME_FIELD = "username"

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_username_in_any_case")]
        indexes = [
            models.Index(fields=["role", "is_active", "-solved_count", "id"], name="ranking_by_solved"),
            models.Index(fields=["role", "is_active", "-rating", "id"], name="ranking_by_rating"),
        ]

    def save(self, **options: Any) -> None:
        self.name_key = name_key(self.name)
        super().save(**options)

    @property
    def name(self) -> str:
        return self.display_name or self.username

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ORGANISER


class Token(models.Model):
    """A key to the API. Only its hash is kept."""

    user = models.OneToOneField(User, models.CASCADE, related_name="token")
    sha256 = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)

    @classmethod
    def issue(cls, user: User) -> str:
        """Makes a new token, which replaces the user's previous one."""
        token = secrets.token_hex(24)
        cls.objects.update_or_create(user=user, defaults={"sha256": _hash(token), "created": timezone.now()})
        return token

    @staticmethod
    def owner(token: str) -> User | None:
        return row_where(
            User, "is_active AND id = (SELECT user_id FROM server_token WHERE sha256 = %s)", _hash(token)
        )


def _hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


class Throttle(models.Model):
    """How much of one rate limit one client has used. Every web process shares it."""

    key = models.CharField(max_length=100, primary_key=True)
    full_at_s = models.FloatField(db_index=True)  # Unix time at which the whole burst is allowed again
