title: {{title}}
time_limit: 1  # seconds
memory_limit: 256  # MiB

# These programs need testlib.h in this folder: https://github.com/MikeMirzayanov/testlib
interactor: interactor.cpp
validator: validator.cpp

# The statement and the test lines use these. `judge verify` compares them with the bounds in validator.cpp.
constraints:
  N: [1, 1000000]

tests:
  - generator.cpp {{N.min}} 1 1
  - generator.cpp {{N.max}} 1 1
  - generator.cpp {{N.max}} {{N.max}} {{N.max}}
  - 3 x generator.cpp {{N.max}} 1 {{N.max}}
