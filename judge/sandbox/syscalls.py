"""Which system calls a run may not make. What is not listed is let through, unknown calls included."""

from collections.abc import Iterator
from errno import EAGAIN, ENOLCK, ENOSYS, ENOTTY, EOPNOTSUPP, EPERM
from typing import NamedTuple

from judge.sandbox.command import Level, Profile

ASK_KEEPER = -1  # in place of an errno: launcher/notify.c answers
PRETEND = 0  # in place of an errno: succeed, and do nothing


class Test(NamedTuple):
    argument: int
    operator: str  # "!=", ">=", or "&" for (argument & operand) == masked
    operand: int
    masked: int = 0


class Rule(NamedTuple):
    call: str
    errno: int
    tests: tuple[Test, ...] = ()


# The values are the same on x86-64 and aarch64.
_CLONE_THREAD = 0x10000
_CLONE_NEWUSER = 0x10000000  # without it, a run lacks the capability to create any other namespace
_MAP_SHARED, _MAP_ANONYMOUS, _MAP_NORESERVE, _PROT_WRITE = 0x1, 0x20, 0x4000, 0x2
_O_ACCMODE, _O_TRUNC = 0x3, 0x200
_AF_UNIX, _SOCK_DGRAM, _SOCK_RAW, _SO_SNDBUF = 1, 2, 3, 7
_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE = 1, 4
_SET_LOCK = (6, 7, 37, 38)  # F_SETLK, F_SETLKW and their F_OFD_ forms
_WATCH_FILE = (5, 36, 1024, 1026)  # F_GETLK, F_OFD_GETLK, F_SETLEASE, F_NOTIFY
_SET_OWNER = (8, 15)  # F_SETOWN and F_SETOWN_EX, which aim SIGIO at any process
_F_SETPIPE_SZ, _F_SET_RW_HINT = 1031, 1036
_FILE_AND_SOCKET_IOCTLS = (ord("f"), ord("v"), ord("X"), 0x89, 0x94, 0xF5)  # by their type byte
_LARGE_BYTES = 256 << 20
_SIGKILL = 9
# The calls that send a signal, and which of their arguments it is.
_SIGNAL_ARGUMENTS = {"kill": 1, "tkill": 1, "tgkill": 2, "rt_sigqueueinfo": 1, "rt_tgsigqueueinfo": 2}

_NEVER = """
    socket bind connect listen accept accept4
    ptrace process_vm_writev process_madvise process_mrelease pidfd_getfd perf_event_open userfaultfd bpf
    setns chroot pivot_root open_tree open_tree_attr move_mount fsopen fsconfig fsmount fspick
    mount_setattr name_to_handle_at open_by_handle_at quotactl quotactl_fd
    add_key request_key keyctl syslog acct swapon swapoff reboot kexec_load kexec_file_load
    init_module finit_module delete_module
    shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop semctl mq_open mq_unlink
    inotify_init inotify_init1 fanotify_init vmsplice sync syncfs migrate_pages move_pages
"""
# These fail with "no such call". Libraries then use older calls, whose arguments a filter can inspect.
_ABSENT = """
    clone3 openat2 fchmodat2 io_uring_setup io_uring_enter io_uring_register io_setup memfd_secret
    pidfd_open pidfd_send_signal
"""
_ATTRIBUTES = """
    setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat file_setattr
"""


def _each(calls: str, errno: int, *tests: Test) -> Iterator[Rule]:
    return (Rule(call, errno, tests) for call in calls.split())


def _equals(argument: int, value: int) -> Test:
    """Compares only the lower 32 bits. The kernel ignores the rest of an int, so a run could vary it."""
    return Test(argument, "&", 0xFFFFFFFF, value)


def _has(argument: int, bits: int) -> Test:
    return Test(argument, "&", bits, bits)


