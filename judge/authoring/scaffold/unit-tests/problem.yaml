title: {{title}}
time_limit: 2 # seconds, for each test
unit_tests:
  file: test_stats.py # written for unittest or for pytest
  module: stats # the tests import the submission by this name
  visibility: # a test that no line matches is visible to students
    test_even_count: after_due_date
