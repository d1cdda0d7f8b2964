"""Problems, and every version that was judged on."""

from fractions import Fraction

from django.db import models
from django.utils import timezone

from judge.server.models.contests import Contest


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
    contest = models.ForeignKey(Contest, models.CASCADE, related_name="problems")
    name = models.CharField(max_length=36)  # its id in URLs and in the API
    label = models.CharField(max_length=8)
    ordinal = models.PositiveIntegerField(default=0)
    visible = models.BooleanField(default=True)  # False: withdrawn, and seen by organisers alone
    open_to_hacks = models.BooleanField(default=False)
    # The latest version. It is null only inside the transaction that adds the problem.
    version = models.ForeignKey("ProblemVersion", models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["ordinal", "id"]
        constraints = [models.UniqueConstraint(fields=["contest", "name"], name="one_problem_of_a_name")]

    @property
    def latest(self) -> "ProblemVersion":
        assert self.version is not None
        return self.version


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
    # The ids of the extra tests that the package's validators refuse, or null until they are checked.
    refused_tests = models.JSONField(null=True, default=list)
    max_score_text = models.TextField(blank=True)  # an exact fraction; empty: unbounded

    class Meta:
        constraints = [models.UniqueConstraint(fields=["problem", "number"], name="one_version_of_a_number")]

    @property
    def max_score(self) -> Fraction | None:
        return Fraction(self.max_score_text) if self.max_score_text else None

    def title(self, language: str = "en") -> str:
        titles: dict[str, str] = self.titles
        return titles.get(language) or titles.get("en") or next(iter(titles.values()), "")

    def extra_tests(self) -> "models.QuerySet[ExtraTest]":
        return ExtraTest.objects.filter(problem=self.problem_id, since_version__lte=self.number).order_by(
            "id"
        )


class ExtraTest(models.Model):
    """The input of a successful hack. The main solution supplies its answer."""

    problem = models.ForeignKey(Problem, models.CASCADE, related_name="extra_tests")
    since_version = models.PositiveIntegerField()
    hack = models.OneToOneField("Hack", models.SET_NULL, null=True, related_name="test")
    input = models.BinaryField()
