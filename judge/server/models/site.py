"""The settings of the whole site."""

from django.db import models

from judge.server.models.rows import row_where


class Site(models.Model):
    """It has one row, or none while every setting has its default."""

    name = models.CharField(max_length=100, default="judge")
    private = models.BooleanField(default=False)  # visitors must log in to see anything
    sign_up_open = models.BooleanField(default=True)
    teaching_open = models.BooleanField(default=True)  # anyone may make a course, not just administrators

    @classmethod
    def current(cls) -> "Site":
        return row_where(cls, "id = 1") or cls(pk=1)

    @classmethod
    def change(cls, **fields: object) -> None:
        cls.objects.update_or_create(pk=1, defaults=fields)
