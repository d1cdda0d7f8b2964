title: {en: Beautiful Square, ko: 아름다운 정사각형}
source: QOJ 20031
summary:
  en: Number the cells of a square along one path that starts in a given cell.
  ko: 주어진 칸에서 시작하는 하나의 경로를 따라 정사각형의 칸에 번호를 매긴다.
tags: [constructive, parity, graphs]
difficulty: 6
time_limit: 1
memory_limit: 1024
open_to_hacks: true
checker: ../../checkers/beautiful-square.py
solutions: ../../reference/beautiful-square
constraints:
  t: [1, 100]
  n: [1, 100]
tests:
  - cases/*.in

  # Every start for every n up to 16, a hundred at a time.
  - every_start 16 part=1
  - every_start 16 part=2
  - every_start 16 part=3
  - every_start 16 part=4
  - every_start 16 part=5
  - every_start 16 part=6
  - every_start 16 part=7
  - every_start 16 part=8
  - every_start 16 part=9
  - every_start 16 part=10
  - every_start 16 part=11
  - every_start 16 part=12
  - every_start 16 part=13
  - every_start 16 part=14
  - every_start 16 part=15

  # Every size, and the starts that constructions treat apart.
  - every_size anywhere
  - every_size corner
  - every_size border
  - every_size centre
  - random 17 40 border
  - random 17 40 diagonal
  - random 17 40 anywhere
  - impossible 3 99
  - landmarks 99
  - landmarks 100

  # A million numbers each. Starts near the centre alone would let backtracking pass.
  - random 99 99 anywhere
  - random 100 100 anywhere
  - random 95 100 diagonal
