"""Finds pairs of sources that share code, whatever their names, comments, layout and order of functions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, Keyword, Name, String
from pygments.token import is_token_subtype as is_a

from judge.model import Frozen
from judge.records.store import Record
from judge.text import decode_lossy, decode_source

SHORTEST_PASSAGE_TOKENS = 12
LEAST_SIMILARITY = 0.7
PARTNERS = 3  # the most pairs to list for a source; otherwise 30 copies would make 435 pairs
MAX_FILE_BYTES = 100_000  # of a longer file, only the start is compared
_FEWEST_SHARING_A_TEMPLATE = 6
_MOST_REPEATS = 16  # bounds the work on a long table of constants

_Window = int  # the hash of SHORTEST_PASSAGE_TOKENS consecutive tokens
# A passage that two sources share: its first token in the left one, its first in the right, and its length.
_Tile = tuple[int, int, int]


class Passage(Frozen):
    """The same code in two sources: the first and last line of each, counted from 1."""

    left: tuple[int, int]
    right: tuple[int, int]


class Listing(Frozen):
    """One side of a similar pair."""

    submission: str  # the id of its record
    who: str
    file: str  # as shown to users
    text: str  # the files of a folder follow one another; lines end in "\n" alone


class SimilarPair(Frozen):
    problem: str
    left: Listing
    right: Listing
    similarity: float  # from 0 to 1
    passages: tuple[Passage, ...]  # in the order of the left source


class _Source:
    def __init__(self, record: Record) -> None:
        self.tokens: list[str] = []
        self.lines: list[int] = []  # of each token
        text = ""
        for name, content in sorted(record.sources.items()):
            # Text files have a lexer too, but notes and outputs are not code.
            if (lexer := find_lexer_class_for_filename(name.lower())) and not name.lower().endswith(".txt"):
                code = (decode_source(content) or decode_lossy(content))[:MAX_FILE_BYTES]
                code = code.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n") + "\n"
                self._add(lexer(stripnl=False), code, first_line=text.count("\n") + 1)
                text += code
        self.listing = Listing(record.id, record.who, record.program, text)
        self.windows: dict[_Window, list[int]] = defaultdict(list)  # the tokens at which each starts
        for start in range(len(self.tokens) - SHORTEST_PASSAGE_TOKENS + 1):
            self.windows[hash(tuple(self.tokens[start : start + SHORTEST_PASSAGE_TOKENS]))].append(start)
        self.own = set(range(len(self.tokens)))  # the tokens that are not starter code
        self.own_windows = set(self.windows)

    def _add(self, lexer: Lexer, code: str, first_line: int) -> None:
        line = first_line
        for kind, text in lexer.get_tokens(code):
            if is_a(kind, Comment) or is_a(kind, String.Doc) or not text.strip(" \t\n\f\\"):
                words = []
            elif is_a(kind, String):  # a lexer gives one string as several tokens
                words = [] if self.tokens[-1:] == ['""'] else ['""']
            elif is_a(kind, Name):
                words = ["name"]
            else:  # split punctuation into characters, since lexers group it according to spacing
                words = (
                    text.split() if is_a(kind, Keyword) or text[0].isalnum() else list("".join(text.split()))
                )
            self.tokens += words
            self.lines += [line] * len(words)
            line += text.count("\n")

    def discount(self, template: set[_Window]) -> None:
        """Ignores the starter code that most of the class has, unless the source has almost nothing else."""
        own = self.own - {
            start + offset
            for window in template & self.own_windows
            for start in self.windows[window]
            for offset in range(SHORTEST_PASSAGE_TOKENS)
        }
        if len(own) >= 2 * SHORTEST_PASSAGE_TOKENS:
            self.own = own
            self.own_windows -= template

    def overlap(self, other: "_Source") -> float:
        """A quick estimate of how similar the two sources are."""
        return len(self.own_windows & other.own_windows) / (len(self.own_windows) + len(other.own_windows))

    def share(self, tokens: set[int]) -> float:
        return len(tokens & self.own) / len(self.own)


def similar_pairs(records: Iterable[Record]) -> list[SimilarPair]:
    """Pairs of different students' sources for the same problem, the most similar first."""
    by_problem = defaultdict(list)
    for record in records:
        source = _Source(record)
        if source.windows:
            by_problem[record.problem].append(source)
    pairs = [pair for problem, sources in by_problem.items() for pair in _closest(_pairs(problem, sources))]
    return sorted(pairs, key=_order)


