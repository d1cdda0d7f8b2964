"""The names of tags in the reader's language. A setter may use any tag, and the usual ones are translated."""

from judge.reports.translation import gettext_noop
from judge.server.text import gettext

_USUAL = {
    gettext_noop("2-sat"), gettext_noop("ad hoc"), gettext_noop("backtracking"),
    gettext_noop("bfs"), gettext_noop("binary search"), gettext_noop("bitmasks"),
    gettext_noop("brute force"), gettext_noop("combinatorics"), gettext_noop("constructive"),
    gettext_noop("convex hull"), gettext_noop("data structures"), gettext_noop("dfs"),
    gettext_noop("disjoint sets"), gettext_noop("divide and conquer"), gettext_noop("dynamic programming"),
    gettext_noop("fft"), gettext_noop("flows"), gettext_noop("games"),
    gettext_noop("geometry"), gettext_noop("graphs"), gettext_noop("greedy"),
    gettext_noop("hashing"), gettext_noop("implementation"), gettext_noop("interactive"),
    gettext_noop("matching"), gettext_noop("maths"), gettext_noop("matrix"),
    gettext_noop("number theory"), gettext_noop("parity"), gettext_noop("prefix sums"),
    gettext_noop("probability"), gettext_noop("recursion"), gettext_noop("segment tree"),
    gettext_noop("shortest paths"), gettext_noop("simulation"), gettext_noop("sorting"),
    gettext_noop("spanning tree"), gettext_noop("strings"), gettext_noop("sweeping"),
    gettext_noop("trees"), gettext_noop("two pointers"),
}  # fmt: skip
_SPELLINGS = {
    "constructive algorithms": "constructive", "dp": "dynamic programming", "dsu": "disjoint sets",
    "game theory": "games", "graph": "graphs", "math": "maths", "mathematics": "maths",
    "matrices": "matrix", "probabilities": "probability", "sortings": "sorting", "string": "strings",
    "tree": "trees",
}  # fmt: skip


def usual_tag(tag: str) -> str:
    """One spelling for a tag that packages write in several ways, such as `dp`."""
    tag = tag.lower()
    spaced = tag.replace("_", " ").replace("-", " ")
    return _SPELLINGS.get(spaced, spaced if spaced in _USUAL else tag)


def tag_name(tag: str) -> str:
    return gettext(tag) if tag in _USUAL else tag
