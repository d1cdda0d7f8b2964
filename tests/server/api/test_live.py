"""The commands, against a real server with its worker and sandbox."""

import http.client
import json
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from judge.errors import UsageError
from judge.server.client import Site
from tests.conftest import write_files
from tests.server.api.scene import upload
from tests.server.live import LiveServer, basic, wait_for

API = "/api/contests/cup"
FILES = {
    "contest.yaml": "id: cup\nname: The Cup\nstart_time: now\nduration: 2h\nproblems: [sums]\n",
    "sums/problem.yaml": "title: Sums\nopen_to_hacks: true\ntests: ['*.in']\n",
    "sums/1.in": "1 2\n",
    "sums/1.ans": "3\n",
    "right.py": "print(sum(map(int, input().split())))\n",
    "wrong.py": "print(4)\n",
    "uses.py": "import right\n",
    "round/uses.c": '#include "../three.c"\n',
    "three.c": 'int main() { __builtin_puts("3"); }\n',
}
WITHOUT_THE_EXTRA = "import sys; sys.modules['django'] = None; from judge.cli import main; main()"


def run_without_the_extra(server, *args, **env):
    command = [sys.executable, "-c", WITHOUT_THE_EXTRA, *args]
    return subprocess.run(command, cwd=server.cwd, env=server.env | env, capture_output=True, text=True)


def test_a_contest_from_the_terminal(home, tmp_path):
    """One story, since each start of a server takes seconds."""
    folder = write_files(tmp_path, FILES)
    server = LiveServer(home, "contest.yaml", "--workers", "1", cwd=folder, env={"JUDGE_WORKER_TIMEOUT": "4"})
    ada = server.add_user("ada")
    with server:
        assert "judge user add NAME --organiser" in server.log
        assert "Warning: sums has no validator, so it cannot be open to hacks" in server.log
        feed = server.open(f"{API}/event-feed")
        assert feed.headers["Content-Type"] == "application/x-ndjson"
        check_submitting(server, ada)
        verdicts = (json.loads(line)["data"].get("judgement_type_id") for line in feed if line.strip())
        assert "WA" in verdicts and "AC" in verdicts
        check_refusals(server)
        check_a_crowd_of_feeds(server)

        body = {"problem_id": "sums", "files": upload({"a.py": FILES["right.py"]})}
        credentials = {"Authorization": basic("ada", ada["password"])}
        last = server.request(f"{API}/submissions", data=body, headers=credentials).json["id"]
        start = server.request(API).json["start_time"]
        server.stop(signal.SIGKILL)
        server.args = ("--workers", "1")
        server.start()
        assert server.request(API).json["start_time"] == start
        accepted = f"{API}/judgements?submission_id={last}&judgement_type_id=AC"
        assert len(wait_for(lambda: server.request(accepted).json)) == 1

        (folder / "feed.ndjson").write_bytes(server.request(f"{API}/event-feed?stream=false").body)
        (row,) = json.loads(server.judge("scoreboard", "feed.ndjson", "--json").stdout)["rows"]
        score = server.request(f"{API}/scoreboard").json["rows"][0]["score"]
        assert (score["num_solved"], score["total_time"]) == (row["solved"], f"0:{row['penalty']}:00.000")
        feed = server.open(f"{API}/event-feed")
        assert server.stop() == 0 and "Traceback" not in server.log
        assert feed.read().endswith(b"\n")


def check_submitting(server, user):
    def submit(*args, token=user["token"]):
        return run_without_the_extra(server, "submit", *args, "--server", server.url, JUDGE_TOKEN=token)

    wrong, right = submit("sums", "wrong.py"), submit("A", "right.py", "--json")
    assert (wrong.returncode, wrong.stdout[:2]) == (1, "WA"), wrong.stderr
    assert (right.returncode, json.loads(right.stdout)["verdict"]) == (0, "AC")
    unfollowed = submit("sums", "wrong.py", "--no-wait", "--json")
    assert (unfollowed.returncode, json.loads(unfollowed.stdout)["id"]) == (0, "3")
    for source in ("uses.py", "round/uses.c"):
        assert submit("sums", source).returncode == 0
    for token in ("", "wrong"):
        refused = submit("sums", "right.py", token=token)
        assert refused.returncode == 2 and "JUDGE_TOKEN" in refused.stderr


def check_refusals(server):
    second = server.judge("serve", "--port", server.port)
    assert second.returncode == 2 and f"port {server.port} is in use" in second.stderr
    bare = run_without_the_extra(server, "serve")
    assert bare.returncode == 2 and "judge[server]" in bare.stderr
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request("POST", f"{API}/submissions", headers={"Content-Length": str(1 << 30)})
    assert json.load(connection.getresponse())["code"] == 413
    connection.close()
    connection.request("POST", "/login", iter([bytes(1 << 20)] * 9))  # in chunks, with no stated size
    response = connection.getresponse()
    assert response.status == 413 and b"8 MiB" in response.read()
    connection.close()


def check_a_crowd_of_feeds(server):
    process = psutil.Process(server.process.pid)
    with ExitStack() as feeds:
        for _ in range(100):
            assert feeds.enter_context(server.open(f"{API}/event-feed")).readline()
        assert server.request(f"{API}/scoreboard").status == 200
        assert process.num_threads() < 40
    wait_for(lambda: len(process.net_connections()) < 10, "the server to let go of the feeds")


def test_accounts_from_the_terminal(cli, tmp_path):
    write_files(tmp_path, {"teams.csv": "username;name\nada;\x1b[2J민수\n"})
    assert cli("user", "import", "teams.csv").stdout.splitlines()[1].startswith("ada,")
    made = cli(
        "user", "add", "org", "--organiser", "--ask-password", "--json", input="my own password\n"
    ).json
    assert (made["name"], made["password"], made["role"]) == ("org", "my own password", "organiser")
    listing = cli("user", "list").stdout
    assert "민수" in listing and "organiser" in listing and "\x1b" not in listing


def test_a_site_that_is_down_or_misspelt(cli, tmp_path):
    with socket.socket() as closed:  # bound but not listening, so that the port is nobody else's
        closed.bind(("127.0.0.1", 0))
        write_files(tmp_path, FILES)
        server = f"127.0.0.1:{closed.getsockname()[1]}"
        done = cli("submit", "sums", "right.py", "--server", server, env={"JUDGE_TOKEN": "x"})
    assert done.returncode == 3 and f"cannot reach http://{server}" in done.stderr
    for url in ("file:///tmp", "http://", "http://[", "127.0.0.1:port", "http://127.0.0.1:port"):
        with pytest.raises(UsageError, match="not a site's address"):
            Site(url, "x")
