accepted:
  memory_mib: 128
  files:
    -내 풀이.JS: "<<EF>><<BB>><<BF>>const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ');\r\nconsole.log(+a + +b);\r\n"
by lines: {files: {a.js: "require('readline').createInterface({input: process.stdin}).on('line', l => console.log(+l[0] + +l[2]))"}}
a module: {files: {a.mjs: "import fs from 'fs';\nconsole.log(await Promise.resolve(3));"}}
wrong: {files: {a.js: "console.log(4)"}, verdict: WA}
endless: {files: {a.js: "for (;;);"}, time_s: 0.3, verdict: TLE}
hoarding: {files: {a.js: "for (const a = [];;) a.push(Array(1000).fill(1));"}, memory_mib: 128, verdict: MLE}
one huge block: {files: {a.js: "new Uint8Array(2 ** 31 - 1).fill(1)"}, memory_mib: 128, verdict: MLE}
crash:
  files: {sol.js: "function f() {\n  return [][0].x;\n}\nf();"}
  verdict: RTE
  says: 'TypeError: .*\(line 2 of sol.js\)'
crash in a module: {files: {sol.mjs: "\nnull.x;"}, verdict: RTE, says: 'TypeError: .*\(line 2 of sol.mjs\)'}
throwing text: {files: {sol.js: "throw 'no way'"}, verdict: RTE, says: no way}
a missing package: {files: {a.js: "require('lodash')"}, verdict: RTE, says: "Node's own modules"}
syntax error: {files: {sol.js: "console.log(3);\nlet = = 1;"}, verdict: CE, says: 'sol.js:2'}
syntax error after an import: {files: {sol.js: "import fs from 'fs';\nlet x = = 1;"}, verdict: CE}
several files: {files: {index.js: "console.log(require('./util'))", util.js: "module.exports = 3"}}
deep recursion: {files: {a.js: "const depth = n => n && depth(n - 1) + 1;\nconsole.log(depth(500000) - 499997);"}}
a thread with a large stack:
  files:
    a.js: |
      const {Worker, isMainThread} = require('worker_threads');
      const depth = n => n && depth(n - 1) + 1;
      if (isMainThread) new Worker(__filename, {resourceLimits: {stackSizeMb: 512}});
      else console.log(depth(500000) - 499997);
most of the limit:
  files: {a.js: "const a = Array.from({length: 23000}, () => Array(1000).fill(3));\nconsole.log(a[7][7]);"}
garbage is not held against it:
  files:
    a.js: |
      const kept = Array(15000);
      for (let i = 0; i < 45000; i++) kept[i % 15000] = Array(1000).fill(i);
      console.log(3);
endless recursion:
  {files: {a.js: "const f = n => f(n + 1) + 1;\nf(0);"}, memory_mib: 128, verdict: [MLE, RTE], says: recursion is endless}
