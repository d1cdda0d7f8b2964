import queue
import socket

import psutil
import pytest

from judge.config import load_config
from judge.errors import PackageError, UsageError
from judge.packages import load_problem
from judge.packages.companion import MAX_BYTES
from judge.receiving.folder import find_templates, write_problem
from judge.receiving.listener import listening
from tests.conftest import write_files
from tests.loop.running import post, task

CONFIG = load_config()


@pytest.fixture(scope="module")
def server():
    inbox = queue.Queue()
    with listening(0, inbox) as port:
        yield port, inbox


@pytest.fixture
def receive(server, tmp_path):
    def run(sent):
        port, inbox = server
        assert post(port, sent) == 200
        return write_problem(
            inbox.get_nowait(), tmp_path / "out", find_templates(tmp_path / "out", CONFIG), CONFIG
        )

    return run


def test_it_listens_on_the_loopback_addresses_alone(server):
    port, inbox = server
    sockets = [each for each in psutil.Process().net_connections() if each.status == "LISTEN"]
    addresses = {each.laddr.ip for each in sockets if each.laddr.port == port}
    assert {"127.0.0.1"} <= addresses <= {"127.0.0.1", "::1"}
    for address in addresses:
        assert post(port, task("A"), address, Content_Type="text/plain", Origin="moz-extension://1-2") == 200
        assert inbox.get_nowait().name == "A"


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (b"", {"Origin": "https://page.example"}, 403),
        (b"", {"Origin": "http://localhost:8000"}, 403),
        (b"", {"Origin": "null"}, 403),
        (b"", {"Host": "page.example"}, 403),
        (b"", {"Content_Length": str(MAX_BYTES + 1)}, 413),
        (b"", {"Content_Length": "-1"}, 411),
        (b"[" * 100_000, {}, 400),
        (b'{"name": "A", "tests": [7]}', {}, 400),
        (b'{"name": "\\ud800", "tests": []}', {}, 400),
        (task("A", [("", "")] * 1001), {}, 400),
    ],
    ids=range(10),
)
def test_other_requests_are_refused_with_a_reason(server, body, headers, status):
    port, inbox = server
    assert post(port, body, **headers) == status
    assert inbox.get_nowait().startswith("refused a request")


def test_a_port_in_use_is_named_or_passed_over(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(UsageError, match=f"{port}: another program"), listening(port, queue.Queue()):
            pass
        monkeypatch.setattr("judge.receiving.listener.USUAL_PORTS", (port, 0))
        with listening(None, queue.Queue()) as bound:
            assert bound != port


def test_limits_and_file_names_reach_the_problem(receive):
    files = {name: {"type": "file", "fileName": f"cow.{name[:-3]}"} for name in ("input", "output")}
    problem = load_problem(receive(task("1. Cow", [("1", "2")], **files)).folder, CONFIG)
    assert (problem.limits.time_s, problem.limits.memory_mib) == (1.5, 128)
    assert (problem.title(), problem.input_file, problem.output_file) == ("1. Cow", "cow.in", "cow.out")
    assert [(test.input.read_text(), test.answer.read_text()) for test in problem.tests()] == [("1\n", "2\n")]


@pytest.mark.parametrize(
    "name",
    ["../../x", "/", "", "..", "-rf", "a\nchecker: x.py", "\x1b[2J", "가" * 500, "1e3", "no", "{a: b"],
    ids=range(11),
)
def test_a_name_is_only_text(receive, tmp_path, name):
    sent = task(name, input={"type": "file", "fileName": "../x"}, timeLimit=-1)
    received = receive(sent)
    assert received.folder.parent == tmp_path / "out" and received.folder.name[0] not in ".-"
    problem = load_problem(received.folder, CONFIG)
    assert (problem.input_file, problem.limits.time_s, len(received.notes)) == (None, 2, 1)
    assert not receive(sent).is_new


def test_work_is_never_overwritten(receive, tmp_path):
    write_files(tmp_path, {"template.py": "pass", "template.java": "class Main {}", "out/B/main.py": "mine"})
    first = receive(task("A"))
    assert [path.name for path in first.sources] == ["Main.java", "main.py"]
    edits = {"main.py": "my work", "samples/1.ans": "corrected"}
    write_files(first.folder, edits)
    assert receive(task("A")).folder == first.folder
    assert {name: (first.folder / name).read_text() for name in edits} == edits
    assert receive(task("A", url="https://other.example")).folder.name == "A-2"
    assert receive(task("B")).folder.name == "B-2"
    assert (tmp_path / "out/B/main.py").read_text() == "mine"


def test_an_interactive_problems_samples_are_not_tests(receive):
    received = receive(task("G", interactive=True))
    assert "interactor" in received.notes[0]
    with pytest.raises(PackageError, match="no tests"):
        load_problem(received.folder, CONFIG)
    write_files(received.folder, {"1.in": "7", "interactor.py": "def interact(input, solution): pass"})
    assert [test.name for test in load_problem(received.folder, CONFIG).tests()] == ["main/1"]
