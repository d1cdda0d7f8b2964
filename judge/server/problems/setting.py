"""What a problem's setters do with it in the archive."""

from collections.abc import Collection
from http import HTTPStatus

from judge.server import tallies
from judge.server.models import (
    Change,
    Hack,
    Judgement,
    Package,
    Problem,
    ProblemVersion,
    Role,
    Setter,
    Submission,
    Task,
    User,
    changing,
)
from judge.server.problems.editing import package_of, why_no_hacks
from judge.server.refusals import Refusal
from judge.server.text import gettext as _


def set_status(task: Task, status: Problem.Status) -> None:
    """Publishes a problem, or withdraws it to a draft. Its submissions stay, and so do contests' tasks."""
    with changing(task.contest_id, task.problem_id) as changes:
        Problem.objects.filter(pk=task.problem_id).update(status=status)
        changes.add(Change.TASK, task.pk)


def configure(task: Task, setters: Collection[User], *, open_to_hacks: bool) -> None:
    if open_to_hacks and (obstacle := why_no_hacks(package_of(task))):
        raise Refusal(obstacle)
    with changing(task.contest_id, task.problem_id) as changes:
        task.problem.setters.set(setters)
        Task.objects.filter(pk=task.pk).update(open_to_hacks=open_to_hacks)
        changes.add(Change.TASK, task.pk)


def why_not_deleted(task: Task) -> str:
    """Why the problem can only be withdrawn, or an empty string if it can be deleted."""
    if Task.objects.filter(problem=task.problem_id).exclude(pk=task.pk).exists():
        return _("A contest uses this problem, so it can only be withdrawn.")
    setters = Setter.objects.filter(problem=task.problem_id).values("user")
    if task.submissions.filter(user__role=Role.CONTESTANT).exclude(user__in=setters).exists():
        return _("Other people have submitted to this problem, so it can only be withdrawn.")
    return ""


def delete_problem(task: Task) -> None:
    """Deletes it with its versions, its setters' submissions and their waiting jobs. Raises Refusal."""
    problem_id = task.problem_id
    with changing(task.contest_id, problem_id) as changes:
        if obstacle := why_not_deleted(task):
            raise Refusal(obstacle, HTTPStatus.CONFLICT)
        running = (
            Judgement.objects.filter(submission__task=task, state=Judgement.State.RUNNING),
            Hack.objects.filter(task=task, state=Hack.State.RUNNING),
        )
        if any(each.exists() for each in running):
            raise Refusal(_("A submission is being judged. Try again in a moment."), HTTPStatus.CONFLICT)
        packages = set(task.problem.versions.values_list("package", flat=True))
        Submission.objects.filter(task=task).delete()
        tallies.recount({problem_id: None})
        changes.add(Change.TASK, task.pk)
        Task.objects.filter(pk=task.pk).delete()
        Problem.objects.filter(pk=problem_id).delete()
        shared = ProblemVersion.objects.filter(package__in=packages).values("package")
        Package.objects.filter(pk__in=packages).exclude(pk__in=shared).delete()
