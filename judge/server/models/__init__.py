"""What the site stores."""

from judge.server.models.accounts import Role, Throttle, Token, User
from judge.server.models.contests import Contest, Feedback, Phase
from judge.server.models.events import Change, Changes, Event, changing
from judge.server.models.judging import Judgement, Rejudge, Worker
from judge.server.models.messages import Announcement, Clarification, Comment, IssueReport
from judge.server.models.problems import ExtraTest, Package, PackagePart, Problem, ProblemVersion
from judge.server.models.submissions import Hack, SourceFile, Submission

__all__ = [
    "Announcement", "Change", "Changes", "Clarification", "Comment", "Contest", "Event", "ExtraTest",
    "Feedback", "Hack", "IssueReport", "Judgement", "Package", "PackagePart", "Phase", "Problem",
    "ProblemVersion", "Rejudge", "Role", "SourceFile", "Submission", "Throttle", "Token", "User", "Worker",
    "changing",
]  # fmt: skip
