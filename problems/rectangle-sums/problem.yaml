title: {en: Rectangles, ko: 직사각형}
summary:
  en: Fill a 30×30 grid so that every number up to 50000 is the sum of a rectangle.
  ko: 50000까지의 모든 수가 어떤 직사각형의 합이 되도록 30×30 격자를 채운다.
tags: [maths, combinatorics, brute force, matrix]
difficulty: 9
time_limit: 1
memory_limit: 256
checker: ../../checkers/rectangle-sums.py
solutions: ../../reference/rectangle-sums
accepts_text: true
unjudged_samples: ["1"]  # it shows the format only, and is a wrong answer
tests:
  - empty
