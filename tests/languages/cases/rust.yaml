accepted:
  memory_mib: 16
  files:
    -내 풀이.rs: "<<EF>><<BB>><<BF>>fn main() {\r\n let s = std::fs::read_to_string(\"/dev/stdin\").unwrap();\r\n
      print!(\"{}\", s.split_whitespace().map(|w| w.parse::<i32>().unwrap()).sum::<i32>());\r\n}\r\n"
wrong: {files: {a.rs: "fn main() {}"}, verdict: WA}
endless: {files: {a.rs: "fn main() { loop {} }"}, time_s: 0.2, verdict: TLE}
one huge block: {files: {a.rs: 'fn main() { print!("{:?}", vec![1u8; 1 << 46]); }'}, verdict: MLE}
crash:
  files: {sol.rs: "fn main() {\n let a: Vec<i32> = vec![];\n print!(\"{}\", a[1]);\n}"}
  verdict: RTE
  says: 'index out of bounds.*\(line 3 of sol.rs\)'
syntax error: {files: {sol.rs: "fn main() {\n let x: i32 = \"\";\n}"}, verdict: CE, says: 'sol.rs:2:'}
several files:
  files: {Cargo.toml: "", src/main.rs: 'mod util; fn main() { print!("{}", util::THREE); }', src/util.rs: "pub const THREE: i32 = 3;"}
deep recursion:
  files:
    a.rs: |
      fn depth(n: u32) -> u32 {
          let a = [1u32; 25];
          if n == 0 { 0 } else { depth(n - 1) + unsafe { std::ptr::read_volatile(&a[n as usize % 25]) } }
      }
      fn main() {
          let n = depth(500000);
          let large = std::thread::Builder::new().stack_size(1 << 30);
          print!("{}", n - large.spawn(|| depth(499997)).unwrap().join().unwrap());
      }
a comment in a legacy encoding:
  {files: {a.rs: "\n// <<C7>><<D1>>\nfn main() {}"}, verdict: CE, says: "a.rs:2: not UTF-8 text; save it"}
endless recursion:
  {files: {a.rs: "fn f(n: u64) -> u64 { if n == 0 { 0 } else { let a = f(n + 1); print!(\"{}\", a); a } }\nfn main() { f(1); }"}, memory_mib: 32, verdict: MLE, says: recursion is endless}
