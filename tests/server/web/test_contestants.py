import io
import re
import threading
import zipfile
from datetime import timedelta
from html import escape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile as Upload
from django.db import connection
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from judge.server.access import Viewer
from judge.server.models import Judgement, Participation, Site, Submission, Token, User
from judge.server.problems.editing import add_problem
from judge.server.standings import standings
from judge.server.web import statements
from judge.server.web.views import problems
from tests.browser import HOSTILE
from tests.conftest import write_files
from tests.server.conftest import PASSWORD
from tests.server.queue.inline import judge_pending
from tests.server.web.scene import PACKAGE, RIGHT, result_of

SUBMIT = "/problems/sum/submit"
PASTED = {"source": RIGHT, "language": "python"}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def rows(scene):
    scene.contest.refresh_from_db()
    return [(row.team.id, row.solved, row.penalty_min) for row in standings(scene.contest, frozen=False).rows]


def test_the_language_follows_the_browser_until_one_is_chosen(scene):
    client = scene.client(headers={"Accept-Language": "ko-KR,ko;q=0.9"})
    assert "순위표" in client.get("/scoreboard").text
    assert client.get("/language/en?next=//elsewhere.invalid/")["Location"] == "/"
    assert "Scoreboard" in client.get("/scoreboard").text


def test_registering(scene):
    client = scene.client()
    assert "is taken" in client.post("/register", {"username": "ADA", "password": PASSWORD}).text
    assert "too short" in client.post("/register", {"username": "cy", "password": "x"}).text
    given = {"username": " cy ", "password": PASSWORD, "display_name": "Cy", "role": "organiser"}
    assert "Welcome, Cy." in client.post("/register", given, follow=True).text
    assert not User.objects.get(username="cy").is_admin
    Site.change(sign_up_open=False)
    assert scene.client().post("/register", {**given, "username": "di"}).status_code == 403


def test_wrong_passwords_are_limited_without_locking_out_other_addresses(scene):
    client, right = scene.client(), {"username": "Ada", "password": PASSWORD}
    statuses = [client.post("/login", {"username": "ada", "password": "no"}).status_code for _ in range(11)]
    assert statuses == [400] * 10 + [429]
    assert int(client.post("/login", right)["Retry-After"]) > 0
    assert client.post("/login?next=/scoreboard", right, REMOTE_ADDR="127.0.0.2")["Location"] == "/scoreboard"


def test_a_user_changes_their_password_and_makes_a_token(scene):
    client, other = scene.client("ada"), scene.client("ada")
    change = {"action": "password", "old_password": "wrong", "password": "another good one"}
    assert client.post("/account", change).status_code == 400
    assert client.post("/account", {**change, "old_password": PASSWORD}).status_code == 302
    assert other.get("/account").status_code == 302
    token = re.search(r"JUDGE_TOKEN=(\w+)", client.post("/account", {"action": "token"}).text)[1]
    assert Token.owner(token).username == "ada"


@pytest.mark.parametrize(
    ("given", "files", "language"),
    [
        ({"source": "a\r\nb", "language": "cpp"}, {"main.cpp": b"a\nb\n"}, "cpp"),
        ({"upload": {"풀이.PY": b"\xff\r\n"}}, {"풀이.PY": b"\xff\r\n"}, "python"),
        ({"upload": {"a.c": b"a", "a.h": b"b"}}, {"a.c": b"a", "a.h": b"b"}, "c"),
        ({"upload": {"s.ZIP": zipped({"s/a.py": "a", "__MACOSX/s/._a.py": "b"})}}, {"a.py": b"a"}, "python"),
        ({"upload": {"s.zip": zipped({"s\\": "", "s\\a.c": "a", "s\\Thumbs.db": "b"})}}, {"a.c": b"a"}, "c"),
    ],
)
def test_a_submission_is_stored_with_its_job(scene, given, files, language):
    uploads = [Upload(*each) for each in given.get("upload", {}).items()]
    response = scene.client("ada").post(SUBMIT, {**given, "upload": uploads})
    stored = Submission.objects.get()
    assert response["Location"] == f"/submissions/{stored.pk}"
    assert (stored.sources(), stored.language) == (files, language)
    assert Judgement.objects.get(state="queued") == stored.judgements.get(current=True)


