# One program has every ending, so that it is compiled once. The input chooses.
accepted:
  files: &all
    my sol.cs: |
      using System; using System.Collections.Generic; using System.Linq; using System.Numerics;
      class Solution {
          static int Depth(int n) => n == 0 ? 0 : Depth(n - 1) + 1;
          static void Main() {
              var line = Console.ReadLine();
              if (line == "crash") Console.WriteLine(int.Parse(line));
              if (line == "loop") while (true) {}
              if (line == "hoard") for (var kept = new List<int[]>(); ; ) kept.Add(new int[1000]);
              if (line == "block") Console.WriteLine(new long[1 << 30].Sum());
              if (line == "garbage") { var kept = new byte[10000][]; for (int i = 0; i < 100000; i++) kept[i % 10000] = new byte[4096]; }
              if (line == "flood") while (true) Console.WriteLine(new string('x', 1000));
              if (line == "exit") Environment.Exit(7);
              if (line == "deep") Depth(1000000);
              if (line == "recurse") Depth(-1);
      #if ONLINE_JUDGE
              Console.WriteLine(BigInteger.One + (line == "wrong" ? 3 : 2));
      #endif
          }
      }
wrong: {files: *all, problem: {1.in: "wrong\n"}, verdict: WA}
endless: {files: *all, problem: {1.in: "loop\n"}, time_s: 0.5, verdict: TLE}
hoarding: {files: *all, problem: {1.in: "hoard\n"}, memory_mib: 64, verdict: MLE, says: '(?m)MiB$'}
one huge block: {files: *all, problem: {1.in: "block\n"}, memory_mib: 64, verdict: MLE, says: '(?m)MiB$'}
garbage is not held against it: {files: *all, problem: {1.in: "garbage\n"}, memory_mib: 128}
flooding: {files: *all, problem: {1.in: "flood\n", problem.yaml: "{tests: [1.in], output_limit: 1}"}, verdict: OLE}
crash: {files: *all, problem: {1.in: "crash\n"}, verdict: RTE, says: 'FormatException.*\(line 6 of my sol.cs\)'}
exit code: {files: *all, problem: {1.in: "exit\n"}, verdict: RTE, says: code 7}
deep recursion: {files: *all, problem: {1.in: "deep\n"}}
endless recursion: {files: *all, problem: {1.in: "recurse\n"}, memory_mib: 64, verdict: [MLE, RTE], says: 'recursion is endless'}
syntax error: {files: {sol.cs: "class A { static void Main() {\n oops } }"}, verdict: CE, says: 'sol.cs\(2,'}
several files:
  files: {a.cs: "class A { static void Main() { System.Console.Write(B.Three); } }", lib/b.cs: "class B { public const int Three = 3; }"}
