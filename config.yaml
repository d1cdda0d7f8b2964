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
    env: {PYTHONUTF8: "1", PYTHONHASHSEED: "0"}
    error_pattern: '^(?P<cause>[\w.]*(?:Error|Exception|Iteration|Interrupt)\b.*)'
    line_pattern: '^ +File "(?P<file>[^/<].*)", line (?P<line>\d+)'
    memory_pattern: '^MemoryError\b'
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
    run: "{build}/main"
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
    # NewRatio gives most of the heap to the old generation, since a large array must fit in it whole.
    run: >-
      {bin}/java -XX:+UseSerialGC -XX:ActiveProcessorCount=1 -XX:-UsePerfData
      -Xms{heap_mib}m -Xmx{heap_mib}m -Xss{stack_mib}m -XX:NewRatio=15
      -XX:+DisplayVMOutputToStderr -Xlog:disable -Xlog:all=warning:stderr
      -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true -cp {build} {main_class}
    runtime_mib: 60
    error_pattern: '^(?:Exception in thread ".*?"|Caused by:|Error:) (?:java\.\w+\.)?(?P<cause>.*)'
    line_pattern: '^\tat [^/(\n]+\((?P<file>.+):(?P<line>\d+)\)$'
    memory_pattern: 'java\.lang\.OutOfMemoryError(?!: unable to create)|^Too small (?:initial|maximum) heap'
    hints:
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
    hints:
      '^Error.*Cannot find (?:module|package)': Only Node's own modules are available.
      '^ReferenceError: (?:prompt|readline|print) is not': >-
        This is Node: read with require("fs").readFileSync(0, "utf8"), and write with console.log.
      '^Error: ENOENT': *no_files

  pascal:
    name: Pascal
    extensions: [.pas, .pp, .dpr, .lpr]
    executable: fpc
    version: -iV
    install: sudo apt install fp-compiler fp-units-rtl
    readable: [/etc/fpc.cfg]
    imports: pascal
    entry_pattern: '(?i)^\s*program\b'
    example: |
      var a, b: longint;
      begin readln(a, b); writeln(a + b) end.
    # -O2 alone would leave out the stack frames from which a crash's line is found.
    compile: "{executable} -l- -v0e -O2 -OoNOSTACKFRAME -Xs- -gl -Sgic -dONLINE_JUDGE -FE. {flags} -omain {entry}"
    run: "{build}/main"
    error_pattern: '^(?P<cause>Runtime error \d+(?= at)|E[A-Z]\w+: .*)'
    line_pattern: '^ +\$[0-9A-F]+ .*line (?P<line>\d+) of (?P<file>[^/].*)'
    memory_pattern: '^Runtime error 203 |^EOutOfMemory'

  text:
    name: Text
    extensions: [.txt]
    executable: cat
    run: "{executable} {build}/{entry}"
    is_output: true
