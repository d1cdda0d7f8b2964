"""Stores questions, answers and announcements. The pages and the API both use this."""

from judge.server import throttle
from judge.server.access import Viewer
from judge.server.models import Announcement, Change, Clarification, Task, changing
from judge.server.participating import participation_for


def ask(viewer: Viewer, task: Task | None, text: str) -> Clarification:
    """Where entry is open, a first question enters its author. Raises Refusal after too many."""
    assert viewer.user is not None
    with changing(viewer.contest.pk) as changes:
        throttle.MESSAGES.charge(viewer.user)
        participation_for(viewer, changes)
        asked = viewer.contest.clarifications.create(task=task, author=viewer.user, question=text)
        changes.add(Change.CLARIFICATION, asked.pk)
    return asked


def answer(viewer: Viewer, asked: Clarification, text: str, *, public: bool) -> None:
    with changing(asked.contest_id) as changes:
        Clarification.objects.filter(pk=asked.pk).update(answer=text, answered=viewer.now, public=public)
        changes.add(Change.CLARIFICATION, asked.pk)


def announce(viewer: Viewer, task: Task | None, text: str) -> Announcement:
    with changing(viewer.contest.pk) as changes:
        told = viewer.contest.announcements.create(task=task, text=text)
        changes.add(Change.ANNOUNCEMENT, told.pk)
    return told
