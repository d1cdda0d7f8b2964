# One program has every ending. The input chooses.
accepted:
  files: &all
    my sol.rb: |
      require "set"
      def depth(n) = n == 0 ? 0 : depth(n - 1) + 1
      case line = gets.chomp
      when "crash" then Integer(line)
      when "loop" then loop {}
      when "hoard" then kept = []; loop { kept << "x" * 4000 }
      when "block" then Array.new(1 << 37, 1)
      when "garbage" then kept = []; 100000.times { |i| kept[i % 5000] = "x" * 4096 }
      when "flood" then loop { puts "x" * 1000 }
      when "exit" then exit 7
      when "deep" then depth(500000) + Thread.new { depth(500000) }.value
      when "recurse" then depth(-1)
      end
      puts line == "wrong" ? 4 : "한국어".size
wrong: {files: *all, problem: {1.in: "wrong\n"}, verdict: WA}
endless: {files: *all, problem: {1.in: "loop\n"}, time_s: 0.5, verdict: TLE}
hoarding: {files: *all, problem: {1.in: "hoard\n"}, memory_mib: 64, verdict: MLE, says: '(?m)MiB$'}
one huge block: {files: *all, problem: {1.in: "block\n"}, memory_mib: 64, verdict: MLE, says: '(?m)MiB$'}
garbage is not held against it: {files: *all, problem: {1.in: "garbage\n"}, memory_mib: 128}
flooding: {files: *all, problem: {1.in: "flood\n", problem.yaml: "{tests: [1.in], output_limit: 1}"}, verdict: OLE}
crash: {files: *all, problem: {1.in: "crash\n"}, verdict: RTE, says: 'ArgumentError.*\(line 4 of my sol.rb\)'}
exit code: {files: *all, problem: {1.in: "exit\n"}, verdict: RTE, says: code 7}
deep recursion: {files: *all, problem: {1.in: "deep\n"}}
endless recursion: {files: *all, problem: {1.in: "recurse\n"}, memory_mib: 64, verdict: [MLE, RTE], says: 'recursion is endless'}
syntax error: {files: {sol.rb: "puts 3\nputs 1 +* 2)"}, verdict: CE, says: 'sol.rb:2:'}
several files: {files: {start.rb: "require_relative 'lib/three'\nputs THREE", lib/three.rb: "THREE = 3"}}
