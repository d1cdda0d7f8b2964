"""A Korean page has no English, and JSON has no Korean."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile as Upload

from judge.server.client import zipped
from judge.server.models import Submission
from judge.server.problems.editing import add_problem, site_config
from tests.reports.test_messages import english_in
from tests.server.queue.inline import judge_pending
from tests.server.web.test_roles import ROUTES, address, things  # noqa: F401 (a fixture)

KOREAN = {"headers": {"Accept-Language": "ko"}}
TIME_ZONE = re.compile(r"\b[A-Z]\w+/[A-Z][\w/+-]*")
USERS_TEXT = "ada bob olga sum Sum of two Add and is easy"
NAMES = """
    beautiful square logo make white matrix flip rectangle sums  spring  Ctrl Enter Esc
    judge worker  csv html json zip results scoreboard site standings  name affiliation password label ordinal
"""  # of problems, a contest, keys, commands, files, and columns or fields


def test_every_page_and_every_empty_form(scene, things):  # noqa: F811
    client, found = scene.client("olga", **KOREAN), set()
    for name in sorted(ROUTES.keys() - {"language", "logout"}):
        for response in (client.get(address(name, things)), client.post(address(name, things))):
            if response.get("Content-Type", "").startswith("text/html") and "<main" in response.text:
                found |= english_in(TIME_ZONE.sub("", response.text))
    languages = {word for each in site_config().languages.values() for word in each.name.split()}
    assert found - {*USERS_TEXT.split(), *NAMES.split(), *languages} == set()


def test_a_bundled_problem_s_messages_and_captions(scene, engine):
    scene.task = add_problem(scene.contest, "make-white")
    trial = scene.submit("ada", 10, source="print(-1)", kind=Submission.Kind.TRIAL, input=b"1 1\nX\n")
    wrong = scene.submit("ada", 11, source="print(-1)")
    judge_pending(engine)
    client = scene.client("ada", **KOREAN)
    page = client.get(f"/submissions/{wrong.pk}").text
    assert "이 격자는 모두 흰색으로 만들 수 있습니다" in page
    assert english_in(page) <= {"make", "white"}
    assert english_in(client.get(f"/submissions/{trial.pk}").text) <= {"make", "white"}
    assert "this grid can be made all white" in scene.text("ada", f"/submissions/{wrong.pk}")


def test_the_faults_of_a_list_of_accounts(scene):
    upload = Upload("a.csv", b"username,name\nada,A\n,B\n")
    page = (
        scene.client("olga", **KOREAN).post("/organise/users", {"action": "import", "accounts": upload}).text
    )
    assert "a.csv:2: &#39;ada&#39; 계정이 이미 있습니다" in page
    assert "a.csv:3: 아이디가 비어 있습니다" in page


@pytest.mark.parametrize(
    ("files", "korean"),
    [
        ({"notes.txt": "x"}, "문제 패키지가 아닙니다"),
        ({"1.in": "1"}, "1.out 같은 정답 파일"),
        ({"problem.yaml": "title: ["}, "올바른 YAML이 아닙니다"),
        ({"problem.yaml": "time_limt: 2"}, "time_limt: 알 수 없는 키입니다"),
        ({"problem.yaml": "time_limit: fast"}, "기대한 값은 수, 실제로는 문자열"),
        ({"init.yml": "test_cases: [{batched: []}]"}, "이 배치에는 테스트가 없습니다"),
        ({"problem.yaml": "tests: [cases/*.in]"}, "cases/*.in에 맞는 파일이 없습니다"),
    ],
)
def test_the_common_faults_of_a_package(scene, files, korean):
    upload = Upload("a.zip", zipped({name: text.encode() for name, text in files.items()}))
    assert korean in scene.client("olga", **KOREAN).post("/setting", {"package": upload}).text


def test_a_package_s_warning_starts_at_its_own_folder(scene):
    upload = Upload("a.zip", zipped({"problem.yaml": b"time_limits: {cobol: 3}", "1.in": b"", "1.ans": b""}))
    page = scene.client("olga", **KOREAN).post("/setting", {"package": upload}, follow=True).text
    assert ">a/problem.yaml:1: time_limits.cobol: 이 id의 언어가 없습니다." in page


def test_the_api_answers_in_english(scene):
    client = scene.client("ada", **KOREAN)
    for response in (client.get("/api/nothing/here"), client.post("/api/contests/test/submissions")):
        assert response.status_code >= 400
        assert not re.search("[가-힣]", response.json()["message"])
