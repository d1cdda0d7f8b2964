"""Each download becomes its upload file. In a roster below, `<90>` is a cell to be filled with 90."""

# ruff: noqa: E501

import re
import zipfile

import pytest

from tests.classroom.sums import RIGHT, write_problems
from tests.conftest import write_files

WRONG = "print(0)\n"
USES_HELPER = {"sum.py": "import helper\n", "helper.py": RIGHT}
LATE_RULE = ("--due", "2026-04-01 23:59", "--late-penalty", "10")


def each(prefix, files):
    return {prefix + name: text for name, text in files.items()}


CANVAS = (
    {
        "leeann_11_901_sum-1.py": USES_HELPER["sum.py"],
        "leeann_11_902_helper-2.py": RIGHT,
        "김철수_LATE_12_903_homework.py": RIGHT,
        "leeann_14_text.html": "<p>Sorry</p>",
    },
    "Student,ID,SIS User ID,SIS Login ID,Section,Sums (7),Current Score\r\n"
    ",,,,,Manual Posting,\r\n"
    "    Points Possible,,,,,20.00,(read only)\r\n"
    '"Lee, Ann",11,007,ann,A,<20>,55.00\r\n'
    '"김, 철수",12,008,kim,A,<18>,\r\n'
    '"Ray, Bo",13,009,bo,"A and B",EX,\r\n'
    '"Lee, Ann",14,010,ann2,B,<0>,\r\n',
    "csv utf-8",
)
MOODLE_SHEET = (
    'Identifier,"Full name",Status,Grade,"Maximum Grade","Last modified (submission)","Online text"\n'
    '"Participant 5","Ann Lee",Submitted,<100>,100.00,"Wednesday, 1 April 2026, 11:59 PM","two\n""lines"""\n'
    '"Participant 6","철수 김",Submitted,<80>,100.00,"Friday, 3 April 2026, 9:00 AM",\n'
    '"Participant 7","Bo Ray","No submission",<0>,100.00,-,\n'
)


def moodle(joint):
    files = each(f"Ann Lee_5_assignsubmission_file{joint}", USES_HELPER)
    files[f"Ann Lee_5_assignsubmission_onlinetext{joint}onlinetext.html"] = "<p>Here</p>"
    return files | {f"철수 김_6_assignsubmission_file{joint}sum.py": RIGHT}, MOODLE_SHEET, "csv utf-8-sig"


