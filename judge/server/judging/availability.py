"""What the site's workers are able to judge, as contestants are told it."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from judge.config import Language
from judge.server.models import Judgement, Worker
from judge.server.models.rows import built_once
from judge.server.problems.editing import site_config
from judge.server.queue.pools import live_pools, missing_languages
from judge.server.text import gettext as _

_USUAL_WAIT = timedelta(seconds=2)  # most submissions start sooner, so their pages need not ask


def site_languages() -> dict[str, Language]:
    """The configured languages that some worker has, or has had. Until a worker has run, all of them."""
    had = {each for [ids] in _languages_of_workers() for each in ids}
    return {id: language for id, language in site_config().languages.items() if id in had or not had}


@built_once
def _languages_of_workers() -> QuerySet[Worker, Any]:
    return Worker.objects.values_list("languages").distinct()


def why_waiting(judgement: Judgement) -> str:
    """Why no worker can take this judgement. Empty if it has started, or only waits for its turn."""
    if judgement.state != Judgement.State.QUEUED or timezone.now() - judgement.queued < _USUAL_WAIT:
        return ""
    if not (pools := live_pools()):
        return _("No judging machine is running. The submission is stored, and is judged when one starts.")
    if missing := missing_languages(judgement.needs, pools):
        known = site_config().languages
        return _(
            "No running judging machine has {languages}, which this submission needs. "
            "It is stored, and is judged when one does. Tell the organisers.",
            languages=", ".join(known[id].name if id in known else id for id in missing),
        )
    return ""
