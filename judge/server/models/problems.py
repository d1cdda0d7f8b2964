"""Problems, and every version that was judged on."""

from fractions import Fraction

from django.db import models
from django.utils import timezone

from judge.server.models.accounts import User
from judge.server.models.contests import Contest


def in_language(texts: dict[str, str], language: str) -> str:
    """The text in that language, or else in English, or else the first."""
    return texts.get(language) or texts.get("en") or next(iter(texts.values()), "")


class Package(models.Model):
    """A problem's files as one zip, so that a worker needs nothing but the database."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    size_bytes = models.BigIntegerField()
    languages = models.JSONField(default=list)  # of the package's programs that judging runs


class PackagePart(models.Model):
    """A piece of a package's archive, so that no query has to carry the whole."""

    package = models.ForeignKey(Package, models.CASCADE, related_name="parts")
    index = models.PositiveIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["package", "index"], name="one_part_of_an_index")]


class Problem(models.Model):
    """A problem of the site. Its tasks place it in the archive and in contests."""

    class Status(models.TextChoices):
        DRAFT = "draft"  # in the archive, only its setters and the administrators see it
        CONTEST = "contest"  # it becomes public when a public contest that uses it is over
        PUBLIC = "public"  # but hidden while a contest that uses it is not over
        COURSE = "course"  # a teacher uploaded it for homework. The archive shows it to nobody

    name = models.CharField(max_length=36, unique=True)
    status = models.CharField(max_length=8, choices=Status, default=Status.DRAFT)
    setters = models.ManyToManyField(User, related_name="set_problems", through="Setter")
    created = models.DateTimeField(default=timezone.now)
    summaries = models.JSONField(default=dict)  # by language
    source = models.TextField(blank=True)
    difficulty = models.PositiveSmallIntegerField(null=True)  # the setter's, from 1 to 10
    estimated_difficulty = models.FloatField(null=True)  # on the same scale, from who solved it
    estimate_basis = models.CharField(max_length=64, default="")  # `problems.difficulty` keeps both

    # `tallies` keeps these. Show the counts only where the problem is public.
    tried_count = models.PositiveIntegerField(default=0)  # of contestants
    solved_count = models.PositiveIntegerField(default=0)
    counted = models.BooleanField(default=False)  # whether its solvers' `solved_count` includes it
    revision = models.BigIntegerField(default=0)  # grows with each verdict

    class Meta:
        indexes = [models.Index(fields=["counted", "status"], name="problems_by_counted")]

    @property
    def number(self) -> int:
        """It never changes, and is never given to another problem."""
        return int(self.pk)

    @property
    def level(self) -> int | None:
        """The difficulty that pages show: the estimate if there is one, and else the setter's."""
        return self.difficulty if self.estimated_difficulty is None else int(self.estimated_difficulty + 0.5)


class Setter(models.Model):
    """Lets a user see and change one problem in the archive."""

    problem = models.ForeignKey(Problem, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["problem", "user"], name="one_setter_of_a_user")]


class Tag(models.Model):
    problem = models.ForeignKey(Problem, models.CASCADE, related_name="tags")
    name = models.CharField(max_length=50)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "problem"], name="one_tag_of_a_name")]


class SearchTerm(models.Model):
    """A word of a problem's titles or statements. `problems.search` writes and reads these."""

    problem = models.ForeignKey(Problem, models.CASCADE, related_name="+", db_index=False)
    term = models.CharField(max_length=24, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["problem", "term"], name="terms_of_problem")]


class Task(models.Model):
    """A problem's place in a contest, with the version that the contest judges on.

    Every problem also has exactly one task in the archive, which has the problem's own name.
    """

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="tasks", db_index=False)
    problem = models.ForeignKey(Problem, models.PROTECT, related_name="tasks", db_index=False)
    version = models.ForeignKey("ProblemVersion", models.PROTECT, related_name="+")
    name = models.CharField(max_length=36)  # its id in the contest's addresses and API
    label = models.CharField(max_length=8)
    ordinal = models.PositiveIntegerField(default=0)
    visible = models.BooleanField(default=True)  # False: withdrawn from the contest. The archive's are True
    open_to_hacks = models.BooleanField(default=False)

    class Meta:
        ordering = ["ordinal", "id"]
        constraints = [
            models.UniqueConstraint(fields=["contest", "name"], name="one_task_of_a_name"),
            models.UniqueConstraint(fields=["problem", "contest"], name="one_task_of_a_problem"),
        ]
        indexes = [models.Index(fields=["contest", "ordinal", "id"], name="tasks_in_order")]

    @property
    def mark(self) -> str:
        """What pages put before the title: the label in a contest, and the number in the archive."""
        return str(self.problem_id) if self.contest.is_archive else self.label

    @property
    def is_sole_use(self) -> bool:
        """Whether the problem was made for this contest, and no other has it. The archive then follows it."""
        return self.problem.status == Problem.Status.CONTEST and self.problem.tasks.count() == 2


class ProblemVersion(models.Model):
    """One state of a problem: a package, and the tests that hacks had added by then.

    It copies the titles and limits, so that lists need not load the package. Fields that take a sandbox to
    work out are filled in by the first worker that needs them.
    """

    problem = models.ForeignKey(Problem, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    package = models.ForeignKey(Package, models.PROTECT, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    titles = models.JSONField(default=dict)  # by language
    time_limit_s = models.FloatField(default=2.0)
    time_limit_pending = models.BooleanField(default=False)  # it has yet to be derived
    memory_limit_mib = models.PositiveIntegerField(default=256)
    output_limit_mib = models.PositiveIntegerField(default=64)
    source_limit_kib = models.PositiveIntegerField(default=256)
    languages = models.JSONField(default=list)  # the ids of those allowed; empty: all
    test_count = models.PositiveIntegerField(default=0)  # with the extra tests
    extra_test_ids = models.JSONField(default=list)  # in the order in which they were added
    # The ids of the extra tests that the package's validators refuse, or null until they are checked.
    refused_tests = models.JSONField(null=True, default=list)
    max_score_text = models.TextField(blank=True)  # an exact fraction; empty: unbounded

    class Meta:
        constraints = [models.UniqueConstraint(fields=["problem", "number"], name="one_version_of_a_number")]

    @property
    def max_score(self) -> Fraction | None:
        return Fraction(self.max_score_text) if self.max_score_text else None

    def title(self, language: str = "en") -> str:
        return in_language(self.titles, language)


class ExtraTest(models.Model):
    """The input of a successful hack. The main solution supplies its answer."""

    problem = models.ForeignKey(Problem, models.CASCADE, related_name="extra_tests")
    hack = models.OneToOneField("Hack", models.SET_NULL, null=True, related_name="test")
    input = models.BinaryField()
