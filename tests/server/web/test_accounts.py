"""Names, passwords and tokens."""

import re

import pytest

from judge.errors import PackageError
from judge.server.accounts import import_accounts, reset_account, update_account
from judge.server.models import Clarification, Site, Team, Token, User
from judge.server.teams import create_team
from tests.server.conftest import PASSWORD

NEW = "another long password"
INVISIBLE = ["\u200b\u200d", "\u3164", "\u2800 \ufe0f", "\u202e\u2060"]
TAKEN = ["Ada Byron", " ada  BYRON", "Ada\u200b Byron", "\uff21da Byron", "OLGA", "the owls"]


def seen(page):
    """The mark in the page's last form."""
    return re.findall(r'name="seen" value="([^"]*)"', page.text)[-1]


@pytest.mark.parametrize("name", INVISIBLE + TAKEN)
def test_no_form_takes_an_invisible_name_or_another_s(scene, name):
    update_account(scene.users["ada"], display_name="Ada Byron")
    create_team(scene.users["ada"], "The Owls")
    own = create_team(scene.users["bob"], "Bob's")
    named = {"display_name": name}
    for who, path, given in (
        ("bob", "/account", {"action": "profile", **named}),
        (None, "/register", {"username": "cy", "password": PASSWORD, **named}),
        ("olga", "/organise/users", {"username": "cy", "role": "contestant", **named}),
        ("olga", "/organise/users/bob", {"is_active": "on", **named}),
        ("bob", "/teams", {"name": name}),
        ("bob", f"/teams/{own.pk}", {"name": name}),
    ):
        response = scene.client(who).post(path, given)
        assert response.status_code == 400, path
        assert ("can be seen" if name in INVISIBLE else "Someone else has") in response.text
    assert (User.objects.count(), Team.objects.count()) == (3, 2)


def test_a_user_name_cannot_copy_a_display_name(scene):
    update_account(scene.users["ada"], display_name="Byron")
    assert scene.client().post("/register", {"username": "byron", "password": PASSWORD}).status_code == 400


def test_namesakes_of_a_list_keep_their_names_and_the_filter_finds_them(scene):
    import_accounts("username,name\nk1,김민수\nk2,김민수\n".encode(), "class.csv")
    scene.users |= {each.username: each for each in User.objects.all()}
    given = {"action": "profile", "display_name": "김민수", "affiliation": "2반"}
    assert scene.client("k1").post("/account", given).status_code == 302
    update_account(scene.users["ada"], display_name="Ada Byron")
    sent = {name: scene.submit(name, 5).pk for name in ("ada", "bob", "k1", "k2")}
    for query, names in (
        ("김민수", "k2 k1"),
        ("ada+byron", "ada"),
        ("BOB", "bob"),
        ("nobody", ""),
        ("%E2%80%8B", ""),
    ):
        found = re.findall(
            r'<td><a href="/submissions/(\d+)', scene.text("olga", f"/submissions?user={query}")
        )
        assert found == [str(sent[each]) for each in names.split()]
    with pytest.raises(PackageError, match="can be seen"):
        import_accounts("username,name\nk3,\u3164\n".encode(), "class.csv")


def test_the_time_zone_can_be_set_where_the_name_cannot(scene):
    Site.change(sign_up_open=False)
    update_account(scene.users["ada"], display_name="Ada Byron")
    tries = ({"time_zone": "Asia/Seoul"}, {"time_zone": "../x"}, {"display_name": "Queen"})
    client = scene.client("ada")
    assert [client.post("/account", {"action": "profile", **each}).status_code for each in tries] == [
        302,
        400,
        403,
    ]
    assert User.objects.values_list("display_name", "time_zone").get(username="ada") == (
        "Ada Byron",
        "Asia/Seoul",
    )


@pytest.mark.parametrize(("who", "path"), [("ada", "/account"), ("olga", "/organise/users/ada")])
def test_a_name_that_changed_meanwhile_is_not_overwritten_unseen(scene, who, path):
    client = scene.client(who)
    marks = re.search(r'name="seen" value="([^"]*)"', client.get(path).text)[1]
    update_account(scene.users["ada"], affiliation="Elsewhere")
    assert client.post(path, {"action": "profile", "is_active": "on", "seen": marks}).status_code == 409


@pytest.mark.parametrize("way", ["own page", "organiser's page", "command"])
def test_a_new_password_ends_the_token_and_other_sessions(scene, way):
    token, other = Token.issue(scene.users["ada"]), scene.client("ada")
    if way == "own page":
        scene.client("ada").post(
            "/account", {"action": "password", "old_password": PASSWORD, "password": NEW}
        )
    elif way == "command":
        reset_account("ada", NEW)
    else:
        scene.client("olga").post("/organise/users/ada", {"action": "reset"})
    assert Token.owner(token) is None
    assert other.get("/account").status_code == 302


def test_a_reload_replaces_no_token(scene):
    client = scene.client("ada")
    given = {"action": "token", "seen": seen(client.get("/account"))}
    shown = client.post("/account", given)
    token = re.search(r"JUDGE_TOKEN=(\w+)", shown.text)[1]
    assert "not replaced again" in client.post("/account", given, follow=True).text
    assert Token.owner(token)
    assert "JUDGE_TOKEN=" in client.post("/account", {"action": "token", "seen": seen(shown)}).text
    assert Token.owner(token) is None


def test_a_reload_replaces_no_credentials(scene):
    client = scene.client("olga")
    reset = {"action": "reset", "seen": seen(client.get("/organise/users/ada"))}
    for name, path, given in (
        ("ada", "/organise/users/ada", reset),
        ("cy", "/organise/users", {"username": "cy", "role": "contestant"}),
    ):
        password = re.search(r"<code>(.*?)</code>", client.post(path, given).text)[1]
        client.post(path, given)
        assert User.objects.get(username=name).check_password(password)


def test_accounts_are_paged_within_a_search(scene):
    User.objects.bulk_create(User(username=f"u{number:03}") for number in range(130))
    first, second = (scene.text("olga", f"/organise/users?q=u&page={number}") for number in (1, 2))
    assert re.findall(r'/organise/users/u(\d+)"', first + second) == [f"{number:03}" for number in range(130)]
    assert "?q=u&amp;page=2" in first and "page=3" not in second


def test_a_line_break_counts_as_one_character(scene):
    client, text = scene.client("ada"), "a\r\n" * 1999 + "😀b"
    assert [client.post("/clarifications", {"text": each}).status_code for each in (text, text + "c")] == [
        302,
        400,
    ]
    assert len(Clarification.objects.get().question) == 4000
