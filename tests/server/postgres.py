"""A real PostgreSQL of the test's own, on a free loopback port and on a socket in its folder."""

import os
import pwd
import secrets
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psutil
import psycopg


def programs_folder():
    """Debian keeps the server's programs off the PATH. None if it is not installed."""
    installed = sorted(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3])
    )
    initdb = installed[-1] if installed else shutil.which("initdb")
    return initdb and Path(initdb).resolve().parent


class Postgres:
    """`with Postgres() as server: url = server.create_database()`. `durable` makes commits reach the disk."""

    def __init__(self, *, durable=False):
        self._durable = durable
        self._numbers = count(1)
        self._password = secrets.token_hex(12)
        # PostgreSQL refuses to run as root.
        nobody = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
        self._identity = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []} if nobody else {}

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="judge-postgres-", dir="/tmp"))
        try:
            self._create()
            self.start()
        except BaseException:
            shutil.rmtree(self.folder)
            raise
        return self

    def __exit__(self, *exception):
        if (self.folder / "data" / "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self.folder)

    def url(self, database):
        return f"postgresql://judge:{self._password}@127.0.0.1:{self.port}/{database}"

    def create_database(self):
        """The URL of a new, empty one."""
        name = f"site{next(self._numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def processes(self):
        main = psutil.Process(int((self.folder / "data" / "postmaster.pid").read_text().split()[0]))
        return [main, *main.children()]

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--timeout=120", "--pgdata=data", "--log=log")

    def crash(self):
        """Ends it with no checkpoint and no goodbye to its clients."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate", "--pgdata=data")

    def _create(self):
        (self.folder / "password").write_text(self._password)
        if self._identity:
            os.chown(self.folder, self._identity["user"], self._identity["group"])
            (self.folder / "password").chmod(0o644)
        options = "--username=judge --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --no-locale"
        self._run("initdb", "--pgdata=data", "--no-sync", *options.split())
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        with (self.folder / "data" / "postgresql.conf").open("a") as file:
            file.write(f"port = {self.port}\nlisten_addresses = '127.0.0.1'\n")
            file.write(f"unix_socket_directories = '{self.folder}'\n")
            file.write(f"fsync = {self._durable}\nmax_connections = 200\n")

    def _run(self, program, *args):
        done = subprocess.run(
            [programs_folder() / program, *args],
            cwd=self.folder,
            env={"PATH": "/usr/bin:/bin"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            **self._identity,
        )
        log = self.folder / "log"
        assert done.returncode == 0, done.stderr + (log.read_text()[-2000:] if log.exists() else "")
