"""Compiles the rules of syscalls.py through libseccomp's run-time library, which needs no headers."""

import ctypes
import os
import struct
from collections.abc import Iterable

from judge.errors import SandboxError
from judge.sandbox.command import Level, Profile
from judge.sandbox.inputs import anonymous_file
from judge.sandbox.syscalls import ASK_KEEPER, Rule, run_rules, shared_rules

_ALLOW, _NOTIFY, _ERRNO, _TRACE = 0x7FFF0000, 0x7FC00000, 0x00050000, 0x7FF00000
_RETURN = 0x06
_ATTRIBUTE_FOREIGN_ARCHITECTURE, _ATTRIBUTE_OPTIMISE, _BINARY_TREE = 2, 8, 2
_OPERATORS = {"!=": 1, ">=": 5, "&": 7}
_INSTRUCTION = struct.Struct("HBBI")

# Calls that an installed libseccomp may be too old to name. From 424 on, architectures share their numbers.
_RECENT_CALLS = {
    "pidfd_send_signal": 424,
    "io_uring_setup": 425,
    "io_uring_enter": 426,
    "io_uring_register": 427,
    "open_tree": 428,
    "move_mount": 429,
    "fsopen": 430,
    "fsconfig": 431,
    "fsmount": 432,
    "fspick": 433,
    "pidfd_open": 434,
    "clone3": 435,
    "openat2": 437,
    "pidfd_getfd": 438,
    "process_madvise": 440,
    "mount_setattr": 442,
    "quotactl_fd": 443,
    "memfd_secret": 447,
    "process_mrelease": 448,
    "fchmodat2": 452,
    "setxattrat": 463,
    "removexattrat": 466,
    "open_tree_attr": 467,
    "file_setattr": 469,
}


def landlock_abi() -> int:
    """The kernel's version of Landlock, or 0 where it is absent or switched off."""
    create_ruleset, ask_version = 444, 1
    return max(0, int(ctypes.CDLL(None).syscall(create_ruleset, None, ctypes.c_size_t(0), ask_version)))


def compile_filters(level: Level, profile: Profile, abi: int, *, has_parents: bool = False) -> bytes:
    """The launcher's filter and then the run's. Each starts with its number of instructions."""
    try:
        library = ctypes.CDLL("libseccomp.so.2")
    except OSError as error:
        raise SandboxError("libseccomp is not installed") from error
    library.seccomp_init.restype = ctypes.c_void_p
    both = shared_rules(level, profile, abi), run_rules(level, profile, abi, has_parents=has_parents)
    return b"".join(_compile(library, rules) for rules in both)


def _compile(library: ctypes.CDLL, rules: Iterable[Rule]) -> bytes:
    context = ctypes.c_void_p(library.seccomp_init(_ALLOW))
    try:
        foreign = library.seccomp_attr_set(context, _ATTRIBUTE_FOREIGN_ARCHITECTURE, _ERRNO | 38)  # ENOSYS
        _check(foreign, "deny foreign architectures")
        library.seccomp_attr_set(context, _ATTRIBUTE_OPTIMISE, _BINARY_TREE)  # absent before version 2.5
        for rule in rules:
            _add(library, context, rule)
        with os.fdopen(anonymous_file(), "rb") as exported:
            _check(library.seccomp_export_bpf(context, exported.fileno()), "export the filter")
            exported.seek(0)
            program = exported.read()
    finally:
        library.seccomp_release(context)
    # An older libseccomp has no action for asking the keeper. The rules used TRACE, which is swapped here.
    instructions = [
        _INSTRUCTION.pack(code, if_true, if_false, _NOTIFY if (code, value) == (_RETURN, _TRACE) else value)
        for code, if_true, if_false, value in _INSTRUCTION.iter_unpack(program)
    ]
    return struct.pack("H", len(instructions)) + b"".join(instructions)


def _add(library: ctypes.CDLL, context: ctypes.c_void_p, rule: Rule) -> None:
    number = _RECENT_CALLS.get(rule.call) or library.seccomp_syscall_resolve_name(rule.call.encode())
    if number < -1:  # a call that this architecture does not have
        return
    action = _TRACE if rule.errno == ASK_KEEPER else _ERRNO | rule.errno
    tests = b"".join(
        struct.pack("IIQQ", test.argument, _OPERATORS[test.operator], test.operand, test.masked)
        for test in rule.tests
    )
    added = library.seccomp_rule_add_array(context, action, number, len(rule.tests), tests)
    _check(added, f"add a rule for {rule.call}")


def _check(status: int, step: str) -> None:
    if status < 0:
        raise SandboxError(f"libseccomp cannot {step}: {os.strerror(-status)}")
