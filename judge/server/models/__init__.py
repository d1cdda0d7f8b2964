"""What the site stores."""

from judge.server.models.accounts import Role, Throttle, Token, User
from judge.server.models.contests import ARCHIVE, Contest, Feedback, Manager, Phase, Window
from judge.server.models.courses import (
    Course,
    CourseRoster,
    Enrolment,
    Homework,
    HomeworkProblem,
    Remark,
    StudentTerms,
)
from judge.server.models.events import Change, Changes, Event, changing, lock_problems, log_in_archive
from judge.server.models.judging import Judgement, Rejudge, Worker
from judge.server.models.messages import Announcement, Clarification, Comment, IssueReport
from judge.server.models.notices import Notice
from judge.server.models.participations import Invitation, Member, Participation, Team, TeamMember, window_of
from judge.server.models.problem_lists import ListEntry, ProblemList
from judge.server.models.problems import (
    ExtraTest,
    Package,
    PackagePart,
    Problem,
    ProblemVersion,
    SearchTerm,
    Setter,
    Tag,
    Task,
)
from judge.server.models.ratings import RatedResult, RatingChange
from judge.server.models.site import Site
from judge.server.models.submissions import Attempt, Hack, SourceFile, Submission
