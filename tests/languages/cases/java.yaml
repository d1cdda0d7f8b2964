accepted:
  memory_mib: 64
  files:
    "-내 풀이 (1).java": "<<EF>><<BB>><<BF>>// public class Wrong {\r\npackage my . pkg;\r\nimport java.util.*;\r\npublic final class 풀이 {\r\n
      public static void main(String... a) throws Exception { Scanner s = new Scanner(new java.io.File(\"/dev/stdin\"));\r\n
      System.out.printf(\"%d%n\", List.of(s.nextInt(), s.nextInt()).stream().mapToInt(x -> x).sum()); } }\r\n"
wrong:
  files: {a.java: "class A { public static void main(String[] a) { new Thread(() -> { int x = 1 / a.length; }).start(); } }"}
  verdict: WA
  says: 'reported ArithmeticException: / by zero \(line 1 of a.java\)'
endless: {files: {a.java: "class A { public static void main(String[] a) { while (true); } }"}, time_s: 0.3, verdict: TLE}
one huge block:
  {files: {a.java: "class A { public static void main(String[] a) { long[] b = new long[1 << 30]; } }"}, verdict: MLE}
hoarding:
  memory_mib: 64
  verdict: MLE
  files: {a.java: "class A { public static void main(String[] a) { for (Object o = null;;) o = new Object[] {o, new int[99]}; } }"}
out of memory in a thread:
  verdict: MLE
  files: {a.java: "class A { public static void main(String[] a) { new Thread(() -> { long[] b = new long[1 << 30]; }).start(); } }"}
crash:
  verdict: RTE
  says: 'IndexOutOfBoundsException: Index 1 .* \(line 3 of sol.java\)'
  files:
    sol.java: |
      public class Solution {
          static int first = f();
          static int f() { return new java.util.ArrayList<Integer>().get(1); }
          public static void main(String[] a) {}
      }
syntax error: {files: {sol.java: "public class Main {\n  int x = ;\n}"}, verdict: CE, says: 'sol.java:2: error'}
no main: {files: {a.java: "class A { void main(int x) {} }"}, verdict: CE, says: no class has the method}
main in a nested class:
  files: {a.java: "public class A {}\nclass B { static class C { public static void main(String a[]) { System.out.print(3); } } }"}
several files:
  files:
    src/app/start.java: "package app;\npublic class Start { public static void main(String[] a) { System.out.print(lib.Util.THREE); } }"
    src/lib/Util.java: "package lib;\npublic class Util { public static int THREE = 3; public static void main(String[] a) {} }"
deep recursion:
  files:
    a.java: |
      class A {
          static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; }
          public static void main(String[] a) {
              int n = depth(1000000);
              new Thread(null, () -> System.out.print(n - depth(999997)), "", 1 << 30).start();
          }
      }
most of the limit in one block:
  files:
    a.java: |
      class A { public static void main(String[] a) {
          int[] all = new int[50 << 20];
          java.util.Arrays.fill(all, 3);
          System.out.print(all[12345]);
      } }
garbage is not held against it:
  files:
    a.java: |
      class A { public static void main(String[] a) {
          int[][] kept = new int[40000][];
          for (int i = 0; i < 120000; i++) kept[i % kept.length] = new int[1000];
          System.out.print(new java.util.Scanner(System.in).nextInt() + 2);
      } }
a comment in a legacy encoding:
  {files: {a.java: "\n// <<C7>><<D1>>\nclass A { public static void main(String[] a) {} }"}, verdict: CE, says: "a.java:2: not UTF-8 text; save it"}
endless recursion:
  {files: {A.java: "class A {\nstatic int f(int n) { return f(n + 1) + 1; }\npublic static void main(String[] a) { f(0); } }"}, memory_mib: 128, verdict: [MLE, RTE], says: recursion is endless.*line 2 of A.java}
endless recursion in a thread with its own stack:
  files:
    A.java: |
      class A { static int f(int n) { return f(n + 1) + 1; }
      public static void main(String[] a) { new Thread(null, () -> f(0), "", 1 << 30).start(); } }
  memory_mib: 128
  verdict: MLE
  says: recursion is endless.*line 1 of A.java
