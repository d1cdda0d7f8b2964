"""Ratings, and the results that they are worked out from. `judge.server.ratings` writes both."""

from django.db import models

from judge.server.models.accounts import User
from judge.server.models.contests import Contest


class RatedResult(models.Model):
    """A rated contest's final order, as the ratings last took it."""

    contest = models.OneToOneField(Contest, models.CASCADE, related_name="+")
    revision = models.BigIntegerField()  # the contest's, when this was read
    ended = models.DateTimeField()
    places = models.JSONField()  # from the best down, each place as a list of the ids of the tied users


class RatingChange(models.Model):
    """What one contest did to one user's rating. Only public contests that are over have these."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="rating_changes", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="rating_changes", db_index=False)
    ended = models.DateTimeField()  # the contest's end
    place = models.PositiveIntegerField()  # from 1, among those who were rated
    before = models.IntegerField(null=True)  # null in the user's first rated contest
    after = models.IntegerField()
    performance = models.IntegerField()  # the rating that this one result suggests

    class Meta:
        ordering = ["ended", "contest_id"]
        constraints = [models.UniqueConstraint(fields=["contest", "user"], name="one_rating_change")]
        indexes = [models.Index(fields=["user", "ended"], name="rating_history")]
