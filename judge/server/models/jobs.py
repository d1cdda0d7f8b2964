"""What judgements and hacks have in common: both are jobs, which wait in the queue for a worker."""

from django.db import models


class JobFields(models.Model):
    # The languages that a worker must have to do the job, separated by spaces.
    needs = models.CharField(max_length=255, default="")
    priority = models.IntegerField(default=1)  # the lowest runs first
    # The id of the job's entry in the queue, or null if it has none. Only this ticket can start the job.
    ticket = models.UUIDField(null=True)
    pool = models.CharField(max_length=64, default="")  # the pool whose queue holds that entry
    # How many times a worker has taken the job. Only the worker that took it last may write its result.
    attempt = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(
                fields=["ticket"], condition=models.Q(ticket__isnull=False), name="one_%(class)s_of_a_ticket"
            )
        ]
