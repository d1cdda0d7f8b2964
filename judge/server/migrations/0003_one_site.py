"""Makes problems belong to the site, and adds participations, rights by object, and counts."""

import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from judge.server.migrations._one_site import move_data


def _id() -> tuple[str, "models.BigAutoField[int, int]"]:
    return "id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


class Migration(migrations.Migration):
    dependencies = [
        ("server", "0002_one_queue"),
    ]

    operations = [
        migrations.RemoveConstraint(model_name="contest", name="one_active_contest"),
        migrations.RemoveConstraint(model_name="problem", name="one_problem_of_a_name"),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                _id(),
                ("solved", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Manager",
            fields=[
                _id(),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                _id(),
                ("is_virtual", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Participation",
            fields=[
                _id(),
                ("is_virtual", models.BooleanField(default=False)),
                ("handle", models.CharField(max_length=36)),
                ("name", models.CharField(max_length=100)),
                ("affiliation", models.CharField(blank=True, max_length=100)),
                ("ranked", models.BooleanField(default=True)),
                ("own_start", models.DateTimeField(null=True)),
                ("own_end", models.DateTimeField(null=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="SearchTerm",
            fields=[
                _id(),
                ("term", models.CharField(db_index=True, max_length=24)),
            ],
        ),
        migrations.CreateModel(
            name="Setter",
            fields=[
                _id(),
            ],
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                _id(),
                ("name", models.CharField(default="judge", max_length=100)),
                ("private", models.BooleanField(default=False)),
                ("sign_up_open", models.BooleanField(default=True)),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                _id(),
                ("name", models.CharField(max_length=50)),
            ],
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                _id(),
                ("name", models.CharField(max_length=36)),
                ("label", models.CharField(max_length=8)),
                ("ordinal", models.PositiveIntegerField(default=0)),
                ("visible", models.BooleanField(default=True)),
                ("open_to_hacks", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["ordinal", "id"],
            },
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                _id(),
                ("name", models.CharField(max_length=100)),
                ("affiliation", models.CharField(blank=True, max_length=100)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="TeamMember",
            fields=[
                _id(),
            ],
        ),
        migrations.AlterModelOptions(name="problem", options={}),
        migrations.RenameField(model_name="contest", old_name="active", new_name="featured"),
        migrations.AddField(
            model_name="contest",
            name="entry",
            field=models.CharField(
                choices=[("open", "Open"), ("code", "Code"), ("list", "List")], default="open", max_length=8
            ),
        ),
        migrations.AddField(
            model_name="contest", name="entry_code", field=models.CharField(blank=True, max_length=64)
        ),
        migrations.AddField(
            model_name="contest", name="last_own_end", field=models.DateTimeField(blank=True, null=True)
        ),
        migrations.AddField(model_name="contest", name="public", field=models.BooleanField(default=True)),
        migrations.AddField(model_name="contest", name="rated", field=models.BooleanField(default=False)),
        migrations.AddField(
            model_name="contest", name="team_size", field=models.PositiveIntegerField(default=1)
        ),
        migrations.AddField(
            model_name="contest", name="window", field=models.DurationField(blank=True, null=True)
        ),
        migrations.AddField(model_name="problem", name="counted", field=models.BooleanField(default=False)),
        migrations.AddField(
            model_name="problem",
            name="created",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="problem", name="difficulty", field=models.PositiveSmallIntegerField(null=True)
        ),
        migrations.AddField(
            model_name="problem", name="estimated_difficulty", field=models.FloatField(null=True)
        ),
        migrations.AddField(model_name="problem", name="revision", field=models.BigIntegerField(default=0)),
        migrations.AddField(
            model_name="problem", name="solved_count", field=models.PositiveIntegerField(default=0)
        ),
        migrations.AddField(model_name="problem", name="source", field=models.TextField(blank=True)),
        migrations.AddField(
            model_name="problem",
            name="status",
            field=models.CharField(
                choices=[("draft", "Draft"), ("contest", "Contest"), ("public", "Public")],
                default="draft",
                max_length=8,
            ),
        ),
        migrations.AddField(model_name="problem", name="summaries", field=models.JSONField(default=dict)),
        migrations.AddField(
            model_name="problem", name="tried_count", field=models.PositiveIntegerField(default=0)
        ),
        migrations.AddField(
            model_name="problemversion", name="extra_test_ids", field=models.JSONField(default=list)
        ),
        migrations.AddField(
            model_name="user", name="solved_count", field=models.PositiveIntegerField(default=0)
        ),
        migrations.AlterField(
            model_name="event",
            name="contest",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=models.CASCADE,
                related_name="events",
                to="server.contest",
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="kind",
            field=models.CharField(
                choices=[
                    ("contest", "Contest"),
                    ("task", "Task"),
                    ("entrant", "Entrant"),
                    ("clock", "Clock"),
                    ("submission", "Submission"),
                    ("judgement", "Judgement"),
                    ("hack", "Hack"),
                    ("clarification", "Clarification"),
                    ("announcement", "Announcement"),
                    ("disqualified", "Disqualified"),
                    ("reinstated", "Reinstated"),
                ],
                max_length=16,
            ),
        ),
        migrations.AddIndex(
            model_name="user", index=models.Index(fields=["-solved_count", "id"], name="users_by_solved")
        ),
        migrations.AddField(
            model_name="attempt",
            name="problem",
            field=models.ForeignKey(
                db_index=False, on_delete=models.CASCADE, related_name="attempts", to="server.problem"
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="user",
            field=models.ForeignKey(
                db_index=False, on_delete=models.CASCADE, related_name="attempts", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="manager",
            name="contest",
            field=models.ForeignKey(
                db_index=False, on_delete=models.CASCADE, related_name="+", to="server.contest"
            ),
        ),
        migrations.AddField(
            model_name="manager",
            name="user",
            field=models.ForeignKey(on_delete=models.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name="contest",
            name="managers",
            field=models.ManyToManyField(
                related_name="managed_contests", through="server.Manager", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddConstraint(
            model_name="contest",
            constraint=models.UniqueConstraint(
                condition=models.Q(("featured", True)), fields=("featured",), name="one_featured_contest"
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="contest",
            field=models.ForeignKey(
                db_index=False, on_delete=models.CASCADE, related_name="+", to="server.contest"
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                on_delete=models.PROTECT,
                related_name="memberships",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="participation",
            name="contest",
            field=models.ForeignKey(
                on_delete=models.CASCADE, related_name="participations", to="server.contest"
            ),
        ),
        migrations.AddField(
            model_name="participation",
            name="user",
            field=models.ForeignKey(
                null=True, on_delete=models.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="participation",
            field=models.ForeignKey(
                on_delete=models.CASCADE, related_name="members", to="server.participation"
            ),
        ),
        migrations.AddField(
            model_name="submission",
            name="participation",
            field=models.ForeignKey(
                null=True, on_delete=models.PROTECT, related_name="submissions", to="server.participation"
            ),
        ),
        migrations.AddField(
            model_name="searchterm",
            name="problem",
            field=models.ForeignKey(on_delete=models.CASCADE, related_name="+", to="server.problem"),
        ),
        migrations.AddField(
            model_name="setter",
            name="problem",
            field=models.ForeignKey(
                db_index=False, on_delete=models.CASCADE, related_name="+", to="server.problem"
            ),
        ),
        migrations.AddField(
            model_name="setter",
            name="user",
            field=models.ForeignKey(on_delete=models.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name="problem",
            name="setters",
            field=models.ManyToManyField(
                related_name="set_problems", through="server.Setter", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddIndex(
            model_name="problem", index=models.Index(fields=["counted", "status"], name="problems_by_counted")
        ),
        migrations.AddField(
            model_name="tag",
            name="problem",
            field=models.ForeignKey(on_delete=models.CASCADE, related_name="tags", to="server.problem"),
        ),
        migrations.AddField(
            model_name="task",
            name="contest",
            field=models.ForeignKey(
                db_index=False, on_delete=models.CASCADE, related_name="tasks", to="server.contest"
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="problem",
            field=models.ForeignKey(
                db_index=False, on_delete=models.PROTECT, related_name="tasks", to="server.problem"
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="version",
            field=models.ForeignKey(on_delete=models.PROTECT, related_name="+", to="server.problemversion"),
        ),
        migrations.AddField(
            model_name="announcement",
            name="task",
            field=models.ForeignKey(null=True, on_delete=models.CASCADE, related_name="+", to="server.task"),
        ),
        migrations.AddField(
            model_name="clarification",
            name="task",
            field=models.ForeignKey(null=True, on_delete=models.CASCADE, related_name="+", to="server.task"),
        ),
        migrations.AddField(
            model_name="comment",
            name="task",
            field=models.ForeignKey(
                null=True, on_delete=models.CASCADE, related_name="comments", to="server.task"
            ),
        ),
        migrations.AddField(
            model_name="hack",
            name="task",
            field=models.ForeignKey(
                null=True, on_delete=models.CASCADE, related_name="hacks", to="server.task"
            ),
        ),
        migrations.AddField(
            model_name="issuereport",
            name="task",
            field=models.ForeignKey(
                null=True, on_delete=models.CASCADE, related_name="issue_reports", to="server.task"
            ),
        ),
        migrations.AddField(
            model_name="submission",
            name="task",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=models.CASCADE,
                related_name="submissions",
                to="server.task",
            ),
        ),
        migrations.AddIndex(
            model_name="submission", index=models.Index(fields=["task", "id"], name="submissions_to_task")
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(fields=["user", "problem"], name="submissions_of_attempt"),
        ),
        migrations.AddField(
            model_name="participation",
            name="team",
            field=models.ForeignKey(
                null=True, on_delete=models.SET_NULL, related_name="participations", to="server.team"
            ),
        ),
        migrations.AddField(
            model_name="teammember",
            name="team",
            field=models.ForeignKey(
                db_index=False, on_delete=models.CASCADE, related_name="+", to="server.team"
            ),
        ),
        migrations.AddField(
            model_name="teammember",
            name="user",
            field=models.ForeignKey(on_delete=models.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name="team",
            name="members",
            field=models.ManyToManyField(
                related_name="teams", through="server.TeamMember", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddIndex(
            model_name="attempt", index=models.Index(fields=["problem", "solved"], name="solvers_in_order")
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(fields=("user", "problem"), name="one_attempt_of_a_user"),
        ),
        migrations.AddConstraint(
            model_name="manager",
            constraint=models.UniqueConstraint(fields=("contest", "user"), name="one_manager_of_a_user"),
        ),
        migrations.AddIndex(
            model_name="member", index=models.Index(fields=["user", "contest"], name="entries_of_user")
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_virtual", False)), fields=("contest", "user"), name="one_live_entry"
            ),
        ),
        migrations.AddConstraint(
            model_name="setter",
            constraint=models.UniqueConstraint(fields=("problem", "user"), name="one_setter_of_a_user"),
        ),
        migrations.AddConstraint(
            model_name="tag",
            constraint=models.UniqueConstraint(fields=("name", "problem"), name="one_tag_of_a_name"),
        ),
        migrations.AddIndex(
            model_name="task", index=models.Index(fields=["contest", "ordinal", "id"], name="tasks_in_order")
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(fields=("contest", "name"), name="one_task_of_a_name"),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(fields=("problem", "contest"), name="one_task_of_a_problem"),
        ),
        migrations.AddConstraint(
            model_name="participation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_virtual", False)),
                fields=("contest", "handle"),
                name="one_live_handle",
            ),
        ),
        migrations.AddConstraint(
            model_name="teammember",
            constraint=models.UniqueConstraint(fields=("team", "user"), name="one_team_member_of_a_user"),
        ),
        migrations.RunPython(move_data),
        migrations.RemoveField(model_name="announcement", name="problem"),
        migrations.RemoveField(model_name="clarification", name="problem"),
        migrations.RemoveField(model_name="comment", name="problem"),
        migrations.RemoveField(model_name="contest", name="registration_open"),
        migrations.RemoveField(model_name="extratest", name="since_version"),
        migrations.RemoveField(model_name="hack", name="problem"),
        migrations.RemoveField(model_name="issuereport", name="problem"),
        migrations.RemoveField(model_name="problem", name="contest"),
        migrations.RemoveField(model_name="problem", name="label"),
        migrations.RemoveField(model_name="problem", name="open_to_hacks"),
        migrations.RemoveField(model_name="problem", name="ordinal"),
        migrations.RemoveField(model_name="problem", name="version"),
        migrations.RemoveField(model_name="problem", name="visible"),
        migrations.AlterField(
            model_name="problem", name="name", field=models.CharField(max_length=36, unique=True)
        ),
        migrations.AlterField(
            model_name="comment",
            name="task",
            field=models.ForeignKey(on_delete=models.CASCADE, related_name="comments", to="server.task"),
        ),
        migrations.AlterField(
            model_name="hack",
            name="task",
            field=models.ForeignKey(on_delete=models.CASCADE, related_name="hacks", to="server.task"),
        ),
        migrations.AlterField(
            model_name="issuereport",
            name="task",
            field=models.ForeignKey(on_delete=models.CASCADE, related_name="issue_reports", to="server.task"),
        ),
        migrations.AlterField(
            model_name="submission",
            name="task",
            field=models.ForeignKey(
                db_index=False, on_delete=models.CASCADE, related_name="submissions", to="server.task"
            ),
        ),
    ]
