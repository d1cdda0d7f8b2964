"""Password resets, through a real SMTP connection on the loopback interface."""

import email.policy
import re
import socketserver
import threading
from datetime import datetime, timedelta

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.test import override_settings

from judge.errors import UsageError
from judge.server import mail
from judge.server.models import Site, Token, User
from judge.server.settings import _mail_server
from tests.server.conftest import PASSWORD

PUBLIC = "https://judge.example.org"
NEW = "another long password"


class Smtp(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if self.server.refuses:
                self.wfile.write(b"554 no\r\n")
                continue
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                content = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.letters.append(email.message_from_bytes(content, policy=email.policy.default))
            self.wfile.write(b"250 done\r\n")


class Mailbox(socketserver.TCPServer):
    refuses = False

    def take(self):
        """Each letter since the last call, as its recipient and the path of its link."""
        mail._OUTBOX.submit(lambda: None).result()
        letters, self.letters = self.letters, []
        return [(each["To"], re.search(rf"{PUBLIC}(/\S+)", each.get_content())[1]) for each in letters]


@pytest.fixture
def mailbox(scene):
    User.objects.filter(username="ada").update(email="ada@example.org")
    with Mailbox(("127.0.0.1", 0), Smtp) as server:
        server.letters = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        smtp = _mail_server(f"smtp://127.0.0.1:{server.server_address[1]}")
        with override_settings(SENDS_MAIL=True, PUBLIC_URL=PUBLIC, **smtp):
            yield server
            mail._OUTBOX.submit(server.shutdown).result()


def ask(scene, address, **options):
    return scene.client(**options).post("/lost-password", {"email": address})


@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_link_resets_the_password_once(scene, mailbox, language):
    Site.change(private=True)
    token, old = Token.issue(scene.users["ada"]), scene.client("ada")
    ask(scene, " Ada@Example.org", headers={"Host": "other.example", "Accept-Language": language})
    [(to, link)] = mailbox.take()
    client = scene.client()
    assert (to, client.get(link).status_code) == ("ada@example.org", 200)
    assert (
        client.get(link.replace(str(scene.users["ada"].pk), str(scene.users["bob"].pk), 1)).status_code == 404
    )
    assert [client.post(link, {"password": each}).status_code for each in ("short", NEW, PASSWORD)] == [
        400,
        302,
        404,
    ]
    assert User.objects.get(username="ada").check_password(NEW)
    assert Token.owner(token) is None and old.get("/account").status_code == 302


def test_a_link_expires(scene, mailbox, monkeypatch):
    ask(scene, "ada@example.org")
    [(_, link)] = mailbox.take()
    monkeypatch.setattr(default_token_generator, "_now", lambda: datetime.now() + timedelta(minutes=61))
    assert scene.client().get(link).status_code == 404


def test_replies_and_limits_do_not_tell_who_has_an_account(scene, mailbox):
    User.objects.filter(username="bob").update(email="bob@example.org", is_active=False)
    for name in ("ada", "bob", "nobody"):
        replies = [ask(scene, f"{name}@example.org") for _ in range(4)]
        assert [(each.status_code, each.get("Location")) for each in replies] == [(302, "/login")] * 3 + [
            (429, None)
        ]
    assert [to for to, _ in mailbox.take()] == ["ada@example.org"] * 3
    assert [ask(scene, f"{number}@example.org").status_code for number in range(20)][-1] == 429


def test_an_address_counts_once_its_owner_confirms_it(scene, mailbox):
    bob, given = scene.client("bob"), {"action": "mail", "email": "bob@example.org"}
    assert bob.post("/account", {**given, "current_password": "wrong"}).status_code == 400
    bob.post("/account", {**given, "current_password": PASSWORD})
    ask(scene, "bob@example.org")
    [(_, link)] = mailbox.take()
    assert [each.get(link).status_code for each in (scene.client("ada"), bob, bob)] == [404, 302, 404]
    assert User.objects.get(username="bob").email == "bob@example.org"
    assert "bob@example.org" not in scene.text("ada", "/users/bob")


def test_registering_sends_a_confirmation(scene, mailbox):
    client, given = scene.client(), {"email": "cy@example.org", "time_zone": "Asia/Seoul"}
    client.post("/register", {"username": "cy", "password": PASSWORD, **given})
    assert User.objects.get(username="cy").email == ""
    client.get(mailbox.take()[0][1])
    assert User.objects.values(*given).get(username="cy") == given


def test_a_refusing_mail_server_is_logged_and_not_shown(scene, mailbox, monkeypatch):
    mailbox.refuses, logged = True, []
    monkeypatch.setattr(mail.log, "error", lambda *parts: logged.append(parts))
    assert ask(scene, "ada@example.org").status_code == 302
    assert mailbox.take() == [] and len(logged) == 1


def test_the_address_of_the_mail_server():
    parsed = _mail_server("smtp+starttls://me%40x:p%2Fw@mail.example")
    assert list(parsed.values()) == ["mail.example", 587, "me@x", "p/w", True, False]
    for url in ("mail.example", "smtp://", "smtp://mail.example:x", "http://mail.example", "smtp://["):
        with pytest.raises(UsageError, match="must look like"):
            _mail_server(url)
