# One program has every ending, so that it is compiled once. The input chooses.
accepted:
  files: &all
    내 풀이.kt: |
      package school
      fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) + 1
      fun main() {
          when (val line = readln()) {
              "crash" -> println(line.toInt())
              "wrong" -> println(4)
              "loop" -> while (true) {}
              "hoard" -> { val kept = ArrayList<IntArray>(); while (true) kept.add(IntArray(1000)) }
              "block" -> println(LongArray(1 shl 30).size)
              "garbage" -> { val kept = arrayOfNulls<ByteArray>(5000); repeat(100000) { kept[it % 5000] = ByteArray(4096) }; println(3) }
              "flood" -> while (true) println("x".repeat(1000))
              "exit" -> kotlin.system.exitProcess(7)
              "deep" -> println(depth(1000000) - 999997)
              "recurse" -> println(depth(-1))
              else -> if (System.getProperty("ONLINE_JUDGE") != null) println(line.split(" ").sumOf { it.toInt() })
          }
      }
wrong: {files: *all, problem: {1.in: "wrong\n"}, verdict: WA}
endless: {files: *all, problem: {1.in: "loop\n"}, time_s: 0.5, verdict: TLE}
hoarding: {files: *all, problem: {1.in: "hoard\n"}, memory_mib: 128, verdict: MLE, says: '(?m)MiB$'}
one huge block: {files: *all, problem: {1.in: "block\n"}, memory_mib: 128, verdict: MLE, says: '(?m)MiB$'}
garbage is not held against it: {files: *all, problem: {1.in: "garbage\n"}, memory_mib: 128}
flooding: {files: *all, problem: {1.in: "flood\n", problem.yaml: "{tests: [1.in], output_limit: 1}"}, verdict: OLE}
crash: {files: *all, problem: {1.in: "crash\n"}, verdict: RTE, says: 'NumberFormatException.*\(line 5 of 내 풀이.kt\)'}
exit code: {files: *all, problem: {1.in: "exit\n"}, verdict: RTE, says: code 7}
deep recursion: {files: *all, problem: {1.in: "deep\n"}}
endless recursion: {files: *all, problem: {1.in: "recurse\n"}, memory_mib: 128, verdict: [MLE, RTE], says: 'recursion is endless.*line 2 of'}
syntax error: {files: {sol.kt: "fun main() {\n oops }"}, verdict: CE, says: "sol.kt:2:"}
no main function: {files: {sol.kt: "fun solve() {}"}, verdict: CE, says: exactly one fun main}