ANN = "HW_1_ann_lee_attempt_2026-04-01-10-00-00"
BLACKBOARD = (
    {
        f"{ANN}.txt": f"Name: Ann Lee (ann_lee)\nFiles:\n\tOriginal filename: helper.py\n\tFilename: {ANN}_h20.py\n",
        f"{ANN}_h20.py": RIGHT,
        f"{ANN}_sum.py": USES_HELPER["sum.py"],
        "HW_1_lee_attempt_2026-03-30-10-00-00_sum.py": WRONG,
        "HW_1_lee_attempt_2026-04-02-10-00-00_sum.py": RIGHT,
    },
    '"Last Name"\t"First Name"\t"Username"\t"HW_0 [Total Pts: 5] |8"\t"HW_1 [Total Pts: 10 Score] |9"\r\n'
    '"Lee"\t"Ann"\t"ann_lee"\t"5"\t"<10>"\r\n'
    '"이"\t"철수"\t"lee"\t"4"\t"<9>"\r\n'
    '"Ray"\t"Bo"\t"bo"\t""\t"<0>"\r\n',
    "xls utf-16",
)
BRIGHTSPACE = (
    {
        "index.html": "<html>",
        "31-9 - Ann Lee - Ray - Mar 30, 2026 905 AM/sum.py": WRONG,
        **each("31-9 - Ann Lee - Ray - Apr 1, 2026 1005 AM/", USES_HELPER),
        "32-9 - 철수 김 - Apr 2, 2026 1205 AM - sum.py": RIGHT,
    },
    "OrgDefinedId,Last Name,First Name,Sums Points Grade <Numeric MaxPoints:50 Weight:5>,End-of-Line Indicator\r\n"
    "#007,Lee - Ray,Ann,<50>,#\r\n#008,김,철수,<45>,#\r\n#009,Ray,Bo,<0>,#\r\n",
    "csv utf-8-sig",
)
GRADESCOPE = (
    {
        **each("export/submission_1/", USES_HELPER),
        "export/submission_2/sum.py": RIGHT,
        "export/submission_metadata.yml": """
            submission_1:
              :submitters:
              - {":name": Ann Lee, ":sid": '007', ":email": ann@example.edu}
              - {":name": Bobby Ray, ":sid": , ":email": BO@example.edu}
              :created_at: &1 2026-04-01 10:00:00.000000000 Z
              :history: [{":created_at": 2026-05-01 10:00:00 Z, ":submitters": []}]
            submission_2:
              :submitters:
              - :name: 철수 김
                :sid: '008'
              :created_at: 2026-04-02 12:00:00.000000000 Z
        """,
    },
    "First Name,Last Name,SID,Email,Sums,Sums - Max Points,Sums - Submission Time\n"
    "Ann,Lee,007,ann@example.edu,<100>,100.0,\nBo,Ray,009,bo@example.edu,<100>,100.0,\n"
    "철수,김,008,kim@example.edu,<90>,100.0,\nCy,Day,010,cy@example.edu,<0>,100.0,",
    "csv utf-8",
)
GITHUB = (
    {
        **each("hw-1-submissions/hw-1-ann-lee/", USES_HELPER | {"README.md": "", ".git/HEAD": ""}),
        "hw-1-submissions/hw-1-lee/src/sum.py": WRONG,
        "hw-1-submissions/hw-1-owls/sum.py": RIGHT,
    },
    "github_username,roster_identifier,submission_timestamp,points_awarded,points_available,group_name\n"
    "Ann-Lee,007,2026-04-01 10:00:00 UTC,<10>,10,\nlee,008,,<0>,10,\n"
    "bo,009,2026-04-02 12:00:00 UTC,<9>,10,owls\ncy,010,,<9>,10,owls\n",
    "csv utf-8",
)


def grade(cli, tmp_path, files, roster=None, *options, name="roster.csv"):
    write_problems(tmp_path)
    folder = write_files(tmp_path / "files", files)
    with zipfile.ZipFile(tmp_path / "hw-1-submissions.zip", "w") as archive:
        for file in files:
            archive.write(folder / file, file)
    if roster:
        (tmp_path / name).write_bytes(roster)
        options = (*options, "--roster", name)
    return cli("grade", "hw-1-submissions.zip", "--out", "out", *options)


def scores(done):
    return {row["team"]: row["score"] for row in done.json["rows"]}


@pytest.mark.parametrize(
    ("platform", "layout"),
    [
        ("Canvas", CANVAS),
        *(("Moodle", moodle(joint)) for joint in ("/", "_/", "_")),
        ("Blackboard", BLACKBOARD),
        ("Brightspace", BRIGHTSPACE),
        ("Gradescope", GRADESCOPE),
        ("GitHub Classroom", GITHUB),
    ],
)
def test_a_download_becomes_its_upload_file(cli, tmp_path, monkeypatch, platform, layout):
    monkeypatch.setenv("TZ", "UTC")
    files, sheet, kind = layout
    suffix, encoding = kind.split()
    blank, filled = (re.sub(r"<(\d+)>", cell, sheet).encode(encoding) for cell in ("", r"\1"))
    done = grade(cli, tmp_path, files, blank, "--problem", "sum", *LATE_RULE, name=f"roster.{suffix}")
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, f"This is a download from {platform}.")
    assert (tmp_path / f"out/upload.{suffix}").read_bytes() == filled
    assert ("may apply its own penalty again" in done.stderr) == (platform == "Canvas")
    assert (tmp_path / "out/feedback.zip").exists() == (platform == "Moodle")


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        (CANVAS, {"11": 100, "12": 0, "14": 0}),
        (BLACKBOARD, {"ann_lee": 100, "lee": 100}),
        (GRADESCOPE, {"007": 100, "008": 100, "BO@example.edu": 100}),
        (GITHUB, {"ann-lee": 100, "lee": 0, "owls": 100}),
    ],
)
def test_without_a_roster_the_class_is_whoever_sent_something(cli, tmp_path, layout, expected):
    assert scores(grade(cli, tmp_path, layout[0], None, "--json")) == expected


