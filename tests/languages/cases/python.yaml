accepted: {files: {a.py: "print(sum(map(int, input().split()))); exit()"}}
wrong: {files: {a.py: "print(4)"}, verdict: WA}
endless: {files: {a.py: "while True: pass"}, time_s: 0.3, verdict: TLE}
hoarding: {files: {a.py: "a = [[i] * 1000 for i in range(50000)]"}, memory_mib: 128, verdict: MLE}
one huge block: {files: {a.py: "a = [0] * 10**13"}, verdict: MLE}
crash:
  files: {내 풀이.py: "def f():\n    return [][1]\nf()\n"}
  verdict: RTE
  says: 'IndexError: .* \(line 2 of 내 풀이.py\)'
syntax error: {files: {a.py: "print(3)\nif True print(1)\n"}, verdict: CE, says: '"a.py", line 2'}
syntax error in a module: {files: {main.py: "import util", util.py: "\ndef f(:\n"}, verdict: CE, says: 'util.py", line 2'}
a broken file that is never imported:
  {files: {main.py: "1 // 0", scratch.py: "def f(:"}, verdict: RTE, says: ZeroDivisionError}
a syntax error raised while running: {files: {a.py: "eval('1 +')"}, verdict: RTE, says: SyntaxError}
a comment in a legacy encoding: {files: {a.py: "\n\n# <<C7>><<D1>>\n1 // 0"}, verdict: CE, says: line 3}
a declared legacy encoding: {files: {a.py: "# coding: cp949\n# <<C7>><<D1>>\nprint(3)"}}
as Windows saves it: {files: {-A B.PY: "<<EF>><<BB>><<BF>>if True:\r\n    print(3)\r\n"}}
named for a module: {files: {random.py: "import random\nprint(random.randint(3, 3))"}}
several files: {files: {solve.py: "from lib.util import three\nprint(three)", lib/util.py: "three = 3"}}
only the standard library: {files: {a.py: "import msgspec"}, verdict: RTE, says: standard library}
no installed packages:
  files: {a.py: "import sys\nprint(3 + sum(p.startswith('/usr') and p.endswith('-packages') for p in sys.path))"}
stdin by name: {files: {a.py: "print(sum(map(int, open('/dev/stdin').read().split())))"}}
deep recursion:
  files:
    a.py: |
      import functools, resource, sys
      resource.setrlimit(resource.RLIMIT_STACK, (2**29, resource.RLIM_INFINITY))
      sys.setrecursionlimit(10**6)
      # A cache recurses in C. Python 3.12 and 3.13 put a limit of their own on that.
      cache = functools.lru_cache(None) if sys.version_info < (3, 12) else lambda function: function
      @cache
      def depth(n): return n and depth(n - 1) + 1
      print(depth(50000) - 49997)
a thread with a large stack:
  files:
    a.py: |
      import sys, threading
      sys.setrecursionlimit(10**6)
      threading.stack_size(1 << 29)
      def depth(n): return n and depth(n - 1) + 1
      threading.Thread(target=lambda: print(depth(100000) - 99997)).start()
an error in a thread:
  files: {a.py: "import threading\nthreading.Thread(target=lambda: 1 // 0).start()"}
  verdict: WA
  says: 'reported ZeroDivisionError.*line 2 of a.py'
garbage is not held against it:
  memory_mib: 128
  files:
    a.py: |
      kept = [None] * 400
      for i in range(8000): kept[i % 400] = [i] * 10000
      print(3)
endless recursion:
  {files: {a.py: "import sys; sys.setrecursionlimit(10**9)\ndef f(n): return f(n + 1) + 1\nf(0)"}, verdict: [MLE, RTE], says: 'recursion is endless'}
