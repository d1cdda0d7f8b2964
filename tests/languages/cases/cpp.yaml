accepted:
  files: {A.C: "<<EF>><<BB>><<BF>>#include <cstdio>\r\nconsteval int f() { return 3; }\r\nint main() { printf(\"%d\", f()); }\r\n"}
wrong: {files: {a.cc: "int main() {}"}, verdict: WA}
endless: {files: {a.cpp: "int main() { for (volatile int a = 1; a;); }"}, time_s: 0.2, verdict: TLE}
one huge block: {files: {a.cpp: "char *volatile a; int main() { a = new char[1ull << 46]; }"}, verdict: MLE}
crash:
  files: {a.cpp: "#include <vector>\nint main() { return std::vector<int>().at(1); }"}
  verdict: RTE
  says: 'SIGABRT.*out_of_range'
syntax error: {files: {풀이 1.CPP: "int main() {\n  oops;\n}"}, verdict: CE, says: '풀이 1.CPP:2:'}
several files:
  files: {a.cpp: "#include <cstdio>\nint f();\nint main() { printf(\"%d\", f()); }", b.cc: "int f() { return 3; }", notes.txt: hello}
deep recursion:
  files:
    a.cpp: |
      #include <cstdio>
      #include <thread>
      int depth(int n) { volatile char a[100] = {1}; return n ? depth(n - 1) + a[0] : 0; }
      int main() { int n = depth(500000); std::thread([&] { printf("%d", n - depth(499997)); }).join(); }
endless recursion:
  {files: {a.cpp: "int f(int n) { volatile int a = f(n + 1); return a; }\nint main() { return f(0); }"}, memory_mib: 32, verdict: MLE, says: recursion is endless}