def test_moodle_s_feedback_gives_each_participant_their_own_page(cli, tmp_path):
    grade(cli, tmp_path, moodle("/")[0], re.sub(r"<\d+>", "", MOODLE_SHEET).encode())
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as archive:
        has_helper = {name: b"helper.py" in archive.read(name) for name in archive.namelist()}
    assert has_helper == {
        "Ann Lee_5_assignsubmission_file_feedback.html": True,
        "철수 김_6_assignsubmission_file_feedback.html": False,
        "Bo Ray_7_assignsubmission_file_feedback.html": False,
    }


def test_a_moodle_team_is_not_the_participant_with_its_number(cli, tmp_path):
    sheet = "Identifier,Full name,Group,Grade,Maximum Grade\n"
    sheet += "Participant 5,Ann,Cats,,1\nParticipant 6,Bo,Owls,,1\nParticipant 7,Cy,Owls,,1\n"
    done = grade(cli, tmp_path, {"Owls_5_assignsubmission_file/sum.py": RIGHT}, sheet.encode(), "--json")
    assert (scores(done), done.json["judged"]) == ({"5": 0, "6": 100, "7": 100}, 1)


def test_canvas_s_copy_number_is_never_taken_for_another_problem(cli, tmp_path):
    write_files(tmp_path, {"problems/sum2/1.in": "", "problems/sum2/1.ans": "0"})
    files = {"ann_1_901_sum-2.py": RIGHT, "bo_2_902_sum-2.py": RIGHT, "bo_2_903_sum2-1.py": WRONG}
    done = grade(cli, tmp_path, files, None, "--json")
    assert scores(done) == {"1": None, "2": 200}
    assert "it may be for 'sum' or for 'sum2'" in done.json["unplaced"][0]["reason"]
    assert scores(grade(cli, tmp_path, files, None, "--json", "--problem", "sum")) == {"1": 100, "2": 100}


def test_namesakes_stay_open_until_the_teacher_says_who_is_who(cli, tmp_path):
    sent = {"31-9 - Ann Lee": RIGHT, "32-9 - Bo Ray": RIGHT, "33-9 - Bo Ray": WRONG, "34-9 - Cy Day": RIGHT}
    files = {f"{who} - Apr 1, 2026 905 AM/sum.py": text for who, text in sent.items()}
    files["35-9 - Di Fox - Apr 1, 2026 905 AM/sum.py"] = RIGHT
    roster = b"id,name\n1,Ann Lee\n2,Ann Lee\n3,Bo Ray\n4,Cy Day\n"
    done = grade(cli, tmp_path, files, roster, "--json")
    assert scores(done) == {"1": None, "2": None, "3": None, "4": 100}
    assert "'Ann Lee (31)' could be any of Ann Lee (1), Ann Lee (2)" in done.stderr
    assert "'Di Fox (35)' is not on the roster" in done.stderr
    write_files(tmp_path, {"hw.yaml": "aliases: {31: 2, 32: 3, 33: 1}"})
    done = grade(cli, tmp_path, files, roster, "--json", "--assignment", "hw.yaml", "--hand-back")
    assert scores(done) == {"1": 0, "2": 100, "3": 100, "4": 100}
    assert (tmp_path / "out/hand-back/Ann Lee (2).html").exists()


