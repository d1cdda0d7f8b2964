"""What the archive says of a problem, for the side of its statement."""

from judge.model import Frozen
from judge.server.access import Viewer
from judge.server.models import Problem, Task
from judge.server.models.problems import in_language
from judge.server.problems.tags import tag_name
from judge.server.text import language


class About(Frozen):
    problem: Problem
    summary: str
    tags: list[tuple[str, str]]  # each with its name in the reader's language
    lists: list[tuple[int, str]]  # the ids and titles of the reader's lists that lack the problem


def about(viewer: Viewer, task: Task) -> About | None:
    """A summary, tags and a difficulty are hints, so they are shown only where the editorial would be."""
    if not viewer.sees_editorial(task):
        return None
    visitor = viewer.visitor
    if (problem := visitor.problems().filter(pk=task.problem_id).first()) is None:
        return None
    tags = problem.tags.order_by("pk").values_list("name", flat=True)
    lists = visitor.user.problem_lists.exclude(entries__problem=problem) if visitor.user else None
    return About(
        problem,
        in_language(problem.summaries, language()),
        [(tag, tag_name(tag)) for tag in tags],
        [] if lists is None else list(lists.order_by("-pk").values_list("pk", "title")),
    )
