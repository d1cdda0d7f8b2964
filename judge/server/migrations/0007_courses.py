"""Adds courses and their homework."""

import datetime

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("server", "0006_people"),
    ]

    operations = [
        migrations.AddField(model_name="site", name="teaching_open", field=models.BooleanField(default=True)),
        migrations.CreateModel(
            name="Course",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("code", models.CharField(max_length=16, null=True, unique=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AlterField(
            model_name="problem",
            name="status",
            field=models.CharField(
                choices=[
                    ("draft", "Draft"),
                    ("contest", "Contest"),
                    ("public", "Public"),
                    ("course", "Course"),
                ],
                default="draft",
                max_length=8,
            ),
        ),
        migrations.CreateModel(
            name="CourseRoster",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("content", models.BinaryField()),
                (
                    "course",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="server.course"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Enrolment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("teacher", "Teacher"), ("assistant", "Assistant"), ("student", "Student")],
                        default="student",
                        max_length=12,
                    ),
                ),
                ("roster_id", models.TextField(blank=True)),
                ("roster_name", models.TextField(blank=True)),
                ("roster_ids", models.JSONField(default=list)),
                ("code", models.CharField(max_length=16, null=True, unique=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="enrolments",
                        to="server.course",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="enrolments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Homework",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("opens", models.DateTimeField(null=True)),
                ("due", models.DateTimeField()),
                ("late_percent", models.CharField(default="0", max_length=16)),
                ("late_period", models.DurationField(default=datetime.timedelta(days=1))),
                ("grace", models.DurationField(default=datetime.timedelta(0))),
                ("floor_percent", models.CharField(default="0", max_length=16)),
                ("cutoff", models.DateTimeField(null=True)),
                ("counted", models.CharField(default="last", max_length=8)),
                ("reveals_data", models.BooleanField(default=False)),
                ("published", models.BooleanField(default=False)),
                (
                    "contest",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="homework",
                        to="server.contest",
                    ),
                ),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="homework",
                        to="server.course",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="HomeworkProblem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("points", models.CharField(blank=True, max_length=16)),
                ("is_own", models.BooleanField(default=False)),
                (
                    "homework",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="placed",
                        to="server.homework",
                    ),
                ),
                (
                    "task",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="server.task"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Remark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="remarks",
                        to="server.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StudentTerms",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("due", models.DateTimeField(null=True)),
                ("score", models.CharField(blank=True, max_length=16)),
                ("marks", models.JSONField(default=dict)),
                ("excused", models.BooleanField(default=False)),
                ("comment", models.TextField(blank=True)),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="terms",
                        to="server.enrolment",
                    ),
                ),
                (
                    "homework",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="terms",
                        to="server.homework",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="enrolment",
            constraint=models.UniqueConstraint(fields=("course", "user"), name="one_enrolment_of_a_user"),
        ),
        migrations.AddConstraint(
            model_name="studentterms",
            constraint=models.UniqueConstraint(
                fields=("homework", "enrolment"), name="one_set_of_terms_of_a_student"
            ),
        ),
    ]
