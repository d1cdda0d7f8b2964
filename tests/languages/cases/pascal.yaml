# One program has every ending, so that it is compiled once. The input chooses.
accepted:
  files: &all
    my sol.pas: |
      program sum;
      uses math;
      var line: string; block: pointer; i, zero: longint;
      function depth(n: longint): longint; begin if n = 0 then depth := 0 else depth := depth(n - 1) + 1 end;
      begin
        readln(line); zero := length(line) - 5;
        if line = 'crash' then writeln(1 div zero);
        if line = 'loop' then while true do;
        if line = 'hoard' then while true do begin getmem(block, 4000); fillchar(block^, 4000, 1) end;
        if line = 'block' then begin getmem(block, int64(1) shl 40); fillchar(block^, int64(1) shl 40, 1) end;
        if line = 'garbage' then for i := 1 to 100000 do begin getmem(block, 4096); freemem(block) end;
        if line = 'flood' then while true do writeln('x':1000);
        if line = 'exit' then halt(7);
        if line = 'deep' then depth(1000000);
        if line = 'recurse' then depth(-1);
        {$ifdef ONLINE_JUDGE} writeln(ifthen(line = 'wrong', 4, 3)) {$endif}
      end.
wrong: {files: *all, problem: {1.in: "wrong\n"}, verdict: WA}
endless: {files: *all, problem: {1.in: "loop\n"}, time_s: 0.5, verdict: TLE}
hoarding: {files: *all, problem: {1.in: "hoard\n"}, memory_mib: 64, verdict: MLE, says: '(?m)MiB$'}
one huge block: {files: *all, problem: {1.in: "block\n"}, memory_mib: 64, verdict: MLE, says: '(?m)MiB$'}
garbage is not held against it: {files: *all, problem: {1.in: "garbage\n"}, memory_mib: 128}
flooding: {files: *all, problem: {1.in: "flood\n", problem.yaml: "{tests: [1.in], output_limit: 1}"}, verdict: OLE}
crash: {files: *all, problem: {1.in: "crash\n"}, verdict: RTE, says: 'line 7 of my sol.pas'}
exit code: {files: *all, problem: {1.in: "exit\n"}, verdict: RTE, says: code 7}
deep recursion: {files: *all, problem: {1.in: "deep\n"}}
endless recursion: {files: *all, problem: {1.in: "recurse\n"}, memory_mib: 64, verdict: [MLE, RTE], says: 'recursion is endless'}
syntax error: {files: {sol.pas: "begin\n oops end."}, verdict: CE, says: 'sol.pas\(2,'}
crash without SysUtils: {files: {a.pas: "var a: longint;\nbegin read(a); write(a div (a - 1)) end."}, verdict: RTE, says: 'line 2 of a.pas.*divided by zero'}
endless recursion without SysUtils:
  {files: {a.pas: "procedure f; begin f; write(1) end;\nbegin f end."}, memory_mib: 64, verdict: MLE, says: recursion is endless}
Delphi: {files: {a.dpr: "{$APPTYPE CONSOLE}\nfunction f: integer; begin result := 300000 end;\nbegin write(f div 100000) end."}}
a unit is no program: {files: {a.pas: "unit main; interface implementation end."}, verdict: CE}
several files:
  files: {start.pas: "program start; uses Three; begin write(n) end.", three.pas: "unit three; interface const n = 3; implementation end."}
deep recursion with stack checks:
  files: {a.pas: "{$S+} function f(n: longint): longint; begin f := 3; if n > 0 then f := f(n - 1) end;\nbegin write(f(1000000)) end."}
the shortest extension: {files: {test-hello.p: "begin write(3) end."}}
