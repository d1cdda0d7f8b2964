title: {en: Logo, ko: 로고 마크}
source: QOJ 23716
summary:
  en: Colour a figure red and white so that each colour has an axis of symmetry.
  ko: 두 색의 영역이 각각 선대칭이 되도록 도형을 빨간색과 흰색으로 칠한다.
tags: [geometry, brute force, graphs, greedy]
difficulty: 8
time_limit: 3
memory_limit: 64
checker: ../../checkers/logo.py
solutions: ../../reference/logo
scores:
  partially_accepted/small_grids.cpp: 20
constraints:
  W: [1, 40]
  H: [1, 40]
  K: [1, 1599]

# `only W H RED WHITE` is solved by that pair of axes and no other. In each group, the lines cover every ordered
# pair of directions, through centres and along edges, and the outermost axes on wide and on tall grids.
# Each file in cases/ defeats a subtly wrong solution, and is named for what it needs. "Free sets" and "chains" are
# the linked cells that accepted/main.py describes, and "oblique" axes meet at 45°.
groups:
  - name: small
    points: 20
    depends_on: [sample]
    constraints: {W: [1, 5], H: [1, 5], K: [1, 24]}
    tests:
      - full 5 5 24
      - full 2 1 1
      - full 1 2 1
      - full 1 5 3
      - cases/small/*.in
      - only 4 5 r:1.5 r:5
      - only 5 4 r:4 r:1
      - only 5 5 r:3 r:3.5
      - only 5 5 r:2.5 r:3.5
      - only 5 5 r:2.5 r:2
      - only 4 5 r:1 c:3.5
      - only 5 4 r:3.5 c:5
      - only 5 4 r:1 c:3
      - only 5 5 r:2.5 c:2.5
      - only 4 5 r:5 r-c:-1
      - only 5 5 r:4.5 r-c:1
      - only 5 4 r:2 r+c:4
      - only 5 5 r:4.5 r+c:8
      - only 4 5 c:3 r:1
      - only 5 5 c:1.5 r:2
      - only 5 5 c:2 r:4.5
      - only 5 5 c:4.5 r:2.5
      - only 4 5 c:1 c:4
      - only 5 4 c:5 c:1.5
      - only 5 5 c:2.5 c:2
      - only 5 5 c:1.5 c:3.5
      - only 5 5 c:3.5 c:4
      - only 4 5 c:3 r-c:2
      - only 5 5 c:3.5 r-c:-2
      - only 4 5 c:4 r+c:6
      - only 5 5 c:1.5 r+c:5
      - only 5 4 r-c:1 r:4
      - only 5 5 r-c:-1 r:2.5
      - only 5 4 r-c:-2 c:1
      - only 5 5 r-c:-2 c:4.5
      - only 3 4 r-c:0 r-c:1
      - only 4 3 r-c:0 r-c:-1
      - only 4 5 r-c:2 r+c:7
      - only 5 5 r-c:1 r+c:5
      - only 4 5 r+c:7 r:1.5
      - only 5 5 r+c:8 r:3
      - only 4 5 r+c:4 c:1
      - only 5 4 r+c:4 c:4.5
      - only 5 3 r+c:6 r-c:0
      - only 5 5 r+c:6 r-c:-1
      - only 3 4 r+c:5 r+c:4
      - only 4 3 r+c:4 r+c:5
      - only 4 5 r-c:-1 r-c:-1
      - only 5 4 r-c:-1 r-c:-1
      - only 4 5 r+c:6 r+c:6
      - only 5 4 r+c:7 r+c:7
      - added/small/*.in
  - name: large
    points: 80
    tests:
      - only 40 40 r+c:43 r-c:-3
      - cases/large/*.in
      - planted 40 40 c:21 r:19.5 density=0.95
      - only 40 39 r:20.5 r+c:40 density=0.95
      - only 39 40 r-c:1 c:20
      - only 40 40 c:20.5 c:20 density=1
      - planted 40 40 r+c:41 r+c:41
      - only 19 30 r-c:5 r-c:5 density=0.3
      - only 30 19 r-c:-5 r-c:-5 density=0.3
      - only 30 19 r+c:25 r+c:25 density=0.3
      - only 40 17 r:9 r:9 density=0.3
      - only 17 40 r:20.5 r:20.5 density=0.3
      - only 17 40 c:9 c:9 density=0.3
      - only 40 17 c:20.5 c:20.5 density=0.3
      - planted 40 1 r:1 r:1 density=0.5
      - planted 1 40 c:1 c:1 density=0.5
      - full 40 40 1599
      - full 40 40 799
      - only 9 40 r:40 r:1
      - only 10 17 r:9.5 r:9
      - only 17 10 r:4.5 r:9.5
      - only 24 7 r:1 r:1.5
      - only 7 24 r:1 c:1
      - only 16 15 r:8.5 c:16
      - only 16 15 r:15 c:7.5
      - only 24 7 r:1.5 c:13.5
      - only 24 7 r:3.5 r-c:-21
      - only 9 40 r:21 r-c:37
      - only 17 10 r:1 r+c:25
      - only 40 40 r:39.5 r+c:4
      - only 7 24 c:5 r:13.5
      - only 10 17 c:6.5 r:8
      - only 24 7 c:1 r:1
      - only 24 7 c:1.5 r:4.5
      - only 7 24 c:7 c:6.5
      - only 10 17 c:4.5 c:1.5
      - only 12 21 c:11.5 c:12
      - only 40 14 c:40 c:1
      - only 9 40 c:1 r-c:-6
      - only 24 7 c:11.5 r-c:4
      - only 7 24 c:4.5 r+c:4
      - only 24 7 c:1 r+c:15
      - only 10 17 r-c:-6 r:9.5
      - only 17 10 r-c:7 r:10
      - only 17 10 r-c:6 c:9.5
      - only 40 9 r-c:-37 c:20
      - only 7 24 r-c:7 r-c:8
      - only 24 7 r-c:-7 r-c:-8
      - only 15 16 r-c:-12 r+c:18
      - only 24 7 r-c:-21 r+c:4
      - only 10 17 r+c:5 r:17
      - only 17 10 r+c:25 r:4.5
      - only 7 24 r+c:29 c:7
      - only 40 40 r+c:78 c:1.5
      - only 10 17 r+c:4 r-c:14
      - only 24 7 r+c:4 r-c:-9
      - only 13 40 r+c:50 r+c:51
      - only 17 10 r+c:15 r+c:14
      - only 6 40 c:3 r:40
      - only 40 6 r:3.5 c:40
      - only 40 40 r:1.5 r+c:78