@pytest.mark.parametrize(
    ("given", "status", "cause"),
    [
        ({"source": " \n", "language": "c"}, 400, "is empty"),
        ({"source": "KEPT"}, 400, "Choose the language"),
        ({"source": "KEPT", "upload": ("a.py", b"1")}, 400, "not both"),
        ({"upload": ("a.doc", b"1")}, 400, "does not tell the language"),
        ({"upload": ("a.txt", b"1")}, 400, "not taken here"),
        ({"upload": ("a.py", b"#" * 5_000_000)}, 413, "the limit is"),
        ({"upload": ("a.py", b"#" * 9_000_000)}, 413, "at most 8 MiB"),
        ({"upload": ("a.zip", b"PK")}, 400, "damaged"),
        ({"upload": ("a.zip", zipped({"a.py": b"#" * 7_000_000}))}, 413, "the limit is"),
        ({"upload": ("a.zip", zipped({"../a.py": "1"}))}, 400, "../a.py"),
        ({"upload": ("a.zip", zipped({"a.py": "1", "./a.py": "2"}))}, 400, "twice"),
        ({"upload": ("a" * 200 + ".py", b"1")}, 400, "cannot be used as a file name"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause_and_keeps_what_was_typed(scene, given, status, cause):
    upload = {"upload": Upload(*given["upload"])} if "upload" in given else {}
    response = scene.client("ada").post(SUBMIT, given | upload)
    assert (response.status_code, cause in response.text) == (status, True)
    assert ("KEPT" in response.text) == (given.get("source") == "KEPT")
    assert not Submission.objects.exists()


@pytest.mark.parametrize("language", ["", "python"])
def test_outputs_are_judged_though_their_code_comes_with_them(scene, engine, tmp_path, language):
    files = {**PACKAGE, "problem.yaml": PACKAGE["problem.yaml"] + "output_only: true\n"}
    add_problem(scene.contest, write_files(tmp_path / "sum", files))
    upload = [Upload("1.out", b"3\n"), Upload("make.py", b"print(0)")]
    scene.client("ada").post(SUBMIT, {"upload": upload, "language": language})
    judge_pending(engine)
    assert (Submission.objects.get().language, Judgement.objects.get().verdict) == ("outputs", "AC")


def test_a_burst_passes_and_a_flood_does_not(scene):
    client = scene.client("ada")
    statuses = [client.post(SUBMIT, PASTED).status_code for _ in range(25)]
    assert statuses[:10] == [302] * 10
    assert statuses.count(429) > 5
    assert Submission.objects.count() == statuses.count(302)
    assert scene.client("bob").post(SUBMIT, PASTED).status_code == 302


def test_a_form_posted_after_the_end_is_judged_but_not_scored(scene):
    client = scene.client("ada")
    assert "not scored" not in client.get(SUBMIT).text
    scene.go_to(minute=300)
    assert "not scored" in client.post(SUBMIT, PASTED, follow=True).text
    scene.judge(Submission.objects.get(), result_of("AC"))
    assert rows(scene) == [("ada", 0, 0), ("bob", 0, 0)]


def test_waiting_for_a_thread_makes_no_submission_late(scene):
    scene.go_to(minute=301)
    request = RequestFactory().post(SUBMIT, PASTED)
    request.user, request.received = scene.users["ada"], scene.contest.end - timedelta(milliseconds=1)
    assert problems.submit(request, contest_id=None, name="sum").status_code == 302
    assert Submission.objects.get().is_in_time


def test_a_trial_costs_nothing_and_is_no_oracle_during_the_contest(scene, engine):
    client = scene.client("ada")
    given = {"source": "print(700 + 7)", "language": "python", "action": "trial"}
    valid, invalid = (
        client.post(SUBMIT, {**given, "input": each})["Location"] for each in ("98 99", "1 101")
    )
    judge_pending(engine)
    during = client.get(f"{valid}?live=1").text
    assert "707" in during
    assert not re.search("197|Wrong answer", during)
    assert "Input refused" in client.get(invalid).text
    assert "Wrong answer" not in scene.text("ada", "/submissions?user=ada")
    assert "1 try" not in scene.text(None, "/scoreboard")
    scene.go_to(minute=400)
    assert re.search("Wrong answer.*197", client.get(f"{valid}?live=1").text, re.DOTALL)


def test_no_trial_is_offered_where_nothing_could_answer_it(scene, tmp_path):
    add_problem(scene.contest, write_files(tmp_path / "plain", {"1.in": "1\n", "1.ans": "1\n"}))
    offered = ["Run on this input" in scene.text("ada", f"/problems/{name}") for name in ("sum", "plain")]
    assert offered == [True, False]


def test_the_lines_shown_of_a_trial_do_not_tell_where_it_is_wrong(scene, engine, tmp_path):
    lines = "for i in range(1000): print({})"
    right, wrong = lines.format("i"), lines.format("501 if i == 500 else i")
    add_problem(
        scene.contest, write_files(tmp_path / "sum", {**PACKAGE, "solutions/accepted/main.py": right})
    )
    for source in (right, wrong):
        scene.client("ada").post(
            SUBMIT, {"source": source, "language": "python", "action": "trial", "input": "1 2"}
        )
    judge_pending(engine)
    viewer, judged = Viewer(scene.contest, scene.users["ada"]), Judgement.objects.order_by("pk")
    assert [each.verdict for each in judged] == ["AC", "WA"]
    first, second = (viewer.result(each.submission, each).tests[0].evidence for each in judged)
    assert second.output.longer == first.output.longer.replace("\n500\n", "\n501\n")  # each its own output
    assert replace(second, output=replace(second.output, longer=first.output.longer)) == first


def test_a_statement_that_is_being_drawn_holds_up_no_reader(scene, monkeypatch, tmp_path):
    slow = add_problem(scene.contest, write_files(tmp_path / "slow", PACKAGE))
    begun, may_end, illustrate = threading.Event(), threading.Event(), statements._illustrate

    def held_up(package, language):
        if package.name == "slow":
            begun.set()
            assert may_end.wait(60)
        return illustrate(package, language)

    monkeypatch.setattr(statements, "_illustrate", held_up)
    monkeypatch.setattr(statements, "_PATIENCE_S", 0)
    statements.prepare_statements([slow])
    assert begun.wait(60)
    meanwhile, other = scene.text("ada", "/problems/slow"), scene.text("ada", "/problems/sum")
    may_end.set()
    assert re.search("still being made.*Add ", meanwhile, re.DOTALL)
    assert "still being made" not in other
    for thread in threading.enumerate():
        if thread.name == "statements":
            thread.join()
    assert "still being made" not in scene.text("ada", "/problems/slow")


def test_a_live_part_is_sent_only_when_it_changes(scene):
    submission, client = scene.submit("ada", 5), scene.client("ada")
    path = f"/submissions/{submission.pk}?live=1"
    known = {"If-None-Match": client.get(path)["ETag"]}
    unchanged = client.get(path, headers=known)
    assert (unchanged.status_code, float(unchanged["X-Poll-Seconds"]) > 0) == (304, True)
    scene.judge(submission, result_of("AC"))
    changed = client.get(path, headers=known)
    assert ("Accepted" in changed.text, changed["X-Poll-Seconds"]) == (True, "0")


def test_an_answer_is_private_until_it_is_published(scene):
    scene.client("ada").post("/clarifications", {"text": "Why?", "problem": "sum"})
    assert scene.client("olga").get("/news").json()["latest"]["text"] == "Why?"
    path = f"/organise/clarifications/{scene.contest.clarifications.get().pk}"
    scene.client("olga").post(path, {"answer": "Because."})
    assert scene.client("ada").get("/news").json()["latest"]["text"] == "Why? → Because."
    assert "Because." not in scene.text("bob", "/clarifications")
    scene.client("olga").post(path, {"answer": "Because.", "public": "on"})
    assert "Because." in scene.text(None, "/clarifications")


def test_the_discussion_opens_after_the_end(scene):
    path = "/problems/sum/discussion"
    assert scene.client("ada").post(path, {"text": "Add them."}).status_code == 403
    scene.go_to(minute=300)
    scene.client("ada").post(path, {"text": "Add them."})
    assert "Add them." in scene.text(None, path)
    delete = f"/comments/{scene.task.comments.get().pk}/delete"
    assert [scene.client(name).post(delete).status_code for name in ("bob", "ada")] == [403, 302]
    assert "Add them." not in scene.text(None, path)


def test_a_pdf_statement_is_served_once_the_contest_starts(scene, tmp_path):
    files = {name: content for name, content in PACKAGE.items() if name != "statement.md"}
    add_problem(scene.contest, write_files(tmp_path / "paper", {**files, "statement.pdf": b"%PDF-1.4"}))
    assert "/problems/paper/statement.pdf" in scene.text(None, "/problems/paper")
    assert scene.client().get("/problems/paper/statement.pdf").content == b"%PDF-1.4"
    scene.go_to(minute=-1)
    assert scene.client().get("/problems/paper/statement.pdf").status_code == 404


def test_users_text_stays_text(scene):
    client = scene.client("ada")
    client.post("/account", {"action": "profile", "display_name": HOSTILE, "affiliation": "\x1b[31m"})
    scene.go_to(minute=400)
    pages = ["/problems/sum/discussion", "/problems/sum/issues", "/clarifications"]
    for path in pages:
        assert client.post(path, {"text": HOSTILE}).status_code == 302
    submission = scene.submit("ada", 5, file="<i>a'b&c.py")
    scene.judge(submission, result_of("AC", HOSTILE))
    for path in [*pages, "/scoreboard", "/submissions", f"/submissions/{submission.pk}", "/organise/users"]:
        page = scene.text("olga", path)
        assert escape("<script>alert(1)") in page, path
        assert not re.search("<i>|\x1b|&amp;lt;", page), path


def test_a_long_board_is_paged_and_searchable_and_keeps_your_row(scene):
    Participation.objects.bulk_create(
        Participation(
            contest=scene.contest, handle=f"a{n:03}", name=f"Åa {n}" if n > 99 else "Aa", ranked=True
        )
        for n in range(150)
    )
    first = scene.text("bob", "/scoreboard")
    assert (first.count("<tr data-search"), first.count('class="own"')) == (101, 1)
    assert scene.text(None, "/scoreboard?page=99").count("<tr data-search") == 52
    assert scene.text(None, "/scoreboard?q=AA+149").count("<tr data-search") == 1


def test_viewers_share_a_board_but_not_their_own_row_or_notice(scene):
    Participation.objects.bulk_create(
        Participation(contest=scene.contest, handle=f"b{n:03}", name=f"b{n:03}", ranked=True)
        for n in range(150)
    )
    scene.go_to(minute=270)

    def own_rows(name, query=""):
        rows = re.findall("<tr data-search[^>]*>", scene.text(name, f"/scoreboard?{query}"))
        return {index: row.split('"')[1].strip() for index, row in enumerate(rows) if 'class="own"' in row}

    for _ in range(2):
        assert [own_rows(name) for name in ("ada", "bob", None)] == [{0: "ada"}, {100: "bob"}, {}]
        assert [own_rows(name, "page=2") for name in ("ada", "bob", None)] == [{0: "ada"}, {51: "bob"}, {}]
        assert [own_rows(name, "q=bob") for name in ("ada", "bob", None)] == [{}, {0: "bob"}, {}]
        told = ["Everyone else sees" in scene.text(name, "/scoreboard") for name in ("olga", "ada", None)]
        assert told == [True, False, False]
    tags = {scene.client(name).get("/scoreboard?live=1")["ETag"] for name in ("ada", "bob", None, None)}
    assert len(tags) == 3


def test_more_submissions_take_no_more_queries(scene):
    client = scene.client("ada")
    paths = [
        "/",
        "/scoreboard",
        "/submissions",
        "/submissions?user=ada",
        "/problems/sum",
        "/problems/sum/hacks",
    ]

    def queries(submissions):
        for minute in range(submissions):
            scene.submit(("ada", "bob")[minute % 2], minute, ("AC", "AC", "WA")[minute % 3])
        with CaptureQueriesContext(connection) as made:
            assert {client.get(path).status_code for path in paths} == {200}
        return len(made)

    queries(1)
    assert queries(6) == queries(60)


def test_a_team_that_is_overtaken_is_shown_with_its_new_rank(scene):
    def ranks():
        return re.findall(r'"rank">(\d+)</td><th[^>]*><bdi>(\w+)', scene.text("ada", "/scoreboard"))

    scene.submit("ada", 20, "AC")
    assert ranks() == [("1", "ada"), ("2", "bob")]
    scene.submit("bob", 10, "AC")
    assert ranks() == [("1", "bob"), ("2", "ada")]