def shared_rules(level: Level, profile: Profile, landlock_abi: int) -> Iterator[Rule]:
    """The rules that do not hinder the launcher itself. It loads them once, and all its runs inherit them."""
    compiler = profile is Profile.COMPILER
    yield from _each(_NEVER, EPERM)
    yield from _each(_ABSENT, ENOSYS)
    if profile is Profile.SOLUTION:
        yield from _each("fork vfork", EAGAIN)
    yield from _each(_ATTRIBUTES + "fallocate", EOPNOTSUPP)
    yield Rule("socketpair", EPERM, (Test(0, "!=", _AF_UNIX),))
    for kind in (_SOCK_DGRAM, _SOCK_RAW):  # these can send to any address, not only to their pair
        yield Rule("socketpair", EPERM, (Test(1, "&", 0xF, kind),))

    yield Rule("setsockopt", PRETEND, (_equals(2, _SO_SNDBUF),))  # a larger buffer would hide memory

    # Runs could signal to each other by locking a file that all can read. Go's compiler must believe it can.
    yield Rule("flock", PRETEND if compiler else ENOLCK)
    for request in _SET_LOCK:
        yield Rule("fcntl", PRETEND if compiler else ENOLCK, (_equals(1, request),))
    for request in (*_WATCH_FILE, *_SET_OWNER, _F_SETPIPE_SZ, _F_SET_RW_HINT):
        yield Rule("fcntl", EPERM, (_equals(1, request),))
    for kind in _FILE_AND_SOCKET_IOCTLS:
        yield Rule("ioctl", ENOTTY, (Test(1, "&", 0xFF00, kind << 8),))

    # A run may have the same user id as its keeper or judge, so the kernel would let it slow them down.
    yield from _each("setpriority ioprio_set sched_setparam sched_setattr", EPERM)
    yield Rule("sched_setscheduler", PRETEND)  # if it is refused, Mono says so in the program's output
    yield from _each("prlimit64 sched_setaffinity", EPERM, Test(0, "!=", 0))
    yield Rule("prctl", EPERM, (_equals(0, _PR_SET_DUMPABLE),))  # would hide it from measurement

    if level is Level.FULL or not compiler:
        yield Rule("process_vm_readv", EPERM)
    yield from _each("chown lchown fchown", PRETEND if compiler else EPERM)
    if level is Level.LANDLOCK or not compiler:
        yield from _each("utime utimes futimesat utimensat", PRETEND if compiler else EPERM)
    if level is Level.LANDLOCK:
        yield from _each("setpgid unshare mount umount2", EPERM)
    if 0 < landlock_abi < 3:  # Landlock covers truncation only from its third version
        yield Rule("truncate", EPERM)
        for call, flags in (("open", 1), ("openat", 2)):
            for not_writing in (0, _O_ACCMODE):
                yield Rule(call, EPERM, (Test(flags, "&", _O_ACCMODE | _O_TRUNC, not_writing | _O_TRUNC),))


def run_rules(level: Level, profile: Profile, landlock_abi: int, *, has_parents: bool) -> Iterator[Rule]:
    """The rules on calls that the launcher needs too. Each run must load these, so they are kept few."""
    compiler = profile is Profile.COMPILER
    yield Rule("memfd_create", EPERM)
    yield Rule("fchownat", PRETEND if compiler else EPERM)
    if level is Level.FULL:
        yield Rule("unshare", EPERM)  # mount and its like are left to the kernel: a run has no capabilities
    if profile is Profile.SOLUTION:
        yield Rule("clone", EAGAIN, (Test(0, "&", _CLONE_THREAD, 0),))
    else:
        yield Rule("clone", EPERM, (_has(0, _CLONE_NEWUSER),))
    if not compiler:
        yield from _each("chmod fchmod fchmodat", EPERM)

    private = Test(3, "&", _MAP_SHARED | _MAP_ANONYMOUS | _MAP_NORESERVE, _MAP_ANONYMOUS)
    yield Rule("mmap", ASK_KEEPER, (Test(1, ">=", _LARGE_BYTES), _has(2, _PROT_WRITE), private))
    yield Rule("mmap", ASK_KEEPER, (_has(3, _MAP_SHARED | _MAP_ANONYMOUS),))
    yield Rule("mmap", ASK_KEEPER, (Test(3, "&", _MAP_ANONYMOUS, 0), _equals(4, 0)))  # standard input

    if level is Level.LANDLOCK:
        yield Rule("setsid", EPERM)
        yield Rule("prctl", EPERM, (_equals(0, _PR_SET_PDEATHSIG),))
        if compiler:
            yield from _each("chmod fchmod fchmodat", ASK_KEEPER)
            yield Rule("process_vm_readv", EPERM)

    # The keeper notes every SIGKILL, to tell the run's own from the machine's. Where Landlock is too old
    # to confine signals, the keeper must also check the target of every other signal. At level full,
    # the only processes to protect are the interpreters that runs are forked from.
    checks_targets = (level is Level.LANDLOCK or has_parents) and landlock_abi < 6
    for call, argument in _SIGNAL_ARGUMENTS.items():
        yield Rule(call, ASK_KEEPER, () if checks_targets else (_equals(argument, _SIGKILL),))
