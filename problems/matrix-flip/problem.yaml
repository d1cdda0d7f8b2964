title: {en: Matrix, ko: 행렬}
source: BOJ 1080
summary:
  en: Turn one 0/1 matrix into another with the fewest flips of 3×3 blocks.
  ko: 3×3 영역을 가장 적게 뒤집어 한 행렬을 다른 행렬로 바꾼다.
tags: [greedy, matrix]
difficulty: 3
time_limit: 2
memory_limit: 128
solutions: ../../reference/matrix-flip
constraints:
  N: [1, 50]
  M: [1, 50]
tests:
  - cases/*.in

  # A side below 3 allows no move: equal matrices, then matrices that differ in one cell.
  - solvable 1 50
  - solvable 50 1
  - solvable 2 50
  - solvable 50 2
  - stray 1 50 1,50
  - stray 50 1 50,1
  - stray 2 50 1,1
  - stray 2 50 2,37
  - stray 50 2 1,2
  - stray 50 2 41,1

  - solvable 3 4 density=1
  - solvable 4 3 density=1
  - solvable 3 50
  - solvable 50 3
  - solvable 4 4 density=1
  - solvable 5 8
  - solvable 8 5
  - solvable 6 6 density=0
  - solvable 12 12 density=0.1
  - solvable 6 40
  - solvable 40 6

  # One wrong cell in each place that a sweep from the top left cannot reach: the last two rows,
  - stray 5 13 4,1
  - stray 5 13 4,2
  - stray 5 13 4,8
  - stray 5 13 4,11
  - stray 5 13 5,1
  - stray 5 13 5,2
  - stray 5 13 5,7
  - stray 5 13 5,11
  # the last two columns,
  - stray 13 5 1,4
  - stray 13 5 2,4
  - stray 13 5 8,4
  - stray 13 5 11,4
  - stray 13 5 1,5
  - stray 13 5 2,5
  - stray 13 5 7,5
  - stray 13 5 11,5
  # and the corner that they share.
  - stray 6 9 5,8
  - stray 9 6 8,6
  - stray 6 9 6,8
  - stray 9 6 9,6
  - stray 6 9 6,9 density=0
  # The same for sweeps from the other corners, then a cell within reach.
  - stray 7 8 1,1
  - stray 7 8 2,2
  - stray 7 8 1,2
  - stray 7 8 1,3
  - stray 7 8 2,5
  - stray 8 7 2,1
  - stray 8 7 3,1
  - stray 8 7 5,2
  - stray 9 9 5,5
  # Wrong cells that cancel out in the parity of a row, a column or both.
  - stray 8 10 8,2 8,5
  - stray 10 8 2,8 5,8
  - stray 8 8 7,7 7,8 8,7 8,8

  # These would be solvable if a block could hang over an edge.
  - overhang 7 9 6,3
  - overhang 7 9 7,3
  - overhang 9 7 3,6
  - overhang 9 7 3,7
  - overhang 8 8 0,3
  - overhang 8 8 3,0

  - opposite 9 12
  - opposite 9 10
  - opposite 10 9
  - unrelated 10 10

  # Full size. A row no longer fits in 32 bits, nor the answer in 8.
  - stray 4 50 4,1
  - stray 4 50 3,40
  - stray 50 4 40,3
  - solvable 50 50 density=1
  - solvable 50 50
  - solvable 50 50 density=0
  - solvable 49 50 density=0.8
  - stray 50 49 48,49
  - stray 50 50 50,50

  # With those above, a wrong cell at every place within three of a corner that some sweep cannot reach.
  - stray 7 8 1,6
  - stray 7 8 2,3
  - stray 7 8 2,6
  - stray 7 8 3,2
  - stray 7 8 3,7
  - stray 7 8 5,1
  - stray 7 8 5,2
  - stray 7 8 6,3
