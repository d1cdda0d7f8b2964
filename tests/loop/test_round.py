"""A whole round, as a contestant plays it."""

import shlex

from tests.conftest import write_files
from tests.loop.running import port_of, post, running, task

TEMPLATE = "#include <cstdio>\nint main() {\n}\n"
LARGEST = """
    #include <cstdio>
    int main() {
        int n, values[100];
        scanf("%%d", &n);
        for (int i = 0; i < n; i++) scanf("%%d", &values[i]);
        int best = %s;
        for (int i = %d; i < n; i++) if (values[i] > best) best = values[i];
    #ifdef LOCAL
        fprintf(stderr, "first=%%d best=%%d\\n", values[0], best);
    #endif
        printf("%%d\\n", best);
    }
"""
HELPERS = {
    "gen.py": "import random\nprint(2)\nprint(random.randint(-5, 5), random.randint(-5, 5))\n",
    "brute.py": "input()\nprint(max(map(int, input().split())))\n",
}


def test_receive_fail_debug_stress_keep_and_pass(cli, tmp_path, home):
    write_files(tmp_path, {"template.cpp": TEMPLATE})
    batch = {"id": "round", "size": 3}
    with running(tmp_path, home, "listen", "--port", 0, "--once") as listener:
        port = port_of(listener)
        samples = [("3\n1 5 2\n", "5\n"), ("2\n9 4\n", "9\n")]
        sent = [
            task("A. Sum", batch=batch),
            task("B. Largest", samples, batch=batch),
            task("C. Ok", batch=batch),
        ]
        assert [post(port, each) for each in sent] == [200] * 3
        assert listener.process.wait(60) == 0
    assert [path.read_text() for path in tmp_path.glob("*/main.cpp")] == [TEMPLATE] * 3
    folder = tmp_path / "B-Largest"

    def judge(*args):
        return cli(*args, cwd=folder)

    write_files(folder, {"main.cpp": LARGEST % (0, 1), **HELPERS})
    failed = judge("run", "main.cpp")
    assert failed.returncode == 1 and "of 1.5 s" in failed.stdout
    assert 'sample/2: line 1: expected "9", found "4"' in failed.stdout and "best=" not in failed.stdout
    assert "first=9 best=4" in judge("run", "main.cpp", "--debug").stdout

    write_files(folder, {"main.cpp": LARGEST % (0, 0)})
    assert judge("run", "main.cpp").returncode == 0
    found = judge("stress", "main.cpp", "--gen", "gen.py", "--brute", "brute.py", "--budget", 4)
    assert found.returncode == 1 and 'found "0"' in found.stdout
    keep = shlex.split(found.stdout.partition("To keep it as a test:")[2].splitlines()[1])
    assert judge(*keep[1:]).returncode == 0
    kept = judge("run", "main.cpp", "--json").json
    assert (kept["verdict"], kept["tests"][-1]["name"]) == ("WA", "main/added/hack-1")

    write_files(folder, {"main.cpp": LARGEST % ("values[0]", 1)})
    passed = judge("run", "main.cpp", "--json").json
    assert (passed["verdict"], passed["score"], len(passed["tests"])) == ("AC", 100, 3)