def _order(pair: SimilarPair) -> tuple[float, str, str, str]:
    return -pair.similarity, pair.problem, pair.left.who, pair.right.who


def _pairs(problem: str, sources: list[_Source]) -> Iterator[SimilarPair]:
    holders = Counter(window for source in sources for window in source.windows)
    most = max(len(sources) // 2 + 1, _FEWEST_SHARING_A_TEMPLATE)
    template = {window for window, count in holders.items() if count >= most}
    for source in sources:
        source.discount(template)
    for left, right in _candidates(sorted(sources, key=lambda source: source.listing.who)):
        tiles = _tiles(left, right)
        on_left = {start + offset for start, _, length in tiles for offset in range(length)}
        on_right = {start + offset for _, start, length in tiles for offset in range(length)}
        similarity = (left.share(on_left) + right.share(on_right)) / 2
        if similarity >= LEAST_SIMILARITY:
            passages = tuple(
                Passage(
                    (left.lines[a], left.lines[a + length - 1]), (right.lines[b], right.lines[b + length - 1])
                )
                for a, b, length in sorted(tiles)
            )
            yield SimilarPair(problem, left.listing, right.listing, round(similarity, 3), passages)


def _candidates(sources: list[_Source]) -> list[tuple[_Source, _Source]]:
    """Pairs each source with the few that overlap it most. Comparing all pairs in full would take minutes."""
    neighbours = defaultdict(list)
    for (a, left), (b, right) in combinations(enumerate(sources), 2):
        if left.listing.who != right.listing.who and (overlap := left.overlap(right)):
            neighbours[a].append((-overlap, a, b))
            neighbours[b].append((-overlap, a, b))
    chosen = {(a, b) for own in neighbours.values() for _, a, b in sorted(own)[: 2 * PARTNERS]}
    return [(sources[a], sources[b]) for a, b in sorted(chosen)]


def _tiles(left: _Source, right: _Source) -> list[_Tile]:
    """Greedy string tiling: the longest common passages first, with no token in two of them."""
    starts = {
        (a, b)
        for window in left.windows.keys() & right.windows.keys()
        for a in left.windows[window][:_MOST_REPEATS]
        for b in right.windows[window][:_MOST_REPEATS]
    }
    matches = []
    for a, b in starts:
        if (a - 1, b - 1) not in starts:
            length, most = SHORTEST_PASSAGE_TOKENS, min(len(left.tokens) - a, len(right.tokens) - b)
            while length < most and left.tokens[a + length] == right.tokens[b + length]:
                length += 1
            matches.append((a, b, length))
    tiles = []
    left_taken, right_taken = bytearray(len(left.tokens)), bytearray(len(right.tokens))
    for a, b, length in sorted(matches, key=lambda match: (-match[2], match)):
        free = 0
        for end in range(length + 1):
            if end < length and not left_taken[a + end] and not right_taken[b + end]:
                free += 1
                continue
            if free >= SHORTEST_PASSAGE_TOKENS:
                tiles.append((a + end - free, b + end - free, free))
                left_taken[a + end - free : a + end] = right_taken[b + end - free : b + end] = b"\1" * free
            free = 0
    return tiles


def _closest(pairs: Iterator[SimilarPair]) -> Iterator[SimilarPair]:
    listed: Counter[str] = Counter()
    for pair in sorted(pairs, key=_order):
        sides = pair.left.submission, pair.right.submission
        if any(listed[side] < PARTNERS for side in sides):
            listed.update(sides)
            yield pair
