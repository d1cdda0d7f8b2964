"""Python programs that depend on how their interpreter was started. Each is given `INPUT`."""

# ruff: noqa: E501

INPUT = "3 4\r\nsecond line é\nthird\n".encode()

AWKWARD = {
    "streams": """
        import os, sys
        for each in sys.stdin, sys.stdout, sys.stderr:
            print(each, each.errors, each.line_buffering, each.seekable(), each.isatty(), each.buffer.raw._blksize)
        print(sys.stdin.tell(), repr(input()), sys.stdin.buffer.tell(), sys.stdin is sys.__stdin__)
        print(open("/dev/stdin").read(), os.fstat(0).st_size)
        os.write(1, b"before the buffer")
    """,
    "descriptors": """
        import os
        print([fd for fd in range(200) if os.path.exists(f"/proc/self/fd/{fd}")], os.dup(0))
        print([os.get_inheritable(fd) for fd in range(3)], open(0).read())
    """,
    "mapped_input": "import mmap\nprint(mmap.mmap(0, 0, prot=mmap.PROT_READ).read())",
    "main_module": """
        import sys, __main__
        print(list(globals()), __name__, __file__, __spec__, __package__, __cached__, type(__loader__))
        print(__main__.__dict__ is globals(), __builtins__, __loader__.path, sys._getframe().f_back)
        print(sys.argv, sys.orig_argv, sys.path, sys.flags, sys.executable, sys.prefix, sys.warnoptions)
        print(sorted(sys.modules), sorted(sys.path_importer_cache), len(sys.meta_path), dir(sys))
    """,
    "preloaded": """
        '''Imports all that may be preloaded.'''
        import array, bisect, cmath, collections, copy, dataclasses, datetime, decimal, enum, fractions
        import functools, heapq, itertools, json, math, operator, random, re, statistics, string, struct
        import sys, typing
        print(sorted(sys.modules), decimal.getcontext())
        random.seed(1)
        print(random.random(), datetime.datetime.fromtimestamp(0))
    """,
    "late_import": "import sys\nsys.modules['heapq'] = 5\nprint('re' in sys.modules)\nimport heapq, re\nprint(heapq)",
    "surroundings": """
        import locale, os, resource, site
        print(os.environ, os.getcwd(), os.listdir(), os.getuid(), os.getgid(), os.umask(0), site.getuserbase())
        print(os.getsid(0) == os.getpgrp() == os.getpid(), locale.setlocale(locale.LC_ALL))
        for name in "STACK", "CPU", "FSIZE", "NOFILE", "CORE", "NICE", "AS":
            print(resource.getrlimit(getattr(resource, "RLIMIT_" + name)))
        wanted = ("Cap", "Seccomp", "NoNewPrivs", "SigBlk", "SigIgn", "SigCgt", "Threads")
        print([line for line in open("/proc/self/status") if line.startswith(wanted)])
    """,
    "denied": """
        import os, socket
        for call, *arguments in (os.fork,), (socket.socket,), (os.chmod, ".", 0o777), (open, "/etc/passwd"), (
            os.listdir, "../.."), (os.listdir, ".."), (os.mkdir, "../beside"):
            try:
                print(call(*arguments))
            except OSError as error:
                print(error)
    """,
    "recursion": """
        def down(depth):
            try:
                return down(depth + 1)
            except RecursionError:
                return depth
        print(down(0))
    """,
    "deep_stack": """
        import functools, sys
        sys.setrecursionlimit(10**6)
        @functools.cache
        def down(depth):
            return depth and down(depth - 1) + 1
        print(down(50000))
    """,
    "threads": """
        import signal, sys, threading, time
        def late():
            time.sleep(0.02)
            signal.pthread_kill(threading.main_thread().ident, 0)
            print(time.clock_gettime(time.pthread_getcpuclockid(threading.main_thread().ident)) > 0)
        threading.stack_size(64 << 20)
        threading.Thread(target=late).start()
        threading.Thread(target=time.sleep, args=(100,), daemon=True).start()
    """,
    "exit_handlers": """
        import atexit, collections
        class Last:
            def __del__(self):
                print("deleted")
        kept = collections.kept = Last()
        atexit.register(print, "at exit")
    """,
    "replaced_stdout": "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\nprint(1)",
    "own_stdout": """
        import os, sys
        class Writer(list):
            write = list.append
            def flush(self):
                os.write(1, b"flushed")
        print("lost?")
        sys.stdout = Writer()
    """,
    "stubbed_flush": "import sys\nsys.stdout.buffer.write(b'buffered')\nsys.stdout.flush = lambda: None",
    "closed_stdout": "import sys\nprint(1)\nsys.stdout.close()",
    "own_file": "out = open(1, 'w')\nout.write('flushed as it is freed')",
    "old_file": "out = open(1, 'w')\nout.write('older than a collection')\nkept = [[] for _ in range(9000)]",
    "frozen_file": "import gc\nout = open(1, 'w')\nout.write('frozen')\ngc.freeze()",
    "destructor": "class Last:\n    __slots__ = ()\n    def __del__(self): print('deleted')\nkept = Last()",
    "open_generator": """
        def numbers():
            try:
                yield 1
            finally:
                print("closed")
        next(kept := numbers())
    """,
    "weak_callback": "import sys, _weakref\nsys.kept = _weakref.ref(target := {1}, len)  # which complains",
    "only_exit_handler": "import atexit\natexit.register(print, 'at exit')",
    "traced": "import sys\nsys.settrace(lambda frame, event, _: print(frame.f_code.co_name, event))",
    "profiled": "import sys\nsys.setprofile(lambda frame, event, _: print(frame.f_code.co_name, event))",
    "changed_builtins": "import builtins\nbuiltins.any = builtins.vars = print\nout = open(1, 'w')\nout.write('1')",
    "low_recursion_limit": "import sys\nsys.setrecursionlimit(3)\nsys.stdout.write('1')",
    "c_stream": "import ctypes\nctypes.CDLL(None).printf(b'buffered by C')",
    "byte_order_mark": "\ufeffimport math\r\nprint(math.pi)\r",
    "other_encoding": "# coding: latin-1\nprint(len('é'))",
    "null_byte": "print(1)\0",
    "future": "from __future__ import annotations\nx: nothing = 1\nprint(__annotations__)",
    "failed_flush": "import os\nprint(1)\nos.close(1)",
    "abrupt_exit": "import os\nprint('lost')\nos._exit(3)",
    "exit_code": "print(1)\nexit(259)",
    "exit_text": "raise SystemExit('words')",
    "traceback": "import traceback\ndef f():\n    traceback.print_stack()\n    [][0]\nf()",
    "syntax_error": "import math\nprint(",
    "warning": "print(1 is 1)",
    "interrupt": "raise KeyboardInterrupt",
    "abort": "import os\nos.abort()",
    "own_kill": "import os\nos.kill(os.getpid(), 9)",
    "signals": """
        import gc, signal, time
        print([signal.getsignal(each) for each in signal.valid_signals()], gc.isenabled(), gc.get_freeze_count())
        signal.signal(signal.SIGALRM, lambda *_: exit(7))
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        time.sleep(5)
    """,
    "hashes": "print(hash('a'), {'a', 'b', 'c', 'd'})",
    "files": "open('made', 'w').write('x' * 3_000_000)\nprint(len(open('made').read()))",
    "memory": "import decimal\nprint(len(bytearray(b'x') * 40_000_000))",
}

# What a package's own programs may do besides.
FORKING = {
    "children": """
        import multiprocessing, os, subprocess
        print(subprocess.check_output("env; ls /proc/self/fd", shell=True), flush=True)
        if not os.fork():
            exit(3)
        print(os.wait()[1], len([open(__file__) for _ in range(500)]))
    """,
    "own_child_killed": """
        import subprocess
        child = subprocess.Popen(["sleep", "20"])
        child.terminate()
        print(child.wait())
    """,
}
