import unicodedata

import pytest

from judge.errors import UsageError
from judge.server.account_list import Entry, read_roster
from judge.server.accounts import create_account, credentials_csv, import_accounts, reset_account
from judge.server.models import Token, User


@pytest.mark.parametrize(
    "text",
    [
        'username,name,affiliation\n007,"Kim, 민수",KAIST\nbob,,\n',
        "\ufeffUser Name;Full name;School\r\n007;Kim, 민수;KAIST\r\n;;\r\nbob\r\n",
        "Team\n\nsep=\t\n학번\t이름\t소속\te-mail\n 007 \tKim,  민수\tKAIST\tx\nbob\t\t\t\n",
        'Spring Cup,,,\nLast name,First name,ID,Institution\n민수,"Kim,",007,KAIST\n,,bob,\n',
    ],
)
def test_a_list_as_spreadsheets_save_it(text):
    entries = read_roster(text.encode(), "teams.csv")
    assert [(e.name, e.display_name, e.affiliation) for e in entries] == [
        ("007", "Kim, 민수", "KAIST"),
        ("bob", "", ""),
    ]


def test_an_affiliation_is_the_same_however_it_was_typed():
    rows = f"username,school\nada,서울대 공대\nbob,{unicodedata.normalize('NFD', '서울대  공대')}\n"
    assert {each.affiliation for each in read_roster(rows.encode(), "teams.csv")} == {"서울대 공대"}


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"ada\nbob\n", "teams.csv: the first row must name the columns"),
        (b"name\n", "teams.csv: there is nobody"),
        ("name\nada\n민수\n".encode("cp949"), "teams.csv:3: not UTF-8"),
        (b"username,name\nada,Lovelace, Ada\n", "teams.csv:2: more cells"),
        (b"name\nada\nADA\n", "teams.csv:3: 'ADA' is also at teams.csv:2"),
        (b"name\nada\nAda Lovelace\n", "teams.csv:3: 'Ada Lovelace' cannot be a username"),
        (b"id\nada\n2.02612E+11\n", "teams.csv:3: a spreadsheet turned this username"),
        (b"name,password\nada,\nbob,123\n", "teams.csv:3: This password is too short"),
        (b"name,role\nada,boss\n", "teams.csv:2: the role 'boss'"),
    ],
)
def test_a_faulty_list_makes_no_account(db, content, fault):
    with pytest.raises(UsageError, match=fault):
        import_accounts(content, "teams.csv")
    assert not User.objects.exists()


def test_imported_accounts_work_and_reach_the_archives_scoreboard(scene):
    board = "/api/contests/practice/scoreboard"
    assert len(scene.get(board)["rows"]) == 3
    dan, eve = import_accounts(
        b"username,name,password,role\ndan,=1+1,,\neve,,chosen by eve,Admin\n", "t.csv"
    )
    assert User.objects.get(username="dan").check_password(dan.password)
    assert eve.password == "chosen by eve" and Token.owner(eve.token).is_admin
    assert {row["team_id"] for row in scene.get(board)["rows"]} == {"ada", "bob", "cyd", "dan"}
    assert len(scene.get("scoreboard")["rows"]) == 3
    assert credentials_csv([dan]).decode().splitlines()[1].startswith(f"dan,'=1+1,{dan.password},")


def test_a_reset_ends_the_old_password_and_token(db):
    old, new = create_account(Entry("", "ada")), reset_account("Ada")
    user = Token.owner(new.token)
    assert user.check_password(new.password) and not user.check_password(old.password)
    assert Token.owner(old.token) is None
    with pytest.raises(UsageError, match="exists already"):
        create_account(Entry("", "ADA"))
    with pytest.raises(UsageError, match="Did you mean 'ada'"):
        reset_account("adda")
