# One program has every ending. The input chooses.
accepted:
  files: &all
    my sol.php: |
      <?php
      function depth($n) { return $n == 0 ? 0 : depth($n - 1) + 1; }
      $line = trim(fgets(STDIN));
      if ($line == "crash") intdiv(1, 0);
      if ($line == "loop") while (true);
      if ($line == "hoard") while (true) $kept[] = str_repeat("x", 4000);
      if ($line == "block") str_repeat("x", 1 << 37);
      if ($line == "garbage") for ($i = 0; $i < 100000; $i++) $kept[$i % 5000] = str_repeat("x", 4096);
      if ($line == "flood") while (true) echo str_repeat("x", 1000);
      if ($line == "exit") exit(7);
      if ($line == "deep") depth(1000000);
      if ($line == "recurse") depth(-1);
      echo $undefined, $line == "wrong" || !ctype_digit("3") ? 4 : 3;
wrong: {files: *all, problem: {1.in: "wrong\n"}, verdict: WA}
endless: {files: *all, problem: {1.in: "loop\n"}, time_s: 0.5, verdict: TLE}
hoarding: {files: *all, problem: {1.in: "hoard\n"}, memory_mib: 64, verdict: MLE, says: '(?m)MiB$'}
one huge block: {files: *all, problem: {1.in: "block\n"}, memory_mib: 64, verdict: MLE, says: '(?m)MiB$'}
garbage is not held against it: {files: *all, problem: {1.in: "garbage\n"}, memory_mib: 128}
flooding: {files: *all, problem: {1.in: "flood\n", problem.yaml: "{tests: [1.in], output_limit: 1}"}, verdict: OLE}
crash: {files: *all, problem: {1.in: "crash\n"}, verdict: RTE, says: 'DivisionByZeroError.*\(line 4 of my sol.php\)'}
exit code: {files: *all, problem: {1.in: "exit\n"}, verdict: RTE, says: code 7}
deep recursion: {files: *all, problem: {1.in: "deep\n"}}
endless recursion: {files: *all, problem: {1.in: "recurse\n"}, memory_mib: 64, verdict: [MLE, RTE], says: 'recursion is endless.*line 2 of'}
syntax error: {files: {sol.php: "<?php\necho 1 +;"}, verdict: CE, says: 'sol.php on line 2'}
more than PHP's usual 128 MiB: {files: {a.php: "<?php echo strlen(str_repeat('x', 150000000)) / 50000000;"}}
several files: {files: {start.php: "<?php require 'lib/three.php'; echo THREE;", lib/three.php: "<?php const THREE = 3;"}}
streams by their device names:
  files:
    a.php: |
      <?php $words = explode(' ', file_get_contents('/dev/stdin'));
      fwrite(fopen("/dev/stdout", "w"), array_sum($words) + strlen('/dev/stdin') - 10);
