"""Level `none`: the parent of one run. A script of its own, so that it imports nothing of judge.

A run started by judge itself would inherit judge's peak memory, and would outlive a judge that is killed.
The script's argument is a socket to judge. From it the script reads the run's settings. To it the script
writes the run's process id, and later how the run ended. It kills the run if judge sends a byte or dies.
If judge dies, it also removes the working folder.
"""

import marshal
import os
import resource
import select
import signal
import sys
import time

KILL, DONE = b"k", b"d"


def _limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, hard if kind == resource.RLIMIT_STACK else value))


def _become_run(argv: list[str], environment: dict[str, str], limits: dict[int, int], errors: int) -> None:
    try:
        os.setsid()
        for number in signal.valid_signals():
            if signal.getsignal(number) is signal.SIG_IGN:  # by Python, nohup, or a shell's `&`
                signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        os.umask(0o022)
        for kind, value in limits.items():
            try:
                _limit(kind, value)
            except ValueError:
                if kind != resource.RLIMIT_STACK:  # macOS may not let a stack grow
                    raise
        os.execve(argv[0], argv, environment)
    except (OSError, ValueError) as error:
        os.write(errors, str(getattr(error, "strerror", error)).encode())
    finally:
        os._exit(127)


def _kill_group(pid: int) -> None:
    try:  # noqa: SIM105 (contextlib is slow to import)
        os.killpg(pid, signal.SIGKILL)
    except OSError:
        pass


def _keep(judge: int) -> None:
    with os.fdopen(judge, "rb", buffering=0, closefd=False) as requests:
        argv, environment, limits = marshal.load(requests)
    child_ended, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    errors, child_errors = os.pipe()
    started = time.monotonic()
    pid = os.fork()
    if pid == 0:
        _become_run(argv, environment, limits, child_errors)
    try:
        for fd in (0, 1, child_errors):
            os.close(fd)
        os.write(judge, b"%d %s\n" % (pid, os.read(errors, 1024)))
        events = select.poll()
        events.register(judge, select.POLLIN)
        events.register(child_ended, select.POLLIN)
        while not (ended := os.wait4(pid, os.WNOHANG))[0]:
            if any(fd == judge for fd, _ in events.poll()):
                _kill_group(pid)
                ended = os.wait4(pid, 0)
                break
            os.read(child_ended, 1024)
    finally:
        _kill_group(pid)
    _, status, usage = ended
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    os.write(
        judge,
        b"%d %f %f %d\n" % (status, usage.ru_utime + usage.ru_stime, time.monotonic() - started, peak_bytes),
    )


def main() -> None:
    judge, folder = int(sys.argv[1]), os.getcwd()  # noqa: PTH109
    os.set_inheritable(judge, False)
    try:
        _keep(judge)
        while message := os.read(judge, 1):
            if message == DONE:
                return
    except (ConnectionError, EOFError):
        pass
    import shutil

    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
