accepted: {files: {a.c: "#include <stdio.h>\n#ifdef ONLINE_JUDGE\nint main() { int class = 3; printf(\"%d\", class); }\n#endif"}}
wrong: {files: {a.c: "#include <stdio.h>\nint main() { puts(\"4\"); }"}, verdict: WA}
endless: {files: {a.c: "int main() { for (;;); }"}, time_s: 0.2, verdict: TLE}
hoarding: {files: {a.c: "volatile char a[1 << 27]; int main() { for (int i = 0; i < 1 << 27; i += 4096) a[i] = 1; }"}, memory_mib: 32, verdict: MLE}
crash: {files: {my a.c: "#include <assert.h>\nint main() { assert(1 == 2); }"}, verdict: RTE, says: 'line 2 of my a.c'}
syntax error: {files: {-o.c: "int main() {\n  oops\n}"}, verdict: CE, says: '-o.c:2:'}
several files:
  files:
    -main.c: "#include <stdio.h>\n#include \"lib/three.h\"\nint main() { printf(\"%d\", three()); }"
    lib/three.h: "int three(void);"
    lib/셋.c: "int three(void) { return 3; }"
a folder where the compiled program goes:
  files: {main/a.c: "#include <assert.h>\nint main() { assert(0); }", notes.md: ""}
  verdict: RTE
  says: line 2 of main/a.c
what CMake leaves beside it:
  files: {a.c: "#include <stdio.h>\nint main() { puts(\"3\"); }", build/CMakeFiles/CompilerId.c: "int main() {}"}
stdin by name: {files: {a.c: "#include <stdio.h>\nint main() { int a, b; fscanf(fopen(\"/dev/stdin\", \"r\"), \"%d%d\", &a, &b); printf(\"%d\", a + b); }"}}
a thread with a large stack:
  files:
    a.c: |
      #include <pthread.h>
      #include <stdio.h>
      int depth(int n) { volatile char a[100] = {1}; return n ? depth(n - 1) + a[0] : 0; }
      void *work(void *p) { printf("%d", depth(500000) - 499997); return p; }
      int main() {
          pthread_attr_t a; pthread_t t;
          pthread_attr_init(&a); pthread_attr_setstacksize(&a, 1 << 30);
          pthread_create(&t, &a, work, 0); pthread_join(t, 0);
      }
deep recursion:
  files:
    a.c: |
      #include <stdio.h>
      int depth(int n) { volatile char a[100] = {1}; return n ? depth(n - 1) + a[0] : 0; }
      int main() { printf("%d", depth(500000) - 499997); }
endless recursion:
  {files: {a.c: "int f(int n) { volatile int a = n; return f(n + 1) + a; }\nint main() { return f(0); }"}, memory_mib: 32, verdict: MLE, says: recursion is endless}
