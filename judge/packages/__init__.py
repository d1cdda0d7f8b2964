"""One loader for each package format, all giving the same Problem."""

from judge.packages.finder import find_problem, is_package, list_problems, load_problem, problems_at
