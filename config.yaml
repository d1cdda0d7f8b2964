# judge's defaults. Your own config.yaml holds only what differs: see docs/configuration.md.

limits: {time_s: 2, memory_mib: 256, output_mib: 64}  # where a problem gives none
compile_limits: {time_s: 30, memory_mib: 2048, output_mib: 64}
checker_limits: {time_s: 15, memory_mib: 2048, output_mib: 64}  # also interactors and visualisers
generator_limits: {time_s: 60, memory_mib: 4096, output_mib: 1024}  # also validators and main solutions
source_limit_kib: 4096
cache_limit_mib: 4096
library_folders: []  # your own headers and modules, besides those beside the source

languages:
  python: &python
    name: Python
    extensions: [.py, .py3]
    executable: base-python  # the interpreter that judge runs on, with its standard library only
    locate: -I -c "import sys; print(sys.executable)"
    install: sudo apt install python3
    libraries: [lib/*/site-packages/**, lib/*/dist-packages/**, local/lib/*/dist-packages/**]
    imports: python
    entry_pattern: '^if __name__ =='
    example: print(sum(map(int, input().split())))
    # compile() accepts a comment that is not UTF-8, though running the file fails, so this checks that too.
    check: >-
      {executable} -I -c "import sys; sys.tracebacklimit = 0; name = sys.argv[1]; source = open(name, 'rb').read();
      compile(source, name, 'exec'); lines = source.splitlines();
      [sys.exit('%s, line %d: this is not UTF-8 text; save the file as UTF-8' % (name, number))
      for number, line in enumerate(lines, 1)
      if line.decode(errors='ignore').encode() != line and b'coding' not in b''.join(lines[:2])]" {build}/{entry}
    run: "{executable} -B {build}/{entry}"
    warm_start: true
    env: {PYTHONUTF8: "1", PYTHONHASHSEED: "0"}
    debug: {run_flags: -X faulthandler -W default -W ignore::ResourceWarning}
    error_pattern: '^(?P<cause>[\w.]*(?:Error|Exception|Iteration|Interrupt)\b.*)'
    line_pattern: '^ +File "(?P<file>[^/<].*)", line (?P<line>\d+)'
    memory_pattern: '^MemoryError\b'
    recursion_pattern: '^RecursionError\b'
    # Python keeps its calls on the heap. So a thread watches their depth, once half of the memory is used.
    recursion_probe: |
      {executable} -B -c '
      import _thread, itertools, os, resource, runpy, sys, time, traceback
      def watch():
          while True:
              time.sleep(0.002)
              if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > {memory_mib*512}:
                  for frame in sys._current_frames().values():
                      if any(itertools.islice(traceback.walk_stack(frame), {memory_mib*500}, None)):
                          traceback.print_stack(frame, 1)
                          os.write(2, b"RecursionError")
                          os._exit(1)
                  time.sleep(0.05)
      _thread.start_new_thread(watch, ())
      del sys.argv[0]
      sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
      runpy.run_path(sys.argv[0], run_name="__main__")' {build}/{entry}
    prompt_pattern: '\binput\(\s*f?["''](?P<prompt>[^"''{\\\n]+)'
    hints:
      '^ModuleNotFoundError': >-
        Only Python's standard library is available, unless config.yaml names another interpreter.
      '^EOFError': The program asked for more input than there is.
      '^RecursionError': >-
        sys.setrecursionlimit allows deeper recursion, except through functools.cache and lru_cache
        on Python 3.12 and 3.13: there, keep the results in a dict.
      '^ValueError: invalid literal for int\(\) with base 10: .\S+ \S': >-
        The line holds several values: split it first.
      '^FileNotFoundError': The program cannot see your files; read the input from standard input.

  pypy:
    <<: *python
    name: PyPy
    executable: base-pypy3
    install: sudo apt install pypy3
    recursion_probe: null
    warm_start: false
    # By default, PyPy's garbage collector sizes itself by the machine's memory and processor cache.
    env:
      PYTHONUTF8: "1"
      PYTHONHASHSEED: "0"
      PYPY_GC_NURSERY: 1MB
      PYPY_GC_INCREMENT_STEP: 1GB
      PYPY_GC_MAX_DELTA: "{memory_mib/8}MB"

  c:
    name: C
    extensions: [.c]
    executable: gcc
    install: sudo apt install gcc
    imports: c
    libraries: &c_libraries [/usr/include, /usr/local/include/**, /usr/local/lib/lib*]
    example: |
      #include <stdio.h>
      int main(void) { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\n", a + b); }
    # With -I. instead, a program's own "string.h" would replace the one that the system's headers include.
    compile: >-
      {executable} -std=gnu17 -O2 -DONLINE_JUDGE -pthread -iquote . -idirafter . {flags} -o main -x c {sources} -lm
    sanitize: &sanitize -O0 -g1 -w -fsanitize=address,undefined -D_GLIBCXX_ASSERTIONS
    debug: &c_debug
      drop_pattern: '-O\w*|-DONLINE_JUDGE'
      compile_flags: >-
        -O0 -g1 -DLOCAL -Wall -Wextra -Wshadow -Wno-sign-compare -D_GLIBCXX_DEBUG
        -fsanitize=address,undefined -fno-sanitize-recover=all
      time_factor: 5
    run: "{build}/main"
    recursion_pattern: &c_recursion 'AddressSanitizer: stack-overflow'
    error_pattern: '(?P<cause>Assertion .* failed|stack smashing detected|buffer overflow detected)'
    line_pattern: &assertion_line '^main: (?P<file>[^/].*?):(?P<line>\d+): '

  cpp:
    name: C++
    extensions: [.cpp, .cc, .cxx, .c++, .C]
    executable: g++
    install: sudo apt install g++
    imports: c
    libraries: *c_libraries
    example: |
      #include <iostream>
      int main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\n'; }
    compile: >-
      {executable} -std=gnu++20 -O2 -DONLINE_JUDGE -pthread -iquote . -idirafter . -I{prebuilt} {flags}
      -o main -x c++ {sources}
    sanitize: *sanitize
    debug: *c_debug
    newer_standard: -std=gnu++23
    prebuild:
      when: '#\s*include\s*[<"]bits/stdc\+\+\.h'
      # A pragma before the #include may change the header's meaning. The compiler checks only for macros.
      unless: '\A(?>[\s\S]*?(?:#\s*pragma|_Pragma))[\s\S]*?bits/stdc\+\+'
      files: {bits/stdc++.h: "#include_next <bits/stdc++.h>\n"}
      command: "{executable} -std=gnu++20 -O2 -DONLINE_JUDGE -pthread -x c++-header bits/stdc++.h"
    run: "{build}/main"
    error_pattern: >-
      (?P<cause>Assertion .* failed|stack smashing detected|buffer overflow detected|(?<=throwing an instance of ).*(?:\n +what.*)?)
    line_pattern: *assertion_line
    recursion_pattern: *c_recursion
    memory_pattern: "throwing an instance of 'std::bad_alloc'"

  java:
    name: Java
    extensions: [.java]
    executable: javac
    locate: -J-XshowSettings:properties -version
    locate_pattern: '^ *java\.home = (?P<path>.*)'
    version: -J-XX:-UsePerfData -version
    install: sudo apt install default-jdk-headless
    needs_utf8: true
    main: Main.java
    imports: java
    example: |
      class Main { public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println(in.nextInt() + in.nextInt());
      } }
    compile: >-
      {executable} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-XX:ActiveProcessorCount=1
      -J-Xss64m -J-Xmx{heap_mib}m -encoding UTF-8 -proc:none -cp . -d . {flags} {sources}
    # An archive of the JDK's classes that solutions often load, so that no run has to parse and verify them.
    prebuild: &jvm_archive
      files:
        Usual.java: |
          import java.io.*;
          import java.math.*;
          import java.util.*;
          import java.util.stream.*;
          class Usual { public static void main(String[] args) throws IOException {
            Scanner in = new Scanner(new ByteArrayInputStream("1 2 0.5 a b\n".getBytes()));
            PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
            out.printf("%d %d %.3f %s%n", in.nextInt(), in.nextLong(), in.nextDouble(), in.next() + in.nextLine());
            new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in))).nextToken();
            int[] numbers = Arrays.stream("2 1".split("\\s+")).mapToInt(Integer::parseInt).sorted().toArray();
            List<Integer> list = Arrays.stream(numbers).boxed().collect(Collectors.toList());
            list.sort(Comparator.comparingInt(each -> -each));
            out.println(Arrays.asList(new TreeSet<>(list), new PriorityQueue<>(list), new LinkedList<>(list)));
            out.println(new BigDecimal(new BigInteger(new StringTokenizer("7").nextToken()).pow(40)));
            out.println(list.stream().map(String::valueOf).collect(Collectors.joining(" ")));
            out.close();
          } }
      command: >-
        /bin/sh -c 'set -e; export JAVA_TOOL_OPTIONS="-XX:-UsePerfData -Xmx256m";
        "$0/javac" -J-XX:TieredStopAtLevel=1 -d usual Usual.java;
        "$0/java" -XX:+UseSerialGC -XX:DumpLoadedClassList=loaded -cp usual Usual;
        "$0/java" -Xshare:dump -XX:ExtraSharedClassListFile=loaded -XX:SharedArchiveFile=classes.jsa;
        "$0/java" -XX:+UseSerialGC -Xshare:on -XX:SharedArchiveFile=classes.jsa -cp usual Usual' {runtime_bin}
    # NewRatio gives most of the heap to the old generation, since a large array must fit in it whole.
    # With reserved pages, an overflow of the stack takes three times the stack's memory to report.
    # ArchiveRelocationMode spares each run from moving the archive to a random address. A JDK before 14 lacks it.
    # The higher thresholds keep the JIT from compiling code that only the JVM's start uses.
    run: >-
      {bin}/java -XX:+UseSerialGC -XX:ActiveProcessorCount=1 -XX:-UsePerfData
      -Xms{heap_mib}m -Xmx{heap_mib}m -Xss{stack_mib}m -XX:NewRatio=15 -XX:StackReservedPages=0
      -XX:SharedArchiveFile={prebuilt}/classes.jsa -XX:+IgnoreUnrecognizedVMOptions
      -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 -XX:Tier0InvokeNotifyFreqLog=11
      -XX:Tier3InvocationThreshold=2000 -XX:Tier3MinInvocationThreshold=1000 -XX:Tier3CompileThreshold=15000
      -XX:+DisplayVMOutputToStderr -Xlog:disable -Xlog:all=warning:stderr
      -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true -cp {build} {main_class}
    debug: {drop_pattern: -DONLINE_JUDGE=true, compile_flags: "-Xlint:all,-serial,-path", run_flags: -ea -DLOCAL=true}
    runtime_mib: 60
    recursion_pattern: &jvm_recursion 'java\.lang\.StackOverflowError'
    error_pattern: &jvm_error '^(?:Exception in thread ".*?"|Caused by:|Error:) (?:java\.\w+\.)?(?P<cause>.*)'
    line_pattern: '^\tat [^/(\n]+\((?P<file>.+):(?P<line>\d+)\)$'
    memory_pattern: &jvm_memory 'java\.lang\.OutOfMemoryError(?!: unable to create)|^Too small (?:initial|maximum) heap'
    hints: &jvm_hints
      '^NoSuchElementException': The program may have asked for more input than there is.
      '^InputMismatchException': The next value is not of the type asked for, or is too large for it.
      '^NumberFormatException: For input string: "\S+ \S': "The line holds several values: split it first."
      '^FileNotFoundException': &no_files The program cannot see your files; read the input from standard input.

  rust:
    name: Rust
    extensions: [.rs]
    executable: rustc
    locate: --print sysroot
    install: sudo apt install rustc
    needs_utf8: true
    imports: rust
    entry_pattern: '^[ \t]*(?:pub )?fn main\('
    example: |
      fn main() {
          let mut line = String::new();
          std::io::stdin().read_line(&mut line).unwrap();
          println!("{}", line.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>());
      }
    compile: >-
      {executable} --edition 2021 -O -C strip=debuginfo --cfg ONLINE_JUDGE --crate-name main
      --emit=link,dep-info=.files-read {flags} -o main {entry}
    run: "{build}/main"
    env: {RUST_MIN_STACK: "{stack_mib*1048576}"}
    debug:
      drop_pattern: -O|--cfg ONLINE_JUDGE
      compile_flags: -C opt-level=1 -C debug-assertions -C overflow-checks --cfg LOCAL
      time_factor: 5
    recursion_pattern: '^thread .* has overflowed its stack'
    error_pattern: >-
      ^thread '.*?'(?: \(\d+\))? (?:panicked at (?:.*:\d+:\d+:\n)?|has (?=overflowed))(?P<cause>.*)
    line_pattern: '^thread .*? panicked at (?:''.*'', )?(?P<file>[^/''].*):(?P<line>\d+):\d+:?$'
    memory_pattern: '^memory allocation of \d+ bytes failed'
    hints:
      'ParseIntError': Trim the line, and split it if it holds several values.

  go:
    name: Go
    extensions: [.go]
    executable: go
    locate: env GOROOT
    version: version
    install: sudo apt install golang-go
    needs_utf8: true
    entry_pattern: '^func main\('
    example: |
      package main
      import "fmt"
      func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }
    # Go must be able to write to its cache, so it gets one made of links to the shared one.
    # It ignores a go.mod that lies in TMPDIR itself.
    compile: >-
      /bin/sh -c 'mkdir .go && export TMPDIR="$PWD/.go" GOCACHE="$PWD/.go/cache" &&
      cp -Rs "$1/." "$GOCACHE" && shift &&
      "$0" build -ldflags=-w -gcflags="-dwarf=false \"-trimpath=$PWD\"" -o main "$@" && rm -rf .go'
      {executable} {prebuilt} {flags} {siblings}
    # From Go 1.20 on, the standard library comes uncompiled. Older versions lack cmp, maps and slices.
    prebuild:
      command: >-
        /bin/sh -c 'export GOCACHE="$PWD" GOMAXPROCS=4; "$0" build bufio bytes container/heap container/list fmt
        io/ioutil log math/big math/bits math/cmplx math/rand os regexp runtime/debug sort strconv strings;
        "$0" build cmp maps slices; rm -f trim.txt' {executable}
    run: "{build}/main"
    env:
      GOMAXPROCS: "1"
      GOMEMLIMIT: "{heap_mib}MiB"
      CGO_ENABLED: "0"
      GOPROXY: "off"
      GOTOOLCHAIN: local
      GOPATH: /dev/null/go
      XDG_CONFIG_HOME: /dev/null  # no telemetry
    runtime_mib: 12
    error_pattern: '^(?:panic|fatal error): (?:runtime error: )?(?P<cause>.*)'
    line_pattern: '^\t(?P<file>[^/\t].*):(?P<line>\d+)(?: \+0x.*)?$'
    memory_pattern: '^fatal error: (?:runtime: )?(?:out of|cannot allocate) memory'
    # Go keeps its stacks on the heap. Refused memory, it shows whether it was enlarging one.
    recursion_probe: /bin/sh -c 'ulimit -d {memory_mib*768}; exec "$0" "$@"' {build}/main
    recursion_pattern: '^runtime\.stackalloc\(0x\w{7}|^fatal error: stack overflow'

  javascript:
    name: JavaScript
    extensions: [.js, .mjs, .cjs]
    executable: node
    locate: -p process.execPath
    install: sudo apt install nodejs
    libraries: [lib/node/**, lib/nodejs/**, share/nodejs/*]
    files: {package.json: "{}"}  # or Node would look for one in the folders above
    imports: javascript
    entry_pattern: 'require\.main ===? module'
    example: |
      const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
      console.log(a + b);
    # --check accepts any file that turns out to be an ES module, so the file is then checked as each kind.
    check: >-
      /bin/sh -c 'export NODE_OPTIONS=--stack-trace-limit=1; "$0" --check "$1" &&
      { "$0" --check --input-type=commonjs <"$1" 2>/dev/null || "$0" --check --input-type=module <"$1"; }'
      {executable} {build}/{entry}
    run: >-
      {executable} --max-old-space-size={heap_mib} --max-semi-space-size={memory_mib/64}
      --stack-size={stack_mib*1000} --v8-pool-size=1 --single-threaded-gc {build}/{entry}
    runtime_mib: 60
    error_pattern: '^(?P<cause>\w*Error\b.*|(?<=\^\n).+)'
    line_pattern: '^(?!.*\bnode:)(?: +at (?:[^(\n]* \()?)?(?P<file>\S.*?):(?P<line>\d+)(?::\d+\)?)?$'
    memory_pattern: >-
      ^FATAL ERROR: .*out of memory|^# Fatal .*(?:out of memory|OOM|invalid size)|^RangeError: Array buffer allocation failed
    recursion_pattern: '^RangeError: Maximum call stack'
    debug: {run_flags: --trace-warnings --trace-uncaught}
    hints:
      '^Error.*Cannot find (?:module|package)': Only Node's own modules are available.
      '^ReferenceError: (?:prompt|readline|print) is not': >-
        This is Node: read with require("fs").readFileSync(0, "utf8"), and write with console.log.
      '^Error: ENOENT': *no_files

  kotlin:
    name: Kotlin
    extensions: [.kt]
    is_fallback: true
    executable: kotlinc
    runtime: java
    version: -J-XX:-UsePerfData -version
    install: sdk install kotlin
    example: |
      fun main() = println(readLine()!!.split(" ").sumOf { it.toInt() })
    # conda's kotlinc finds the real one through CONDA_PREFIX.
    env: {JAVACMD: "{runtime_bin}/java", CONDA_PREFIX: "{bin}/.."}
    compile: >-
      {executable} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-XX:ActiveProcessorCount=1
      -J-Xss64m -J-Xmx{memory_mib/2}m -J-Djava.io.tmpdir=. -J-Dfile.encoding=UTF-8 -include-runtime -no-reflect
      {flags} -d main.jar {sources}
    prebuild: *jvm_archive
    # The compiler accepts a program with no main function, or with several.
    check: >-
      /bin/sh -c '"$0" -XX:-UsePerfData -Xmx64m --dry-run -jar "$1" 2>/dev/null ||
      { echo "the program needs exactly one fun main()" >&2; exit 1; }' {runtime_bin}/java {build}/main.jar
    run: >-
      {runtime_bin}/java -XX:+UseSerialGC -XX:ActiveProcessorCount=1 -XX:-UsePerfData
      -Xms{heap_mib}m -Xmx{heap_mib}m -Xss{stack_mib}m -XX:NewRatio=15 -XX:StackReservedPages=0
      -XX:SharedArchiveFile={prebuilt}/classes.jsa -XX:+IgnoreUnrecognizedVMOptions
      -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 -XX:Tier0InvokeNotifyFreqLog=11
      -XX:Tier3InvocationThreshold=2000 -XX:Tier3MinInvocationThreshold=1000 -XX:Tier3CompileThreshold=15000
      -XX:+DisplayVMOutputToStderr -Xlog:disable -Xlog:all=warning:stderr
      -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true -jar {build}/main.jar
    debug: {drop_pattern: -DONLINE_JUDGE=true, run_flags: -ea -DLOCAL=true}
    runtime_mib: 60
    error_pattern: *jvm_error
    line_pattern: '^\tat (?!kotlin\.)[^/(\n]+\((?P<file>.+):(?P<line>\d+)\)$'
    memory_pattern: *jvm_memory
    recursion_pattern: *jvm_recursion
    hints:
      <<: *jvm_hints
      'ReadAfterEOFException': The program asked for more input than there is.

  csharp:
    name: C#
    extensions: [.cs]
    is_fallback: true
    executable: mcs
    install: sudo apt install mono-mcs libmono-system-numerics4.0-cil
    readable: [/etc/mono/config]
    example: |
      class Sum { static void Main() {
        var words = System.Console.ReadLine().Split();
        System.Console.WriteLine(int.Parse(words[0]) + int.Parse(words[1]));
      } }
    compile: >-
      {executable} -optimize+ -unsafe -debug -langversion:latest -codepage:utf8 -define:ONLINE_JUDGE -warn:1
      -r:System.Numerics {flags} -out:main.exe {sources}
    run: >-
      {bin}/mono --debug --gc-params=soft-heap-limit={memory_mib/2}m,max-heap-size={memory_mib*2}m {build}/main.exe
    env: {MONO_DISABLE_SHARED_AREA: "1", MONO_CRASH_NOFILE: "1", MONO_DEBUG: no-gdb-backtrace}
    debug:
      drop_pattern: -optimize\+|-define:ONLINE_JUDGE|-warn:1
      compile_flags: -checked+ -define:LOCAL -define:DEBUG
    error_pattern: '^\[ERROR\] FATAL UNHANDLED EXCEPTION: (?:System\.)?(?P<cause>.*)'
    line_pattern: '^  at .* \[0x\w+\] in (?P<file>[^</\n].*):(?P<line>\d+) ?$'
    memory_pattern: 'OutOfMemoryException|Garbage collector could not allocate'
    recursion_pattern: '^(?:StackOverflowException|Stack overflow)'
    hints:
      '^FormatException': The next value is not of the type asked for, or is too large for it.
      '^IO\.FileNotFoundException': *no_files

  pascal:
    name: Pascal
    extensions: [.pas, .pp, .p, .dpr, .lpr]
    is_fallback: true
    executable: fpc
    version: -iV
    install: sudo apt install fp-compiler fp-units-rtl
    readable: [/etc/fpc.cfg]
    libraries: [lib/fpc/*/units/*, lib/*/fpc/*/units/*]
    imports: pascal
    entry_pattern: '(?i)^\s*program\b'
    example: |
      var a, b: longint;
      begin readln(a, b); writeln(a + b) end.
    # -O2 alone would leave out the stack frames from which a crash's line is found.
    # -Cs is the size against which {$S+} checks the stack. The compiler takes none larger.
    compile: >-
      {executable} -l- -v0e -O2 -OoNOSTACKFRAME -Xs- -gl -Sgic -Cs67107839 -dONLINE_JUDGE -FE. {flags} -omain {entry}
    extension_flags: {.dpr: -Mdelphi}
    run: "{build}/main"
    debug: {drop_pattern: -O2|-v0e|-dONLINE_JUDGE, compile_flags: -v0ewn -dLOCAL -Cr -Co -CR -Sa}
    error_pattern: '^(?P<cause>Runtime error \d+(?= at)|E[A-Z]\w+: .*)'
    line_pattern: '^ +\$[0-9A-F]+ .*line (?P<line>\d+) of (?P<file>[^/].*)'
    memory_pattern: '^Runtime error 203 |^EOutOfMemory'
    recursion_pattern: '^Runtime error 202 |^EStackOverflow'
    hints:
      '^Runtime error (?:2|103)$': *no_files
      '^Runtime error 106': The next value is not of the type asked for, or is too large for it.
      '^Runtime error (?:200|208)': The program divided by zero.
      '^Runtime error 201': An index or a value is out of its range.
      '^Runtime error 215': A number overflowed.
      '^Runtime error 216': The program used an index far out of range, or a bad pointer.

  ruby:
    name: Ruby
    extensions: [.rb]
    is_fallback: true
    executable: ruby
    locate: -e "print RbConfig.ruby"
    install: sudo apt install ruby
    libraries:
      - lib/ruby/gems/*/specifications
      - lib/ruby/site_ruby/**
      - lib/ruby/vendor_ruby/**
      - local/lib/site_ruby/**
      - share/rubygems-integration/*/specifications
    imports: ruby
    entry_pattern: '^if (?:__FILE__ ==|\$0 ==|\$PROGRAM_NAME ==)'
    example: puts gets.split.sum(&:to_i)
    check: "{executable} --disable-gems -c {build}/{entry}"
    run: "{executable} -E UTF-8 -I {build} {build}/{entry}"
    env: {RUBY_THREAD_VM_STACK_SIZE: "{stack_mib*1000000}", RUBY_THREAD_MACHINE_STACK_SIZE: "{stack_mib*1000000}"}
    debug: {run_flags: -w}
    error_pattern: '^\S.*?:\d+:in [`''].*?'': (?P<cause>.*)'
    line_pattern: '^(?:\tfrom )?(?P<file>[^/<\s].*?):(?P<line>\d+):in '
    memory_pattern: '\(NoMemoryError\)$|^\[FATAL\] failed to allocate memory'
    recursion_pattern: '^.*\(SystemStackError\)$'
    hints:
      'for nil(?::NilClass)? \(NoMethodError': The program may have asked for more input than there is.
      '\(Errno::ENOENT\)': *no_files

  php:
    name: PHP
    extensions: [.php]
    is_fallback: true
    executable: php
    locate: -n -r "echo PHP_BINARY;"
    install: sudo apt install php-cli
    readable: [/etc/php, /etc/php.ini, /etc/php.d]  # these load the installed extensions, such as ctype
    imports: php
    # PHP follows the link /dev/stdin by itself, and so looks for a path that a run's streams do not have.
    rewrites:
      '\b((?:fopen|file|file_(?:get|put)_contents|SplFileObject)\s*\(\s*["''])/dev/(?=std(?:in|out|err)["''])': '\1php://'
    example: <?php fscanf(STDIN, "%d %d", $a, $b); echo $a + $b, "\n";
    check: "{executable} -n -d display_errors=stderr -d short_open_tag=1 -l {build}/{entry}"
    run: >-
      {executable} -d display_errors=stderr -d log_errors=0 -d short_open_tag=1 -d memory_limit={heap_mib}M
      -d include_path={build} -f {build}/{entry} --
    debug: {run_flags: -d zend.assertions=1 -d assert.exception=1 -d error_reporting=-1}
    runtime_mib: 24
    error_pattern: '^(?:Fatal|Parse) error: (?:Uncaught )?(?P<cause>.*?)(?: in \S.*(?::| on line )\d+)?$'
    line_pattern: '^(?:(?:Fatal|Parse) error: .*|  thrown) in (?P<file>[^/].*?)(?::| on line )(?P<line>\d+)$'
    memory_pattern: '^Fatal error: (?:Allowed memory size of \d+ bytes exhausted|Out of memory)'
    recursion_pattern: '^Fatal error: .*Maximum call stack size'
    # PHP keeps its calls on the heap. So each function is made to look at their depth now and then.
    recursion_probe: |
      {executable} -d display_errors=stderr -d memory_limit={memory_mib}M -d include_path={build} -r '
      function judge_probe($line) {
          static $calls = 0;
          if (++$calls % 20000 == 0 && memory_get_usage() > {memory_mib*200000}
              && count(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, {memory_mib*400})) == {memory_mib*400})
              exit(fwrite(STDERR, "Fatal error: Maximum call stack size in " . $GLOBALS["argv"][0] . ":$line\n"));
      }
      array_shift($argv);
      eval(preg_replace(["/^<\?(php)?/", "/\bfunction\b[^{;]*\{/"], ["", "$0 judge_probe(__LINE__);"], file_get_contents($argv[0])));
      ' -- {build}/{entry}

  text:
    name: Text
    extensions: [.txt]
    executable: cat
    run: "{executable} {build}/{entry}"
    is_output: true
