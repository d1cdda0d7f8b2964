import re
from fractions import Fraction

import pytest

from judge.classroom.similarity import PARTNERS, similar_pairs
from judge.model import Limits, Program, SubmissionResult, Verdict
from judge.records.store import new_record

SIEVE = """\
def primes(limit):
    marks = [True] * (limit + 1)
    for step in range(2, limit + 1):
        if marks[step]:
            for multiple in range(step * step, limit + 1, step):
                marks[multiple] = False
    return [value for value in range(2, limit + 1) if marks[value]]
"""
MAIN = """\
def main():
    count = int(input())
    while count > 0 and count % 7 != 3:
        print("found", len(primes(count)), sep=": ")
        count -= 1
"""
TRIAL_DIVISION = """\
import math, sys
total = 0
for n in map(int, sys.stdin):
    total += n > 1 and all(n % d for d in range(2, math.isqrt(n) + 1))
sys.stdout.write(f"{total}")
"""
CPP = """\
#include <cstdio>
int main() {
    long long total = 0; int count;
    scanf("%d", &count);
    for (int step = 1; step <= count; step++) { if (count % step == 0) total += step*-1; }
    printf("%lld", total);
}
"""


def record(who, text, file="a.py", problem="primes"):
    result = SubmissionResult(problem, "python", "full", Verdict.AC, Fraction(1), Fraction(1), Limits())
    return new_record(who, problem, Program(file, {file: text.encode()}), result)


def renamed(text):
    names = {"marks": "list", "step": "i", "limit": "상한", "count": "n", "total": "sum", "primes": "f"}
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)


@pytest.mark.parametrize(
    ("file", "original", "copy"),
    [
        (
            "a.py",
            SIEVE + MAIN,
            renamed(SIEVE + MAIN).replace(":\n", ":  # my own\r\n\n").replace("found", "x"),
        ),
        ("A.PY", SIEVE, SIEVE.replace("):\n    marks", '):\n    """Mine."""\n    marks').replace(" + ", "+")),
        ("a.cpp", CPP, renamed(CPP).replace(";", "; /* so */\n").replace("*-", " * -")),
    ],
    ids=["renamed", "respaced", "c++"],
)
def test_names_comments_and_layout_change_nothing(file, original, copy):
    [pair] = similar_pairs(
        [record("a", original, file), record("b", copy, file), record("c", TRIAL_DIVISION)]
    )
    assert (pair.left.who, pair.right.who, pair.similarity) == ("a", "b", 1)


def test_moved_functions_are_matched_by_their_lines():
    [pair] = similar_pairs([record("a", SIEVE + MAIN), record("b", "\n# mine\n" + MAIN + SIEVE)])
    assert [(each.left, each.right) for each in pair.passages] == [((1, 7), (8, 14)), ((8, 12), (3, 7))]


def test_only_different_students_on_one_problem_are_compared():
    assert similar_pairs([record("a", SIEVE), record("a", SIEVE), record("b", SIEVE, problem="other")]) == []


def test_starter_code_does_not_make_a_class_look_alike():
    signs = ["+", "-", "*", "//", "%", "^", "|", "&"]
    works = ["".join(f"x = x {sign} {n} {sign} y\n" for n in range(5)) for sign in signs]
    records = [record(str(at), SIEVE + MAIN + work) for at, work in enumerate([*works, works[0]])]
    assert [(pair.left.who, pair.right.who) for pair in similar_pairs(records)] == [("0", "8")]


def test_a_source_that_everyone_copied_lists_everyone_in_few_pairs():
    pairs = similar_pairs([record(f"s{at}", SIEVE) for at in range(20)])
    assert len({side.who for pair in pairs for side in (pair.left, pair.right)}) == 20
    assert len(pairs) <= 20 * PARTNERS
