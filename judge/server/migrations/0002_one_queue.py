"""Moves what the job table held into the judgements and hacks themselves.

No ticket is copied, so the workers put whatever was waiting into the queue again.
"""

from django.db import migrations, models

_TABLES = ("judgement", "hack")
_COPY = """
UPDATE server_{table}
SET (needs, priority) = (SELECT needs, priority FROM server_job WHERE {table}_id = server_{table}.id)
WHERE id IN (SELECT {table}_id FROM server_job)
"""


class Migration(migrations.Migration):
    dependencies = [("server", "0001_initial")]

    operations = [
        *(
            operation
            for table in _TABLES
            for operation in (
                migrations.AddField(table, "needs", models.CharField(max_length=255, default="")),
                migrations.AddField(table, "priority", models.IntegerField(default=1)),
                migrations.AddField(table, "ticket", models.UUIDField(null=True)),
                migrations.AddField(table, "pool", models.CharField(max_length=64, default="")),
                migrations.AddConstraint(
                    table,
                    models.UniqueConstraint(
                        fields=["ticket"],
                        condition=models.Q(ticket__isnull=False),
                        name=f"one_{table}_of_a_ticket",
                    ),
                ),
            )
        ),
        migrations.RunSQL([_COPY.format(table=table) for table in _TABLES]),
        migrations.DeleteModel("Job"),
    ]
