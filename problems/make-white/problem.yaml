title: {en: Make It White, ko: 흰색으로 만들기}
source: BOJ 17302
summary:
  en: Choose an action for each cell so that the whole grid ends up white.
  ko: 칸마다 행동을 하나씩 골라 격자 전체를 흰색으로 만든다.
tags: [constructive, parity, matrix]
difficulty: 5
time_limit: 2
time_limits: {python: 15, pypy: 5}
memory_limit: 512
checker: ../../checkers/make-white.py
solutions: ../../reference/make-white
constraints:
  N: [1, 2000]
  M: [1, 2000]
tests:
  - cases/*.in

  # One row or one column, where a cell has two neighbours at most.
  - random 1 9
  - random 10 1
  - random 1 12 colours=B
  - random 11 1 colours=B
  - random 1 7 colours=W
  - random 8 1 colours=W

  - 2 x random 2 2
  - random 2 7
  - random 7 2
  - 2 x random 3 3
  - random 4 4
  - random 5 5
  - random 6 11
  - random 11 6
  - random 4 4 colours=B
  - random 5 8 colours=B
  - random 9 4 colours=W
  - chequered 6 6
  - chequered 7 10
  - lone 5 7 1 1
  - lone 5 7 1 7
  - lone 7 5 7 1
  - lone 7 5 7 5
  - lone 7 7 4 4
  # The usual solution starts with action 2 everywhere. That leaves these all white, or all black.
  - uniform_after_twos 6 9 W
  - uniform_after_twos 9 6 B

  - random 64 65
  - random 129 128 colours=BWWWWWWWWW
  - random 257 300 colours=BBBBBBBBBW

  # The longest sides, at little cost.
  - random 1 2000
  - random 2000 1
  - random 2 2000
  - random 23 2000
  - random 2000 23
  - random 3 2000 colours=W
  - random 5 1999
  - random 1999 5

  - random 2000 2000
  - uniform_after_twos 2000 2000 B
