title: {{title}}
time_limit: 1  # seconds
memory_limit: 256  # MiB

# These programs need testlib.h in this folder: https://github.com/MikeMirzayanov/testlib
checker: checker.cpp
validator: validator.cpp

# The statement and the test lines use these. `judge verify` compares them with the bounds in validator.cpp.
constraints:
  N: [2, 100000]
  A: [0, 1000000000]

tests:
  - generator.cpp {{N.min}} {{A.min}} {{A.min}}
  - generator.cpp {{N.min}} {{A.max}} {{A.max}}
  - 3 x generator.cpp 10 0 100
  - 2 x generator.cpp 1000 {{A.min}} {{A.max}}
  - generator.cpp {{N.max}} {{A.min}} {{A.max}}
