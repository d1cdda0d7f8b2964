"""What the site tells one person. Answers and announcements reach the inbox without such rows."""

from django.db import models
from django.utils import timezone

from judge.server.models.accounts import User
from judge.server.models.submissions import Hack, Submission


class Notice(models.Model):
    class Kind(models.TextChoices):
        TEXT = "text"
        HACKED = "hacked"  # `hack` broke `submission`
        VERDICT = "verdict"  # the result of `submission` changed, through `hack` if there is one

    user = models.ForeignKey(User, models.CASCADE, related_name="notices", db_index=False)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.TEXT)
    created = models.DateTimeField(default=timezone.now)
    submission = models.ForeignKey(Submission, models.CASCADE, null=True, related_name="notices")
    hack = models.ForeignKey(Hack, models.SET_NULL, null=True, related_name="+")
    text = models.TextField(blank=True)  # in English; it is translated when it is read
    values = models.JSONField(default=dict)  # for the text's placeholders, or the results before and after
    address = models.TextField(blank=True)  # the page that the text links to

    class Meta:
        indexes = [models.Index(fields=["user", "created"], name="notices_in_order")]
