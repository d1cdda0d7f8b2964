"""Adds notices, and what profiles, the ranking and password resets need."""

from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from judge.server.models.names import name_key


def fill(apps: Any, editor: Any) -> None:
    users, teams = apps.get_model("server", "User"), apps.get_model("server", "Team")
    users.objects.update(inbox_read=django.utils.timezone.now())
    for table, columns in ((users, ("display_name", "username")), (teams, ("name",))):
        keys = [
            (name_key(names[0] or names[-1]), pk) for pk, *names in table.objects.values_list("pk", *columns)
        ]
        with editor.connection.cursor() as cursor:
            cursor.executemany(f"UPDATE {table._meta.db_table} SET name_key = %s WHERE id = %s", keys)
    editor.connection.check_constraints()  # PostgreSQL makes no index on a table with checks pending


class Migration(migrations.Migration):
    dependencies = [
        ("server", "0005_problem_lists"),
    ]

    operations = [
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("text", "Text"), ("hacked", "Hacked"), ("verdict", "Verdict")],
                        default="text",
                        max_length=8,
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("text", models.TextField(blank=True)),
                ("values", models.JSONField(default=dict)),
                ("address", models.TextField(blank=True)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="user",
            name="users_by_solved",
        ),
        migrations.RemoveIndex(
            model_name="user",
            name="users_by_rating",
        ),
        migrations.AddField(
            model_name="team",
            name="name_key",
            field=models.CharField(db_default="", db_index=True, default="", max_length=100),
        ),
        migrations.AddField(
            model_name="user",
            name="email",
            field=models.EmailField(blank=True, db_default="", db_index=True, default="", max_length=254),
        ),
        migrations.AddField(
            model_name="user",
            name="inbox_read",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="user",
            name="name_key",
            field=models.CharField(db_default="", db_index=True, default="", max_length=100),
        ),
        migrations.AddField(
            model_name="user",
            name="time_zone",
            field=models.CharField(db_default="UTC", default="UTC", max_length=64),
        ),
        migrations.AddIndex(
            model_name="clarification",
            index=models.Index(fields=["contest", "answered"], name="answers_in_order"),
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(fields=["role", "is_active", "-solved_count", "id"], name="ranking_by_solved"),
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(fields=["role", "is_active", "-rating", "id"], name="ranking_by_rating"),
        ),
        migrations.AddField(
            model_name="notice",
            name="hack",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="server.hack"
            ),
        ),
        migrations.AddField(
            model_name="notice",
            name="submission",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="notices",
                to="server.submission",
            ),
        ),
        migrations.AddField(
            model_name="notice",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="notices",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(fields=["user", "created"], name="notices_in_order"),
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
