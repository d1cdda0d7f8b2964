accepted:
  memory_mib: 32
  files:
    _내 풀이_test.go: "<<EF>><<BB>><<BF>>package main\r\nimport (\"fmt\"; \"os\")\r\nfunc sum[T int](a, b T) T { return a + b }\r\n
      func main() { var a, b int; f, _ := os.Open(\"/dev/stdin\"); fmt.Fscan(f, &a, &b); fmt.Println(sum(a, b)) }\r\n"
wrong: {files: {a.go: "package main\nfunc main() {}"}, verdict: WA}
endless: {files: {a.go: "package main\nfunc main() { for {} }"}, time_s: 0.2, verdict: TLE}
one huge block: {files: {a.go: "package main\nvar a []byte\nfunc main() { a = make([]byte, 1<<40) }"}, memory_mib: 64, verdict: MLE}
crash:
  files: {sol.go: "package main\nvar a []int\nfunc f() { a[1] = 2 }\nfunc main() { f() }"}
  verdict: RTE
  says: 'index out of range.*\(line 3 of sol.go\)'
syntax error: {files: {sol.go: "package main\nfunc main() { oops }"}, verdict: CE, says: 'sol.go:2:'}
not a program: {files: {sol.go: "package solution\nfunc main() {}"}, verdict: CE}
several files:
  files:
    go.mod: "module sum\ngo 1.18\n"
    start.go: "package main\nimport (\"fmt\"; \"sum/lib\")\nfunc main() { fmt.Print(one + lib.Two) }"
    one.go: "package main\nconst one = 1"
    lib/lib.go: "package lib\nconst Two = 2"
a folder where the compiled program goes:
  files: {go.mod: "module sum\n", main/main.go: "package main\nimport \"fmt\"\nfunc main() { fmt.Print(3) }"}
deep recursion:
  files:
    a.go: |
      package main
      import "fmt"
      func depth(n int) int { if n == 0 { return 0 }; return depth(n-1) + 1 }
      func main() { c := make(chan int); go func() { c <- depth(999997) }(); fmt.Print(depth(1000000) - <-c) }
garbage is not held against it:
  memory_mib: 128
  files:
    a.go: |
      package main
      import "fmt"
      var kept [20000][]byte
      func main() {
          for i := 0; i < 100000; i++ { kept[i%20000] = make([]byte, 4096); kept[i%20000][0] = 1 }
          fmt.Print(3)
      }
a comment in a legacy encoding:
  {files: {a.go: "\n// <<C7>><<D1>>\npackage main; func main() {}"}, verdict: CE, says: "a.go:2: not UTF-8 text; save it"}
endless recursion:
  {files: {a.go: "package main\nfunc f(n int) int { return f(n+1) + 1 }\nfunc main() { f(0) }"}, verdict: MLE, says: recursion is endless.*line 2 of a.go}