def test_a_student_whose_work_may_have_come_under_another_name_gets_no_zero(cli, tmp_path):
    sent = ("31-9 - Ann Lee", "32-9 - Bobby Ray", "33-9 - 김철슈", "34-9 - Di Lee")
    files = {f"{who} - Apr 1, 2026 905 AM/sum.py": RIGHT for who in sent}
    roster = "id,name\n1,Ann Lee\n2,Robert Ray\n3,김철수\n4,Cy Day\n".encode()
    done = grade(cli, tmp_path, files, roster, "--json")
    assert scores(done) == {"1": 100, "2": None, "3": None, "4": 0}
    assert "'Bobby Ray (32)' is not on the roster, but could be Robert Ray (2)" in done.stderr


def test_a_canvas_group_is_pointed_out_and_can_be_listed(cli, tmp_path):
    roster = b"Student,ID,SIS User ID,Section,HW (7)\nAnn,1,a,A,\nBo,2,b,A,\n"
    done = grade(cli, tmp_path, {"owls_1_901_sum.py": RIGHT}, roster, "--json")
    assert scores(done) == {"1": 100, "2": 0} and "'owls' may be a group" in done.stderr
    write_files(tmp_path, {"hw.yaml": "groups: {The Owls: [Ann, Bo]}"})
    done = grade(cli, tmp_path, {"owls_1_901_sum.py": RIGHT}, roster, "--json", "--assignment", "hw.yaml")
    assert (scores(done), done.stderr) == ({"1": 100, "2": 100}, "")


def test_an_assignment_file(cli, tmp_path):
    sent = {
        "ann": {"01-10": RIGHT, "01-11": WRONG},
        "bo": {"02-02": RIGHT},
        "cy": {"03-10": RIGHT},
        "di": {"01-10": WRONG, "09-10": RIGHT},
    }
    files = {
        f"HW_{who}_attempt_2026-04-{time}-00-00_sum.py": text
        for who, own in sent.items()
        for time, text in own.items()
    }
    assignment = """
        title: Sums
        problems: {../problems/sum: 30, two-sum: 10}
        roster: list.csv
        timezone: Asia/Seoul
        due: 2026-04-01 23:59
        late_penalty: {percent: 5%, per: hour, grace: 15 min, floor: 25, cutoff: 1 day}
        attempt: best
        extensions: {Cy: 2 days}
        marks: {di: {two-sum: 7.5}, ed: excused, flo: 12}
        comments: {di: See <me>.}
    """
    write_files(tmp_path, {"hw/hw.yaml": assignment, "hw/list.csv": "Username\nann\nbo\ncy\ndi\ned\nflo\n"})
    options = ("--assignment", "hw/hw.yaml", "--hand-back")
    assert "bo   raw 30, late penalty 6" in grade(cli, tmp_path, files, None, *options).stdout
    assert (tmp_path / "out/grades.csv").read_text("utf-8-sig").splitlines()[:6] == [
        "student,sum,two-sum,raw,penalty,override,total,rank,notes,comment",
        "ann,30,0,30,0,,30,1,not handed in: two-sum,",
        "cy,30,0,30,0,,30,1,not handed in: two-sum,",
        "bo,30,0,30,6,,24,3,not handed in: two-sum; late,",
        'flo,0,0,0,0,12,12,4,"not handed in: sum, two-sum",',
        "di,0,7.5,0,0,7.5,7.5,5,not handed in: two-sum; marked by the teacher: two-sum; "
        "not placed: di_2026-04-09-10-00-00/sum.py,See <me>.",
    ]
    page = (tmp_path / "out/hand-back/di.html").read_text()
    assert "See &lt;me&gt;." in page and "after the cut-off" in page
    again = grade(cli, tmp_path, files, None, *options, "--late-penalty", "50", "--json")
    assert again.json["judged"] == 0
    assert [tuple(each.values())[:4] for each in again.json["changes"]] == [("bo", "total", 24, 10)]
    assert "the last grading had --assignment" in grade(cli, tmp_path, files).stderr
    assert not (tmp_path / "out/upload.csv").exists()
